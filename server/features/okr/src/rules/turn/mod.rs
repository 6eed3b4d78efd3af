//! The rules of the loop. Each takes a request and a [`Turn`], and either appends records to the
//! turn or stops with the rule that forbids it. The requests are also the commands' arguments.

pub mod check_in;
pub mod claims;
pub mod close;
mod envelope;
pub mod flags;
mod frames;
mod gates;
pub mod graph;
pub mod introspection;
pub mod memory;
pub mod moves;
mod packet;
pub mod reads;
mod review;
pub mod units;
pub mod workers;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use tornado_base::{Error, Result};

use crate::rules::Remedy;
use crate::rules::json::{Object, canonical, document_text, merged};
use crate::rules::record::*;
use crate::rules::state::{Fault, Head, Log, Logged, Run, Unit};
use crate::rules::status::{Gauge, IsPresent, Outlook, Reading};
use crate::rules::wording::ending;

pub type Decision<T> = std::result::Result<T, Stop>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// A verdict against. What the turn has appended is kept, since it records the attempt.
    Refused(Refusal),
    /// A person has to answer this, and then the rule is run again. Nothing is written.
    Ask(String),
    /// Nothing is written.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Refusal {
    pub rule: String,
    pub cause: String,
    pub next_step: String,
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
}

impl Refusal {
    pub fn new(rule: &str, cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            cause: cause.into(),
            next_step: next_step.into(),
            remedies: Vec::new(),
        }
    }

    #[must_use]
    pub fn offering(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }
}

/// What a rule did, where there is an obvious thing to do next.
pub struct Done {
    pub message: String,
    pub next: Option<Remedy>,
}

impl From<&Fault> for Refusal {
    fn from(fault: &Fault) -> Self {
        Self::new("store_is_intact", fault.to_string(), fault.next_step()).offering(fault.remedy())
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}. {}", self.cause, self.next_step)
    }
}

fn refuse<T>(rule: &str, cause: impl Into<String>, next_step: impl Into<String>) -> Decision<T> {
    Err(Stop::Refused(Refusal::new(rule, cause, next_step)))
}

/// Stops at the first of these, if there is any.
fn first_of(refusals: impl IntoIterator<Item = Refusal>) -> Decision<()> {
    refusals.into_iter().next().map_or(Ok(()), |refusal| Err(Stop::Refused(refusal)))
}

/// Who is there to confirm.
#[derive(Clone, Debug, PartialEq)]
pub enum Human {
    /// A script is calling.
    Absent,
    /// Can be asked, but not in passing, so only when nothing else will do.
    Reachable,
    Present,
    /// Said yes to this very question, in a `terminal` or an `editor`.
    Confirmed {
        question: String,
        via: &'static str,
    },
}

impl Human {
    /// How a person confirmed it, or None if nobody can.
    pub(crate) fn ask(&self, question: String) -> Decision<Option<&'static str>> {
        match self {
            Self::Absent => Ok(None),
            Self::Confirmed { question: answered, via } if *answered == question => Ok(Some(via)),
            _ => Err(Stop::Ask(question)),
        }
    }
}

/// All that a rule knows besides the run.
pub struct Setting<'a> {
    pub now: Timestamp,
    pub human: Human,
    pub gauge: Gauge<'a>,
    /// The digest of the project's files.
    pub content: &'a dyn Fn() -> Result<String>,
    pub is_present: IsPresent<'a>,
    /// Where git's HEAD is.
    pub commit: Option<String>,
    pub branch: Option<String>,
}

/// Turns what a person cites into a reference that pins it by hash, if it exists.
pub type Resolver<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One command's work on a run. What it appends counts at once in `run`, and reaches the disk
/// only after the rule has ended.
pub struct Turn<'a> {
    pub run: Run,
    pub now: Timestamp,
    pub(crate) setting: &'a Setting<'a>,
    resolve: Resolver<'a>,
    pub(crate) lines: BTreeMap<Log, String>,
    /// Whole files, by their path from `.okra`.
    pub(crate) files: Vec<(String, String)>,
}

impl<'a> Turn<'a> {
    pub(crate) fn new(run: Run, setting: &'a Setting<'a>, resolve: Resolver<'a>) -> Self {
        let now = Timestamp::from_second(setting.now.as_second()).unwrap_or(setting.now);
        Self { run, now, setting, resolve, lines: BTreeMap::new(), files: Vec::new() }
    }

    /// Returns the new record's reference.
    pub(crate) fn record(&mut self, record: Record) -> String {
        let log = record.log();
        // After a merge, this tells which side's units a record of another log speaks of.
        let ledger = self.run.heads.get(&Log::Ledger).filter(|_| log != Log::Ledger);
        let payload = record.payload(self.now, ledger.map(|head| &*head.record_hash));
        let head = self.run.heads.entry(log.clone()).or_default();
        self.lines.entry(log.clone()).or_default().push_str(&seal(head, &payload, self.now));
        let (head, payload) = (head.clone(), Object::of(&payload));
        self.run
            .apply(&log, &Logged { seq: head.seq, at: self.now, hash: &head.record_hash, payload });
        head.reference(&log)
    }

    /// A unit of a run that is open.
    fn open_unit(&self, id: &str) -> Result<Unit> {
        self.run.require_open()?;
        self.run.known_unit(id).cloned()
    }

    /// A decision goes by the records alone.
    fn outlook(&self) -> Outlook<'a> {
        Outlook { now: self.now, gauge: None, is_present: self.setting.is_present }
    }

    fn reading(&self, metric: &str) -> Reading {
        self.run.reading(metric, self.outlook())
    }

    fn log_heads(&self) -> BTreeMap<String, Head> {
        let written = self.run.heads.iter().filter(|(_, head)| head.seq > 0);
        written.map(|(log, head)| (log.to_string(), head.clone())).collect()
    }

    fn save(&mut self, path: &str, content: String) {
        self.files.push((format!("runs/{}/{path}", self.run.id), content));
    }

    /// Writes a document, and the ledger's copy of it that later shows any edit.
    fn publish(&mut self, kind: fn(DocumentCopy) -> Record, path: &str, document: impl Serialize) {
        self.record(kind(DocumentCopy::of(path, &canonical(&document))));
        self.save(path, document_text(&document));
    }

    /// How a person confirmed what may also go ahead without one.
    fn ask_if_present(&self, question: String) -> Decision<Option<&'static str>> {
        let human = &self.setting.human;
        if *human == Human::Reachable { Ok(None) } else { human.ask(question) }
    }

    pub(crate) fn confirm(&self, question: String) -> Decision<&'static str> {
        let cause = format!("a person has to confirm this, and no option can: {question}");
        let next = "Run it yourself, in a terminal or an editor";
        self.setting.human.ask(question)?.map_or_else(|| refuse("human_only", cause, next), Ok)
    }

    fn pin(&self, cited: &str) -> std::result::Result<String, Refusal> {
        (self.resolve)(cited.trim()).ok_or_else(|| {
            let cause = format!("the evidence {cited} cannot be found");
            let next = "Cite a file of the project, a record such as ledger.jsonl#seq=5, \
                        or a stored sha256:HASH";
            Refusal::new("evidence_resolves", cause, next)
        })
    }

    fn pin_all(&self, cited: &[String]) -> Decision<Vec<String>> {
        cited.iter().map(|cited| Ok(self.pin(cited)?)).collect()
    }

    /// Refuses a delegated run's request if it lacks any of these arguments.
    fn require_if_delegated(&self, arguments: &[(&str, bool)]) -> Decision<()> {
        let missing: Vec<_> =
            arguments.iter().filter(|(_, is_given)| !is_given).map(|(name, _)| *name).collect();
        if !self.run.frame.delegated || missing.is_empty() {
            return Ok(());
        }
        let next = format!("Add {}", missing.join(", "));
        refuse("delegated", "a delegated goal needs the full record", next)
    }
}

impl Run {
    pub fn require_open(&self) -> Result<()> {
        let Run { id, terminal, frame, .. } = self;
        match terminal {
            Some(end) => {
                Err(Error::new(format!("the goal {id} {}, and is closed", ending(&end.state))))
            }
            None if frame.version == 0 => {
                Err(Error::new(format!("the goal {id} has no definition"))
                    .next("Record a draft of it first"))
            }
            None => Ok(()),
        }
    }
}
