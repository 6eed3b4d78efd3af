//! The commands that run every feature, beside git.

use std::path::Path;

use crate::copies::Scratch;
use crate::measure::{GIT_EDITS, GIT_NEWEST, side_by_side};
use crate::work::Work;

pub fn run(clone: &Path) {
    let Scratch { root, .. } = &Scratch::of(clone);
    let [cold, gits] = side_by_side(root, ["cold tornado status", GIT_EDITS]);
    let (cold, gits) = (cold.milliseconds, gits.milliseconds);
    println!(
        "  status, no cache: {cold:.0} ms against {gits:.0}: {:.1} times as fast",
        gits / cold
    );
    run_again(root, "nothing edited");
    Work::start(root).save();
    run_again(root, "a file edited");
}

fn run_again(root: &Path, when: &str) {
    let lines = [GIT_NEWEST, "git status", "tornado status", "tornado check", "tornado context"];
    let [log, status, ours @ ..] = side_by_side(root, lines).map(|cost| cost.milliseconds);
    let gits = log + status;
    let [status, check, context] = ours.map(|ours| format!("{ours:.0} ({:.1})", gits / ours));
    println!(
        "  run again, {when}: git {gits:.0} ms; status {status}, check {check}, context {context}"
    );
}
