//! Areas and bugs whose files are renamed, moved or deleted.

use super::*;

#[test]
fn an_area_and_its_finds_follow_their_folder_through_renames() {
    let project = project();
    project.write(INGEST[1], "one\ntwo\nthree\nfour\n").commit("Read", &[]);
    probe(&project, "ingest --lens drift --find x --place src/ingest/read.rs:3");
    project.tornado("hunt appraise ingest --verdict fine --worth 2").exits(0);
    release(&project, "ingest");
    project.write(
        ".forward/hunt.jsonl",
        project.read(".forward/hunt.jsonl") + &foreign(&project, None, "src/ingest", 0),
    );
    let summary = || {
        let status = project.json("hunt status");
        let (areas, find) = (&status["areas"], &status["open_finds"][0]);
        json!([
            column(areas, "area"),
            areas[0]["silence"],
            areas[0]["required"],
            find["path"],
            find["line"]
        ])
    };
    project.shell("mv src/ingest src/intake").exits(0);
    assert_eq!(summary(), json!([["src/intake"], 10, 6, "src/intake/read.rs", 3]));
    project.commit("Rename", &[]);
    project.git("checkout -qb topic");
    project.git("mv src/intake feed");
    project.commit("Move", &[]);
    assert_eq!(summary(), json!([["feed"], 10, 6, "feed/read.rs", 3]));
    assert!(!fails_the_gate(&project));
    project.git("mv feed/read.rs feed/load.rs");
    project.write("feed/load.rs", "0\none\ntwo\nthree\nfour\n");
    assert_eq!(summary(), json!([["feed"], 6, 6, "feed/load.rs", 4]));
}

#[test]
fn a_deleted_area_fails_the_gate_only_while_it_has_an_open_find() {
    let project = project();
    let find = probe(&project, "ingest --lens drift --find x")["find_ids"][0].clone();
    project.git("rm -rq src/ingest");
    assert!(fails_the_gate(&project));
    project.tornado(&format!("hunt mark {find} fixed")).exits(0);
    assert!(!fails_the_gate(&project));
    assert_eq!(standing(&project, "src/mail"), "never-hunted 0/9");
}

#[test]
fn an_area_whose_files_live_on_elsewhere_waits_for_the_areas_that_hold_them() {
    let split = "mkdir a b c; mv lib/x[12].rs a; mv lib/x[34].rs b; mv lib/* c";
    let save = "git add -A; git commit -qm Move";
    for (moving, parts) in [
        (split, &["a", "b", "c"][..]),
        ("mkdir a b; mv lib/x[123].rs a; mv lib/* b", &["a", "b"]),
        ("mv lib/* big", &["big"]),
        (&format!("mv lib/x1.rs big; {save}; rm -r lib"), &["big"]),
        (&format!("cp lib/* big; {save}; rm -r lib"), &["big"]),
        (&format!("mv lib pkg; {save}; mv pkg/* big"), &["big"]),
    ] {
        let project = project();
        project.edit((1..=6).map(|number| format!("lib/x{number}.rs")));
        project.edit((1..=30).map(|number| format!("big/y{number}.rs"))).commit("More", &[]);
        probe(&project, "lib --lens drift");
        project.shell(&format!("set -e; {moving}; {save}")).exits(0);
        let lib = area(&project, "lib");
        assert_eq!((&lib["state"], &lib["parts"]), (&json!("moved"), &json!(parts)), "{moving}");
        project.tornado("hunt next").says(parts[0]);
        // A clone that cannot see what became of the files does not take them for deleted.
        project.git(&format!("clone -q --depth 1 file://{} ../shallow", project.root.display()));
        assert!(fails_the_gate(&project.at("../shallow")));
        for part in parts {
            assert!(fails_the_gate(&project));
            release(&project, part);
        }
        assert!(!fails_the_gate(&project));
    }
}

#[test]
fn a_record_follows_its_code_though_the_old_name_is_used_again() {
    let save = "git add -A; git commit -qm Move";
    let (rename, reuse) = ("mv lib/x.rs lib/y.rs", "mkdir -p lib; echo shim > lib/x.rs");
    for (moving, now, place) in [
        (format!("{rename}; {save}; {reuse}; {save}"), "lib", "lib/y.rs"),
        (format!("{rename}; {reuse}; {save}"), "lib", "lib/y.rs"),
        (format!("{rename}; {reuse}"), "lib", "lib/y.rs"),
        (format!("mv lib pkg; {save}; {reuse}; {save}"), "pkg", "pkg/x.rs"),
        (format!("{rename}; {save}; mv lib/y.rs lib/x.rs; {save}"), "lib", "lib/x.rs"),
    ] {
        let project = project();
        let code: String = (1..=40).map(|line| format!("let a{line} = 1;\n")).collect();
        project.write("lib/x.rs", code).commit("More", &["lib/other.rs"]);
        probe(&project, "lib --lens drift --find old --place lib/x.rs:30");
        project.shell(&format!("set -e; {moving}")).exits(0);
        let status = project.json("hunt status");
        assert_eq!(column(&status["areas"], "area"), json!([now]), "{moving}");
        let find = &status["open_finds"][0];
        assert_eq!((&find["path"], &find["line"]), (&json!(place), &json!(30)), "{moving}");

        project.commit("Later", &["README.md"]);
        probe(&project, "lib --lens drift --find new --place lib/x.rs:1");
        let places = column(&project.json("hunt status")["open_finds"], "path");
        assert_eq!(places, json!([place, "lib/x.rs"]), "{moving}");
    }
}

#[test]
fn a_folder_that_has_gone_leaves_nothing_to_its_namesake() {
    let project = project();
    project.commit("More", &["mail/old.rs"]);
    probe(&project, "mail --lens drift --find bug");
    project.tornado("hunt appraise mail --verdict shrug").exits(0);
    (0..3).for_each(|_| _ = probe(&project, "src/mail --lens drift"));
    project.git("mv mail post");
    assert_eq!(standing(&project, "src/mail"), "hunting 3/9");
}

#[test]
fn a_find_still_resets_the_folder_when_its_file_is_gone() {
    let project = project();
    probe(&project, "src/ingest/read.rs --lens drift --find x");
    let find = project.read(".forward/hunt.jsonl");
    project.git("mv src/ingest/read.rs src/ingest/load.rs");
    project.commit("Rename", &[]);
    project
        .write(".forward/hunt.jsonl", foreign(&project, None, "src/ingest", 0).repeat(9) + &find);
    assert_eq!(standing(&project, "src/ingest"), "hunting 0/9");
}
