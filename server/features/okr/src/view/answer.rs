//! The result of a command that applies a rule.

use serde::Serialize;
use serde_json::Value;
use tornado_base::{Action, text};
use tornado_workspace::{Present, Presentation, Verdict};

use super::actions;
use crate::rules::turn::Done;
use crate::rules::{Refusal, Remedy};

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
    /// What to do next, where nothing was refused.
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
    /// It tells of a broken limit in an editor, where that is an error. A script goes on, because
    /// what it asked for was recorded.
    #[serde(skip)]
    pub is_alarming: bool,
    #[serde(flatten)]
    pub detail: serde_json::Map<String, Value>,
}

impl From<String> for Answer {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl From<Done> for Answer {
    fn from(Done { message, next }: Done) -> Self {
        Self { message, remedies: Vec::from_iter(next), ..Self::default() }
    }
}

impl From<Refusal> for Answer {
    fn from(refusal: Refusal) -> Self {
        Self::new("Refused".into(), vec![refusal], ())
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
        let mut said = self.message.clone();
        for (index, refusal) in self.refusals.iter().enumerate() {
            said += if index == 0 { ": " } else { " Also, " };
            said += &text::sentence(&refusal.cause);
            if self.refusals[index + 1..].iter().all(|later| later.next_step != refusal.next_step) {
                said += &format!(" {}", text::sentence(&refusal.next_step));
            }
        }
        // A broken limit comes before all else, and otherwise what could not be measured.
        let mut sentences: Vec<_> = self.failures.iter().collect();
        sentences.insert(if self.is_alarming { 0 } else { sentences.len() }, &said);
        let sentences = sentences.into_iter().chain(&self.notes);
        Presentation::Message(sentences.map(|it| text::sentence(it)).collect::<Vec<_>>().join(" "))
    }

    fn next_steps(&self) -> Vec<Action> {
        let mut steps = Vec::new();
        for remedy in self.refusals.iter().flat_map(|it| &it.remedies).chain(&self.remedies) {
            let step = actions::of(&self.run, remedy);
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps
    }

    fn page_after(&self) -> Option<Action> {
        let was_done = self.refusals.is_empty() && !self.message.is_empty();
        was_done.then(|| actions::of(&self.run, &Remedy::Show))
    }

    fn verdict(&self) -> Verdict {
        match (self.failures.is_empty(), self.refusals.is_empty()) {
            _ if self.is_alarming => Verdict::Against,
            (false, _) => Verdict::Unjudged,
            (true, false) => Verdict::Against,
            (true, true) => Verdict::Fine,
        }
    }
}
