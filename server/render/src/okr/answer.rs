//! The results of the commands, other than the status.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use tornado_base::text;
use tornado_okr::Refusal;
use tornado_okr::store::{Cleanup, Health};

use crate::page::{code, toned};
use crate::{Page, Present, Presentation, Tone, Verdict, line};

/// What a rule decided.
#[derive(Default, Serialize)]
pub struct Answer {
    pub run: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// If there are any, the verdict is against.
    pub refusals: Vec<Refusal>,
    /// What could not be read. If there are any, there is no verdict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub detail: serde_json::Map<String, Value>,
}

impl From<String> for Answer {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl Answer {
    /// With the members of `detail` in its JSON. With no message, that JSON is what is shown.
    pub fn new(message: String, refusals: Vec<Refusal>, detail: impl Serialize) -> Self {
        let mut detail = serde_json::json!(detail).as_object().cloned().unwrap_or_default();
        detail.retain(|key, _| !["run", "refusals"].contains(&key.as_str()));
        Self { message, refusals, detail, ..Self::default() }
    }
}

impl Present for Answer {
    fn present(&self) -> Presentation {
        if self.message.is_empty() {
            let json = format!("{:#}", Value::from(self.detail.clone()));
            return Presentation::Verbatim(
                json.lines().map(|line| format!("{}\n", text::printable(line))).collect(),
            );
        }
        let reasons =
            self.refusals.iter().map(Refusal::to_string).collect::<Vec<_>>().join(". Also, ");
        let said = if reasons.is_empty() {
            self.message.clone()
        } else {
            format!("{}: {reasons}", self.message)
        };
        let sentences = self
            .failures
            .iter()
            .chain([&said])
            .chain(&self.notes)
            .map(|sentence| sentence.trim_end_matches('.'));
        Presentation::Message(sentences.collect::<Vec<_>>().join(". "))
    }

    fn verdict(&self) -> Verdict {
        match (self.failures.is_empty(), self.refusals.is_empty()) {
            (false, _) => Verdict::Unjudged,
            (true, false) => Verdict::Against,
            (true, true) => Verdict::Fine,
        }
    }
}

#[derive(Serialize)]
pub struct Drafted {
    pub run: String,
    pub file: PathBuf,
    pub text: String,
}

impl Present for Drafted {
    fn present(&self) -> Presentation {
        let quoted =
            shlex::try_quote(&self.file.to_string_lossy()).unwrap_or_default().into_owned();
        let message = format!(
            "Drafted the goal {}, outside the repository. Look it over, then run: tornado okr frame record {quoted}",
            self.run
        );
        Presentation::Open { file: self.file.clone(), line: 0, message }
    }
}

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
        page.actions.push(tornado_base::Action::new(
            format!("Remove {count}"),
            "okr cleanup",
            serde_json::json!({"run": run, "apply": true}),
        ));
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        if matches!(self, Self::Refused(_)) { Verdict::Against } else { Verdict::Fine }
    }
}
