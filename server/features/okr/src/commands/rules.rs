//! The commands that are one rule each, with that rule's request as their arguments.

use serde_json::json;
use tornado_base::Result;
use tornado_workspace::{Arguments, Choice, Command, Context, Effect};

use super::decide::{decide, write};
use super::{Which, vouch};
use crate::rules::state::FlagStatus;
use crate::rules::turn::{
    check_in, claims, close, flags, graph, introspection, moves, units, workers,
};
use crate::rules::{Decision, Turn};
use crate::view::Answer;

macro_rules! commands {
    ($(
        $(#[$about:meta])*
        $name:ident($request:ty): $words:literal, $title:literal,
            $examples:expr $(, asks $asks:expr)? => $run:expr;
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
            const ASKS_WHICH: Option<&str> = Some("run");
            const EFFECT: Effect = Effect::Records;
            type Output = Answer;

            fn run(self, context: &Context) -> Result<Answer> {
                let run: fn(&Context, &str, &$request) -> Result<Answer> = $run;
                run(context, &self.which.id(context)?, &self.request)
            }

            fn suggest(name: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
                super::suggest(name, known, context)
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

commands! {
    /// Approve a frame that a script recorded; a person confirms this
    ApproveFrame(Nothing): "okr frame approve", "Approve the Goal's Frame", [""]
        => |context, run, _| write(context, run, |turn| turn.approve_frame());

    /// Admit or veto a move before it is made
    AdmitMove(moves::Admit): "okr move admit", "Admit a Move",
        ["split-tax --project test_minutes=7", "--project test_minutes=9"],
        asks ["key", "project"]
        => admit;

    /// Record that an admitted move was made, and read the walls after it
    CommitMove(moves::Commit): "okr move commit", "Commit a Move", ["split-tax"]
        => |context, run, commit| write(context, run, |turn| turn.commit(commit));

    /// Say that a flag has been seen; it goes on blocking
    AcknowledgeFlag(flags::Answer): "okr flag acknowledge", "Acknowledge a Flag",
        ["breaking --reason 'looking into it'"]
        => |context, run, answer| answer_flag(context, run, FlagStatus::Acknowledged, answer);

    /// Close a flag whose cause is gone
    ResolveFlag(flags::Answer): "okr flag resolve", "Resolve a Flag",
        ["breaking:test_minutes --reason 'slow test removed'"]
        => |context, run, answer| answer_flag(context, run, FlagStatus::Resolved, answer);

    /// Let work go on in spite of a flag
    WaiveFlag(flags::Answer): "okr flag waive", "Waive a Flag",
        ["pointless --reason 'aiming at the tax rules instead'"]
        => |context, run, answer| answer_flag(context, run, FlagStatus::Waived, answer);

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
        => retire;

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

fn answer_flag(
    context: &Context,
    run: &str,
    status: FlagStatus,
    answer: &flags::Answer,
) -> Result<Answer> {
    write(context, run, |turn| turn.answer_flag(status, answer))
}

fn retire(
    context: &Context,
    run: &str,
    Retirement { unit, reason }: &Retirement,
) -> Result<Answer> {
    write(context, run, |turn| turn.retire(unit, json!({"reason": reason})))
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
