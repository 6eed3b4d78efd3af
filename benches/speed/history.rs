//! Reading history.

use std::path::Path;

use tornado_testkit::Run;

use crate::measure::{GIT_LOG, GIT_NEWEST, command, side_by_side};

pub fn run(clone: &Path) {
    for (grain, ours, gits) in whole_history() {
        compare(clone, &format!("every {grain}, raw"), &ours, &gits);
    }
    compare(clone, "the newest 5,000, filtered", "cold tornado changes", GIT_NEWEST);
}

/// Apart from the timing, since a child's peak memory starts at its parent's.
pub fn check_equality(clone: &Path) {
    for (grain, ours, gits) in whole_history() {
        println!("  all {} {grain}s equal git's", count_if_equal(clone, &ours, &gits));
    }
}

fn whole_history() -> [(&'static str, String, String); 2] {
    [("change", "--first-parent"), ("commit", "--no-merges")].map(|(grain, walk)| {
        (grain, format!("tornado changes --all --raw --grain {grain}"), format!("{GIT_LOG} {walk}"))
    })
}

fn compare(clone: &Path, what: &str, ours: &str, gits: &str) {
    let [ours, gits] = side_by_side(clone, [ours, gits]);
    println!(
        "  {what:<27} {:>6.0} ms against {:>6.0}: {:.1} times as fast ({:.1} in CPU time), {:.0} MB against {:.0}",
        ours.milliseconds,
        gits.milliseconds,
        gits.milliseconds / ours.milliseconds,
        gits.cpu_milliseconds / ours.cpu_milliseconds,
        ours.megabytes,
        gits.megabytes,
    );
}

fn count_if_equal(clone: &Path, ours: &str, gits: &str) -> usize {
    let listed = Run::of(command(clone, ours).args(["--format", "json"])).exits(0).json();
    let changes = listed["changes"].as_array().unwrap();
    let our_fields = changes
        .iter()
        .flat_map(|change| [&change["id"]].into_iter().chain(change["paths"].as_array().unwrap()));
    let log = Run::of(command(clone, gits).args(["--reverse", "-z"])).exits(0).stdout;
    let mut git_fields = log
        .split('\0')
        .map(|field| field.trim_start_matches('\n'))
        .filter(|field| !field.is_empty());
    for field in our_fields {
        assert_eq!(field.as_str(), git_fields.next());
    }
    assert_eq!(git_fields.next(), None);
    changes.len()
}
