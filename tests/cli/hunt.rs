//! The hazard hunt on the command line: silence, integrity, the budget and what comes next.

use serde_json::{Value, json};
use tornado_testkit::Project;

const INGEST: [&str; 3] = ["src/ingest/dedup.rs", "src/ingest/read.rs", "src/ingest/retry.rs"];

fn project() -> Project {
    let project = Project::with_git();
    project.edit(INGEST).commit("Start", &["src/mail/send.rs", "src/main.rs", "README.md"]);
    project
}

fn probe(project: &Project, arguments: &str) -> Value {
    project.tornado(&format!("hunt probe {arguments} --format json")).exits(0).json()
}

fn release(project: &Project, area: &str) {
    for _ in 0..9 {
        probe(project, &format!("{area} --lens drift"));
    }
}

fn area(project: &Project, name: &str) -> Value {
    project.json(&format!("hunt status {name}"))["areas"][0].clone()
}

fn standing(project: &Project, name: &str) -> String {
    let area = area(project, name);
    format!("{} {}/{}", area["state"].as_str().unwrap(), area["silence"], area["required"])
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn an_area_is_released_at_three_times_its_value_and_any_find_resets_it() {
    let project = project();
    probe(&project, "ingest --lens drift --find one --find two");
    release(&project, "src/ingest/");
    let status = area(&project, "ingest");
    for (key, value) in [
        ("area", json!("src/ingest")),
        ("probes", json!(10)),
        ("finds", json!(2)),
        ("hazard_rate", json!(0.2)),
        ("upper_bound", json!(3.0 / 9.0)),
        ("released", json!(true)),
    ] {
        assert_eq!(status[key], value, "{key}");
    }
    project.tornado("hunt appraise ingest --verdict loved --finds 2 --worth 7").exits(0);
    assert_eq!(standing(&project, "ingest"), "hunting 9/11");
    probe(&project, "src/mail --lens drift --find three --place src/ingest/read.rs:1");
    assert_eq!(standing(&project, "ingest"), "hunting 0/11");
}

#[test]
fn a_change_takes_silence_back_in_proportion_committed_or_not() {
    let project = project();
    release(&project, "src/ingest");
    project.edit(["src/mail/send.rs"]);
    assert_eq!(standing(&project, "ingest"), "released 9/9");
    project.edit([INGEST[0]]);
    assert_eq!(standing(&project, "ingest"), "reopened 6/9");
    project.commit("Grow", &["src/ingest/new.rs"]);
    assert_eq!(standing(&project, "ingest"), "reopened 4/9");
    project.git("rm -rq src/ingest");
    assert_eq!(standing(&project, "src/ingest"), "gone 0/9");
}

fn fails_the_gate(project: &Project) -> bool {
    project.tornado("check --fail-on hazards").stdout.contains("is not released")
}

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
fn one_repair_addresses_its_finds_once_however_often_it_is_appraised() {
    let project = project();
    project.write(".forward/hunt.jsonl", foreign(&project, Some("2020-01-01"), "src/ingest", 2));
    project.commit("Fix one", &[INGEST[0]]);
    for appraiser in ["self", "self", "one", "another", "self"] {
        project
            .tornado(&format!("hunt appraise ingest --verdict fine --appraiser {appraiser}"))
            .exits(0);
        assert_eq!(area(&project, "ingest")["open_finds"], 2);
        project.commit("Appraise", &[]);
    }
    project.commit("Fix the other", &[INGEST[1]]);
    project.tornado("hunt appraise ingest --verdict fine").exits(0);
    assert_eq!(area(&project, "ingest")["open_finds"], 0);
}

#[test]
fn committing_or_touching_a_large_or_an_lfs_file_reopens_nothing() {
    let project = project();
    let clean = r#"f=$(mktemp); cat >"$f"; printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n' "$(shasum -a 256 <"$f" | cut -c-64)" "$(wc -c <"$f")"; rm "$f""#;
    project.write(".git/lfs-clean", clean).git("config filter.lfs.clean 'sh .git/lfs-clean'");
    project.write(".gitattributes", "*.psd filter=lfs -text\n");
    project.write("data/art.psd", "layers").write("data/zeros.bin", vec![0; 33 << 20]);
    probe(&project, "data --lens drift");
    project.commit("Add data", &[]);
    assert!(project.git("show HEAD:data/art.psd").ends_with("size 6"));
    assert_eq!(standing(&project, "data"), "hunting 1/9");
    project.shell("touch -t 202001010000 data/*").exits(0);
    assert_eq!(standing(&project, "data"), "hunting 1/9");
    project.write("data/art.psd", "Layers");
    assert_eq!(standing(&project, "data"), "hunting 0/9");
}

#[test]
fn undo_takes_only_your_own_probe_and_no_find_unasked() {
    let project = project();
    let own = probe(&project, "ingest --lens drift --find 'lost row'");
    project.commit("Hunt", &[]);
    project.git("clone -q . ../theirs");
    let theirs = project.at("../theirs");
    theirs.tornado("hunt undo").exits(2).says("no probe to undo");
    probe(&project, "src/mail --lens drift");
    project.commit("Hunt", &[]);
    probe(&theirs, "src --lens drift --find 'double charge'");
    let line = theirs.read(".forward/hunt.jsonl").lines().last().unwrap().to_owned();
    project.write(".forward/hunt.jsonl", project.read(".forward/hunt.jsonl") + &line + "\n");

    project.tornado("hunt undo").exits(0).says("Undid the clean probe").says("src/mail");
    project.tornado("hunt undo").exits(2).says("lost row").says(own["id"].as_str().unwrap());
    let finds = column(&project.json("hunt status")["open_finds"], "text");
    assert_eq!(finds, json!(["lost row", "double charge"]));
}

#[test]
fn forwards_pages_name_load_bearing_and_uneasy_areas() {
    let project = project();
    probe(&project, "locking --lens drift");
    let intent = "# Intent\n## Load-bearing intents\n- ★ Never lose a row in\n  ingest.\n## Flavor\n- mail is plain\n";
    let cycles = "## Cycle 1\n**Unease map.**\n1. src/ingest — unease: high.\n\n## Unease map — today\n\
        1. mail/send.rs — unease: high. Unlike ingest.\n2. locking rules — embarrassment: medium.\n\
        3. src/main.rs — admiration. Clean.\n";
    project.write(".forward/intent.md", intent).write(".forward/cycle.md", cycles);
    let areas = &project.json("hunt next")["areas"];
    assert_eq!(column(areas, "area"), json!(["locking", "src/ingest", "src/mail", "src/*"]));
    let reasons = json!([["marked uneasy"], ["load-bearing"], ["marked uneasy"], ["never hunted"]]);
    assert_eq!(column(areas, "reasons"), reasons);
}

#[test]
fn a_tracked_file_belongs_to_its_area_even_if_it_is_ignored() {
    let project = project();
    project.write(".gitignore", "dedup.rs\n");
    release(&project, "src/ingest");
    project.edit([INGEST[0]]);
    assert_eq!(standing(&project, "ingest"), "reopened 6/9");
}

#[test]
fn committing_and_rewriting_the_same_content_loses_nothing() {
    let project = project();
    project.write(".gitattributes", "*.rs text\n").write("src/ingest/new.rs", "one\r\ntwo\r\n");
    project.edit([INGEST[0]]);
    release(&project, ".");
    project.git("checkout -q --orphan squashed");
    project.commit("Squash", &[]);
    project
        .shell(
            "git branch -D main && git reflog expire --expire=now --all && git gc -q --prune=now",
        )
        .exits(0);
    assert_eq!(standing(&project, "."), "released 9/9");
}

#[test]
fn committing_a_file_that_git_keeps_with_crlf_loses_nothing() {
    for setting in ["git config core.autocrlf true", "echo '* text=auto' > .git/info/attributes"] {
        let project = project();
        project.write("old/a.rs", "one\r\n").commit("From long ago", &[]);
        project.shell(setting).exits(0);
        release(project.write("old/a.rs", "one\r\ntwo\r\n"), "old");
        project.commit("Edit", &[]);
        assert_eq!(standing(&project, "old"), "released 9/9");
    }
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
fn another_tools_probe_counts_by_its_commit_or_not_at_all() {
    let project = project();
    let first = project.git("rev-parse --short HEAD");
    let second = project.commit("Change", &[INGEST[0]]);
    let lines = [(&*first, 3), (&*second, 3), ("0123abc", 2)].map(|(head, times)| {
        let line = json!({"ts": null, "area": "ingest", "lens": "drift", "finds": 0, "issues": [], "head": head});
        format!("{line}\n").repeat(times)
    });
    project.write(".forward/hunt.jsonl", lines.concat());
    assert_eq!(standing(&project, "ingest"), "hunting 5/9");
    project.edit([INGEST[1]]);
    assert_eq!(standing(&project, "ingest"), "hunting 3/9");
    assert_eq!(area(&project, "ingest")["commit_gone"], 2);
}

#[test]
fn an_area_of_a_thousand_images_has_short_lines_and_an_exact_share() {
    let project = project();
    let files: Vec<_> = (0..1000).map(|number| format!("big/{number}.png")).collect();
    project.edit(&files).commit("Add", &[]);
    probe(&project, "big --lens drift");
    let line = project.read(".forward/hunt.jsonl");
    assert!(line.len() < 1400, "{}", line.len());
    let anonymous = line.replace("\"id\":", "\"was\":");
    project.write(".forward/hunt.jsonl", anonymous.repeat(1000));
    project.edit(&files[..123]);
    assert_eq!(area(&project, "big")["silence"], 877);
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
fn config_names_areas_and_sets_their_value() {
    let project = project();
    project
        .write("tornado.toml", "[hunt.areas.io]\npaths = ['*/read.rs', 'src/mail']\nvalue = 5\n");
    assert_eq!(probe(&project, "io --lens drift")["files"], 2);
    probe(&project, "locking --lens drift");
    assert_eq!(standing(&project, "io"), "hunting 1/15");
    project.tornado("hunt status locking").says("no files");
    project.write("tornado.toml", "[hunt]\ndefault-value = 0.5\n");
    project.tornado("hunt status").exits(2).says("from 1 to 1000");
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
        ("probe src --lens drift --find x --place src --place web", "2 places for 1 find"),
        ("mark 0123456789ab.1 fixed", "there is no find"),
        ("undo", "no probe to undo"),
    ] {
        project.tornado(&format!("hunt {arguments}")).exits(2).says(cause);
    }
    assert!(!project.path(".forward").exists());
}

#[test]
fn an_unverified_find_holds_release_until_it_is_settled() {
    let project = project();
    release(&project, "src");
    let recorded = probe(&project, "ingest --lens drift --unverified 'may race'");
    let mark =
        |state| project.tornado(&format!("hunt mark {} {state}", recorded["find_ids"][0])).exits(0);
    assert_eq!(
        [standing(&project, "src"), standing(&project, "ingest")],
        ["held 9/9", "hunting 0/9"]
    );
    mark("refuted");
    assert_eq!(
        [standing(&project, "src"), standing(&project, "ingest")],
        ["released 9/9", "hunting 1/9"]
    );
    mark("open");
    assert_eq!(standing(&project, "src"), "hunting 0/9");
    mark("fixed");
    let ingest = area(&project, "ingest");
    assert_eq!([&ingest["probes"], &ingest["finds"], &ingest["open_finds"]], [1, 1, 0]);
    let told_others =
        project.read(".forward/hunt.jsonl").matches(r#""issues":["may race"]"#).count();
    assert_eq!(told_others, 1);
}

#[test]
fn suspect_and_undone_probes_count_as_none_and_nothing_is_edited() {
    let project = project();
    probe(&project, "ingest --lens drift");
    let slip = probe(&project, "ingest --lens correctness --find slip");
    let ledger = project.read(".forward/hunt.jsonl");
    probe(&project, "ingest --lens dead-code --suspect 'grep is aliased'");
    probe(&project, ". --lens drift --suspect 'grep is aliased'");
    project.tornado("hunt undo").exits(2).says("was suspect").says("Give the id");
    project.tornado(&format!("hunt undo {}", slip["id"])).exits(0).says("its 1 find");
    assert_eq!(column(&project.json("hunt status")["areas"], "area"), json!(["src/ingest"]));
    let status = area(&project, "ingest");
    assert_eq!(
        ["probes", "finds", "silence", "suspect_probes"].map(|key| &status[key]),
        [1, 0, 1, 1]
    );
    assert_eq!(project.read(".forward/hunt.jsonl"), ledger);
    probe(&project, "ingest --lens drift");
    project.tornado("hunt undo").exits(0).says("Undid the clean probe");
}

#[test]
fn a_late_probe_has_no_time_and_vouches_for_the_commit_that_it_read() {
    let project = project();
    project.commit("Change", &[INGEST[0]]);
    for _ in 0..3 {
        probe(&project, "ingest --lens drift --late 'read on the train' --commit HEAD~");
    }
    let ledger = project.read(".forward/hunt.jsonl");
    let line: Value = serde_json::from_str(ledger.lines().next().unwrap()).unwrap();
    assert_eq!([&line["ts"], &line["ts_note"]], [&Value::Null, &json!("read on the train")]);
    assert_eq!(standing(&project, "ingest"), "hunting 2/9");
}

#[test]
fn a_lens_is_a_repeat_only_on_unchanged_code() {
    let project = project();
    let is_repeat = |lens| probe(&project, &format!("ingest --lens {lens}"))["repeated"].clone();
    assert_eq!(["drift", "Error_Paths", "drift"].map(is_repeat), [false, false, true]);
    project.edit([INGEST[0]]);
    assert_eq!(is_repeat("drift"), false);
}

#[test]
fn the_report_keeps_cut_short_apart_from_released() {
    let project = project();
    probe(&project, "src/mail --lens drift");
    project.tornado("hunt budget 10").exits(0);
    release(&project, "ingest");
    assert_eq!(project.json("hunt next --pairs 5")["pairs"].as_array().unwrap().len(), 1);
    project.tornado("hunt probe src/mail --lens correctness").says("budget of 10 probes is spent");
    let report = project.tornado("hunt status").exits(0).stdout;
    let order = ["Cut short", "src/mail", "Released on silence", "src/ingest"]
        .map(|it| report.find(it).unwrap());
    assert!(order.is_sorted() && !report.contains("clean"), "{report}");
    project.tornado("hunt budget none").exits(0);
    assert_eq!(standing(&project, "src/mail"), "hunting 2/9");
}

#[test]
fn undoing_a_probe_from_before_the_budget_refunds_nothing() {
    let project = project();
    probe(&project, "src --lens drift");
    project.tornado("hunt budget 2").exits(0);
    (0..2).for_each(|_| _ = probe(&project, "src --lens drift"));
    let first: Value =
        serde_json::from_str(project.read(".forward/hunt.jsonl").lines().next().unwrap()).unwrap();
    for (id, spent) in [(first["id"].as_str().unwrap(), 2), ("", 1)] {
        project.tornado(&format!("hunt undo {id}")).exits(0);
        assert_eq!(project.json("hunt status")["budget"]["spent"], spent);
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
fn areas_rank_by_open_bugs_then_fixes_churn_and_config() {
    let project = project();
    for number in 0..3 {
        project.commit(&format!("Fix crash {number}"), &[INGEST[1]]);
        project.commit(&format!("Restyle {number}"), &["src/mail/send.rs"]);
    }
    let ranking = || column(&project.json("hunt next")["areas"], "area");
    assert_eq!(ranking(), json!(["src/ingest", "src/mail", "src/*"]));
    project.write("tornado.toml", "[hunt]\nload-bearing = ['src/mail']\nuneasy = ['*/send.rs']\n");
    assert_eq!(ranking(), json!(["src/mail", "src/ingest", "src/*"]));

    project.write("bugs.txt", "#12 main.rs panics at start\r\n#13 it is slow\r\n");
    let next = project.json("hunt next --bugs bugs.txt");
    let reasons = json!([
        ["1 open bug"],
        ["touched by 3 of the last 6 changes", "load-bearing", "marked uneasy"],
        ["fixed by 3 of the last 6 changes"],
    ]);
    assert_eq!(
        (column(&next["areas"], "reasons"), &next["bugs"]["unplaced"]),
        (reasons, &json!(1))
    );
    project.tornado("hunt next --bugs nope.csv").exits(2).says("there is no");

    release(&project, "src/mail");
    probe(&project, "ingest --lens correctness");
    let pairs = &project.json("hunt next --pairs 3")["pairs"];
    assert_eq!(column(pairs, "area"), json!(["src/ingest", "src/*", "src/ingest"]));
    assert_eq!(column(pairs, "lens"), json!(["duplication", "correctness", "drift"]));
}

#[test]
fn a_find_widens_the_search_to_its_neighbourhood() {
    let project = project();
    project.commit_many((0..6).map(|_| ("Resend", vec![INGEST[2], "src/mail/send.rs"])));
    project
        .write(INGEST[2], "a[0].send();\nb[0].send();\n")
        .write("src/main.rs", "\nc[0].send();\n");
    probe(
        &project,
        "ingest --lens error-paths --find panics --place src/ingest/retry.rs:1 --pattern '[0].send('",
    );
    let around = &project.json("hunt next")["neighbourhood"];
    assert_eq!([&around["file"], &around["siblings"]], [&json!(INGEST[2]), &json!(INGEST[..2])]);
    assert_eq!(around["partners"], json!(["src/mail/send.rs"]));
    assert_eq!(column(&around["matches"], "text"), json!(["b[0].send();", "c[0].send();"]));
}

#[test]
fn an_alarm_is_a_reason_to_hunt() {
    let project = project();
    let change = |folder: &str, width: usize| {
        ("Work", (0..width).map(|file| format!("src/{folder}/{file}.rs")).collect::<Vec<_>>())
    };
    let quiet = (0..60).map(|number| change(["billing", "shop"][number % 2], 1 + number % 3 / 2));
    project.commit_many(quiet.chain((0..10).map(|_| change("billing", 7))));
    let areas = &project.json("hunt next")["areas"];
    let is_alarmed = |row: usize| areas[row]["reasons"].to_string().contains("getting wider");
    assert_eq!(
        (&areas[0]["area"], is_alarmed(0), is_alarmed(1)),
        (&json!("src/billing"), true, false)
    );
}

/// A line as another tool writes it.
fn foreign(project: &Project, ts: Option<&str>, area: &str, finds: usize) -> String {
    let head = project.git("rev-parse HEAD");
    format!("{}\n", json!({"ts": ts, "area": area, "lens": "drift", "finds": finds, "head": head}))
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
fn a_find_dated_in_the_future_comes_last_wherever_its_line_is() {
    let project = project();
    let clean = foreign(&project, Some("2020-01-01T00:00:00Z"), "src", 0).repeat(9);
    let find = foreign(&project, Some("2999-01-01T00:00:00Z"), "src", 1)
        .replace('}', r#","tornado":{"v":1}}"#);
    for ledger in [format!("{find}{clean}"), format!("{clean}{find}")] {
        project.write(".forward/hunt.jsonl", ledger);
        assert_eq!(standing(&project, "src"), "hunting 0/9");
    }
    probe(&project, "src --lens drift");
    let year = &project.read(".forward/hunt.jsonl").lines().last().unwrap()
        [..r#"{"ts":"2000"#.len()]
        .to_owned();
    project.write(
        ".forward/hunt.jsonl",
        project.read(".forward/hunt.jsonl").replace(year, r#"{"ts":"2998"#),
    );
    project.tornado("hunt undo").exits(2).says("dated in the future");
}

#[test]
fn an_unreadable_appraisal_holds_every_area_without_a_configured_value() {
    let project = project();
    let clean = ["src/ingest", "src/mail"].map(|area| foreign(&project, None, area, 0).repeat(9));
    project.write(".forward/hunt.jsonl", clean.concat());
    project.write(".forward/worth.jsonl", r#"{"area":"src/ingest","finds_addressed":1,"wor"#);
    project.write("tornado.toml", "[hunt.areas.'src/mail']\nvalue = 3\n");
    assert_eq!(["ingest", "mail"].map(|it| standing(&project, it)), ["held 9/9", "released 9/9"]);
    assert_eq!(area(&project, "ingest")["held_by"], "unreadable-ledger");
}

#[test]
fn what_no_change_could_reopen_is_never_released() {
    let project = project();
    project.write(".gitignore", "out/\n").write("out/a.rs", "");
    project.write("tornado.toml", "[hunt.areas.typo]\npaths = ['scr/*']\n");
    for path in ["out", "out/a.rs"] {
        project.tornado(&format!("hunt probe {path} --lens drift")).exits(2).says("is ignored");
    }
    assert!(!project.path(".forward").exists());
    let areas = ["out", "typo", "locking"];
    let clean = areas.map(|area| foreign(&project, None, area, 0).repeat(9));
    project.write(".forward/hunt.jsonl", clean.concat());
    assert_eq!(areas.map(|it| standing(&project, it)), ["held 9/9", "held 9/9", "released 9/9"]);
    project.tornado("hunt probe typo --lens drift").says("matches no file of the project");
}

#[test]
fn the_reports_headline_names_a_hunt_that_was_cut_short_or_reopened() {
    let headline =
        |project: &Project| project.json("report --output r.html")["headline"].to_string();
    let (cut_short, reopened) = (project(), project());
    cut_short.tornado("hunt budget 1").exits(0);
    probe(&cut_short, "src --lens drift");
    assert!(headline(&cut_short).contains("Look at the hazard areas."));
    reopened.write(".forward/hunt.jsonl", foreign(&reopened, None, "src", 0).repeat(9));
    reopened.edit([INGEST[0]]).write("tornado.toml", "[topology]\nroots = ['nope']\n");
    assert!(headline(&reopened).contains("Look at the configuration and hazard areas."));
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
