//! What each command says on the demo, as text and as JSON. After a change that users are meant to
//! see, run the tests with `INSTA_UPDATE=always` and read the difference.

use std::fmt::Write;

use tornado_testkit::Project;

/// Each story starts from a new demo, and its commands run in order. FIND is an open find's id.
const STORIES: &[(&str, &[&str])] = &[
    (
        "overview",
        &[
            "status",
            "status src/billing --all --since 7d",
            "check",
            "check --staged",
            "check --fail-on clusters,wide,hazards,flags",
            "context src/mail/receipt.ts",
            "changes --limit 3",
            "hotspots",
            "backtest",
            "report --output report.html",
            "open src/mail/receipt.ts --line 2",
            "hotspot accept src/mail/receipt.ts --reason 'One table of wordings'",
            "init --agents",
            "init",
        ],
    ),
    (
        "trend",
        &[
            "trend",
            "trend src/mail --statistics",
            "partners",
            "scan --order oldest-first ../rows.tsv",
            "alarm hand-on src/billing --decision 'Every module knows the tax rates'",
            "alarm accept src/billing --reason 'It ships on five platforms'",
            "alarm dismiss src/billing --reason 'A bulk edit'",
        ],
    ),
    ("scatter", &["scatter", "decision accept src/billing/rates.ts --reason 'The law differs'"]),
    (
        "topology",
        &[
            "topology",
            "cluster preview src/storefront checkout",
            "cluster move src/storefront checkout",
            "cluster leftovers --from src/money/print.ts --to src/money/format.ts",
            "cluster leftovers --from src/money/format.ts --to src/money/print.ts",
            "cluster dismiss --folder src/billing --prefix billing --reason 'Public modules'",
            "cluster accept",
        ],
    ),
    (
        "hunt",
        &[
            "hunt status",
            "hunt status src/ingest --statistics",
            "hunt next",
            "hunt next --find FIND",
            "hunt probe src/mail --lens correctness",
            "hunt undo",
            "hunt mark FIND fixed",
            "hunt appraise src/ingest --verdict loved",
            "hunt budget 40",
        ],
    ),
    (
        "goal",
        &[
            "okr status",
            "okr frame draft src/billing",
            "okr frame approve",
            "okr read",
            "okr allow import_minutes",
            "okr move admit keys --project import_minutes=9",
            "okr move commit keys",
            "okr read import_minutes --value 11",
            "okr flag acknowledge breaking --reason Looking",
            "okr flag waive breaking --reason 'It can wait'",
            "okr read import_minutes --value 8",
            "okr flag resolve breaking --reason 'It is faster'",
            "okr verify",
            "okr repair",
            "okr switch",
            "okr doctor",
            "okr cleanup",
            "okr close",
            "okr wall list",
            "okr wall retire import_minutes --reason Gone",
            "okr frame record ../goal.okr.toml --run second",
        ],
    ),
    (
        "units",
        &[
            "okr unit add dkr 'Where do keys live?' --minutes 30",
            "okr unit update D2 --certainty 0.7",
            "okr unit estimate P1 --minutes 45",
            "okr unit link D2 refines D1 --evidence src/ingest/retry.ts --confidence 0.6",
            "okr progress D1 finish --worker builder --minutes 50",
            "okr claim D1 --conclusion 'In the batch' --confidence 0.8 --evidence src/ingest/retry.ts",
            "okr unit promote C1",
            "okr unit promote P1",
            "okr unit packet P1",
            "okr signal handback P1 --cause 'Keys differ by feed'",
            "okr checkin 'Go on'",
            "okr introspect --challenger reviewer --rate D1=intact --target C1 --question Why? --question How? --question When?",
            "okr unit retire D2 --reason 'It is answered'",
            "okr status",
        ],
    ),
    (
        "sensitivity",
        &["sensitivity MODEL", "sensitivity MODEL --xlsx ../ltv.xlsx", "model new profit"],
    ),
];

const DRAFT: &str = r#"intent = "Ship faster"
objective = { metric = "days", comparator = "<=", target = 3, baseline = 5 }
wall = [{ metric = "errors", comparator = "<=", threshold = 8, kind = "tripwire" }]
metric.days = { manual = "the tracker", max_age = "7d" }
metric.errors = { manual = "the logs", max_age = "7d" }
"#;

fn tell(lines: &[&str], format: &str) -> String {
    let demo = Project::without_git().at_time("2030-01-31T12:00:00Z").with_demo();
    demo.write("../goal.okr.toml", DRAFT).write("../rows.tsv", demo.tornado("changes").stdout);
    let probe = demo.read(".forward/hunt.jsonl");
    let probe: serde_json::Value = serde_json::from_str(probe.lines().next().unwrap()).unwrap();
    let find = format!("{}.1", probe["id"].as_str().unwrap());
    let model = demo.git("ls-files *.tornado.json");
    let mut told = String::new();
    for line in lines {
        let filled = line.replace("FIND", &find).replace("MODEL", &model);
        let run = demo.tornado(&format!("--format {format} {filled}"));
        let output = match serde_json::from_str::<serde_json::Value>(&run.stdout) {
            Ok(json) => format!("{json:#}\n"),
            Err(_) => run.stdout,
        };
        writeln!(told, "$ tornado {line}\n{output}{}[exit {}]\n", run.stderr, run.status).unwrap();
    }
    told.replace(demo.root.parent().unwrap().to_str().unwrap(), "[scratch]")
}

fn assert_pinned(format: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r"\b([0-9a-f]{12}|[0-9a-f]{64})\b", "[id]");
    settings.add_filter(r"(?m) +$", "");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for (name, lines) in STORIES {
        insta::assert_snapshot!(format!("{name}-{format}"), tell(lines, format));
    }
}

#[test]
fn the_text_of_each_command_is_as_pinned() {
    assert_pinned("text");
}

#[test]
fn the_json_of_each_command_is_as_pinned() {
    assert_pinned("json");
}

#[test]
fn every_workspace_command_is_in_a_story() {
    let commands = Project::without_git().json("schema commands");
    for command in commands["commands"].as_array().unwrap() {
        let words = command["words"].as_str().unwrap();
        let mut lines = STORIES.iter().flat_map(|(_, lines)| *lines);
        assert!(lines.any(|line| line.starts_with(words)), "no story has {words}");
    }
}
