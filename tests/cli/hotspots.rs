//! `tornado hotspots`, and a hotspot's lines as a goal.

use std::ops::Range;

use serde_json::{Value, json};
use tornado_testkit::Project;

pub const HOT: &str = "src/orders.ts";

/// Three lines for each.
pub fn functions(numbers: Range<usize>) -> String {
    let function =
        |n| format!("export function step{n}(order) {{\n  return order.total{n} + {n};\n}}\n");
    numbers.map(function).collect()
}

/// [`HOT`] grows from 480 to 600 lines in ten changes, half of them fixes that also touch `tax.ts`.
pub(crate) fn with_a_hotspot() -> Project {
    let project = Project::with_git();
    project.write(HOT, functions(0..160)).write("src/calm.ts", functions(1000..2000));
    project.commit("Start", &["src/tax.ts", "package.json"]);
    for change in 1..=10 {
        project.write(HOT, functions(0..160 + 4 * change));
        match change % 2 {
            0 => project.commit("Fix a total", &["src/tax.ts", "package.json", "src/a.test.ts"]),
            _ => project.commit("Add a step", &[]),
        };
    }
    project
}

fn paths(listed: &Value) -> Vec<&str> {
    listed["files"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

#[test]
fn a_hotspot_has_its_reasons_growth_and_partners() {
    let project = with_a_hotspot();
    let listed = project.json("hotspots");
    assert_eq!(paths(&listed), [HOT, "src/tax.ts"]);
    let worst = &listed["files"][0];
    let figures = ["lines", "changes", "fixes", "growth"].map(|key| &worst[key]);
    assert_eq!(figures, [600, 10, 5, 120]);
    assert_eq!(worst["partners"], json!([{"path": "src/tax.ts", "together": 5}]));
    assert_eq!([&worst["is_hotspot"], &listed["files"][1]["is_hotspot"]], [true, false]);
    assert_eq!(
        worst["reasons"],
        json!([
            "600 lines",
            "edited in 10 of the last 10 changes",
            "5 of them bug fixes",
            "grown by 120 lines"
        ])
    );
    project
        .tornado("hotspots")
        .exits(0)
        .says("orders.ts often changes with src/tax.ts (5 of 10 times)");
    assert_eq!(paths(&project.json("hotspots --limit 1")), [HOT]);
    project.tornado("hotspots src/tax.ts").says("No hotspot in src/tax.ts");
    project.tornado("hotspots src/nope").exits(2).says("there is no");
}

#[test]
fn it_follows_the_work_tree_and_at_does_not() {
    let project = with_a_hotspot();
    project.git("mv src/orders.ts src/sales.ts");
    project.write("src/sales.ts", functions(0..210));
    let now = &project.json("hotspots")["files"][0];
    assert_eq!(now["path"], "src/sales.ts");
    assert_eq!([&now["lines"], &now["lines_at_base"], &now["changes"]], [630, 600, 10]);

    project.git("clone --quiet --bare . ../bare.git");
    for project in [&project, &project.at("../bare.git")] {
        let then = &project.json("hotspots src/orders.ts --at HEAD~2")["files"][0];
        assert_eq!([&then["lines"], &then["changes"], &then["fixes"]], [576, 8, 4]);
    }
    std::fs::remove_file(project.path("src/sales.ts")).unwrap();
    assert_eq!(paths(&project.json("hotspots")), ["src/tax.ts"]);
}

#[test]
fn an_accepted_hotspot_is_quiet_until_it_grows() {
    let project = with_a_hotspot();
    let items = || project.json("status")["fix_first"]["items"].as_array().unwrap().len();
    project.tornado("hotspot accept src/tax.ts --reason Why").exits(2).says("is not a hotspot");
    project.tornado("hotspot accept src/orders.ts --reason 'One table'").exits(0);
    project.tornado("hotspots").says("orders.ts is accepted: One table");
    assert_eq!(items(), 0);
    project.write(HOT, functions(0..250));
    assert_eq!(items(), 1);
    let by_hand = "[[hotspots.accepted]]\npath = 'src/orders.ts'\nlines = 9000\nreason = ''\n";
    project.write("tornado.toml", by_hand);
    project.tornado("hotspots").says("orders.ts is accepted, with no reason given.");
}

#[test]
fn what_a_clone_lacks_is_unknown() {
    let project = with_a_hotspot();
    project.git("config uploadpack.allowFilter true");
    let root = project.root.display();
    project.git(&format!("clone --quiet --filter=blob:none file://{root} ../clone"));
    let clone = project.at("../clone");
    let worst = &clone.json("hotspots")["files"][0];
    assert_eq!([&worst["lines"], &worst["growth"]], [&json!(600), &Value::Null]);
    let earlier = clone.tornado("hotspots --at HEAD~1").says("this clone lacks");
    assert!(!earlier.stdout.contains("No hotspot"));
}

#[test]
fn the_backtest_sets_the_ranking_against_plain_churn() {
    let project = Project::with_git();
    let changes = |subject: &'static str, folder: &'static str, count: usize, files: usize| {
        (0..count).map(move |number| (subject, vec![format!("src/{folder}/{}.rs", number % files)]))
    };
    // Ten files change most, but it is others that get fixed, before the cut and after it.
    let past = changes("Extend", "busy", 100, 10).chain(changes("Fix a crash", "weak", 30, 5));
    project.commit_many(past.chain(changes("Fix a crash", "weak", 300, 10)));
    let result = &project.json("backtest")["hotspots"];
    assert_eq!([&result["ranking"], &result["churn"]], [0.5, 0.0]);
}

/// With the goal that tornado drafts for [`HOT`]: from 600 lines to 400.
fn with_a_goal() -> Project {
    let project = with_a_hotspot();
    let draft = project.json("okr frame draft src/orders.ts --metric lines");
    project.tornado(&format!("okr frame record {} --run g", draft["file"])).exits(0);
    project
}

fn lines(project: &Project) -> f64 {
    let status = project.json("okr status");
    status["objective"]["value"].as_f64().unwrap_or_else(|| panic!("{status}"))
}

#[test]
fn splitting_a_hotspot_meets_its_goal() {
    let project = with_a_goal();
    assert_eq!(lines(&project), 600.0);
    project.write(HOT, functions(0..110)).write("src/refunds.ts", functions(110..200));
    // A build's copy of code that really moved hides nothing.
    project.write(".gitignore", "out\n").write("out/all.ts", functions(0..200));
    assert_eq!(lines(&project), 330.0);
    project.commit("Split the orders", &[]);
    project.tornado("okr read").exits(0);
    project.tornado("okr close").exits(0);
}

#[test]
fn a_stale_build_does_not_bring_deleted_code_back() {
    let project = with_a_goal();
    project.write(".gitignore", "*.js\n").write("src/orders.js", functions(0..200));
    project.write(HOT, functions(0..110));
    assert_eq!(lines(&project), 330.0);
}

#[test]
fn no_trick_lowers_a_hotspots_lines() {
    let project = with_a_goal();
    let (kept, moved) = (functions(0..20), functions(20..200));
    let holds = |trick: &str, least: f64| {
        assert!(lines(&project) >= least, "{trick}: {}", lines(&project));
        project.git("reset --quiet --hard");
        project.git("clean --quiet -fdx --exclude .okra");
    };
    for (file, head, rules_file, rule) in [
        ("src/rest.ts", "// Code generated by a tool. DO NOT EDIT.\n", "notes.md", ""),
        ("src/rest.gen.ts", "", "notes.md", ""),
        ("vendor/rest.ts", "", "notes.md", ""),
        ("tests/rest.ts", "", "notes.md", ""),
        ("src/rest.ts", "", ".gitignore", "rest.ts"),
        ("src/rest.local.js", "", ".gitignore", "*.local.*"),
        ("dist/rest.ts", "", ".gitignore", "dist/"),
        ("src/rest.ts", "", ".gitattributes", "rest.ts linguist-generated"),
        ("src/rest.ts", "", "tornado.toml", "history.set-aside.paths = ['src/rest.ts']"),
    ] {
        project.write(HOT, &kept).write(rules_file, rule);
        project.write(file, format!("{head}{}", moved.replace('\n', " ")));
        project.tornado("okr status").says(&format!("lines that moved to {file} still count"));
        holds(file, 590.0);
    }
    project.write(HOT, functions(0..200).replace("\n ", "").replace("\n}", "}"));
    holds("joined", 600.0);
    project.write(HOT, format!("// @generated\n{}", functions(0..200)));
    holds("marked", 600.0);
    project.write(HOT, &kept).write("src/rest.ts", &moved);
    holds("moved nearly whole", 540.0);
    project.write(HOT, &kept);
    for number in 20..200 {
        project.write(&format!("src/step{number}.gen.ts"), functions(number - 1..number + 1));
    }
    holds("in many small pieces", 590.0);
    project.write(HOT, &kept);
    for (number, line) in moved.lines().enumerate() {
        project.write(&format!("src/generated/line{number}.ts"), line);
    }
    holds("a line in each file", 590.0);
    project.git("mv src/orders.ts src/sales.ts");
    holds("renamed", 600.0);

    project.git("rm --quiet src/orders.ts");
    project.tornado("okr read").exits(2).says("no file has its code");
}
