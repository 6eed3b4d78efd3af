//! The commands of the OKR loop.

mod decide;
pub mod draft;
pub mod frame;
mod programs;
mod questions;
pub mod read;
pub mod rules;
pub mod store;
mod vouch;
pub mod walls;

use tornado_base::{Error, Result};
use tornado_workspace::{Context, Entry, Snapshot};

use crate::part;
use crate::rules::Run;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<draft::DraftFrame>(),
    Entry::of::<frame::RecordFrame>(),
    Entry::of::<rules::ApproveFrame>(),
    Entry::of::<rules::Read>(),
    Entry::of::<rules::ShowStatus>(),
    Entry::of::<rules::Allow>(),
    Entry::of::<rules::AdmitMove>(),
    Entry::of::<rules::CommitMove>(),
    Entry::of::<rules::AcknowledgeFlag>(),
    Entry::of::<rules::ResolveFlag>(),
    Entry::of::<rules::WaiveFlag>(),
    Entry::of::<rules::AddUnit>(),
    Entry::of::<rules::PromoteUnit>(),
    Entry::of::<rules::UpdateUnit>(),
    Entry::of::<rules::EstimateUnit>(),
    Entry::of::<rules::LinkUnits>(),
    Entry::of::<rules::RetireUnit>(),
    Entry::of::<rules::ShowPacket>(),
    Entry::of::<rules::ReportProgress>(),
    Entry::of::<rules::EmitSignal>(),
    Entry::of::<rules::MakeClaim>(),
    Entry::of::<rules::RecordCheckIn>(),
    Entry::of::<rules::RecordIntrospection>(),
    Entry::of::<rules::CloseRun>(),
    Entry::of::<walls::ListWalls>(),
    Entry::of::<walls::RetireWall>(),
    Entry::of::<rules::Verify>(),
    Entry::of::<rules::Repair>(),
    Entry::of::<store::Switch>(),
    Entry::of::<store::Doctor>(),
    Entry::of::<store::CleanUp>(),
];

pub(crate) const GROUPS: &[(&str, &str)] = &[
    ("okr", "Work on a goal: a target to reach, and limits to keep"),
    ("okr frame", "Draft a goal's target and limits, and record them"),
    ("okr move", "Check a step against the limits, and mark it as done"),
    ("okr flag", "Answer a goal's warning"),
    ("okr unit", "Plan a goal's work as questions, results and tasks"),
    ("okr wall", "See or end the limits that ended goals have left"),
];

#[derive(clap::Args)]
pub struct Which {
    /// The goal's name; it may be left out when one is open
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
}

impl Which {
    fn id(&self, context: &Context) -> Result<String> {
        let store = part::okr_store(context.snapshot()?)?;
        let is_any_open = || -> Result<bool> {
            Ok(part::runs(context.snapshot()?)?.all.values().any(Run::is_open))
        };
        match store.choose(self.run.as_deref()) {
            Err(error) if !is_any_open()? => Err(error.offer(crate::view::actions::draft())),
            chosen => chosen,
        }
    }
}

fn load(context: &Context, run: &str) -> Result<Run> {
    part::okr_store(context.snapshot()?)?.load(run)
}

/// Adds the way on to the error of a goal that has ended.
fn with_way_on(error: Error, context: &Context, run: &str) -> Error {
    let has_ended = load(context, run).is_ok_and(|run| run.require_open().as_ref() == Err(&error));
    if has_ended { error.offer(crate::view::actions::draft()) } else { error }
}

fn has_delegated_goal(snapshot: &Snapshot) -> bool {
    part::runs(snapshot).is_ok_and(|runs| runs.all.values().any(|run| run.frame.delegated))
}
