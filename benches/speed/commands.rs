//! Each feature's commands, through both of their interfaces.

use std::path::Path;

use serde_json::json;
use tornado_testkit::Run;

use crate::copies::Scratch;
use crate::measure::{command, percentile, rounds, side_by_side, time};
use crate::server::Session;

/// Each command's words and arguments. `inputs/` stands for a folder outside the repository.
const COMMANDS: [(&str, &str); 19] = [
    ("status", ""),
    ("check", ""),
    ("context", ""),
    ("scatter", ""),
    ("hotspots", ""),
    ("changes", ""),
    ("trend", ""),
    ("partners", ""),
    ("backtest", ""),
    ("scan", "--order oldest-first inputs/rows.tsv"),
    ("topology", ""),
    ("hunt probe", ". --lens drift"),
    ("hunt status", ""),
    ("hunt next", ""),
    ("okr read", "width"),
    ("okr status", ""),
    ("okr verify", ""),
    ("sensitivity", "inputs/model.json"),
    ("report", "--output inputs/report.html"),
];

const DRAFT: &str = r#"intent = "Keep changes narrow"
objective = { metric = "width", comparator = "<=", target = 1 }
wall = [{ metric = "minutes", comparator = "<=", threshold = 8, kind = "tripwire" }]
metric.width = { builtin = "files_per_change", max_age = "1d" }
metric.minutes = { manual = "the CI dashboard", max_age = "1d" }
"#;
const DRIVERS: usize = 100;

pub fn run(clone: &Path) {
    let Scratch { root, .. } = &Scratch::of(clone);
    let inputs = tempfile::tempdir().unwrap();
    write_inputs(root, inputs.path());
    let folder = format!("{}/", inputs.path().display());
    let commands = COMMANDS.map(|(words, rest)| (words, rest.replace("inputs/", &folder)));
    // Before the server starts, or it would be at work after each write.
    let in_terminal = commands
        .each_ref()
        .map(|(words, rest)| side_by_side(root, [&format!("tornado {words} {rest}")]));
    let Session { editor, .. } = &mut Session::start(root);
    println!("  {:<14} {:>12} {:>18}", "", "terminal, ms", "workspace command");
    for ((words, rest), [in_terminal]) in commands.iter().zip(in_terminal) {
        let id = format!("tornado.{}", words.replace(' ', "."));
        let execute = |_| time(|| drop(editor.execute(&id, rest.as_str()).unwrap()));
        let in_editor = percentile((0..rounds()).map(execute), 50);
        println!("  {words:<14} {:>12.0} {in_editor:>18.0}", in_terminal.milliseconds);
    }
}

fn write_inputs(root: &Path, inputs: &Path) {
    let write = |name: &str, content: &str| std::fs::write(inputs.join(name), content).unwrap();
    write("rows.tsv", &Run::of(&mut command(root, "tornado changes")).exits(0).stdout);
    write("model.json", &model());
    write("draft.toml", DRAFT);
    let mut record = command(root, "tornado okr frame record --run narrow");
    Run::of(record.arg(inputs.join("draft.toml"))).exits(0);
}

pub fn model() -> String {
    let names: Vec<_> = (0..DRIVERS).map(|number| format!("driver{number}")).collect();
    let driver = |(high, name)| json!({"name": name, "low": 0, "base": 1, "high": high});
    let drivers: Vec<_> = (2..).zip(&names).map(driver).collect();
    format!("{:#}", json!({"output": "total", "formula": names.join(" + "), "drivers": drivers}))
}
