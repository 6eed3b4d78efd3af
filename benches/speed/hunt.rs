//! Replaying a very long ledger, beside Python only parsing it.

use serde_json::{Value, json};
use tornado_testkit::Project;

use crate::measure::side_by_side;

const AREAS: usize = 1000;
const LEDGER: &str = ".forward/hunt.jsonl";

pub fn run() {
    let project = Project::with_git();
    let files =
        |area: usize| (0..5).map(move |file| format!("src/{}/area{area}/{file}.rs", area % 30));
    let start = ("Start", (0..AREAS).flat_map(files).collect::<Vec<_>>());
    let edits = (0..AREAS).map(|area| ("Edit", files(area).take(1).collect()));
    project.commit_many([start].into_iter().chain(edits));
    project.write(
        "parse.py",
        format!("import json\nfor line in open('{LEDGER}'): json.loads(line)\n"),
    );
    let commits = project.git("log --format=%h");
    let commits: Vec<_> = commits.lines().collect();
    project.tornado("hunt probe area0 --lens drift").exits(0);
    let ours: Value = serde_json::from_str(&project.read(LEDGER)).unwrap();

    println!(
        "{:>8} {:>8} {:>8} {:>12} {:>12}",
        "probes", "commits", "writer", "tornado, ms", "python3, ms"
    );
    for (probes, named, writer) in [
        (100_000, 1, "tornado"),
        (10_000, 100, "another"),
        (100_000, 1, "another"),
        (100_000, 100, "another"),
        (100_000, 1000, "another"),
    ] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut line = |number: usize| {
            let (area, finds) = (random.usize(..AREAS), usize::from(random.u8(..100) == 0));
            let mut line = json!({
                "ts": format!("2026-01-01T00:00:00.{number:06}Z"),
                "area": format!("src/{}/area{area}", area % 30),
                "lens": "drift",
                "finds": finds,
                "issues": vec!["a bug"; finds],
                "head": commits[random.usize(..named)],
            });
            if writer == "tornado" {
                (line["id"], line["tornado"]) =
                    (json!(format!("{number:012x}")), ours["tornado"].clone());
            }
            format!("{line}\n")
        };
        project.write(LEDGER, (0..probes).map(&mut line).collect::<String>());
        let [replay, parse] =
            side_by_side(&project.root, ["tornado hunt status", "python3 parse.py"]);
        println!(
            "{probes:>8} {named:>8} {writer:>8} {:>12.0} {:>12.0}",
            replay.milliseconds, parse.milliseconds
        );
    }
}
