//! What is stored reaches git, and what earlier versions stored still opens whole. The fixtures
//! are never edited.

use serde_json::json;
use tornado_testkit::{Editor, Project, checkout};

fn stored(version: &str) -> Project {
    let project = Project::with_git();
    project
        .shell(&format!("cp -R '{}'/. .", checkout("fixtures/formats").join(version).display()))
        .exits(0);
    project
}

#[test]
fn version_1_of_the_configuration() {
    let project = stored("v1");
    let text = project.read("tornado.toml");
    for entry in [
        "[[history.dismissed]]",
        "[[trend.handed-on]]",
        "[[trend.accepted]]",
        "topology.dismiss",
        "accepted",
    ] {
        assert!(text.contains(entry), "{entry}");
    }
    assert_eq!(project.json("topology")["findings"], json!([]));
    project.tornado("status").exits(0);
    project.write("tornado.toml", "");
    assert_eq!(project.json("topology")["findings"].as_array().unwrap().len(), 2);
}

#[test]
fn version_1_of_the_hunt() {
    let status = stored("v1").json("hunt status");
    let areas = status["areas"].as_array().unwrap().iter();
    let mut areas: Vec<_> = areas
        .map(|area| {
            ["area", "probes", "finds", "silence", "required", "released"]
                .map(|key| area[key].to_string())
                .join(" ")
        })
        .collect();
    areas.sort();
    assert_eq!(areas, [r#""src/mail" 3 0 3 3 true"#, r#""src/pay" 4 1 2 9 false"#]);
}

#[test]
fn version_1_of_the_goals() {
    let project = stored("v1");
    project.tornado("okr verify --run faster").exits(0);
    let status = project.json("okr status --run faster");
    assert_eq!(
        (&status["intent"], &status["objective"]["value"]),
        (&json!("Imports finish sooner"), &json!(5.0))
    );
    assert_eq!(status["flags"][0]["kind"], "breaking");
    project.tornado("okr read bill --value 7 --run faster").exits(0);
    project.tornado("okr verify --run faster").exits(0);
}

#[test]
fn version_1_of_goals_that_were_merged_repaired_and_closed() {
    let project = stored("v1-merged");
    project.tornado("okr verify --run ended").exits(0).says("4 records");
    assert_eq!(project.json("okr status --run ended")["state"], "target_reached");
    project.tornado("okr verify --run open").exits(0).says("14 records");
    let status = project.json("okr status --run open");
    let units = status["units"].as_array().unwrap().iter();
    let units = units.map(|it| json!([it["id"], it["title"], it["under"], it["spent"]["turns"]]));
    assert_eq!(
        json!(units.collect::<Vec<_>>()),
        json!([
            ["D1", "Caching", null, 1.0],
            ["D1-2", "Batching", null, 2.0],
            ["C1", "Batches are fast", "D1-2", null],
        ])
    );
    let (flag, wall) = (&status["flags"][0], &status["walls"][0]);
    assert_eq!(
        json!([flag["id"], flag["status"], wall["value"]]),
        json!(["breaking:errors", "open", 7.5])
    );
    assert_eq!(
        project.json("okr move admit cache --project errors=2")["result"],
        json!({"result": "Cached"})
    );

    let ledger = project.read(".okra/runs/open/ledger.jsonl");
    project.tornado("okr read speed --value 15");
    project.tornado("okr verify --run open").exits(0).says("15 records");
    assert!(project.read(".okra/runs/open/ledger.jsonl").starts_with(&ledger));
}

/// The files of state that a plain `git add` leaves out.
fn left_out(project: &Project) -> Vec<String> {
    project.git("add -A");
    let files = project.git("ls-files --others -- .okra .forward .tornado tornado.toml");
    let is_local = |file: &&str| file.ends_with(".lock") || file.ends_with("/branch.local");
    files.lines().filter(|file| !is_local(file)).map(String::from).collect()
}

const PROBE: &str = "hunt probe src/pay --lens drift --find Rounds";

#[test]
fn ordinary_ignore_rules_keep_no_record_out_of_git() {
    for rules in [
        "runs/\n0*\n*.jsonl\n*.json\n*.orig\ncurrent\nworkers\n.git*",
        "*\n!/*/\n!/*.toml\n!/src/**",
    ] {
        let project = stored("v1");
        project.write(".gitignore", format!("{rules}\n.env\n"));
        project.shell("mv .okra/runs/faster .okra/runs/api.local").exits(0);
        project.write(".okra/runs/api.local/.env", "");
        project.shell("printf '{' >> .okra/runs/api.local/ledger.jsonl").exits(0);
        project.tornado("okr repair").exits(0);
        for line in [
            PROBE,
            "cluster dismiss --folder src/old --reason Old",
            "okr unit add dkr Why --turns 3",
            "okr progress D1 heartbeat --worker w.lock",
            "okr close --stop Enough",
        ] {
            assert_eq!(project.tornado(line).exits(0).stderr, "");
        }
        assert_eq!(left_out(&project), [".okra/runs/api.local/.env"]);
        assert_eq!(project.git("ls-files '*.lock' '*/branch.local'"), "");
    }
}

#[test]
fn every_write_names_a_rule_that_tornado_cannot_overrule() {
    let read = "okr read bill --value 7";
    for (file, rule, line, remedy) in [
        (".gitignore", ".okra/", read, "!/.okra"),
        (".git/info/exclude", ".f*", PROBE, "!/.forward"),
        (
            "../home/.config/git/ignore",
            "*.toml",
            "cluster dismiss --folder src/old --reason Old",
            "!/tornado.toml",
        ),
        (".okra/.gitignore", "runs/", read, ""),
    ] {
        let project = stored("v1");
        project.write("tornado.toml", "").write(file, format!("{rule}\n"));
        project.tornado(line).exits(0).says("git ignores").says(rule).says(remedy);
        let mut editor = Editor::start(&project);
        editor.execute("tornado.okr.read", "bill --value 6").unwrap();
        assert!(editor.take_message().contains(&format!("the rule \"{rule}\" at ")));
        assert!(!left_out(&project).is_empty());

        if remedy.is_empty() {
            project.git("add --force .okra");
        } else {
            project.shell(&format!("echo '{remedy}' >> .gitignore")).exits(0);
        }
        assert_eq!(project.tornado(read).exits(0).stderr, "");
        assert_eq!(left_out(&project), [""; 0]);
    }
}
