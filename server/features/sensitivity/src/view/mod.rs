//! How the sensitivity analysis looks.

mod chart;
mod lenses;
mod ranking;

use std::sync::Arc;

pub use lenses::actions;
pub use ranking::Ranking;
use tornado_base::{Finding, RelPath, Result, figure, text};
use tornado_workspace::{Document, Lens, Row, Section, Snapshot, Switch, Tone, action};

use crate::commands::Sensitivity;
use crate::part::ModelFile;
use crate::rules::{Analysis, Bar, End, Tornado, is_model};
use crate::{diagnostics, part};

const LENS: &str = "sensitivity";

pub(crate) const LENSES: &[Switch] =
    &[Switch { name: LENS, about: "How much each assumption of a sensitivity model matters" }];

pub(crate) fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let models = part::models(snapshot)?;
    let findings = models.saved.iter().flat_map(|(path, model)| match model {
        Ok(model) => findings_of(&model.analysis, path),
        Err(error) => vec![Finding::new(diagnostics::INVALID, path.clone(), error.to_string())],
    });
    Ok(findings.collect())
}

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let models = part::models(snapshot)?;
    let rows = models.saved.iter().map(|(path, model)| {
        row(path, model.as_ref().ok().and_then(|model| model.analysis.tornado.as_ref()))
    });
    let rows: Vec<_> = rows.collect();
    let broken = rows.iter().filter(|row| row.tone == Tone::Unknown).count();
    let summary = match &rows[..] {
        [] => return Ok(None),
        [only] => format!("{}: {}", only.label, only.detail),
        all if broken > 0 => {
            format!("{}; {broken} cannot be computed", text::count(all.len(), "model"))
        }
        all => format!(
            "{}: {}",
            text::count(all.len(), "model"),
            text::list(all.iter().map(|row| &row.label), 3)
        ),
    };
    let action = match &rows[..] {
        [only] => only.action.clone(),
        _ => Some(action!("Show which assumptions matter", Sensitivity)),
    };
    let tone = if broken > 0 { Tone::Unknown } else { Tone::Plain };
    Ok(Some(Section { summary, tone, rows, action, ..Section::default() }))
}

pub(crate) fn lenses(snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
    typed(snapshot, document)
        .and_then(|model| lenses::of(snapshot, document, &model))
        .unwrap_or_default()
}

pub(crate) fn typed_findings(snapshot: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
    typed(snapshot, document).map(|model| findings_of(&model.analysis, &RelPath::root()))
}

fn typed(snapshot: &Snapshot, document: &Document) -> Option<Arc<ModelFile>> {
    is_model(document.file.as_os_str().as_encoded_bytes())
        .then(|| part::typed_model(snapshot, document.file, document.text))
}

fn findings_of(analysis: &Analysis, path: &RelPath) -> Vec<Finding> {
    analysis.problems.iter().map(|problem| problem.in_file(path.clone())).collect()
}

fn row(path: &RelPath, tornado: Option<&Tornado>) -> Row {
    let place = Row { path: Some(path.clone()), ..Row::default() };
    match tornado {
        Some(tornado) => Row {
            label: tornado.model.output.clone(),
            detail: leader(tornado),
            action: Some(lenses::show(path)),
            ..place
        },
        None => Row {
            label: path.to_string(),
            detail: "cannot be computed".into(),
            tone: Tone::Unknown,
            ..place
        },
    }
}

fn leader(tornado: &Tornado) -> String {
    match tornado.top() {
        Some(top) => {
            format!("{} matters most ({} of the swing)", top.name, figure::percent(top.share))
        }
        None => "no assumption moves it".into(),
    }
}

/// What is swung, such as `14 → 30`, or for a group `price 8 → 12, volume 110 → 90`.
pub(crate) fn inputs(tornado: &Tornado, bar: &Bar) -> String {
    let drivers = tornado.drivers_of(bar);
    let ranges = drivers.iter().map(|driver| {
        let [from, to] = [End::Low, End::High].map(|end| figure::exact(driver.value_at(end)));
        if drivers.len() > 1 {
            format!("{} {from} → {to}", driver.name)
        } else {
            format!("{from} → {to}")
        }
    });
    ranges.collect::<Vec<_>>().join(", ")
}
