//! The OKR loop, through the built binary.

mod branches;
mod checkers;
mod content;
mod drafts;
mod editor;
mod ended;
mod flags;
mod gauges;
mod listing;
mod memory;
mod metrics;
mod okra;
mod store;
mod units;
mod whole_goal;
mod words;

use serde_json::Value;
use tornado_base::sha256;
use tornado_testkit::{Editor, Project, Run};

const DRAFT: &str = r#"intent = "Sell more"

[objective]
metric = "sales"
comparator = ">="
target = 100
baseline = 50

[[wall]]
metric = "cost"
comparator = "<="
threshold = 80
kind = "drift"
guards = ["src"]

[metric.sales]
manual = "the till"
max_age = "1d"

[metric.cost]
manual = "the books"
max_age = "1d"
"#;

const LEDGER: &str = ".okra/runs/g/ledger.jsonl";
const FRAME: &str = ".okra/runs/g/frame/frame.v1.json";

/// The run `g`, recorded by a script.
struct Goal(Project);

impl std::ops::Deref for Goal {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Goal {
    fn unread(draft: &str) -> Self {
        let goal = Self(Project::with_git());
        goal.commit("Start", &["src/a.rs", "notes.md"]);
        goal.write("goal.toml", draft);
        goal.ok("frame record goal.toml --run g");
        goal
    }

    /// With its wall held.
    fn new(draft: &str) -> Self {
        let goal = Self::unread(draft);
        goal.ok("read cost --value 10");
        goal
    }

    /// With the DKR D1 accepted, and under it C1 and P1 active.
    fn planned(draft: &str) -> Self {
        let goal = Self::new(draft);
        goal.ok("unit add dkr 'What sells?' --turns 3
            claim D1 --conclusion Hats --confidence 0.5 --evidence notes.md
            unit add ckr 'Hats sell' --under D1 --metric sales --target 60
            unit add pkr 'Stock hats' --under C1
            unit promote C1
            unit promote P1");
        goal
    }

    fn okr(&self, line: &str) -> Run {
        self.tornado(&format!("okr {line}"))
    }

    /// Runs each line, which has to succeed.
    #[track_caller]
    fn ok(&self, lines: &str) {
        for line in lines.lines() {
            self.okr(line).exits(0);
        }
    }

    #[track_caller]
    fn refuses(&self, line: &str, rule: &str) {
        let refused = self.okr(&format!("{line} --format json")).exits(1).json();
        let mut refusals = refused["refusals"].as_array().unwrap().iter();
        assert!(refusals.any(|refusal| refusal["rule"] == rule), "{refused}");
    }

    /// Runs a command in an editor, where a person confirms it.
    #[track_caller]
    fn confirmed(&self, command: &str, line: &str) -> Value {
        let mut editor = Editor::start(self);
        editor.answers.push_back("Confirm".into());
        let result = editor.execute(&format!("tornado.okr.{command}"), line).unwrap();
        assert!(editor.answers.is_empty(), "nobody was asked: {result}");
        result
    }

    /// Chains a record to a log, as another tool would. `payload` is canonical.
    fn append(&self, log: &str, at: &str, payload: &str) {
        let text = std::fs::read_to_string(self.path(log)).unwrap_or_default();
        let last = text.lines().last().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let previous =
            last.as_ref().map_or("GENESIS", |last| last["record_hash"].as_str().unwrap());
        let (seq, hash) = (text.lines().count() + 1, sha256(payload));
        let rest = format!(
            r#""payload":{payload},"payload_sha256":"{hash}","prev_hash":"{previous}","recorded_at":"{at}","seq":{seq}}}"#
        );
        let hash = sha256(format!("{{{rest}"));
        self.write(log, format!("{text}{{\"record_hash\":\"{hash}\",{rest}\n"));
    }

    fn status(&self) -> Value {
        self.okr("status --run g --format json").exits(0).json()
    }

    fn wall(&self) -> Value {
        self.status()["walls"][0]["verdict"].clone()
    }

    /// Each as `kind status`.
    fn flags(&self) -> Vec<String> {
        let flags = self.status()["flags"].as_array().unwrap().clone();
        flags
            .iter()
            .map(|flag| format!("{} {}", flag["kind"], flag["status"]).replace('"', ""))
            .collect()
    }
}
