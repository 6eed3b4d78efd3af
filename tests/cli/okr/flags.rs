//! Each flag: what nearly opens it, what does, and what it then blocks.

use super::*;

#[test]
fn breaking_opens_past_the_threshold_and_pauses_every_move() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit early\nread cost --value 80");
    assert!(goal.flags().is_empty() && goal.status()["walls"][0]["near"] == true);

    goal.ok("read cost --value 80.5\nflag acknowledge breaking --reason seen");
    assert_eq!(goal.flags(), ["breaking acknowledged"]);
    goal.refuses("move admit fix --project cost=70", "breaking");
    goal.refuses("move commit early", "breaking");
    goal.refuses("flag resolve breaking --reason hope", "cause_is_gone");

    goal.ok("flag waive breaking --reason repair\nmove admit fix --project cost=70");
    goal.refuses("move admit other", "walls_are_held");
    goal.ok("read cost --value 70\nread cost --value 90");
    assert_eq!(goal.flags(), ["breaking waived", "breaking open"]);
}

#[test]
fn cannot_opens_on_a_spent_budget_and_stops_that_branch() {
    let goal = Goal::new(DRAFT);
    goal.ok("unit add dkr Why --turns 3\nprogress D1 heartbeat --worker w --turns 2");
    assert!(goal.flags().is_empty());
    goal.ok("progress D1 heartbeat --worker w --turns 1");
    assert_eq!(goal.flags(), ["cannot open"]);
    goal.refuses("move admit more --unit D1", "cannot");
    goal.ok("move admit elsewhere\nunit update D1 --turns 5\nflag resolve cannot --reason funded\nmove admit more --unit D1");

    goal.ok("signal dkr_empty D1 --cause nothing");
    assert_eq!(goal.flags(), ["cannot resolved"]);
    goal.ok("signal dkr_empty D1 --cause again");
    assert_eq!(goal.flags(), ["cannot resolved", "cannot open"]);
}

#[test]
fn pointless_opens_when_the_objective_is_flat_after_the_lag() {
    let work = "move admit m --unit P1\nmove commit m\nread cost --value 10";
    let waiting = Goal::planned(DRAFT);
    waiting.ok(&format!("{work}\nread sales --value 50"));
    assert!(waiting.flags().is_empty());
    assert_eq!(waiting.status()["objective"]["verdict"], "waiting_for_measurement");

    let goal = Goal::planned(&format!("{DRAFT}[cadence]\nlag = '0s'"));
    goal.ok(&format!("{work}\nread sales --value 51"));
    assert!(goal.flags().is_empty());
    goal.ok("read sales --value 50");
    assert_eq!(goal.flags(), ["pointless open"]);
    goal.refuses("move admit again --unit P1", "pointless");
    goal.ok("move admit elsewhere");
}

#[test]
fn stalled_opens_on_flat_high_risk_with_commits_and_only_a_person_waives_it() {
    let goal = Goal::planned(DRAFT);
    goal.ok("unit update P1 --certainty 0.2\ncheckin a\ncheckin b\ncheckin c");
    assert!(goal.flags().is_empty(), "height alone");
    goal.ok("move admit m --unit P1\nmove commit m\nread cost --value 10\nunit update P1 --certainty 0.3\ncheckin d");
    assert!(goal.flags().is_empty(), "falling");
    goal.ok("move admit n --unit P1\nmove commit n\nread cost --value 10\ncheckin e\ncheckin f");
    assert_eq!(goal.flags(), ["stalled open"]);
    goal.refuses("move admit o --unit P1", "stalled");
    goal.ok("unit add dkr Why --turns 1\nmove admit look --unit D2");

    goal.refuses("flag waive stalled --reason fine", "human_only");
    goal.confirmed("flag.waive", "stalled --reason fine");
    assert!(goal.read(".okra/runs/g/flags.jsonl").contains(r#""via":"editor""#));
    goal.ok("move admit o --unit P1");
}

#[test]
fn authority_drift_opens_when_a_script_loosens_a_threshold() {
    let goal = Goal::new(DRAFT);
    goal.write("goal.toml", DRAFT.replace("80", "79"));
    goal.refuses("frame record goal.toml --reason why", "human_only");
    assert!(goal.flags().is_empty());
    goal.write("goal.toml", DRAFT.replace("80", "81"));
    goal.refuses("frame record goal.toml --reason why", "human_only");
    assert_eq!(goal.flags(), ["authority_drift open"]);
    goal.refuses("move admit m", "authority_drift");
    goal.refuses("flag resolve authority_drift --reason sorry", "human_only");
    goal.confirmed("flag.resolve", "authority_drift --reason seen");
    goal.ok("read cost --value 10\nmove admit m");
}

#[test]
fn authority_drift_opens_when_the_frame_is_edited_and_the_edit_counts_for_nothing() {
    let goal = Goal::new(DRAFT);
    let (frame, flags) = (goal.read(FRAME), ".okra/runs/g/flags.jsonl");
    goal.write(FRAME, frame.replace('\n', "\r\n"));
    assert!(goal.flags().is_empty());
    goal.write(FRAME, frame.replace("80.0", "800.0"));
    assert_eq!(
        (goal.flags(), goal.read(flags)),
        (vec!["authority_drift open".into()], String::new())
    );
    assert_eq!(goal.status()["walls"][0]["limit"]["value"], 80.0);
    goal.okr("verify").exits(1).says("was edited");
    goal.ok("repair\nverify");
    assert_eq!((goal.read(FRAME), goal.flags()), (frame, vec!["authority_drift open".into()]));
}

#[test]
fn authority_drift_stops_the_one_move_that_leaves_the_envelope() {
    let goal = Goal::new(&format!(
        "{DRAFT}[envelope]\nallowed = ['edit']\napproval_gates = ['deploy']\npaths = ['src']"
    ));
    goal.refuses("move admit --kind spend --path src", "envelope");
    goal.refuses("move admit ship --kind deploy --path src", "human_only");
    assert!(goal.flags().is_empty());
    goal.refuses("move admit far --kind edit --path docs/a", "envelope");
    assert_eq!(goal.flags(), ["authority_drift open"]);
    goal.ok("move admit near --kind edit --path src/a.rs");
}

#[test]
fn breaking_opens_for_a_breach_that_is_entered_late() {
    let goal = Goal::new(DRAFT);
    goal.ok("read cost --value 80 --observed-at 2020-01-01T00:00Z");
    assert!(goal.flags().is_empty());
    goal.okr("read cost --value 99 --observed-at 2020-01-02T00:00Z")
        .says("A warning is open: a limit was broken");
    goal.refuses("flag resolve breaking --reason old", "cause_is_gone");
    goal.ok("read cost --value 10\nflag resolve breaking --reason mended");
    assert_eq!(goal.flags(), ["breaking resolved"]);
}

#[test]
fn an_admission_is_not_replayed_past_a_flag() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit m\nmove admit m\nread cost --value 99");
    goal.refuses("move admit m", "breaking");
    goal.ok(
        "read cost --value 10\nflag resolve breaking --reason mended\nmove admit m\nmove commit m",
    );
}

#[test]
fn authority_drift_opens_for_every_kind_of_loosening_and_names_it() {
    for (from, to, said) in [
        (
            "books\"\nmax_age = \"1d",
            "books\"\nmax_age = \"999d",
            "cost for 999 days, up from 1 day",
        ),
        ("the books", "a guess", "cost in another way, with a guess in place of the books"),
        ("the till", "a guess", "measures sales in another way"),
        ("[\"src\"]", "[\"src/a.rs\"]", "lifts the limit on cost from src"),
        ("guards", "level = 'task'\nguards", "cost only from the task level"),
    ] {
        let goal = Goal::unread(DRAFT);
        goal.write("goal.toml", DRAFT.replace(from, to));
        goal.okr("frame record goal.toml --reason why").exits(1).says(said);
        assert_eq!(goal.flags(), ["authority_drift open"]);
    }
    let goal = Goal::unread(DRAFT);
    goal.write("goal.toml", DRAFT.replace("1d", "1h").replace("\"src\"", "'src', 'docs'"));
    goal.refuses("frame record goal.toml --reason why", "human_only");
    assert!(goal.flags().is_empty());
}

#[test]
fn the_integrity_wall_is_named_in_plain_words() {
    let goal = Goal::new(DRAFT);
    goal.write(FRAME, goal.read(FRAME).replace("80.0", "800.0"));
    let mut editor = Editor::start(&goal);
    let mut overviews = std::iter::repeat_with(|| editor.take("tornado/overview").to_string());
    let overview = overviews.find(|overview| overview.contains("Sell more")).unwrap();
    let said = ["okr status", "okr read sales --value 1", "okr move admit m", "status"]
        .map(|line| goal.tornado(line).stdout);
    for text in said.iter().chain([&overview]) {
        assert!(text.contains("the goal's records") && !text.contains("dishonesty"), "{text}");
    }
}
