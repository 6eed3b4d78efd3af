//! The certainty quadrant: detail grows downward and certainty to the right.

use askama::Template;
use tornado_base::figure;
use tornado_workspace::chart::{Band, Curve, Mark, Percent, Plot, Scale, Tick};

use crate::rules::Run;
use crate::rules::state::{Unit, UnitKind, UnitStatus};

const MOST_UNITS: usize = 15;
const CERTAINTY: Scale = Scale { from: -0.04, to: 1.04 };
/// The three levels are 0, 1 and 2.
const DETAIL: Scale = Scale { from: -0.5, to: 2.5 };

#[derive(Template)]
#[template(path = "quadrant.html")]
pub(super) struct Quadrant<'r> {
    plot: Plot,
    units: Vec<&'r Unit>,
    left_out: usize,
}

impl askama::filters::HtmlSafe for Quadrant<'_> {}

impl<'r> Quadrant<'r> {
    /// None for a run that has no units.
    pub fn of(run: &'r Run) -> Option<Self> {
        let mut units: Vec<_> =
            run.units.iter().filter(|unit| unit.status != UnitStatus::Retired).collect();
        let left_out = units.drain(..units.len().saturating_sub(MOST_UNITS)).count();
        units.sort_by_key(|unit| unit.kind);
        // Each unit has a lane of its own within its level, so that equal certainties do not collide.
        let lane = |unit: &Unit| {
            let peers: Vec<_> = units.iter().filter(|peer| peer.kind == unit.kind).collect();
            let place = peers.iter().position(|peer| peer.id == unit.id)?;
            let share = (place + 1) as f64 / (peers.len() + 1) as f64;
            Some(DETAIL.at(unit.kind as usize as f64 - 0.5 + share))
        };
        let place = |unit: &Unit| Some((CERTAINTY.at(certainty(unit)?), lane(unit)?));
        let mut plot = frame();
        for unit in &units {
            let Some(here @ (_, y)) = place(unit) else { continue };
            let parent = unit.parent().and_then(|parent| place(run.unit(parent)?));
            plot.curves.extend(parent.map(|parent| Curve::through("link", [parent, here])));
            let trail = unit.certainty.iter().map(|(_, was)| (CERTAINTY.at(*was), y));
            plot.curves.push(Curve::through("trail", trail));
            let is_settled = matches!(unit.status, UnitStatus::Accepted | UnitStatus::Done);
            let class = if is_settled { "unit" } else { "unit open" };
            let hover =
                format!("{} · {} · {}", unit.title(), unit.status.meaning(), shown_certainty(unit));
            let label = tornado_base::text::shorten(&unit.id, 20).into();
            plot.marks.push(Mark { label, ..Mark::new(class, here, hover) });
        }
        (!units.is_empty()).then_some(Self { plot, units, left_out })
    }
}

fn frame() -> Plot {
    let ends = [(0.1, "uncertain"), (0.5, "50%"), (0.9, "certain")];
    let level =
        |kind: &UnitKind| Tick { at: DETAIL.at(*kind as usize as f64), label: kind.noun().into() };
    let tick =
        |(certainty, label): (f64, &str)| Tick { at: CERTAINTY.at(certainty), label: label.into() };
    let (unsure, detailed) = ((Percent(0.0), CERTAINTY.at(0.5)), (DETAIL.at(1.5), Percent(100.0)));
    let reckless = "The risky corner: tasks taken on while the approach is in doubt".into();
    Plot {
        description: "How certain each question, result and task is".into(),
        across: ends.map(tick).into(),
        up: UnitKind::ALL.iter().map(level).collect(),
        bands: vec![Band::between(unsure, detailed, reckless)],
        ..Plot::default()
    }
}

fn certainty(unit: &Unit) -> Option<f64> {
    unit.certainty.last().map(|(_, certainty)| *certainty)
}

fn shown_certainty(unit: &Unit) -> String {
    certainty(unit).map_or("not reported".into(), figure::percent)
}
