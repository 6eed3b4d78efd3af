//! Each model's tornado.

use askama::Template;
use tornado_base::{RelPath, Result, figure};
use tornado_workspace::chart::{Percent, Scale};
use tornado_workspace::{Chapter, Snapshot};

use crate::part;
use crate::rules::{Bar, Tornado};
use crate::view::inputs;

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "sensitivity",
    question: "Which assumption moves the answer?",
    style: include_str!("../templates/chapter.css"),
    draw,
};

const MOST_MODELS: usize = 12;
const MOST_BARS: usize = 15;

#[derive(Template)]
#[template(path = "tornadoes.html")]
struct Tornadoes<'m> {
    figures: Vec<Figure<'m>>,
    left_out: usize,
}

struct Figure<'m> {
    path: &'m RelPath,
    tornado: &'m Tornado,
    axis: Percent,
    rows: Vec<Row<'m>>,
}

struct Row<'m> {
    bar: &'m Bar,
    inputs: String,
    share: String,
    /// The longer first, since the shorter may lie in front of it.
    ends: [End; 2],
}

struct End {
    class: &'static str,
    left: Percent,
    width: Percent,
    output: String,
    /// Which side its figure is written on, if it is the outermost there.
    side: &'static str,
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let models = part::models(snapshot)?;
    let mut computed = models
        .saved
        .iter()
        .filter_map(|(path, model)| Some((path, model.as_ref().ok()?.analysis.tornado.as_ref()?)));
    let figures = computed.by_ref().take(MOST_MODELS).map(|(path, tornado)| {
        let scale = Scale::around(<[f64; 2]>::from(tornado.extent()), 0.0);
        let rows = tornado.bars.iter().take(MOST_BARS).map(|bar| row(tornado, bar, scale));
        Figure { path, tornado, axis: scale.at(tornado.base), rows: rows.collect() }
    });
    tornado_workspace::chart::render(&Tornadoes {
        figures: figures.collect(),
        left_out: computed.count(),
    })
}

fn row<'m>(tornado: &Tornado, bar: &'m Bar, scale: Scale) -> Row<'m> {
    let axis = scale.at(tornado.base).0;
    let end = |class, output: f64, other: f64| End {
        class,
        left: Percent(scale.at(output).0.min(axis)),
        width: Percent((scale.at(output).0 - axis).abs()),
        output: tornado.figure(output),
        side: match () {
            () if output < tornado.base && output <= other => "before",
            () if output > tornado.base && output >= other => "after",
            () => "",
        },
    };
    let mut ends =
        [end("low", bar.output_low, bar.output_high), end("high", bar.output_high, bar.output_low)];
    ends.sort_by(|one, other| other.width.0.total_cmp(&one.width.0));
    Row { bar, inputs: inputs(tornado, bar), share: figure::percent(bar.share), ends }
}
