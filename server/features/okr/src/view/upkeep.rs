//! The results of looking after the store.

use serde::Serialize;
use tornado_base::text;
use tornado_workspace::page::{code, toned};
use tornado_workspace::{Page, Present, Presentation, Tone, Verdict, action, line};

use super::Answer;
use crate::commands::store::CleanUp;
use crate::store::{Cleanup, Health};

/// Every run's health.
#[derive(Serialize)]
pub struct Checkup {
    pub runs: Vec<Health>,
}

impl Present for Checkup {
    fn present(&self) -> Presentation {
        if self.runs.is_empty() {
            return Presentation::Message("There is no goal yet".into());
        }
        let row = |run: &Health| {
            let store = if run.damage.is_empty() {
                toned(Tone::Good, "intact")
            } else {
                toned(Tone::Bad, "damaged")
            };
            let figures = [run.records, run.files as u64, run.bytes.div_ceil(1024)]
                .map(|figure| figure.to_string().into());
            [code(&run.run), if run.is_open { "open" } else { "ended" }.into(), store]
                .into_iter()
                .chain(figures)
                .collect()
        };
        let mut page = Page::new("The goals' store");
        page.table(
            &["Run", "State", "Store", "Records", "Files", "KiB"],
            self.runs.iter().map(row),
        );
        page.list(
            self.runs
                .iter()
                .filter_map(|run| Some(line![code(&run.run), ": ", run.advice.as_ref()?])),
        );
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        if self.runs.iter().all(|run| run.damage.is_empty()) {
            Verdict::Fine
        } else {
            Verdict::Against
        }
    }
}

/// A cleanup, or why there is none.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Sweep {
    Planned {
        run: String,
        #[serde(flatten)]
        cleanup: Cleanup,
    },
    Refused(Answer),
}

impl Present for Sweep {
    fn present(&self) -> Presentation {
        let (run, Cleanup { applied, files }) = match self {
            Self::Planned { run, cleanup } => (run, cleanup),
            Self::Refused(answer) => return answer.present(),
        };
        let count = text::count(files.len(), "spare file");
        if *applied || files.is_empty() {
            return Presentation::Message(format!(
                "{} {count} in {run}",
                if *applied { "Removed" } else { "Found" }
            ));
        }
        let mut page = Page::new(format!("Cleanup of {run}"));
        page.table(
            &["File", "Bytes", "Why"],
            files.iter().map(|file| {
                vec![code(&file.path), file.bytes.to_string().into(), file.reason.into()]
            }),
        );
        page.paragraph(line![
            "Nothing is removed yet. To remove them: ",
            code(format!("tornado okr cleanup --run {run} --apply"))
        ]);
        page.actions
            .push(action!(format!("Remove {count}"), CleanUp { which.run: run, apply: true }));
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        if matches!(self, Self::Refused(_)) { Verdict::Against } else { Verdict::Fine }
    }
}
