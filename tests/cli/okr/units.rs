//! Units, claims, and the full record of a delegated run.

use super::*;

#[test]
fn nothing_is_promoted_before_what_it_rests_on() {
    let goal = Goal::new(DRAFT);
    goal.refuses("unit add dkr Why", "discovery_is_budgeted");
    goal.ok("unit add dkr Why --minutes 5\nunit add ckr Hats --under D1 --metric sales\nunit add pkr Stock --under C1");
    goal.refuses("unit add pkr Jump --under D1", "no_level_jump");
    goal.refuses("unit promote C1", "checkpoint_first");
    goal.refuses(
        "claim D1 --conclusion Hats --confidence 0.4 --evidence notes.md",
        "target_is_met",
    );
    goal.refuses(
        "claim D1 --conclusion Hats --confidence 0.9 --evidence missing.md",
        "evidence_resolves",
    );
    goal.refuses(
        "claim D1 --conclusion Hats --confidence 0.9 --evidence ledger.jsonl#seq=99",
        "evidence_resolves",
    );
    goal.ok("claim D1 --conclusion Hats --confidence 0.9 --evidence ledger.jsonl#seq=2");
    goal.refuses("unit promote P1", "no_level_jump");
    goal.ok("unit promote C1\nunit promote P1");
    goal.refuses("move admit m --unit C1", "ckr_is_not_work");
}

#[test]
fn an_unknown_is_handed_back_and_the_tree_follows_the_events() {
    let goal = Goal::planned(DRAFT);
    goal.ok("unit estimate P1 --minutes 40\nprogress P1 unknown --worker w --minutes 20");
    goal.refuses("unit estimate P1 --minutes 90", "estimate_is_write_once");
    goal.refuses("unit packet P1", "unit_is_active");
    let tree = goal.read(".okra/runs/g/tree/tree.v1.json");
    assert!(tree.contains("P1:hands_back_to:D1") && tree.contains("handed_back"));

    goal.ok("unit promote P1\nprogress P1 finish --worker w --minutes 40\nverify");
    let status = goal.status();
    assert_eq!(status["counters"]["execution_to_discovery_handback_count"], 1);
    assert_eq!(status["estimation_calibration_error"], 0.5);
    assert_eq!(status["funnel"]["width"], 0.5);
    assert_eq!(goal.okr("unit packet P1").exits(0).json()["assignment"]["linked_ckr"], "C1");
}

#[test]
fn a_done_claim_needs_reads_from_after_the_last_move() {
    let goal = Goal::planned(DRAFT);
    goal.ok("read sales --value 60\nmove admit m --unit P1\nmove commit m");
    goal.refuses("claim P1", "target_is_met");
    goal.ok("read sales --value 60");
    goal.refuses("claim P1", "read_after_move");
    goal.ok("read cost --value 10\nclaim P1");
}

#[test]
fn a_delegated_run_requires_the_heavier_parts() {
    let metrics = DRAFT.replace("max_age", "owner = 'finance'\ndefinition = 'a month'\nmax_age");
    let goal = Goal::new(&format!(
        "delegated = true\n{metrics}[envelope]\nallowed = ['edit']\nrollback = 'revert'\npermission_owner = 'lead'"
    ));
    goal.refuses("unit add dkr Why --turns 2", "delegated");
    goal.ok("unit add dkr Why --turns 2 --uncertainty demand --stop-rule sure --artifact notes.md");
    goal.refuses("move admit m --kind edit --unit D1 --project cost=1", "delegated");
    goal.ok("unit estimate D1 --turns 1");
    goal.refuses("move admit m --kind edit --unit D1", "cost_is_known");
    goal.ok("progress D1 finish --worker scout --turns 2");
    goal.refuses("unit packet D1", "cadence");
    goal.refuses("checkin on", "delegated");
    let sweeps = ["hallucination", "missing-context", "unexpected", "violation"]
        .map(|name| format!("--{name} 'fine | notes.md | checked'"));
    goal.ok(&format!("checkin on {} --why D1 --problem p --learned l --alternatives a --assumptions s --dkr-decision d", sweeps.join(" ")));
    goal.ok("move admit m --kind edit --unit D1 --project cost=1");

    let checker = "'git hash-object src/a.rs'";
    goal.confirmed("allow", checker);
    let claim = format!(
        "claim D1 --conclusion Hats --confidence 0.9 --evidence notes.md --checker {checker} --author lead"
    );
    goal.refuses(&format!("{claim} --verifier Scout"), "verifier_is_independent");
    goal.ok(&format!("{claim} --verifier auditor\nread sales --value 100"));
    goal.refuses("close --second-opinion src/a.rs", "cadence");
    let introspect = "introspect --target end --question a --question b --question c";
    goal.refuses(
        &format!("{introspect} --challenger scout --rate D1=dead"),
        "challenger_is_independent",
    );
    goal.refuses(&format!("{introspect} --challenger auditor"), "hypotheses_are_rated");
    goal.ok(&format!("{introspect} --challenger auditor --rate D1=dead"));
    goal.refuses("close --second-opinion src/a.rs", "dead_work_is_removed");
    goal.git("rm -q notes.md");
    goal.ok("read cost --value 1\nread sales --value 100\nclose --second-opinion src/a.rs\nverify");
}
