//! A line of `worth.jsonl`: what a repair turned out to be worth.

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::order::Stated;
use super::{Problem, WORTH, lines, name_from_stored, stored_name};
use crate::rules::Word;
use crate::rules::area::tidy;

/// How a repair was received. Ledgers and the command line call it a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Reception {
    Loved,
    Fine,
    Shrug,
    Disliked,
}

impl Reception {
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
    pub commits: Vec<String>,
    /// The latest that it can have been made.
    pub time: Option<Timestamp>,
    appraiser: Option<String>,
    change: Option<String>,
}

impl Appraisal {
    pub fn is_provisional(&self) -> bool {
        self.appraiser.as_deref().is_some_and(is_self)
    }

    fn is_persons(&self) -> bool {
        self.appraiser.is_some() && !self.is_provisional()
    }

    /// One commit can hold several repairs, which other tools tell apart by `change`.
    pub(super) fn is_of_same_repair(&self, other: &Self) -> bool {
        let are_told_apart = self
            .change
            .as_ref()
            .zip(other.change.as_ref())
            .is_some_and(|(one, other)| one != other);
        self.names_same_change(other)
            || (self.shares_commit(other) && !are_told_apart && self.shares_area(other))
    }

    fn names_same_change(&self, other: &Self) -> bool {
        self.change.is_some() && self.change == other.change && self.shares_area(other)
    }

    fn shares_commit(&self, other: &Self) -> bool {
        self.commits.iter().any(|one| other.commits.iter().any(|it| is_same_commit(one, it)))
    }

    /// Either name may be the tail of the other.
    fn shares_area(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|it| format!("/{}", tidy(&it.area)));
        one.ends_with(&other) || other.ends_with(&one)
    }
}

/// `self` is the hunter's own verdict, which stands until a person gives theirs.
fn is_self(appraiser: &str) -> bool {
    appraiser.trim().eq_ignore_ascii_case("self")
}

/// Either may be abbreviated.
pub(super) fn is_same_commit(one: &str, other: &str) -> bool {
    let is_hash = |text: &str| text.len() >= 4 && text.bytes().all(|it| it.is_ascii_hexdigit());
    is_hash(one)
        && is_hash(other)
        && one.bytes().zip(other.bytes()).all(|(one, other)| one.eq_ignore_ascii_case(&other))
}

#[derive(Deserialize)]
struct Line {
    area: String,
    finds_addressed: usize,
    worth_probes: Option<f64>,
    verdict: Option<String>,
    superseded_by: Option<IgnoredAny>,
    /// V needs none of the other fields, so one of an odd shape spoils no line.
    #[serde(flatten)]
    rest: Value,
}

pub(super) fn read(bytes: &[u8], problems: &mut Vec<Problem>) -> Vec<Appraisal> {
    let mut appraisals = Vec::new();
    lines::for_each(bytes, |index, line| match appraisal(line) {
        Ok(appraisal) => appraisals.extend(appraisal),
        Err(cause) => problems.push(Problem::on_line(WORTH, index, cause)),
    });
    without_overwritten(appraisals)
}

/// A person's verdict takes the place of the self-appraisal of the same change, or failing that,
/// of the same commit in the same area.
fn without_overwritten(all: Vec<Appraisal>) -> Vec<Appraisal> {
    let provisional = || all.iter().enumerate().filter(|(_, it)| it.is_provisional());
    let mut overwritten = vec![false; all.len()];
    for verdict in all.iter().filter(|it| it.is_persons()) {
        let mut same: Vec<_> = provisional().filter(|it| it.1.names_same_change(verdict)).collect();
        if same.is_empty() {
            same.extend(
                provisional()
                    .filter(|(_, it)| it.shares_commit(verdict) && it.shares_area(verdict)),
            );
        }
        same.into_iter().for_each(|(index, _)| overwritten[index] = true);
    }
    all.into_iter().zip(overwritten).filter(|it| !it.1).map(|it| it.0).collect()
}

fn appraisal(text: &str) -> Result<Option<Appraisal>, String> {
    let line: Line = lines::parse(text)?;
    if line.superseded_by.is_some() {
        return Ok(None);
    }
    let anchor =
        line.verdict.and_then(|verdict| Reception::named(&verdict).ok()).map(Reception::anchor);
    let worth =
        line.worth_probes.or(anchor).ok_or("it has no `worth_probes` and no known verdict")?;
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let stated = line.rest["ts"].as_str().and_then(|ts| Stated::parse(ts).ok());
    Ok(Some(Appraisal {
        area: name_from_stored(&line.area),
        worth,
        finds: line.finds_addressed,
        commits: line.rest["commits"].as_array().into_iter().flatten().filter_map(text).collect(),
        time: stated.map(Stated::end),
        appraiser: text(&line.rest["appraiser"]),
        change: text(&line.rest["change"]),
    }))
}

/// An appraisal to record.
#[derive(Clone, Debug)]
pub struct NewAppraisal {
    pub area: String,
    pub commits: Vec<String>,
    pub finds_addressed: usize,
    pub probes_spent: usize,
    pub verdict: Reception,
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
