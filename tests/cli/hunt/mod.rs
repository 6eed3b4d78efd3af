//! The hunt for bugs, on the command line.

mod areas;
mod corrections;
mod edits;
mod ledger;
mod moves;
mod next;
mod release;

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

fn fails_the_gate(project: &Project) -> bool {
    project.tornado("check --fail-on hazards").stdout.contains("is not reviewed enough")
}

/// A line as another tool writes it.
fn foreign(project: &Project, ts: Option<&str>, area: &str, finds: usize) -> String {
    let head = project.git("rev-parse HEAD");
    format!("{}\n", json!({"ts": ts, "area": area, "lens": "drift", "finds": finds, "head": head}))
}
