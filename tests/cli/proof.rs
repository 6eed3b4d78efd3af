//! Only comparable work meets a files-per-change goal, verifies a hand-off, or ends an alarm well.

use serde_json::{Value, json};
use tornado_testkit::Project;

const GOAL: &str = r#"intent = "Narrow changes"
objective = { metric = "width", comparator = "<=", target = 2 }
wall = [{ metric = "finds", comparator = "<=", threshold = 0, kind = "tripwire" }]
metric.width = { builtin = "files_per_change", path = "src", max_age = "1d" }
metric.finds = { builtin = "open_finds", max_age = "1d" }
"#;
const RULES: &str = "frenchRate = 20;\ngermanRate = 19;\nspanishRate = 21;\n";

fn shared() -> Vec<String> {
    (0..8).map(|number| format!("src/f{number}.ts")).collect()
}

/// An alarm in which `src/log.ts` has no part, with a hand-off and a goal for it.
fn under_repair() -> Project {
    let project = Project::with_git();
    project.commit_many((0..40).map(|_| ("Log", vec!["src/log.ts"])));
    project.commit_many((0..10).map(|_| ("Wide", shared())));
    add(&project, &["src/f0.ts", "src/f1.ts", "src/f2.ts", "src/f3.ts"], RULES, 1);
    project.tornado("alarm hand-on src --decision Tax").exits(0);
    project.write("../goal.toml", GOAL).tornado("okr frame record ../goal.toml --run g").exits(0);
    project.catch_up();
    project
}

/// So many `times`, commits `line` to each file, with a new number for its `#`.
fn add(project: &Project, files: &[&str], line: &str, times: usize) {
    for _ in 0..times {
        for file in files {
            let text = std::fs::read_to_string(project.path(file)).unwrap_or_default();
            project.write(file, format!("{text}{}\n", line.replace('#', &text.len().to_string())));
        }
        project.commit("Work", &[]);
    }
}

/// The goal's verdict, the hand-off's state, and how many changes counted.
fn judged(project: &Project) -> Value {
    let (goal, trend) = (project.json("okr status"), project.json("trend"));
    let repair = &trend["repairs"][0];
    json!([goal["objective"]["verdict"], repair["state"], repair["later_changes"]])
}

#[test]
fn comments_imports_white_space_and_bystanders_prove_nothing() {
    let project = under_repair();
    let level = || project.json("okr status")["objective"]["value"].take();
    let before = level();
    add(&project, &["src/log.ts"], "log(#);", 10);
    add(&project, &["src/new.ts"], "added(#);", 2);
    for line in ["// Note #", "/* Note # */ // and more", "import { a# } from './log';", ""] {
        add(&project, &["src/f0.ts"], line, 2);
    }
    project.write("src/f0.ts", project.read("src/f0.ts") + "// Logged\n");
    project.commit("Code elsewhere, beside a comment", &["src/log.ts"]);
    assert_eq!(judged(&project), json!(["waiting_for_measurement", "waiting", 0]));
    assert_eq!(level(), before);
    project.tornado("okr close").exits(1).says("0 of 5 changes").says("the code of f0.ts");
    project
        .tornado("status --since 7d")
        .says("ended, but only because wide changes became the norm");

    add(&project, &["src/f0.ts"], "rate(#);", 10);
    assert_eq!(judged(&project), json!(["reached", "verified", 10]));
    let better = project.json("status --since 7d")["since"]["better"].to_string();
    assert!(better.contains("the alarm in src ended"), "{better}");
}

#[test]
fn a_wide_change_is_as_wide_in_many_commits() {
    for line in ["use(newOption@, #);", "use(@);"] {
        let project = under_repair();
        for option in 0..5 {
            for file in shared() {
                add(&project, &[&file], &line.replace('@', &option.to_string()), 1);
            }
        }
        assert_eq!(project.json("okr status")["objective"]["value"], 8.0, "{line}");
        assert_eq!(project.json("trend")["repairs"][0]["later_changes"], 5, "{line}");
    }
}

#[test]
fn narrow_changes_that_use_what_the_repair_made_are_not_one() {
    let project = under_repair();
    project.write("src/f0.ts", "function defineRate() {}\n").commit("Repair", &[]);
    for (number, file) in shared().iter().cycle().take(12).enumerate() {
        add(&project, &[file], &format!("defineRate(country{number});"), 1);
    }
    assert_eq!(judged(&project), json!(["reached", "verified", 13]));
}

#[test]
fn work_that_is_taken_back_proves_nothing() {
    let project = under_repair();
    let start = project.read("src/f0.ts");
    for _ in 0..3 {
        add(&project, &["src/f0.ts"], "debug(#);", 3);
        project.write("src/f0.ts", &start).commit("Take them out", &[]);
    }
    project.write("src/f0.ts", format!("{start}debug();\n")).commit("Debug", &[]);
    add(&project, &["src/f0.ts"], "stays();", 1);
    project.write("src/f0.ts", format!("{start}stays();\n")).commit("Take it out", &[]);
    assert_eq!(judged(&project), json!(["waiting_for_measurement", "waiting", 1]));
}

#[test]
fn narrow_work_elsewhere_does_not_outweigh_wide_changes_that_go_on() {
    let project = under_repair();
    project.commit_many((0..10).map(|_| ("Wide", shared())));
    project.commit_many((0..60).map(|_| ("Log", vec!["src/log.ts"])));
    assert_eq!(project.json("okr status")["objective"]["value"], 8.0);
    assert_eq!(project.json("trend")["repairs"][0]["state"], "settled");
}

#[test]
fn wide_changes_to_other_files_still_raise_the_figure() {
    let project = under_repair();
    project.commit_many((0..5).map(|_| ("Narrow", vec!["src/f0.ts"])));
    let others: Vec<_> = (0..9).map(|number| format!("src/other{number}.ts")).collect();
    project.commit_many((0..10).map(|_| ("Wide", others.clone())));
    assert_eq!(project.json("okr status")["objective"]["value"], 9.0);
}

#[test]
fn without_an_alarm_a_file_that_only_sweeps_passed_through_is_a_bystander() {
    let project = Project::with_git();
    let mut swept = shared();
    swept.push("src/log.ts".into());
    project.commit_many([("Start", swept.clone())]);
    for round in 0..3 {
        project.commit_many([
            ("Narrow", vec!["src/f0.ts"]),
            ("Wide", shared().iter().map(|it| &**it).collect()),
        ]);
        let swept: Vec<_> = swept.iter().map(String::as_str).collect();
        add(&project, &swept, &format!("// Part {round}\n// of the\n// manual"), 1);
    }
    project.write("../goal.toml", GOAL).tornado("okr frame record ../goal.toml --run g").exits(0);
    project.catch_up();
    project.commit_many((0..10).map(|_| ("Log", vec!["src/log.ts"])));
    project.tornado("okr close").exits(1).says("0 of 5 changes");
    project.commit_many((0..5).map(|_| ("Narrow", vec!["src/f3.ts"])));
    project.tornado("okr close").exits(0);
}

#[test]
fn work_on_a_successor_counts() {
    type Repair<'r> = &'r dyn Fn(&Project);
    let remove_rules = |project: &Project| {
        for file in shared() {
            project.write(&file, project.read(&file).replace(RULES, ""));
        }
    };
    let rename = |project: &Project| _ = project.git("mv src/f0.ts src/tax.ts");
    let rewrite = |project: &Project| {
        remove_rules(project);
        project.write("rules/tax.ts", "export const table = load();\n");
    };
    let move_in = |project: &Project| {
        remove_rules(project);
        project.write("src/log.ts", project.read("src/log.ts") + RULES);
    };
    let copy_first = |project: &Project| {
        project.write("src/tax.ts", RULES).commit("Copy the rules", &[]);
        remove_rules(project);
    };
    let repairs: [(Repair, _); 4] = [
        (&rename, "src/tax.ts"),
        (&rewrite, "rules/tax.ts"),
        (&move_in, "src/log.ts"),
        (&copy_first, "src/tax.ts"),
    ];
    for (repair, successor) in repairs {
        let project = under_repair();
        repair(&project);
        project.commit("Repair", &[]);
        // Where the work has left its folder, the alarm takes this many changes to end.
        project.commit_many((0..30).map(|_| ("Narrow", vec![successor])));
        // Work that is not committed must not disturb which edit is whose.
        project.edit(["src/f7.ts", "src/a.ts"]);
        let trend = project.json("trend");
        assert_eq!(trend["repairs"][0]["state"], "verified", "{successor}");
        assert_eq!(judged(&project)[0], "reached", "{successor}");
    }
}

#[test]
fn changes_whose_contents_are_absent_prove_nothing() {
    let project = under_repair();
    add(&project, &["src/f0.ts"], "// Note #", 10);
    project.git("config uploadpack.allowFilter true");
    let origin = project.root.display();
    project.git(&format!("clone --quiet --filter=blob:none file://{origin} ../clone"));
    let clone = project.at("../clone");
    clone.tornado("trend").says("with 0 so far").says("10 changes could not be read");
    clone.tornado("okr close").exits(1).says("0 of 5 changes");
}
