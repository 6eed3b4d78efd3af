//! The commands that work on one run. Most are one rule, with its request as their arguments.

use tornado_base::Result;
use tornado_workspace::{Answers, Command, Context, Effect, Question, Tool};

use super::decide::{decide, write};
use super::{Which, read, store, vouch};
use crate::part;
use crate::rules::GoalStatus;
use crate::rules::state::FlagStatus::{Acknowledged, Resolved, Waived};
use crate::rules::turn::{
    check_in, claims, close, flags, graph, introspection, moves, units, workers,
};
use crate::rules::{Decision, Turn};
use crate::view::Answer;

macro_rules! commands {
    ($effect:ident, $output:ty: $(
        $(#[$about:meta])*
        $name:ident($request:ty): $words:literal, $title:literal,
            $examples:expr $(, asks $asks:expr)? $(, tool $tool:expr)? => $run:expr;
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
            $(const TOOL: Option<Tool> = Some($tool);)?
            type Output = $output;

            fn run(self, context: &Context) -> Result<$output> {
                let run: fn(&Context, &str, &$request) -> Result<$output> = $run;
                run(context, &self.which.id(context)?, &self.request)
            }

            fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
                super::questions(known, context)
            }
        }
    )+};
}

#[derive(clap::Args)]
pub struct Nothing {}

#[derive(clap::Args)]
pub struct OneUnit {
    /// The unit's id
    unit: String,
}

#[derive(clap::Args)]
pub struct Retirement {
    /// The unit's id
    unit: String,
    /// Why it is given up
    #[arg(long, value_parser = tornado_base::text::prose)]
    reason: String,
}

commands! { Reads, GoalStatus:
    /// Show a goal: its objective, walls, flags and board, and what is due next
    ShowStatus(Nothing): "okr status", "Show the Goal", ["", "--run billing"],
        tool Tool {
            name: "goal_status",
            when: "Call it before you work towards a goal. A wall is a limit that must hold.",
            arguments: &["run"],
        }
        => |context, run, _| Ok(part::goal_status(context.snapshot()?, &super::load(context, run)?));
}

commands! { Reads, Answer:
    /// Check that no record, frame or pointer of a run was changed or lost
    Verify(Nothing): "okr verify", "Verify the Goal's Store", ["--run billing"]
        => |context, run, _| store::verify(context, run);
}

commands! { Writes, Answer:
    /// Allow a metric's program or a claim's checker, so that scripts can run it; a person confirms this
    Allow(read::Permission): "okr allow", "Allow a Metric's Program",
        ["test_minutes", "'sh check.sh'"]
        => read::permit;
}

commands! { Records, Answer:
    /// Read one metric, or every automatic one, and say whether the objective moved and the walls held
    Read(read::Request): "okr read", "Read the Goal's Metrics", ["", "test_minutes --value 6.5"],
        tool Tool {
            name: "goal_read",
            when: "Call it after an edit. Give a value only if you saw it at the metric's source.",
            arguments: &["metric", "value", "observed_at", "run"],
        }
        => read::read;

    /// Mend a torn line, a fork or an edited frame, keeping the originals
    Repair(Nothing): "okr repair", "Repair the Goal's Store", ["--run billing"]
        => |context, run, _| Ok(decide(context, |store, setting| store.repair(run, setting))?.0);

    /// Approve a frame that a script recorded; a person confirms this
    ApproveFrame(Nothing): "okr frame approve", "Approve the Goal's Frame", [""]
        => |context, run, _| write(context, run, |turn| turn.approve_frame());

    /// Admit or veto a move before it is made
    AdmitMove(moves::Admit): "okr move admit", "Admit a Move",
        ["split-tax --project test_minutes=7", "--project test_minutes=9"],
        asks ["key", "project"],
        tool Tool {
            name: "goal_admit_move",
            when: "Give each projection as METRIC=NUMBER, and do not make a vetoed move.",
            arguments: &["key", "project", "unit", "kind", "path", "run"],
        }
        => admit;

    /// Record that an admitted move was made, and read the walls after it
    CommitMove(moves::Commit): "okr move commit", "Commit a Move", ["split-tax"],
        tool Tool {
            name: "goal_commit_move",
            when: "Call it once the edits are made. It makes no git commit.",
            arguments: &["key", "result", "run"],
        }
        => |context, run, commit| write(context, run, |turn| turn.commit(commit));

    /// Say that a flag has been seen; it goes on blocking
    AcknowledgeFlag(flags::Answer): "okr flag acknowledge", "Acknowledge a Flag",
        ["breaking --reason 'looking into it'"]
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Acknowledged, it));

    /// Close a flag whose cause is gone
    ResolveFlag(flags::Answer): "okr flag resolve", "Resolve a Flag",
        ["breaking:test_minutes --reason 'slow test removed'"]
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Resolved, it));

    /// Let work go on in spite of a flag
    WaiveFlag(flags::Answer): "okr flag waive", "Waive a Flag",
        ["pointless --reason 'aiming at the tax rules instead'"]
        => |context, run, it| write(context, run, |turn| turn.answer_flag(Waived, it));

    /// Add a DKR, or a candidate CKR or PKR
    AddUnit(units::Add): "okr unit add", "Add a Unit of Work",
        [
            "dkr 'Where should tax rules live?' --minutes 30",
            "ckr 'Tax in one module' --under D1 --metric billing_width",
            "pkr 'Move the rules' --under C1",
        ], asks ["under", "metric", "minutes"]
        => |context, run, add| write(context, run, |turn| turn.add_unit(add));

    /// Make a candidate active, once what it rests on is accepted
    PromoteUnit(OneUnit): "okr unit promote", "Promote a Unit", ["C1"]
        => |context, run, one| write(context, run, |turn| turn.promote(&one.unit));

    /// Report a unit's certainty, or give it a new budget
    UpdateUnit(units::Update): "okr unit update", "Update a Unit",
        ["D1 --certainty 0.7", "D1 --minutes 60"], asks ["certainty"]
        => |context, run, update| write(context, run, |turn| turn.update_unit(update));

    /// Record a unit's estimate, which cannot be changed
    EstimateUnit(workers::Estimate): "okr unit estimate", "Estimate a Unit",
        ["P1 --minutes 45"], asks ["minutes"]
        => |context, run, estimate| write(context, run, |turn| turn.estimate(estimate));

    /// Record how one unit bears on another
    LinkUnits(graph::Link): "okr unit link", "Link Two Units",
        ["D2 refines D1 --evidence docs/tax.md --confidence 0.6"]
        => |context, run, link| write(context, run, |turn| turn.link(link));

    /// Give up a unit, and all that rests on it
    RetireUnit(Retirement): "okr unit retire", "Retire a Unit",
        ["C1 --reason 'it does not move the objective'"]
        => |context, run, Retirement { unit, reason }| {
            write(context, run, |turn| turn.retire(unit, units::Demise::GivenUp { reason }))
        };

    /// Print all that a worker needs for a unit, as JSON
    ShowPacket(OneUnit): "okr unit packet", "Show a Worker's Packet", ["P1"]
        => packet;

    /// Record a worker's report, with what it spent since its last
    ReportProgress(workers::Progress): "okr progress", "Report Progress",
        ["P1 finish --worker builder --minutes 50"], asks ["minutes"]
        => progress;

    /// Record a hand-back, a regression or another signal
    EmitSignal(workers::Emit): "okr signal", "Record a Signal",
        ["handback P1 --cause 'rounding differs by country'"]
        => |context, run, emit| write(context, run, |turn| turn.signal(emit));

    /// Have a DKR's checkpoint, or a claim that a unit is done, accepted or refused
    MakeClaim(claims::Claim): "okr claim", "Make a Claim",
        ["D1 --conclusion 'one tax module' --confidence 0.8 --evidence docs/tax.md", "P1"],
        asks ["conclusion", "confidence", "evidence"]
        => vouch::claim;

    /// Record a check-in, which ends a round
    RecordCheckIn(check_in::CheckIn): "okr checkin", "Check In", ["'go on with P1'"]
        => |context, run, request| write(context, run, |turn| turn.check_in(request));

    /// Record a challenger's verdict on each live hypothesis
    RecordIntrospection(introspection::Introspect): "okr introspect", "Record an Introspection",
        [
            "--challenger reviewer --rate D1=intact --target C1 \
             --question Why? --question How? --question When?",
        ], asks ["rate"]
        => |context, run, request| write(context, run, |turn| turn.introspect(request));

    /// End a run with its terminal record; its walls go on standing
    CloseRun(close::Close): "okr close", "Close the Goal",
        ["", "--stop 'billing is being replaced'"], asks ["stop"]
        => vouch::close;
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
        let message = match (&admission.key, &admission.result) {
            (None, _) => format!("A dry run: the move would be {}", admission.verdict),
            (Some(key), Some(_)) => {
                format!("The move {key} was admitted and committed before: do not repeat it")
            }
            (Some(key), None) if admission.vetoes.is_empty() => {
                format!("The move {key} is admitted. Afterwards: tornado okr move commit {key}")
            }
            (Some(key), None) => format!("The move {key} is vetoed"),
        };
        Ok(Answer::new(message, admission.vetoes.clone(), admission))
    };
    if admit.key.is_some() { write(context, run, rule) } else { rehearse(context, run, rule) }
}
