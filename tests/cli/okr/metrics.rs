//! Reads: their freshness, and the programs that print them.

use super::*;

#[test]
fn a_stale_or_unread_wall_is_not_held() {
    let goal = Goal::unread(DRAFT);
    assert_eq!(goal.wall(), "unread");
    goal.refuses("move admit m --project cost=1", "walls_are_held");
    goal.ok("read cost --value 1 --observed-at 2020-01-01T00:00Z\ncheckin 'all is well'");
    assert_eq!(goal.wall(), "stale");
    goal.tornado("status").says("Cost is out of date");
    goal.okr("read cost --value 1 --observed-at 2999-01-01T00:00Z").exits(2).says("future");
    goal.okr("read cost --value NaN").exits(2);
    goal.ok("read cost --value 1\nread cost --value 99 --observed-at 2020-01-02T00:00Z");
    assert_eq!(goal.wall(), "held");
}

#[test]
fn a_typed_number_is_read_as_meant_or_refused() {
    let goal = Goal::unread(DRAFT);
    for (typed, value) in [(" 7 ", 7.0), ("+7.50", 7.5), (".5", 0.5), ("-2", -2.0), ("1E1", 10.0)] {
        goal.ok(&format!("read cost --value '{typed}'"));
        assert_eq!(goal.status()["walls"][0]["value"], value);
    }
    for typed in ["1,5", "1,250", "1 250", "7%", "$7", "7 min", "inf", ""] {
        goal.okr(&format!("read cost --value '{typed}'")).exits(2).says("no unit or separator");
    }
}

#[test]
fn a_move_is_done_once_for_each_key_and_a_dry_run_writes_nothing() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit m --project cost=5\nmove commit m");
    let ledger = goal.read(LEDGER);
    goal.refuses("move admit --project cost=81", "admissibility");
    goal.okr("move admit m --project cost=5").exits(0).says("do not repeat");
    goal.okr("move commit m").exits(0).says("nothing is repeated");
    goal.okr("move admit m --project cost=6").exits(2).says("different step");
    goal.refuses("move commit unknown", "admit_first");
    assert_eq!(goal.read(LEDGER), ledger);
}

#[cfg(unix)]
#[test]
fn a_program_runs_only_as_allowed_and_its_failure_is_no_zero() {
    let goal = Goal::unread(
        &DRAFT.replace("manual = \"the books\"", "command = 'sh cost.sh'\ntimeout = '2s'"),
    );
    let script = "touch ran; case $(cat mode) in fail) exit 3;; words) echo none;; slow) sleep 60;; loud) yes;; *) echo 7;; esac";
    goal.write("cost.sh", script).write("mode", "");
    goal.okr("read").exits(2).says("a person has to confirm");
    goal.tornado("status").exits(0);
    assert!(!goal.path("ran").exists());

    goal.confirmed("allow", "cost");
    for (mode, said) in [
        ("fail", "failed"),
        ("words", "not a number"),
        ("slow", "did not finish"),
        ("loud", "more than"),
    ] {
        goal.write("mode", "");
        goal.ok("read cost");
        assert_eq!(goal.wall(), "held");
        goal.write("mode", mode);
        goal.okr("read cost").exits(2).says(said);
        assert_eq!(
            (goal.wall(), goal.status()["walls"][0]["value"].clone()),
            ("stale".into(), 7.0.into())
        );
    }
    goal.write("cost.sh", "echo 0");
    goal.okr("read cost").exits(2).says("a person has to confirm");
    goal.okr("read cost --value 0").exits(2).says("only a manual metric");
}

#[cfg(unix)]
#[test]
fn a_program_finds_the_repository_that_tornado_was_given() {
    let command = "command = 'git rev-list --count HEAD'";
    let goal = Goal::unread(&DRAFT.replace("manual = \"the books\"", command));
    goal.commit("One", &["src/a.ts"]);
    goal.confirmed("allow", "cost");
    let commits: f64 = goal.git("rev-list --count HEAD").parse().unwrap();
    let read = "GIT_DIR=../../store GIT_WORK_TREE=.. tornado -C src okr read cost";
    goal.shell(&format!("mv .git ../store; {read}; status=$?; mv ../store .git; exit $status"))
        .exits(0);
    assert_eq!(goal.status()["walls"][0]["value"], commits);
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_a_program_and_what_it_started() {
    let goal = Goal::unread(&DRAFT.replace("manual = \"the books\"", "command = 'sh cost.sh'"));
    // The pipe stays open for as long as the program's child lives.
    goal.write("cost.sh", "(echo started; sleep 20; echo survived) >pipe & wait");
    goal.confirmed("allow", "cost");
    let ledger = goal.read(LEDGER);
    let script = "mkfifo pipe; tornado okr read & { read; kill -INT $!; cat; } <pipe; wait $!";
    assert_eq!(goal.shell(script).exits(2).says("interrupted").stdout, "");
    assert_eq!(goal.read(LEDGER), ledger);
}

#[test]
fn a_count_in_a_place_that_is_not_there_is_a_failure() {
    let goal = Goal::unread(
        &DRAFT.replace("manual = \"the books\"", "builtin = 'clusters'\npath = 'scr'"),
    );
    goal.okr("read").exits(2).says("there is no scr");
    assert_eq!(goal.wall(), "unread");
}

#[test]
fn a_wall_is_stale_after_a_move_until_it_is_observed_again() {
    let goal = Goal::unread(&DRAFT.replace("1d", "99999d"));
    goal.ok("read cost --value 1\nmove admit m\nmove commit m");
    assert_eq!(goal.wall(), "stale");
    goal.okr("read sales --value 100").exits(0).says("which is out of date");
    goal.refuses("move admit n", "read_after_move");
    goal.ok("read cost --value 1 --observed-at 2020-01-02T00:00Z");
    assert_eq!(goal.wall(), "stale");
    goal.refuses("close", "read_after_move");
    goal.ok("read cost --value 1");
    assert_eq!(goal.wall(), "held");
    goal.ok("close");
    let page = goal.okr("status").exits(0).says("at the end");
    assert!(!page.stdout.contains(" ago"));
}

#[test]
fn an_objective_read_before_the_last_move_is_no_win() {
    for (cadence, verdict) in [("", "waiting_for_measurement"), ("[cadence]\nlag = '0s'", "stale")]
    {
        let goal = Goal::new(&format!("{DRAFT}{cadence}"));
        goal.ok("read sales --value 100\nmove admit m\nmove commit m\nread cost --value 1");
        let status = goal.status();
        assert_eq!(status["objective"]["verdict"], verdict);
        assert_eq!(status["win"], false);
        assert_eq!(status["due"].as_array().unwrap().len(), 1, "{}", status["due"]);
        goal.refuses("close", "target_is_met");
        goal.okr("read sales --value 100").says("has reached its target");
        goal.ok("close");
    }
}

#[test]
fn after_a_clock_is_set_back_a_new_read_counts() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit m");
    let ahead = "2999-01-01T00:00:00Z";
    goal.append(LEDGER, ahead, r#"{"idempotency_key":"n","type":"move_commit"}"#);
    goal.append(LEDGER, ahead, r#"{"metric_id":"cost","type":"metric_read","value":1}"#);
    goal.okr("status")
        .says("Cost is out of date (its last measurement is dated ahead of this clock)");
    goal.ok("read cost --value 2");
    assert_eq!(
        (goal.wall(), goal.status()["walls"][0]["value"].clone()),
        ("held".into(), 2.0.into())
    );
}

#[test]
fn another_tools_read_is_not_fresh_without_a_time_or_against_its_own_word() {
    for (more, verdict) in [
        (r#""freshness": "fresh""#, "held"),
        (r#""observed_at": "2020-01-01""#, "stale"),
        (r#""freshness": "stale""#, "stale"),
        (r#""freshness_status": "stale""#, "stale"),
        (r#""freshness": "observed_at=now -> status=fresh against max_age=72h""#, "held"),
        (r#""freshness": "observed_at=now -> status=stale against max_age=72h""#, "stale"),
        (r#""freshness": {"status": "stale"}"#, "stale"),
    ] {
        let goal = Goal::unread(DRAFT);
        let read = format!(r#"{{"type": "metric_read", "metric_id": "cost", "value": 1, {more}}}"#);
        goal.write(LEDGER, format!("{}{read}\n", goal.read(LEDGER)));
        goal.confirmed("repair", "--run g");
        assert_eq!(goal.wall(), verdict, "{more}");
    }
}
