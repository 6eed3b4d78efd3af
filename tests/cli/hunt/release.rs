//! When an area has been reviewed enough, and the budget.

use super::*;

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
    project.tornado("hunt status ingest").says("src/ingest: released as reviewed enough");
    project.tornado("hunt appraise ingest --verdict loved --finds 2 --worth 7").exits(0);
    assert_eq!(standing(&project, "ingest"), "hunting 9/11");
    probe(&project, "src/mail --lens drift --find three --place src/ingest/read.rs:1");
    assert_eq!(standing(&project, "ingest"), "hunting 0/11");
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
    project.tornado("hunt probe src/mail --lens correctness").says("budget of 10 reviews is spent");
    let report = project.tornado("hunt status").exits(0).stdout;
    let order = ["Out of budget", "src/mail", "Reviewed enough", "src/ingest"]
        .map(|it| report.find(it).unwrap());
    assert!(order.is_sorted(), "{report}");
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
        project
            .tornado(&format!("hunt probe {path} --lens drift"))
            .exits(2)
            .says("git ignores out");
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
fn security_and_concurrency_count_as_any_focus_and_other_tools_can_read_them() {
    let project = project();
    for lens in ["security", "concurrency"] {
        assert_eq!(probe(&project, &format!("ingest --lens {lens}"))["repeated"], false);
    }
    probe(&project, "ingest --lens security --suspect 'the scanner was off'");
    assert_eq!(standing(&project, "ingest"), "hunting 2/9");
    assert_eq!(area(&project, "ingest")["lenses"], json!(["security", "concurrency"]));
    assert_eq!(probe(&project, "ingest --lens correctness")["repeated"], false);

    let records = project.read(".forward/hunt.jsonl") + &project.read(".forward/tornado.jsonl");
    let records: Value = records.lines().map(|it| it.parse::<Value>().unwrap()).collect();
    let shared = json!(["invariants", "correctness", "correctness", "invariants"]);
    assert_eq!(column(&records, "lens"), shared);
}

#[test]
fn a_focus_is_known_by_its_everyday_names_and_a_slip_gets_a_suggestion() {
    let project = tornado_testkit::Project::demo();
    let review = |focus: &str| format!("hunt probe src/mail --lens '{focus}'");
    for (typed, focus) in [
        ("performance", "efficiency"),
        ("Error handling", "error-paths"),
        ("race_conditions", "concurrency"),
        ("Dead Code", "dead-code"),
    ] {
        assert_eq!(project.json(&review(typed))["lens"], focus);
    }
    project.tornado(&review("preformance")).exits(2).says("Did you mean efficiency?");
    project.tornado(&review("colours")).exits(2).says("Take the nearest of correctness, ");
}
