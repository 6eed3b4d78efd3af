//! What earlier versions stored still opens whole. The fixtures are never edited.

use serde_json::json;
use tornado_testkit::{Project, checkout};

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
