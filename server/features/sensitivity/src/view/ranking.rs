//! The result of `tornado sensitivity`.

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::json;
use tornado_base::{Action, figure};
use tornado_workspace::page::{code, dim, strong, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, line};

use super::{chart, inputs};
use crate::chapter::{Alone, Bars, CHAPTER};
use crate::rules::{Bar, Problem, Tornado};

const MOST_CHARTED: usize = 25;

pub struct Ranking {
    pub tornado: Tornado,
    pub warnings: Vec<Problem>,
    /// The workbook, if one was written.
    pub workbook: Option<PathBuf>,
    /// An editor that asked for a workbook already shows the rest.
    pub shows_workbook_alone: bool,
    pub actions: Vec<Action>,
}

impl Serialize for Ranking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { tornado, warnings, workbook, .. } = self;
        let drivers = tornado.bars.iter().map(|bar| {
            let mut driver = json!(bar);
            driver["inputs"] = json!(tornado.drivers_of(bar));
            driver
        });
        let ranking = json!({
            "output": tornado.model.output,
            "formula": tornado.model.formula(),
            "base": tornado.base,
            "drivers": drivers.collect::<Vec<_>>(),
            "verdict": tornado.verdict(),
            "caveats": tornado.caveats(),
            "warnings": warnings,
            "workbook": workbook.as_ref().map(|file| file.to_string_lossy()),
        });
        ranking.serialize(serializer)
    }
}

impl Present for Ranking {
    fn present(&self) -> Presentation {
        let tornado = &self.tornado;
        let written =
            self.workbook.as_ref().map(|file| (file.clone(), format!("Wrote {}", file.display())));
        if let Some((file, message)) = written.clone().filter(|_| self.shows_workbook_alone) {
            return Presentation::External { file, message };
        }
        let mut page = Page::new(format!("Sensitivity of {}", tornado.model.output));
        page.paragraph(strong(tornado.headline()));
        page.paragraph(line![dim(format!("{} = ", tornado.model.output)), dim(formula(tornado))]);
        if let Some(note) = &tornado.model.note {
            page.paragraph(note);
        }
        let mut as_text = Page::default();
        as_text.drawing(chart::draw(tornado, MOST_CHARTED));
        page.chart(&Alone { bars: Bars::of(tornado) }, CHAPTER.style, as_text);
        page.table(
            &[
                "Assumption",
                "Range",
                "At low",
                "At high",
                "Swing",
                "Share",
                "Running total",
                "Source",
            ],
            tornado.bars.iter().map(|bar| row(tornado, bar)),
        );
        page.heading("What to do").list(tornado.verdict());
        page.list(self.warnings.iter().map(|warning| {
            line![
                toned(Tone::Warning, "warning"),
                format!(" line {}: {}.", warning.span.start.line + 1, warning.message)
            ]
        }));
        page.paragraph(dim(tornado.caveats().join(" ")));
        if let Some((file, _)) = written {
            page.paragraph(line!["Wrote ", code(file.display().to_string())]);
        }
        page.actions = self.actions.clone();
        Presentation::Page(page)
    }
}

/// On one line, however it was laid out.
fn formula(tornado: &Tornado) -> String {
    tornado.model.formula().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn row(tornado: &Tornado, bar: &Bar) -> Vec<Line> {
    let outputs = [bar.output_low, bar.output_high, bar.swing].map(|value| tornado.figure(value));
    let shares = [bar.share, bar.cumulative_share].map(figure::percent);
    let cells = [bar.name.clone(), inputs(tornado, bar)].into_iter().chain(outputs).chain(shares);
    cells.chain([bar.provenance.to_string()]).map(Line::from).collect()
}
