//! The commands of the OKR loop.

mod decide;
pub mod frame;
mod programs;
pub mod read;
pub mod rules;
pub mod store;
mod vouch;
pub mod walls;

use tornado_base::Result;
use tornado_workspace::{Answers, Choice, Context, Entry, Question};

use crate::part;
use crate::rules::Run;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<frame::DraftFrame>(),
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
    ("okr", "Run a goal: an objective to move, and walls that must hold"),
    ("okr frame", "Draft and record a goal's objective and walls"),
    ("okr move", "Screen a move before it is made, and record it after"),
    ("okr flag", "Answer a flag"),
    ("okr unit", "Plan work as discovery, contribution and progression"),
    ("okr wall", "The walls that ended goals leave behind"),
];

#[derive(clap::Args)]
pub struct Which {
    /// The goal's run; it may be left out when one is open
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
}

impl Which {
    fn id(&self, context: &Context) -> Result<String> {
        part::okr_store(context.snapshot()?)?.choose(self.run.as_deref())
    }
}

fn load(context: &Context, run: &str) -> Result<Run> {
    part::okr_store(context.snapshot()?)?.load(run)
}

fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
    let mut questions =
        vec![Question::new("run", "Which goal?").which(suggest("run", known, context)?)];
    for name in ["unit", "from", "to", "under", "flag", "metric"] {
        questions.push(Question::new(name, "").suggesting(suggest(name, known, context)?));
    }
    Ok(questions)
}

/// The values that the open runs have for an argument of this name; with none open, the others.
fn suggest(argument: &str, known: &Answers, context: &Context) -> Result<Vec<Choice>> {
    let runs = part::runs(context.snapshot()?)?;
    let named = known.text("run");
    let has_open = runs.all.values().any(|run| run.is_open());
    let mut choices = Vec::new();
    let is_meant = |run: &&Run| named.map_or(run.is_open() || !has_open, |id| run.id == id);
    for run in runs.all.values().filter(is_meant) {
        match argument {
            "run" => choices.push(Choice::new(&run.id, &run.frame.intent)),
            "unit" | "under" | "from" | "to" => choices.extend(run.units.iter().map(|unit| {
                Choice::new(&unit.id, format!("{} {}: {}", unit.status, unit.kind, unit.title()))
            })),
            "flag" => {
                let unresolved = run.all_flags().into_iter().filter(|flag| flag.is_unresolved());
                choices.extend(unresolved.map(|flag| Choice::new(flag.id, flag.cause)));
            }
            "metric" => {
                for (id, metric) in &run.frame.metrics {
                    if metric.source.is_manual() || !known.0.contains_key("value") {
                        choices.push(Choice::new(id, metric.source.to_string()));
                    }
                }
            }
            _ => {}
        }
    }
    Ok(choices)
}
