//! What a person can do next. A rule names one, and the view offers the command for it.

use super::Run;
use super::frame::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    Show,
    /// Every metric that is built in or printed by a program.
    Measure,
    /// A manual metric.
    Enter(String),
    /// These three answer a flag.
    Resolve(String),
    Waive(String),
    Acknowledge(String),
    /// These two are of a move.
    Admit(String),
    Commit(String),
    /// These four are of a unit.
    Fund(String),
    Estimate(String),
    Promote(String),
    Claim(String),
    CheckIn,
    Introspect,
    Approve,
    Redraft,
    Close,
    Stop,
    Repair,
    Switch,
}

impl Run {
    /// A sentence that says how to measure a metric, and the way to do it if there is one.
    pub fn how_to_read(&self, id: &str) -> (String, Option<Remedy>) {
        match self.frame.metrics.get(id).map(|metric| &metric.source) {
            Some(Source::Manual(source)) => (
                format!("Look up {} in {source}, and enter it", self.frame.label(id)),
                Some(Remedy::Enter(id.into())),
            ),
            Some(_) => ("Measure it again".into(), Some(Remedy::Measure)),
            None => ("Find out how to measure it, and add that to the goal".into(), None),
        }
    }
}
