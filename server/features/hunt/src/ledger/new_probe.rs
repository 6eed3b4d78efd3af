//! A probe on its way into `hunt.jsonl`.

use serde_json::{Value, json};

use super::probe::{FORMAT, Ours};
use super::{Find, Recorder, stored_name};
use crate::rules::{FindId, Fingerprint, Lens, ProbeId};

#[derive(Clone, Debug)]
pub struct NewProbe {
    pub id: ProbeId,
    pub by: Recorder,
    pub area: String,
    pub lens: Lens,
    pub finds: Vec<Find>,
    /// None where there is no commit.
    pub head: Option<String>,
    pub saw: Option<Fingerprint>,
    pub source: Option<String>,
    /// Why it is entered after it ran, if it is.
    pub late: Option<String>,
    /// The find, verified since its probe, that this line passes on to other tools.
    pub repeats: Option<FindId>,
}

impl NewProbe {
    /// Other tools know only verified finds, and take a probe with none for silence.
    pub(super) fn would_pass_for_clean(&self) -> bool {
        !self.finds.is_empty() && !self.finds.iter().any(|find| find.state.is_verified())
    }

    pub(super) fn line(self, now: &str) -> Value {
        let verified = self.finds.iter().filter(|find| find.state.is_verified());
        let issues: Vec<_> = verified.map(|find| &find.text).collect();
        let mut line = json!({
            "ts": self.late.is_none().then_some(now),
            "area": stored_name(&self.area),
            "lens": self.lens.shared(),
            "finds": issues.len(),
            "issues": issues,
            "head": self.head.as_deref().unwrap_or("none"),
            "source": self.source.as_deref().unwrap_or("self"),
            "id": self.id,
        });
        if let Some(why) = &self.late {
            line["ts_note"] = json!(why);
        }
        line["tornado"] = json!(Ours {
            v: FORMAT,
            by: Some(self.by),
            lens: (self.lens != self.lens.shared()).then(|| self.lens.to_string()),
            entered: self.late.map(|_| now.into()),
            saw: self.saw.map(Box::new),
            finds: self.finds,
            repeats: self.repeats,
        });
        line
    }
}
