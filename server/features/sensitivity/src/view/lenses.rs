//! The answer on a model's first line, and each driver's standing on its own.

use tornado_base::{Action, RelPath, figure};
use tornado_okr::commands::rules::AddUnit;
use tornado_okr::rules::Run;
use tornado_okr::rules::state::UnitKind;
use tornado_workspace::page::dim;
use tornado_workspace::{Document, Lens, Page, Snapshot, action};

use super::{LENS, chart, inputs, leader};
use crate::commands::Sensitivity;
use crate::part::ModelFile;
use crate::rules::{Bar, Driver, Tornado};

const MOST_ON_A_CARD: usize = 8;

pub(super) fn of(snapshot: &Snapshot, document: &Document, model: &ModelFile) -> Option<Vec<Lens>> {
    let (path, tornado) = (document.path.as_ref()?, model.analysis.tornado.as_ref()?);
    let actions = [vec![show(path)], actions(snapshot, path, tornado)].concat();
    let title = format!(
        "{} = {} · {}",
        tornado.model.output,
        tornado.figure(tornado.base),
        leader(tornado)
    );
    let card = model_card(tornado);
    let mut lenses =
        vec![Lens { kind: LENS, line: 0, title, card, actions: actions.clone(), is_menu: true }];
    for (rank, bar) in (1..).zip(&tornado.bars) {
        for driver in tornado.drivers_of(bar) {
            // There may be a thousand. With no cursor, only a title and what a click runs can show.
            let (card, actions) = match document.cursor {
                None => (Page::default(), actions.first().cloned().into_iter().collect()),
                Some(line) if line == driver.line => {
                    (driver_card(tornado, rank, bar, driver), actions.clone())
                }
                Some(_) => continue,
            };
            let (share, advice) = (figure::percent(bar.share), bar.advice.describe());
            let title = format!("#{rank} {} · {share} of the swing · {advice}", bar.name);
            lenses.push(Lens {
                kind: LENS,
                line: driver.line,
                title,
                card,
                actions,
                is_menu: false,
            });
        }
    }
    lenses.sort_by_key(|lens| lens.line);
    Some(lenses)
}

pub(super) fn show(path: &RelPath) -> Action {
    action!("Show which assumptions matter", Sensitivity { model: path })
}

/// What can be done with a model, besides showing it.
pub fn actions(snapshot: &Snapshot, path: &RelPath, tornado: &Tornado) -> Vec<Action> {
    let export = action!("Export it as a spreadsheet…", Sensitivity { model: path }, asks xlsx);
    [vec![export], discoveries(snapshot, path, tornado)].concat()
}

/// The top driver as a discovery unit, for each open run that does not have it yet.
fn discoveries(snapshot: &Snapshot, path: &RelPath, tornado: &Tornado) -> Vec<Action> {
    let (Some(top), Ok(runs)) = (tornado.top(), tornado_okr::part::runs(snapshot)) else {
        return Vec::new();
    };
    let (driver, output) = (&top.name, &tornado.model.output);
    let title = format!("How far {output} can rely on {driver}");
    let uncertainty = format!(
        "{driver} ({}; bounds: {}) swings {output} by {}, {} of the total",
        inputs(tornado, top),
        top.provenance,
        tornado.figure(top.swing),
        figure::percent(top.share)
    );
    let lacks_it = |run: &&Run| run.is_open() && run.units.iter().all(|unit| unit.title() != title);
    let action = |run: &Run| {
        let stop_rule =
            format!("The bounds of {driver} rest on new evidence, or the budget is spent");
        action!(
            format!("Make {driver} a question to answer first, in the goal {}…", run.id),
            AddUnit {
                which.run: run.id,
                request.kind: UnitKind::Dkr,
                request.title: title,
                request.uncertainty: uncertainty,
                request.stop_rule: stop_rule,
                request.artifact: path,
            },
            asks request.budget.minutes
        )
    };
    runs.all.values().filter(lacks_it).map(action).collect()
}

fn model_card(tornado: &Tornado) -> Page {
    let mut card = Page::new(tornado.headline());
    card.drawing(chart::draw(tornado, MOST_ON_A_CARD)).list(tornado.verdict());
    card.paragraph(dim(tornado.caveats().join(" ")));
    card
}

fn driver_card(tornado: &Tornado, rank: usize, bar: &Bar, driver: &Driver) -> Page {
    let mut card = Page::new(format!(
        "{}: rank {rank} of {}, {}",
        bar.name,
        tornado.bars.len(),
        bar.advice.describe()
    ));
    let [low, high, swing] =
        [bar.output_low, bar.output_high, bar.swing].map(|value| tornado.figure(value));
    let [share, cumulative] = [bar.share, bar.cumulative_share].map(figure::percent);
    card.list([
        format!("Going {} takes {} from {low} to {high}", inputs(tornado, bar), tornado.model.output),
        format!("That is a swing of {swing}: {share} of the total, and {cumulative} together with those that matter more"),
        format!("Where its low and high come from: {}", driver.provenance),
    ]);
    if let Some(note) = &driver.note {
        card.paragraph(note);
    }
    card
}
