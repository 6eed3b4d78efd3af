//! What ended runs leave to later ones.

use serde_json::json;

use super::*;

fn walls(goal: &Goal) -> Value {
    goal.json("okr wall list")["walls"].clone()
}

/// A draft whose wall is on another metric.
fn unrelated() -> String {
    DRAFT.replace("cost", "waste")
}

#[test]
fn a_later_run_adds_to_what_a_standing_wall_guards() {
    let goal = Goal::new(DRAFT);
    goal.ok("close --stop done");
    for (run, guards) in [("h", "[]"), ("i", "['docs']")] {
        goal.write("goal.toml", DRAFT.replace("[\"src\"]", guards));
        goal.ok(&format!("frame record goal.toml --run {run}\nclose --stop done"));
    }
    assert_eq!(walls(&goal)[0]["guards"], json!(["docs", "src"]));
}

#[test]
fn a_standing_wall_says_when_what_it_guards_is_gone() {
    let goal = Goal::new(DRAFT);
    goal.ok("close --stop done");
    assert_eq!(goal.json("status")["findings"], json!([]));
    goal.git("mv src lib");
    goal.commit("Rename", &[]);
    goal.tornado("status").says("to protect src, which is gone");
}

#[test]
fn a_script_gives_a_standing_wall_no_other_source_and_no_longer_age() {
    let goal = Goal::new(DRAFT);
    goal.ok("close --stop done");
    for (from, to, said) in
        [("the books", "a guess", "measures cost in another way"), ("1d", "9d", "cost for 9 days")]
    {
        goal.write("goal.toml", DRAFT.replace(from, to));
        goal.okr("frame record goal.toml --run h")
            .exits(1)
            .says("a person has to confirm")
            .says(said);
    }
}

#[test]
fn a_run_that_was_open_already_does_not_loosen_a_standing_wall_by_ending() {
    let goal = Goal::new(DRAFT);
    goal.write("goal.toml", DRAFT.replace("80", "800"));
    goal.ok("frame record goal.toml --run h\nclose --stop done --run g");
    // Ends are dated to the second.
    goal.pass_seconds(1);
    goal.ok("close --stop done --run h");
    assert_eq!(walls(&goal)[0]["limit"]["value"], 80.0);
}

#[test]
fn a_breached_wall_stays_in_the_library_when_its_run_is_gone() {
    let goal = Goal::new(DRAFT);
    goal.ok("read cost --value 99\nclose --stop done");
    std::fs::remove_dir_all(goal.path(".okra/runs/g")).unwrap();
    assert_eq!(
        (&walls(&goal)[0]["metric"], &walls(&goal)[0]["status"]),
        (&json!("cost"), &json!("candidate"))
    );
    let review = "[[review]]\nmetric = 'cost'\ndisposition = 'keep'\nreason = 'it broke once'";
    goal.write("goal.toml", unrelated() + review)
        .tornado("okr frame record goal.toml --run g")
        .exits(0);
    assert_eq!(goal.status()["walls"][1]["metric"], "cost");
}

#[test]
fn a_review_keeps_or_drops_an_earlier_wall_and_leaves_it_standing() {
    let goal = Goal::new(DRAFT);
    goal.ok("close --stop done");
    let review = |disposition| {
        format!("[[review]]\nmetric = 'cost'\ndisposition = '{disposition}'\nreason = 'seen'")
    };
    for (run, review, wall_count, gaps) in [
        ("kept", review("keep"), 3, 0),
        ("dropped", review("drop"), 2, 0),
        ("silent", String::new(), 2, 1),
    ] {
        goal.write("goal.toml", unrelated() + &review);
        goal.ok(&format!("frame record goal.toml --run {run}"));
        let status = goal.json(&format!("okr status --run {run}"));
        assert_eq!(status["walls"].as_array().unwrap().len(), wall_count, "{run}");
        assert_eq!(status["counters"]["prior_anti_goal_review_gap_count"], gaps, "{run}");
    }
    goal.ok("close --stop done --run dropped");
    assert_eq!(walls(&goal)[0]["metric"], "cost");
    goal.write("goal.toml", DRAFT.to_owned() + &review("drop"));
    goal.okr("frame record goal.toml --run both").exits(2).says("both dropped and a limit");
    goal.write("goal.toml", unrelated() + &review("keep").replace("cost", "csot"));
    goal.okr("frame record goal.toml --run typo").exits(2).says("left a limit on csot");
}
