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
    figures: Vec<(&'m RelPath, Bars<'m>)>,
    left_out: usize,
}

/// One model's tornado, for the report and for the model's page.
#[derive(Template)]
#[template(path = "bars.html")]
pub(crate) struct Bars<'m> {
    tornado: &'m Tornado,
    axis: Percent,
    /// The characters of the longest figure beside a bar.
    margin: usize,
    rows: Vec<Row<'m>>,
}

impl askama::filters::HtmlSafe for Bars<'_> {}

/// Without the words around it, which a page has in its own way.
#[derive(Template)]
#[template(ext = "html", source = "<figure>{{ bars }}</figure>")]
pub(crate) struct Alone<'m> {
    pub bars: Bars<'m>,
}

impl<'m> Bars<'m> {
    pub fn of(tornado: &'m Tornado) -> Self {
        let scale = Scale::around(<[f64; 2]>::from(tornado.extent()), 0.0);
        let rows: Vec<_> =
            tornado.bars.iter().take(MOST_BARS).map(|bar| row(tornado, bar, scale)).collect();
        let margin = rows.iter().flat_map(|row| &row.ends).map(|end| end.output.len()).max();
        Self { tornado, axis: scale.at(tornado.base), margin: margin.unwrap_or(0), rows }
    }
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
    let figures = computed.by_ref().take(MOST_MODELS).map(|(path, it)| (path, Bars::of(it)));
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
