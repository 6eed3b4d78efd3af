//! A claim's checker is run, as allowed, and has to pass.
#![cfg(unix)]

use super::*;

const CLAIM: &str = "claim D1 --conclusion Hats --confidence 1 --evidence notes.md --checker";

fn with_checker(script: &str) -> Goal {
    let goal = Goal::unread(DRAFT);
    goal.write("check.sh", format!("#!/bin/sh\n{script}")).write(".gitignore", "ran\nproof\n");
    goal.shell("chmod +x check.sh").exits(0);
    goal.ok("read cost --value 1\nunit add dkr Why --turns 1");
    goal
}

#[test]
fn it_runs_only_as_allowed_and_decides_the_claim() {
    let (goal, claim) = (with_checker("touch ran; test -e proof"), format!("{CLAIM} check.sh"));
    goal.okr(&claim).exits(2).says("a person has to confirm");
    assert!(!goal.path("ran").exists());
    goal.confirmed("allow", "check.sh");
    goal.refuses(&claim, "checker_passes");

    let allowed = goal.read("check.sh");
    goal.write("check.sh", "#!/bin/sh\ntrue");
    goal.okr(&claim).exits(2).says("a person has to confirm");
    goal.write("check.sh", allowed).write("proof", "");
    goal.ok(&claim);
    assert!(goal.read(LEDGER).contains(r#""exit_status":0,"files":["check.sh sha256="#));
}

#[test]
fn it_is_a_program_of_the_project() {
    let goal = with_checker("true");
    for checker in ["true", "missing.sh", "ledger.jsonl#seq=1"] {
        goal.okr(&format!("{CLAIM} {checker}")).exits(2).says("names no file of the project");
    }
    goal.okr(&format!("{CLAIM} 'check.sh sha256=00'")).exits(2).says("does not have that hash");
    goal.confirmed("allow", "notes.md");
    goal.okr(&format!("{CLAIM} notes.md")).exits(1).says("not executable");
    goal.confirmed("claim", &format!("{} 'sh check.sh'", &CLAIM["claim ".len()..]));
    assert_eq!(goal.status()["units"][0]["status"], "accepted");
}

#[test]
fn it_vouches_for_nothing_that_changed_while_it_ran() {
    let goal = with_checker("echo more >>src/a.rs");
    goal.confirmed("allow", "check.sh");
    goal.refuses(&format!("{CLAIM} check.sh"), "checker_passes");
}
