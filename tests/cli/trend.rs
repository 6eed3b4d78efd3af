//! The alarm, its place and its answers and the current change, from outside.

use serde_json::json;
use tornado_testkit::{Abilities, Editor, Project};

const ALARM: &str = "change_amplification";

fn files(folder: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{folder}/f{number}.rs")).collect()
}

/// `rounds` times over, one change of each width in its folder.
fn land(project: &Project, rounds: usize, changes: &[(&str, usize)]) {
    let changes =
        (0..rounds).flat_map(|_| changes).map(|&(folder, width)| ("Work", files(folder, width)));
    project.commit_many(changes);
}

fn quiet() -> Project {
    let project = Project::with_git();
    land(&project, 15, &[("src/mail", 1), ("src/billing", 2), ("src/shop", 3), ("src/billing", 2)]);
    project
}

fn climbing() -> Project {
    let project = quiet();
    land(&project, 5, &[("src/billing", 6), ("src/billing", 7)]);
    project
}

fn alarm_places(project: &Project) -> Vec<String> {
    let status = project.json("status");
    let alarms =
        status["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == ALARM);
    alarms.map(|finding| finding["path"].as_str().unwrap().into()).collect()
}

#[test]
fn a_climb_is_placed_and_explained() {
    let project = climbing();
    let run = project.tornado("trend").exits(1).says("Changes in src/billing are getting wider");
    let run = run.says("src/billing/f0.rs in 10 of 10").says("root commit: 1");
    assert!(!run.stdout.contains("rank z"), "{}", run.stdout);
    project
        .tornado("trend --statistics")
        .says("rank z")
        .says("Grain: change")
        .says("Basis: defaults");
    assert_eq!(alarm_places(&project), ["src/billing"]);
    project.tornado("trend src/billing").exits(1);
    project.tornado("trend src/billing/f0.rs").exits(1);
    project.tornado("trend src/shop").exits(0);
    project.tornado("trend --at HEAD~10").exits(0).says("could miss a rise");
    project.tornado("trend --rule fixed --at HEAD~5 --statistics").exits(1).says("Rule: fixed");
    project.tornado("trend src/biling").exits(2).says("there is no src/biling");
}

#[test]
fn fifteen_changes_are_needed() {
    let project = Project::with_git();
    project.tornado("trend").exits(2).says("a verdict needs 15");
    land(&project, 15, &[("src", 2)]);
    assert_eq!(
        project.tornado("trend --format json").exits(2).json()["verdict"],
        "insufficient-history"
    );
    project.tornado("backtest").exits(2);
    land(&project, 1, &[("src", 2)]);
    project.tornado("trend").exits(0);
}

#[test]
fn one_package_is_not_drowned_by_the_rest_and_falls_silent_when_left_alone() {
    let project = Project::with_git();
    let others =
        [("web", 1), ("web", 7), ("cli", 2), ("web", 3), ("cli", 8), ("cli", 1), ("web", 2)];
    land(&project, 25, &[&others[..], &[("api", 2)]].concat());
    land(&project, 6, &[&others[..], &[("api", 7)]].concat());
    assert_eq!(alarm_places(&project), ["api"]);
    project.tornado("trend").exits(1).says("ALARM: Changes in api").says("as a whole");
    for path in [".", "api", "api/f0.rs", "web", "cli/f0.rs"] {
        let run = project.tornado(&format!("trend {path} --format json"));
        let is_listed = run.json()["alarms"] != json!([]);
        assert_eq!(is_listed, path == "." || path.starts_with("api"), "{path}");
        assert_eq!(run.json()["verdict"], if is_listed { "alarm" } else { "ok" });
        run.exits(is_listed.into());
    }
    project.tornado("trend api").exits(1);
    land(&project, 5, &others);
    assert!(alarm_places(&project).is_empty());
    project.tornado("trend api").exits(0).says("raises no alarm");
}

#[test]
fn two_packages_that_climb_at_once_each_get_an_alarm() {
    let project = quiet();
    land(&project, 10, &[("src/billing", 8), ("src/shop", 8)]);
    assert_eq!(alarm_places(&project), ["src/billing", "src/shop"]);
    project.tornado("alarm dismiss --reason sweep").exits(2).says("Name the folder");
}

#[test]
fn a_switch_to_squashing_is_named_and_does_not_gate() {
    let project = quiet();
    project
        .commit_many((0..12).map(|number| (format!("Work (#{number})"), files("src/billing", 10))));
    project.tornado("trend").exits(0).says("The way of merging has changed");
    assert!(alarm_places(&project).is_empty());
}

#[test]
fn a_dismissal_in_the_editor_is_saved_beside_comments_and_clears_the_alarm() {
    let project = climbing();
    project.write("tornado.toml", "# Ours\n[trend]\nclimb = 1.6 # agreed\n");
    let (mut editor, file) = (Editor::start(&project), "src/billing/f0.rs");
    assert_eq!(editor.await_diagnostic("src/billing", ALARM)["severity"], 2);
    editor.await_diagnostic(file, ALARM);
    editor.open(file);
    let lens = editor.await_lens(file, "· alarm");
    editor.click(&lens).unwrap();
    let (card, _) = editor.take_shown();
    let evidence = editor.actions(&card, 0).remove(0);
    editor.click(&evidence).unwrap();
    let (_, page) = editor.take_shown();
    assert!(page.contains("The files they share") && page.contains("not counted"), "{page}");
    editor.answers.extend(["All", "touches everything"].map(String::from));
    assert_eq!(editor.act(file, 0, "Dismiss").unwrap()["is_still_on"], false);
    editor.await_no_diagnostic("src/billing", ALARM);
    editor.await_no_diagnostic(file, ALARM);
    project.shell("cat .tornado/*.toml").says("a feature that touches everything once");
    project
        .tornado("trend --set-aside --statistics")
        .exits(0)
        .says("dismissed: 10")
        .says("Basis: set in tornado.toml");
}

fn dismissed(project: &Project) -> Vec<String> {
    let trend = project.json("trend --set-aside");
    let changes = trend["set_aside_changes"].as_array().unwrap().iter();
    let dismissed = changes.filter(|change| change["set_aside"] == "dismissed");
    dismissed.map(|change| change["id"].as_str().unwrap()[..8].into()).collect()
}

#[test]
fn the_changes_to_dismiss_are_shown_and_ticked_one_by_one() {
    let project = climbing();
    let [newest, second, third] =
        [0, 1, 2].map(|back| project.git(&format!("rev-parse --short=8 HEAD~{back}")));
    let (mut editor, file) = (Editor::start(&project), "src/billing/f0.rs");
    editor.await_diagnostic(file, ALARM);
    editor.open(file);
    editor.answers.push_back(newest.clone());
    assert_eq!(editor.act(file, 0, "Dismiss"), Ok(json!(null)));
    let choices = &editor.all("tornado/prompt")[0]["choices"];
    assert_eq!(choices[0], json!({"value": newest, "detail": "[ ] 7 files: Work"}));
    assert!(!project.path(".tornado").exists());

    editor.answers.extend([&newest, &second, &third, &second, "Done", "sweep"].map(String::from));
    editor.act(file, 0, "Dismiss").unwrap();
    assert_eq!(dismissed(&project), [newest, third]);
}

#[test]
fn an_editor_without_prompts_chooses_in_a_form_and_dismisses_nothing_unseen() {
    let project = climbing();
    let newest = project.git("rev-parse --short=8 HEAD");
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    editor.execute("tornado.alarm.dismiss", "--reason sweep").unwrap_err();
    assert!(editor.take_shown().1.contains(&newest));
    assert!(!project.path(".tornado").exists());

    editor.execute("tornado.alarm.dismiss", "").unwrap_err();
    let (form, text) = editor.take_shown();
    assert_eq!(text.matches(" files: Work").count(), 10, "{text}");
    let filled = text
        .replace(&format!("# \"{newest}"), &format!("\"{newest}"))
        .replace("reason = \"\"", "reason = 'a sweep'");
    editor.open(&form);
    editor.type_text(&form, &filled);
    editor.act(&form, 0, "Submit").unwrap();
    assert_eq!(dismissed(&project), [newest]);
}

#[test]
fn correcting_a_hand_off_keeps_its_count_but_a_new_climb_starts_another() {
    let project = climbing();
    let hand_on = |decision: &str| {
        project.tornado(&format!("alarm hand-on --decision {decision}")).exits(0);
        let repair = project.json("trend")["repairs"][0].take();
        assert_eq!(repair["decision"], decision);
        repair["later_changes"].clone()
    };
    assert_eq!(hand_on("Txa"), 0);
    land(&project, 5, &[("src/billing", 6)]);
    assert_eq!(hand_on("Tax"), 5);
    land(&project, 60, &[("src/billing", 2)]);
    assert_eq!(hand_on("Taxes"), 65);
    land(&project, 10, &[("src/billing", 12)]);
    assert_eq!(hand_on("Currencies"), 0);
}

#[test]
fn whatever_two_teammates_answer_merges_with_plain_git() {
    let listed = "[topology]\ndismiss = [\n  { prefix = 'old', reason = 'r' }, # ours\n]\n";
    for (start, pull) in [
        (None, "pull --no-rebase --no-edit"),
        (None, "-c merge.conflictStyle=diff3 pull --rebase"),
        (Some("[trend]\r\nclimb = 1.5\r\n# The end\r\n"), "pull --rebase"),
        (Some(listed), "pull --no-rebase --no-edit"),
        (Some("# ours\ntopology = { show = 'weak', accepted = [] }"), "pull --rebase"),
    ] {
        let ours = climbing();
        if let Some(start) = start {
            ours.write("tornado.toml", start);
        }
        for prefix in ["pay", "tax", "vat"] {
            ours.edit(["a", "b", "c"].map(|name| format!("lib/{prefix}_{name}.ts")));
        }
        ours.commit("Start", &[]);
        ours.git("clone --quiet . ../theirs");
        let theirs = ours.at("../theirs");
        for (clone, prefix, back) in [(&ours, "pay", 1), (&theirs, "tax", 2)] {
            let commit = clone.git(&format!("rev-parse HEAD~{back}"));
            for line in [
                format!("cluster dismiss --folder lib --prefix {prefix} --reason same"),
                format!("alarm hand-on --decision {prefix}"),
                format!("alarm dismiss --commit {commit} --reason same"),
                "cluster accept".into(),
            ] {
                clone.tornado(&line).exits(0);
            }
            clone.commit("Answer", &[]);
        }
        ours.git(&format!("{pull} --quiet ../theirs main"));
        let merged = ours.shell("cat .tornado/*.toml").stdout;
        let read = |file| std::fs::read_to_string(ours.path(file)).ok();
        assert_eq!(read("tornado.toml").as_deref(), start);
        assert_eq!(dismissed(&ours).len(), 2, "{merged}");
        assert_eq!(merged.matches("[[trend.handed-on]]").count(), 2, "{merged}");
        let silenced = ours.json("topology")["silenced"].take();
        let reasons = silenced.as_array().unwrap().iter().map(|it| it["dismissed"].as_str());
        assert_eq!(reasons.collect::<Vec<_>>(), [Some("same"), Some("same"), None], "{merged}");
        assert_eq!(read(".gitattributes"), None);
    }
}

#[test]
fn a_branch_inherits_an_alarm_that_its_base_shows_only_when_asked() {
    let project = Project::with_git();
    let others =
        [("web", 1), ("web", 7), ("cli", 2), ("web", 3), ("cli", 8), ("cli", 1), ("web", 2)];
    let round = |width| [&others[..], &[("api", width)]].concat();
    land(&project, 10, &[3, 4, 3, 4].map(round).concat());
    // Wider changes land until one more would make the watch over all folders notice.
    let is_noticed = |_| {
        land(&project, 1, &round(8));
        alarm_places(&project) == ["api"]
    };
    assert!((0..20).any(is_noticed));
    project.git("reset --quiet --hard HEAD~1");
    project.tornado("trend api").exits(1);
    project.git("switch --quiet --create topic");
    project.edit(files("api", 6)).tornado("check").exits(0);
    project.edit(files("api", 20)).tornado("check").exits(1).says("20 files where an alarm is on");
}

#[test]
fn a_hand_off_is_verified_by_ten_later_changes() {
    let project = climbing();
    project.tornado("alarm hand-on --decision ' '").exits(2);
    project.tornado("alarm hand-on src/shop --decision Tax").exits(2).says("no alarm on src/shop");
    project.tornado("alarm accept --reason Fine").exits(2);
    project
        .tornado("alarm hand-on --decision 'Every module knows the tax'")
        .exits(0)
        .says("back to about 2.0 files");
    land(&project, 9, &[("src/billing", 2)]);
    project.tornado("trend").says("with 9 so far");
    land(&project, 1, &[("src/billing", 2)]);
    assert_eq!(
        project.tornado("trend --format json").exits(0).json()["repairs"][0]["state"],
        "verified"
    );
    assert!(alarm_places(&project).is_empty());
}

#[test]
fn an_alarm_that_ages_out_has_settled_at_a_higher_level() {
    let project = climbing();
    project.tornado("alarm hand-on --decision Tax").exits(0);
    land(&project, 5, &[("src/billing", 6), ("src/billing", 7)]);
    assert_eq!(project.json("trend")["repairs"][0]["state"], "still-wide");
    land(&project, 90, &[("src/billing", 6), ("src/billing", 7)]);
    project.tornado("trend").exits(0).says("wide changes have become the norm in this repository");
    project.tornado("status").says("its cause was never repaired");
    project.tornado("alarm accept --reason 'Tax is like that'").exits(0);
    assert_eq!(project.json("trend")["repairs"][0]["state"], "accepted");
}

#[test]
fn a_steady_wide_level_can_be_accepted() {
    let project = Project::with_git();
    land(&project, 10, &[("src", 9), ("src", 10), ("src", 11)]);
    project.tornado("trend").exits(1).says("wide, though not getting wider");
    project.tornado("trend src").exits(0);
    project.tornado("alarm accept --reason 'Five platforms'").exits(0);
    project.tornado("trend --statistics").exits(0).says("ceiling 15");
    project
        .write("tornado.toml", "[trend]\nceiling = nan")
        .tornado("trend")
        .exits(2)
        .says("finite");
}

#[test]
fn a_wide_current_change_gets_one_diagnostic() {
    let project = quiet();
    let mut editor = Editor::start(&project);
    project.edit(files("src/new", 4)).edit(files("tests", 9));
    editor.open("src/new/f0.rs");
    editor.await_lens("src/new/f0.rs", "yours 4");
    assert_eq!(project.json("trend")["current_change"]["is_wide"], false);
    project.edit(files("src/new", 6));
    editor.await_diagnostic("src/new", "wide_change");
    assert_eq!(
        editor
            .all_diagnostics()
            .values()
            .flatten()
            .filter(|found| found["code"] == "wide_change")
            .count(),
        1
    );
}

#[test]
fn the_backtest_counts_the_moments_at_which_trend_would_have_alarmed() {
    let project = climbing();
    let alarm = &project.json("backtest")["alarm"];
    let alarmed = (0..15)
        .filter(|back| project.tornado(&format!("trend --at HEAD~{back}")).status == 1)
        .count();
    assert!(alarmed > 0);
    assert_eq!(alarm["moments"], 55);
    assert_eq!(alarm["scenarios"][0]["calibrated"], alarmed as f64 / 55.0);
}

#[test]
fn the_demo_shows_every_finding() {
    let demo = Project::demo();
    demo.tornado("trend").says("to add indianGst").says("wider because of four renames");
    demo.tornado("scatter").says("Adding something like indianGst takes edits in 7 files");
    assert_eq!(demo.json("hotspots")["files"][0]["is_hotspot"], true);
    let status = demo.json("status");
    for (code, path) in
        [(ALARM, "src/billing"), ("wide_change", "src"), ("missing_partner", "src/mail/receipt.ts")]
    {
        let mut findings = status["findings"].as_array().unwrap().iter();
        assert!(
            findings.any(|finding| finding["code"] == code && finding["path"] == path),
            "no {code} in {status:#}"
        );
    }
}
