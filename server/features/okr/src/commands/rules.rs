//! The commands that work on one run. Most are one rule, with its request as their arguments.

use tornado_base::Result;
use tornado_workspace::{Answers, Command, Context, Effect, Question, Snapshot, Tool};

use super::decide::{decide, write};
use super::questions::{Goals, goal, nothing, work};
use super::{Which, has_delegated_goal, read, store, vouch};
use crate::part;
use crate::rules::state::FlagStatus::{Acknowledged, Resolved, Waived};
use crate::rules::turn::{
    check_in, claims, close, flags, graph, introspection, moves, units, workers,
};
use crate::rules::{Decision, Remedy, Turn};
use crate::view::GoalPage;
use crate::view::{Answer, summary};

macro_rules! commands {
    ($effect:ident, $output:ty, listed $listed:expr; $(
        $(#[$about:meta])*
        $name:ident($request:ty): $words:literal, $title:literal, $examples:expr,
            $goals:ident $questions:path $(, asks $asks:expr)? $(, tool $tool:expr)? => $run:expr;
    )+) => {$(
        $(#[$about])*
        #[derive(clap::Args)]
        pub struct $name {
            #[command(flatten)]
            pub request: $request,
            #[command(flatten)]
            pub which: Which,
        }

        impl Command for $name {
            const WORDS: &str = $words;
            const TITLE: Option<&str> = Some($title);
            const EXAMPLES: &[&str] = &$examples;
            $(const ASKS: &[&str] = &$asks;)?
            const EFFECT: Effect = Effect::$effect;
            const LISTED_IF: Option<fn(&Snapshot) -> bool> = $listed;
            $(const TOOL: Option<Tool> = Some($tool);)?
            type Output = $output;

            fn run(self, context: &Context) -> Result<$output> {
                let run: fn(&Context, &str, &$request) -> Result<$output> = $run;
                let id = self.which.id(context)?;
                run(context, &id, &self.request).map_err(|it| super::with_way_on(it, context, &id))
            }

            fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
                Goals::$goals.ask($questions, known, context)
            }
        }
    )+};
}

#[derive(clap::Args)]
pub struct Nothing {}

#[derive(clap::Args)]
pub struct OneUnit {
    /// The work item's id
    pub unit: String,
}

#[derive(clap::Args)]
pub struct Retirement {
    /// The work item's id
    unit: String,
    /// Why it is given up
    #[arg(long, value_parser = tornado_base::text::prose)]
    reason: String,
}

commands! { Reads, GoalPage, listed None;
    /// Show a goal: how its target and limits stand, and what to do next
    ShowStatus(Nothing): "okr status", "Show the Goal", ["", "--run billing"], All nothing,
        tool Tool {
            name: "goal_status",
            when: "Call it before you work towards a goal. Its limits are under `walls`.",
            arguments: &["run"],
        }
        => |context, run, _| {
            let run = super::load(context, run)?;
            let snapshot = context.snapshot()?;
            let status = part::goal_status(snapshot, &run);
            // A repair changes files, which only an editor does for tornado.
            let can_repair = context.host.renamer().is_some();
            let repairs = if can_repair { part::repairs(snapshot, &status) } else { Vec::new() };
            Ok(GoalPage { status, run, repairs })
        };
}

commands! { Reads, Answer, listed None;
    /// Check that none of a goal's records was changed or lost
    Verify(Nothing): "okr verify", "Verify the Goal's Records", ["--run billing"], All nothing
        => |context, run, _| store::verify(context, run);
}

commands! { Writes, Answer, listed None;
    /// Let scripts run a metric's program, or a checker; a person confirms this
    Allow(read::Permission): "okr allow", "Allow a Goal's Program",
        ["test_minutes", "'sh check.sh'"], Open goal::allow
        => read::permit;
}

commands! { Records, Answer, listed None;
    /// Measure the goal, or enter a figure, and say how its target and limits stand
    Read(read::Request): "okr read", "Measure the Goal", ["", "test_minutes --value 6.5"],
        Open goal::read,
        tool Tool {
            name: "goal_read",
            when: "Call it after an edit. Give a value only if you saw it at the metric's source.",
            arguments: &["metric", "value", "observed_at", "run"],
        }
        => read::read;

    /// Repair a goal's records after a merge, a crash or an edit, and keep the originals
    Repair(Nothing): "okr repair", "Repair the Goal's Records", ["--run billing"], All nothing
        => |context, run, _| Ok(decide(context, |store, setting| store.repair(run, setting))?.0);

    /// Approve a goal that a script recorded; a person confirms this
    ApproveFrame(Nothing): "okr frame approve", "Approve the Goal", [""], Open nothing
        => |context, run, _| write(context, run, |turn| turn.approve_frame());

    /// Check a step against the goal's limits before you take it
    AdmitMove(moves::Admit): "okr move admit", "Check a Step Against the Goal",
        ["split-tax --project test_minutes=7", "--project test_minutes=9"], Open goal::admit,
        asks ["key", "project"],
        tool Tool {
            name: "goal_admit_move",
            when: "Give each expected figure as METRIC=NUMBER, and do not take a step that is refused.",
            arguments: &["key", "project", "unit", "kind", "path", "run"],
        }
        => admit;

    /// Mark a step that was allowed as done, and measure the limits after it
    CommitMove(moves::Commit): "okr move commit", "Mark a Goal's Step as Done", ["split-tax"],
        Open goal::commit,
        tool Tool {
            name: "goal_commit_move",
            when: "Call it once the edits are made. It makes no git commit.",
            arguments: &["key", "result", "run"],
        }
        => commit;

    /// Say that you have seen a warning; it still holds up the work
    AcknowledgeFlag(flags::Answer): "okr flag acknowledge", "Acknowledge a Goal's Warning",
        ["breaking --reason 'looking into it'"], Warned goal::acknowledge
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Acknowledged, it));

    /// Close a warning whose cause is gone
    ResolveFlag(flags::Answer): "okr flag resolve", "Resolve a Goal's Warning",
        ["breaking:test_minutes --reason 'slow test removed'"], Warned goal::resolve
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Resolved, it));

    /// Let work go on in spite of a warning
    WaiveFlag(flags::Answer): "okr flag waive", "Waive a Goal's Warning",
        ["pointless --reason 'aiming at the tax rules instead'"], Warned goal::waive
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Waived, it));

    /// Close a goal that is reached, or stop one that is not; its limits stay in place
    CloseRun(close::Close): "okr close", "Close the Goal",
        ["", "--stop 'billing is being replaced'"], Open goal::close, asks ["stop"]
        => vouch::close;
}

commands! { Records, Answer, listed Some(has_delegated_goal);
    /// Add a question to answer first (dkr), a result (ckr) or a task (pkr)
    AddUnit(units::Add): "okr unit add", "Add Work to the Goal",
        [
            "dkr 'Where should tax rules live?' --minutes 30",
            "ckr 'Tax in one module' --under D1 --metric billing_width",
            "pkr 'Move the rules' --under C1",
        ], Open work::add
        => |context, run, add| write(context, run, |turn| turn.add_unit(add));

    /// Start a result or a task, once what it rests on is accepted
    PromoteUnit(OneUnit): "okr unit promote", "Start a Work Item", ["C1"], Open work::promote
        => |context, run, one| write(context, run, |turn| turn.promote(&one.unit));

    /// Say how certain a work item's approach is, or give it a new budget
    UpdateUnit(units::Update): "okr unit update", "Update a Work Item",
        ["D1 --certainty 0.7", "D1 --minutes 60"], Open work::update, asks ["certainty", "minutes"]
        => |context, run, update| write(context, run, |turn| turn.update_unit(update));

    /// Estimate a work item; the estimate cannot be changed
    EstimateUnit(workers::Estimate): "okr unit estimate", "Estimate a Work Item",
        ["P1 --minutes 45"], Open work::estimate
        => |context, run, estimate| write(context, run, |turn| turn.estimate(estimate));

    /// Record how one work item bears on another
    LinkUnits(graph::Link): "okr unit link", "Link Two Work Items",
        ["D2 refines D1 --evidence docs/tax.md --confidence 0.6"], Open work::link
        => |context, run, link| write(context, run, |turn| turn.link(link));

    /// Give up a work item, and all that rests on it
    RetireUnit(Retirement): "okr unit retire", "Give Up a Work Item",
        ["C1 --reason 'it does not help the target'"], Open work::retire
        => |context, run, Retirement { unit, reason }| {
            write(context, run, |turn| turn.retire(unit, units::Demise::GivenUp { reason }))
        };

    /// Print a worker's instructions for a question or a task, as JSON
    ShowPacket(OneUnit): "okr unit packet", "Show a Worker's Instructions", ["P1"], Open work::packet
        => packet;

    /// Record a worker's report, with the time spent since the last one
    ReportProgress(workers::Progress): "okr progress", "Report a Worker's Progress",
        ["P1 finish --worker builder --minutes 50"], Open work::progress, asks ["minutes"]
        => progress;

    /// Record a setback, such as a task handed back or work done twice
    EmitSignal(workers::Emit): "okr signal", "Record a Setback",
        ["handback P1 --cause 'rounding differs by country'"], Open work::signal
        => |context, run, emit| write(context, run, |turn| turn.signal(emit));

    /// Say that a question is answered, or a result or task is done, and have that checked
    MakeClaim(claims::Claim): "okr claim", "Finish a Work Item",
        ["D1 --conclusion 'one tax module' --confidence 0.8 --evidence docs/tax.md", "P1"],
        Open work::claim
        => vouch::claim;

    /// Check in: record what was learned, and what happens next
    RecordCheckIn(check_in::CheckIn): "okr checkin", "Check In", ["'go on with P1'"],
        Open work::check_in
        => |context, run, request| write(context, run, |turn| turn.check_in(request));

    /// Record someone else's verdict on whether each approach still holds
    RecordIntrospection(introspection::Introspect): "okr introspect", "Record a Challenge",
        [
            "--challenger reviewer --rate D1=intact --target C1 \
             --question Why? --question How? --question When?",
        ], Open work::introspect
        => |context, run, request| write(context, run, |turn| turn.introspect(request));
}

fn rehearse(
    context: &Context,
    run: &str,
    rule: impl Fn(&mut Turn) -> Decision<Answer>,
) -> Result<Answer> {
    Ok(decide(context, |store, setting| store.rehearse(run, setting, &rule))?.0)
}

fn packet(context: &Context, run: &str, OneUnit { unit }: &OneUnit) -> Result<Answer> {
    rehearse(context, run, |turn| Ok(Answer::new(String::new(), Vec::new(), turn.packet(unit)?)))
}

fn progress(context: &Context, run: &str, report: &workers::Progress) -> Result<Answer> {
    let (worker, rule) = (Some(&*report.worker), |turn: &mut Turn| turn.progress(report));
    Ok(decide(context, |store, setting| store.write(run, worker, setting, rule))?.0)
}

fn admit(context: &Context, run: &str, admit: &moves::Admit) -> Result<Answer> {
    let rule = |turn: &mut Turn| {
        let admission = turn.admit(admit)?;
        let mut remedies = Vec::new();
        let message = match (&admission.key, admission.vetoes.is_empty()) {
            (None, true) => "Such a step would be allowed. Nothing was recorded".into(),
            (None, false) => "Such a step would be refused".into(),
            (Some(key), _) if admission.result.is_some() => {
                format!("The step {key} was allowed and done before, so do not repeat it")
            }
            (Some(key), true) => {
                remedies.push(Remedy::Commit(key.clone()));
                format!("The step {key} is allowed. Go ahead, and mark it as done afterwards")
            }
            (Some(key), false) => format!("The step {key} is refused"),
        };
        Ok(Answer { remedies, ..Answer::new(message, admission.vetoes.clone(), admission) })
    };
    if admit.key.is_some() { write(context, run, rule) } else { rehearse(context, run, rule) }
}

fn commit(context: &Context, id: &str, commit: &moves::Commit) -> Result<Answer> {
    let (mut answer, run) = decide(context, |store, setting| {
        store.write(id, None, setting, |turn| turn.commit(commit))
    })?;
    let status = part::goal_status(&context.latest_snapshot()?, &run);
    if let Some(breaches) = summary::breaches(&status).filter(|_| answer.refusals.is_empty()) {
        answer.message = format!("{breaches}. The step {} is recorded as done", commit.key);
        answer.is_alarming = read::is_alarming(context, &status);
    }
    Ok(answer)
}
