//! What a name stands for, and areas too large for one review.

use super::*;

#[test]
fn an_area_too_large_for_one_pass_is_released_only_part_by_part() {
    let project = project();
    project.edit((0..120).map(|number| format!("big/{}/{number}.rs", ["a", "b"][number % 2])));
    project.commit("Grow", &["big/lib.rs"]);
    project.write("tornado.toml", "[hunt.areas.big]\nvalue = 1\n");
    release(&project, "big");
    assert_eq!(standing(&project, "big"), "too-large 0/3");
    assert_eq!(area(&project, "big")["parts"], json!(["big/*", "big/a", "big/b"]));
    project.tornado("hunt probe big --lens drift").says("100 files").says("big/*, big/a and big/b");
    let offered = column(&project.json("hunt next")["areas"], "area");
    let is_offered = |name: &str| offered.as_array().unwrap().contains(&json!(name));
    assert_eq!(["big", "big/*", "big/a"].map(is_offered), [false, true, true]);

    for part in ["big/*", "big/a", "big/b"] {
        assert!(fails_the_gate(&project));
        (0..3).for_each(|_| _ = probe(&project, &format!("'{part}' --lens drift")));
    }
    assert_eq!(standing(&project, "big"), "released 3/3");
    assert!(!fails_the_gate(&project));
    probe(&project, "big --lens drift --find 'somewhere in here'");
    assert_eq!(["big", "big/a"].map(|it| standing(&project, it)), ["too-large 0/3", "hunting 0/3"]);
}

#[test]
fn a_crowded_folder_is_cut_into_runs_that_stay_put_once_probed() {
    let project = project();
    project.edit((100..260).map(|number| format!("flat/{number}.rs")));
    project.commit("Grow", &["flat/tests/one.rs"]);
    let parts = || area(&project, "flat")["parts"].clone();
    let [first, second, third] = ["100.rs to 174.rs", "175.rs to 249.rs", "250.rs to 259.rs"]
        .map(|it| format!("flat/*({it})"));
    probe(&project, "flat --lens drift");
    assert_eq!(parts(), json!([first, second, third, "flat/tests"]));
    assert!(column(&project.json("hunt next")["areas"], "area").to_string().contains("flat/tests"));

    assert_eq!(probe(&project, &format!("'{second}' --lens drift"))["files"], 75);
    project.commit("Add", &["flat/000.rs"]);
    assert_eq!(
        parts(),
        json!(["flat/*(000.rs to 173.rs)", second, third, "flat/174.rs", "flat/tests"])
    );
    project.git("mv flat wide");
    assert_eq!(standing(&project, "'wide/*(175.rs to 249.rs)'"), "hunting 1/9");
}

#[test]
fn a_few_long_files_are_too_large_too_and_each_is_a_part() {
    let project = project();
    for file in ["long/a.rs", "long/b.rs"] {
        project.write(file, "let one = 1;\n".repeat(50_000));
    }
    release(&project, "long");
    assert_eq!(area(&project, "long")["parts"], json!(["long/a.rs", "long/b.rs"]));
    release(&project, "long/a.rs");
    assert_eq!(
        ["long", "long/a.rs"].map(|it| area(&project, it)["released"].clone()),
        [false, true]
    );
}

#[test]
fn a_folders_own_files_are_an_area_that_its_subfolders_do_not_touch() {
    let project = project();
    release(&project.at("src"), "'*'");
    project.edit([INGEST[0]]);
    probe(&project, "src/mail --lens drift --find x");
    assert_eq!(standing(&project, "'src/*'"), "released 9/9");
    probe(&project, "src/mail --lens drift --find x --place src/main.rs");
    assert_eq!(standing(&project, "'src/*'"), "hunting 0/9");
}

#[test]
fn a_submodule_is_probed_as_a_project_of_its_own() {
    let project = project();
    project.git("clone -q . third/lib");
    project.commit("Add a submodule", &[]);
    for area in ["third/lib", "third/lib/src"] {
        let probe = project.tornado(&format!("hunt probe {area} --lens drift"));
        probe.exits(2).says("third/lib is another repository");
    }
    project.tornado("-C third/lib hunt probe src --lens drift").exits(0);
}

#[test]
fn it_works_without_git_and_from_a_subfolder() {
    let plain = Project::without_git();
    plain.edit(INGEST);
    release(&plain, "ingest");
    plain.edit([INGEST[0]]);
    assert_eq!(standing(&plain, "ingest"), "reopened 6/9");
    assert_eq!(plain.json("hunt next")["areas"][0]["area"], "src/ingest");

    let project = project();
    probe(&project.at("src/ingest"), ". --lens drift --find x --place read.rs:1:7");
    let find = &project.json("hunt status")["open_finds"][0];
    assert_eq!(
        [&find["area"], &find["path"], &find["line"]],
        [&json!("src/ingest"), &json!(INGEST[1]), &json!(1)]
    );
}

#[test]
fn a_refused_probe_names_its_cause_and_writes_nothing() {
    let project = project();
    project.edit(["web/ingest/a.ts"]);
    for (arguments, cause) in [
        ("probe ingest --lens drift", "could be src/ingest and web/ingest"),
        ("probe src --lens vibes", "correctness"),
        ("probe src+web --lens drift", "joins several areas"),
        ("probe ../elsewhere --lens drift", "outside the project"),
        ("probe src --lens drift --find ' '", "blank"),
        ("probe src --lens drift --find x --place src/nope.rs:3", "there is no src/nope.rs"),
        ("probe src --lens drift --find x --place src --place web", "2 places for 1 bug"),
        ("mark 0123456789ab.1 fixed", "there is no bug"),
        ("undo", "no review to undo"),
    ] {
        project.tornado(&format!("hunt {arguments}")).exits(2).says(cause);
    }
    assert!(!project.path(".forward").exists());
}

#[test]
fn a_find_under_an_ambiguous_name_resets_all_that_it_could_mean() {
    let project = project();
    project.commit("Test", &["tests/ingest/read.rs"]);
    let areas = ["src/ingest", "tests/ingest", "src", "src/mail"];
    let clean = areas.map(|area| foreign(&project, None, area, 0).repeat(9)).concat();
    project.write(".forward/hunt.jsonl", clean + &foreign(&project, None, "ingest", 1));
    assert_eq!(areas.map(|name| area(&project, name)["silence"].clone()), [0, 0, 0, 9]);
}

#[test]
fn a_name_means_its_folder_however_its_accent_is_stored() {
    let project = project();
    project.commit("Brew", &["src/cafe\u{301}/brew.rs"]);
    release(&project, "CAF\u{c9}");
    assert_eq!(area(&project, "src/caf\u{e9}")["files"], 1);
    project.edit(["src/cafe\u{301}/brew.rs"]);
    assert_eq!(standing(&project, "caf\u{e9}"), "reopened 0/9");
    project.write("bugs.txt", "src/caf\u{e9}/brew.rs is cold\nso is cafe\u{301}/brew.rs\n");
    assert_eq!(project.json("hunt next --bugs bugs.txt")["bugs"]["unplaced"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf8_cannot_spoil_the_ledger() {
    let project = project();
    project.shell(r#"folder=$(printf 'src/caf\351'); mkdir "$folder"; : >"$folder/a.rs""#).exits(0);
    project.tornado("hunt probe src/caf\u{fffd} --lens drift").exits(2).says("not UTF-8");
    assert!(!project.path(".forward").exists());
}

#[cfg(unix)]
#[test]
fn a_probe_of_a_link_is_a_probe_of_what_it_leads_to() {
    let project = project();
    project.shell("ln -s ingest/read.rs src/alias.rs").exits(0);
    assert_eq!(probe(&project, "src/alias.rs --lens drift")["area"], INGEST[1]);
}

#[test]
fn a_mistyped_area_is_refused_with_the_one_that_was_meant() {
    let project = project();
    project.commit("Explain", &["SECURITY.md"]);
    probe(&project, "locking --lens drift");
    let recorded = project.read(".forward/hunt.jsonl");
    for (typed, said) in [
        ("src/ingets", "Did you mean src/ingest?"),
        ("scr/ingest", "Did you mean src/ingest?"),
        ("ingst", "Did you mean src/ingest?"),
        ("src/retry.rs", "Did you mean src/ingest/retry.rs?"),
        ("ingest/dedup", "Did you mean src/ingest/dedup.rs?"),
        ("'scr/*'", "Did you mean src/*?"),
        ("lokcing", "Did you mean locking?"),
        ("nothing/like-it", "Check the spelling"),
    ] {
        for command in ["probe --lens drift", "status", "appraise --verdict fine"] {
            project.tornado(&format!("hunt {command} {typed}")).exits(2).says(said);
        }
    }
    assert_eq!(project.read(".forward/hunt.jsonl"), recorded);
    project.tornado("hunt probe security --lens drift").exits(0).says("It has no files");
}
