//! A line of `worth.jsonl`: what a repair turned out to be worth.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Problem, WORTH, lines, name_from_stored, stored_name};
use crate::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Loved,
    Fine,
    Shrug,
    Disliked,
}

impl Word for Verdict {
    const ALL: &[Self] = &[Self::Loved, Self::Fine, Self::Shrug, Self::Disliked];

    fn name(self) -> &'static str {
        match self {
            Self::Loved => "loved",
            Self::Fine => "fine",
            Self::Shrug => "shrug",
            Self::Disliked => "disliked",
        }
    }
}

impl Verdict {
    /// The worth, in probes, that it stands for when none is stated.
    pub fn anchor(self) -> f64 {
        match self {
            Self::Loved => 9.0,
            Self::Fine => 3.0,
            Self::Shrug => 1.0,
            Self::Disliked => 0.0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Appraisal {
    pub area: String,
    pub worth: f64,
    pub finds: usize,
}

#[derive(Deserialize)]
struct Line {
    area: String,
    finds_addressed: usize,
    worth_probes: Option<f64>,
    verdict: Option<String>,
    superseded_by: Option<IgnoredAny>,
}

pub(super) fn read(bytes: &[u8], problems: &mut Vec<Problem>) -> Vec<Appraisal> {
    let mut appraisals = Vec::new();
    lines::for_each(bytes, |index, line| match appraisal(line) {
        Ok(appraisal) => appraisals.extend(appraisal),
        Err(cause) => problems.push(Problem::on_line(WORTH, index, cause)),
    });
    appraisals
}

fn appraisal(text: &str) -> Result<Option<Appraisal>, String> {
    let line: Line = lines::parse(text)?;
    if line.superseded_by.is_some() {
        return Ok(None);
    }
    let anchor =
        line.verdict.and_then(|verdict| Verdict::named(&verdict).ok()).map(Verdict::anchor);
    let worth =
        line.worth_probes.or(anchor).ok_or("it has no `worth_probes` and no known verdict")?;
    Ok(Some(Appraisal { area: name_from_stored(&line.area), worth, finds: line.finds_addressed }))
}

/// An appraisal to record.
#[derive(Clone, Debug)]
pub struct NewAppraisal {
    pub area: String,
    pub commits: Vec<String>,
    pub finds_addressed: usize,
    pub probes_spent: usize,
    pub verdict: Verdict,
    pub worth: Option<f64>,
    pub appraiser: String,
    pub note: Option<String>,
}

impl NewAppraisal {
    pub(super) fn line(self, now: &str) -> Value {
        let mut line = json!({
            "ts": now,
            "commits": self.commits,
            "area": stored_name(&self.area),
            "finds_addressed": self.finds_addressed,
            "probes_spent": self.probes_spent,
            "verdict": self.verdict,
            "worth_probes": self.worth.unwrap_or(self.verdict.anchor()),
            "anchors": self.worth.is_none(),
            "appraiser": self.appraiser,
        });
        if let Some(note) = self.note {
            line["note"] = json!(note);
        }
        line
    }
}
