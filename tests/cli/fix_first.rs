//! The one list of what to fix first.

use serde_json::Value;
use tornado_testkit::{Editor, Project};

use super::hotspots::with_a_hotspot;

fn list(project: &Project, path: &str) -> Value {
    project.json(&format!("status {path}"))["fix_first"].clone()
}

fn kinds(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["kind"].as_str().unwrap()).collect()
}

/// A strong cluster: five files of one subject in a crowded folder.
fn add_a_cluster(project: &Project, folder: &str) {
    let members = ["form", "state", "steps", "total", "view"];
    project.edit(members.map(|name| format!("{folder}/checkout-{name}.ts")));
    project.edit(('a'..='p').map(|letter| format!("{folder}/{letter}{letter}page.ts")));
}

fn calm() -> Project {
    let project = Project::with_git();
    project.commit_many((0..30).map(|number| ("Work", vec![format!("src/m{}.rs", number % 7)])));
    project
}

#[test]
fn there_are_five_items_at_most_and_each_has_a_goal_that_can_be_drafted() {
    let project = with_a_hotspot();
    (0..6).for_each(|number| add_a_cluster(&project, &format!("src/it's shop{number}")));
    let all = list(&project, "");
    assert_eq!(kinds(&all["items"]), ["hotspot", "cluster", "cluster", "cluster", "cluster"]);
    assert_eq!(all["left_out"], 2);
    let status = project.tornado("status").says("5 things to fix first, of 7 found.");
    assert!(status.stdout.starts_with("Fix first\n- orders.ts is a hotspot: 600 lines"));
    for item in &all["items"].as_array().unwrap()[..2] {
        let draft = project.shell(item["goal"].as_str().unwrap()).exits(0);
        draft.says(".okr.toml");
    }
    assert_eq!(kinds(&list(&project, "\"src/it's shop5\"")["items"]), ["cluster"]);
}

#[test]
fn a_hotspot_within_a_scattered_decision_is_one_item() {
    let project = with_a_hotspot();
    let files = ["src/orders.ts", "src/schema.ts", "src/router.ts"];
    project.commit("Add the layers", &files[1..]);
    for name in ["giftWrap", "expressLane", "storeCredit", "bulkRebate", "returnLabel"] {
        for (file, verb) in files.into_iter().zip(["apply", "declare", "route"]) {
            project.write(file, format!("{}{verb}(options.{name});\n", project.read(file)));
        }
        project.commit(&format!("Add {name}"), &[]);
    }
    let items = &list(&project, "")["items"];
    assert_eq!(
        (kinds(items), kinds(&items[0]["also"])),
        (vec!["scattered_decision"], vec!["hotspot"])
    );
    project.tornado("status").says("takes edits in 3 files").says("orders.ts is also a hotspot");

    project
        .tornado(
            "hunt probe src --lens drift --find 'It drops `rows` twice' --place src/router.ts:1",
        )
        .exits(0);
    let page = project.tornado("status --all --format markdown").says("something like `");
    assert!(!page.stdout.contains("like \\`"), "{}", page.stdout);
    page.says("It drops \\`rows\\` twice");
    project.tornado("report --output ../report.html").exits(0);
    let html = project.read("../report.html");
    assert!(html.contains("something like <code>") && !html.contains("like `"));
    assert!(html.contains("It drops `rows` twice"));
}

#[test]
fn only_what_was_measured_and_is_calm_is_called_healthy() {
    let project = calm();
    project.tornado("status").says("Nothing needs attention: no check found a problem.");
    assert_eq!(list(&project, "")["tone"], "good");

    project.git(&format!("clone --quiet --depth 25 file://{} ../cut", project.root.display()));
    let (without_git, young) = (Project::without_git(), Project::with_git());
    without_git.edit(["src/a.rs"]);
    young.commit("Start", &["src/a.rs"]);
    for unmeasured in [&project.at("../cut"), &without_git, &young] {
        let status = unmeasured.tornado("status").says("known to judge the files per change");
        assert!(!status.stdout.contains("Nothing needs attention"), "{}", status.stdout);
    }

    project.tornado("hunt probe src --lens drift --find 'It drops rows'").exits(0);
    project.tornado("status").says("No refactoring is due. Look at the hazard areas.");
}

#[test]
fn the_side_view_and_the_report_open_with_the_same_list() {
    let project = with_a_hotspot();
    let sentence = list(&project, "")["items"][0]["sentence"].as_str().unwrap().to_owned();
    project.tornado("report --output ../report.html").exits(0);
    let html = project.read("../report.html");
    assert!(html.contains("<h1>1 thing to fix first.") && html.contains(&sentence));
    assert!(html.contains("shade2 flagged"), "five fixes, and an item of the list");

    let mut editor = Editor::start(&project);
    let mut overviews = std::iter::repeat_with(|| editor.take("tornado/overview"));
    // The first may come before the changes' edits are read.
    let has_item = |overview: &Value| {
        let section = &overview["projects"][0]["sections"][0];
        assert_ne!(section["tone"], "good");
        section["rows"][0].is_object()
    };
    let overview = overviews.find(has_item).unwrap();
    let section = &overview["projects"][0]["sections"][0];
    assert_eq!(section["title"], "Fix first");
    let row = &section["rows"][0];
    assert!(row["detail"].as_str().unwrap().starts_with("is a hotspot: 600 lines"));
    assert_eq!(row["label"], "orders.ts");
    let draft = editor.click(&row["goal"]);
    assert!(draft.unwrap()["text"].as_str().unwrap().contains("target = 400"));
}

#[test]
fn an_area_with_an_open_bug_is_a_warning_in_the_side_view() {
    let project = calm();
    project.tornado("hunt probe src --lens drift --find 'It drops rows'").exits(0);
    let status = project.json("status");
    let mut sections = status["sections"].as_array().unwrap().iter();
    let areas = sections.find(|section| section["title"] == "Hazard areas").unwrap();
    assert_eq!(areas["rows"][0]["tone"], "warning");
}
