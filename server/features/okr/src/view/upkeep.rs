//! The results of looking after the store.

use serde::Serialize;
use tornado_base::text;
use tornado_workspace::page::{code, toned};
use tornado_workspace::{Page, Present, Presentation, Tone, Verdict, action, line};

use super::Answer;
use crate::commands::store::CleanUp;
use crate::store::{Cleanup, Health, Spare};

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
            let state = if run.is_open { "open" } else { "ended" };
            let (tone, store) =
                if run.damage.is_empty() { (Tone::Good, "intact") } else { (Tone::Bad, "damaged") };
            let mut row = vec![code(&run.run), state.into(), toned(tone, store)];
            for figure in [run.records, run.files as u64, run.bytes.div_ceil(1024)] {
                row.push(figure.to_string().into());
            }
            row
        };
        let advice = |run: &Health| Some(line![code(&run.run), ": ", run.advice.as_ref()?]);
        let columns = ["Goal", "State", "Health", "Records", "Files", "KiB"];
        let mut page = Page::new("The goals' records");
        page.table(&columns, self.runs.iter().map(row)).list(self.runs.iter().filter_map(advice));
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        let is_intact = self.runs.iter().all(|run| run.damage.is_empty());
        if is_intact { Verdict::Fine } else { Verdict::Against }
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
            let verb = if *applied { "Removed" } else { "Found" };
            return Presentation::Message(format!("{verb} {count} in {run}"));
        }
        let mut page = Page::new(format!("Cleanup of {run}"));
        let row = |it: &Spare| vec![code(&it.path), it.bytes.to_string().into(), it.reason.into()];
        page.table(&["File", "Bytes", "Why"], files.iter().map(row));
        page.paragraph("Nothing is removed yet.");
        page.offer(action!(format!("Remove {count}"), CleanUp { which.run: run, apply: true }));
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        if matches!(self, Self::Refused(_)) { Verdict::Against } else { Verdict::Fine }
    }
}
