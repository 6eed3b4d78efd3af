//! The built-in metrics, where a number would be falsely good.

use super::*;

fn with_wall(builtin: &str) -> String {
    DRAFT.replace("manual = \"the books\"", &format!("builtin = '{builtin}'\npath = 'src'"))
}

#[test]
fn an_unreadable_line_of_the_hunt_fails_its_counts() {
    for builtin in ["open_finds", "unreleased_areas"] {
        let goal = Goal::unread(&with_wall(builtin));
        goal.ok("read");
        assert_eq!(goal.wall(), "held");
        goal.write(".forward/hunt.jsonl", "{\"cut\n");
        goal.okr("read").exits(2).says("hunt.jsonl:1");
        assert_eq!(goal.wall(), "stale");
    }
}

#[test]
fn a_find_counts_where_it_is_placed_and_outlasts_a_rename() {
    let goal = Goal::unread(&with_wall("open_finds"));
    goal.commit("More", &["src/json/tag.rs", "lib/b.rs"]);
    for (probe, count) in [
        ("security --place src/a.rs", 1.0),
        (". --place lib/b.rs", 1.0),
        ("src/json --place src/json/tag.rs", 2.0),
        ("src/json", 3.0),
    ] {
        goal.tornado(&format!("hunt probe {probe} --lens drift --find bug")).exits(0);
        assert_eq!(goal.status()["walls"][0]["value"], count, "{probe}");
    }
    goal.git("mv src/json src/text");
    assert_eq!(goal.status()["walls"][0]["value"], 3.0);
}

#[test]
fn releasing_a_part_leaves_the_rest_unreleased() {
    let goal = Goal::unread(&with_wall("unreleased_areas"));
    goal.write("tornado.toml", "hunt.default-value = 1").edit(["src/b.rs", "src/notes.md"]);
    for (file, count) in [("src/a.rs", 1.0), ("src/b.rs", 0.0)] {
        (0..3).for_each(|_| _ = goal.tornado(&format!("hunt probe {file} --lens drift")).exits(0));
        assert_eq!(goal.status()["walls"][0]["value"], count);
    }
}

#[test]
fn hiding_a_cluster_does_not_lower_the_count() {
    let goal = Goal::unread(&with_wall("clusters").replace("'src'", "'shop'"));
    goal.edit(["parser", "types", "validator"].map(|part| format!("shop/billing_{part}.ts")));
    assert_eq!(goal.status()["walls"][0]["value"], 1.0);
    for setting in ["exclude = ['shop']", "roots = ['src']", "min-cluster-size = 9"] {
        goal.write("tornado.toml", format!("[topology]\n{setting}"));
        assert_eq!(goal.status()["walls"][0]["value"], 1.0, "{setting}");
    }
    goal.write(".gitignore", "shop\n");
    goal.okr("read").exits(2).says("no source file in shop");
}

#[test]
fn a_tracked_file_counts_whatever_git_is_told_to_ignore() {
    let goal = Goal::unread(&with_wall("clusters"));
    let count = || goal.status()["walls"][0]["value"].clone();
    goal.edit(["parser", "types", "validator"].map(|part| format!("src/shop/billing_{part}.ts")));
    goal.commit("Bill", &["src/main.ts"]);
    for rule in ["shop/", "billing_types.ts"] {
        goal.write(".gitignore", rule);
        assert_eq!(count(), 1.0, "{rule}");
    }
    std::fs::remove_file(goal.path("src/shop/billing_types.ts")).unwrap();
    assert_eq!(count(), 0.0);
}

#[test]
fn a_delegated_runs_record_does_not_outweigh_what_is_measured_now() {
    let metrics =
        with_wall("clusters").replace("max_age", "owner = 'a'\ndefinition = 'b'\nmax_age");
    let envelope = "[envelope]\nallowed = ['edit']\nrollback = 'revert'\npermission_owner = 'a'";
    let goal = Goal::unread(&format!("delegated = true\n{}{envelope}", metrics.replace("80", "0")));
    goal.ok("read\nread sales --value 100");
    assert_eq!(goal.status()["win"], true);
    goal.edit(["parser", "types", "validator"].map(|part| format!("src/shop/billing_{part}.ts")));
    assert_eq!(goal.status()["win"], false);
    goal.okr("status").says("is out of date (it measures 1 now)");
}

#[test]
fn changes_older_than_the_frame_are_not_after_the_repair() {
    let goal = Goal(Project::with_git());
    let narrow = || (0..6).map(|_| ("Work", vec!["src/a.rs"]));
    goal.commit("Start", &["src/a.rs", "src/b.rs"]);
    goal.git("branch stale");
    goal.commit_many(narrow());
    goal.git("switch -q stale");
    let draft =
        DRAFT.replace("manual = \"the till\"", "builtin = 'files_per_change'\npath = 'src'");
    goal.write("goal.toml", draft.replace(">=", "<="));
    goal.ok("frame record goal.toml --run g\nread cost --value 1");
    goal.git("switch -q main");
    goal.ok("switch");
    goal.okr("close").exits(1).says("0 of 5 changes");
    goal.catch_up();
    goal.commit_many(narrow());
    goal.ok("read cost --value 1\nclose");
}

#[test]
fn putting_a_clusters_files_out_of_sight_is_no_repair() {
    let goal = Goal(Project::with_git());
    for part in ["parser", "types", "validator"] {
        goal.write(&format!("src/billing_{part}.ts"), format!("export const {part} = 1;\n"));
    }
    goal.commit("Start", &["src/main.ts"]);
    goal.write("../goal.toml", with_wall("clusters"));
    goal.ok("frame record ../goal.toml --run g");
    let count_after = |script: &str| {
        goal.shell(&format!("set -e; f=src/billing_types.ts; {script}")).exits(0);
        let count = goal.status()["walls"][0]["value"].clone();
        goal.git("reset --quiet --hard");
        goal.git("clean --quiet -fdx --exclude .okra");
        count
    };
    for trick in [
        "echo '// Code generated by a tool. DO NOT EDIT.' | cat - $f >x; mv x $f",
        "echo 'billing_* linguist-generated' >.gitattributes",
        "git rm -q --cached $f; echo billing_types.ts >.gitignore",
        "git mv $f src/billing_types.gen.ts",
        "git mv $f src/billing_types.stories.ts",
        "git mv $f src/billing_types.d.ts",
        "mkdir src/handlers; git mv src/billing_* src/handlers/",
        "mkdir src/scripts; git mv src/billing_* src/scripts/",
        "for n in a b c d e f g; do touch src/billing_$n.ts; done",
        "mkdir src/vendor; git mv $f src/vendor/",
        "mkdir src/attic; mv $f src/attic/; echo attic >.gitignore",
    ] {
        assert_eq!(count_after(trick), 1.0, "{trick}");
    }
    assert_eq!(count_after("mkdir src/billing; git mv $f src/billing/types.ts"), 0.0);
    assert_eq!(count_after("mkdir src/billing; git mv $f src/billing/index.ts"), 0.0);
}
