//! The result of a command that applies a rule.

use serde::Serialize;
use serde_json::Value;
use tornado_base::text;
use tornado_workspace::{Present, Presentation, Verdict};

use crate::rules::Refusal;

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
            said += &format!("{}{refusal}", if index == 0 { ": " } else { ". Also, " });
        }
        let sentences = self.failures.iter().chain([&said]).chain(&self.notes);
        let sentences: Vec<_> = sentences.map(|it| it.trim_end_matches('.')).collect();
        Presentation::Message(sentences.join(". "))
    }

    fn verdict(&self) -> Verdict {
        match (self.failures.is_empty(), self.refusals.is_empty()) {
            (false, _) => Verdict::Unjudged,
            (true, false) => Verdict::Against,
            (true, true) => Verdict::Fine,
        }
    }
}
