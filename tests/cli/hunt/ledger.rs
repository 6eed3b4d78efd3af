//! The hunt's ledgers lose nothing, and stay in the format that other tools read.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};
use tornado_testkit::Project;

const LEDGER: &str = ".forward/hunt.jsonl";

fn project() -> Project {
    let project = Project::with_git();
    project.commit("Start", &["src/a.rs", "src/c++/b.cc"]);
    project
}

fn lines(project: &Project, file: &str) -> Vec<Value> {
    project.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn released(project: &Project) {
    project.shell("for n in {1..9}; do tornado hunt probe src --lens drift; done").exits(0);
}

#[test]
fn what_we_write_is_in_the_shared_format() {
    let project = project();
    let probe = "hunt probe src/c++ --lens drift --find 'one\u{2028}two' --unverified maybe";
    project.tornado(probe).exits(0).says("Commit .forward/");
    project.tornado("hunt appraise src/c++ --verdict fine").exits(0);
    let head = project.git("rev-parse HEAD");
    let (probe, worth) = (&lines(&project, LEDGER)[0], &lines(&project, ".forward/worth.jsonl")[0]);
    assert_eq!(
        json!(["area", "lens", "finds", "issues", "head", "source"].map(|key| &probe[key])),
        json!(["src/c%2B%2B", "drift", 1, ["one\u{2028}two"], head, "self"])
    );
    let keys = [
        "commits",
        "area",
        "finds_addressed",
        "probes_spent",
        "worth_probes",
        "appraiser",
        "verdict",
    ];
    assert_eq!(
        json!(keys.map(|key| &worth[key])),
        json!([[head], "src/c%2B%2B", 1, 1, 3.0, "self", "fine"])
    );
    let time = probe["ts"].as_str().unwrap();
    assert!(time.ends_with('Z') && time.len() == "2027-01-02T15:00:00.123456Z".len(), "{time}");
    assert!(project.read(LEDGER).is_ascii());
    assert_eq!(project.json("hunt status")["areas"][0]["area"], "src/c++");
    assert!(!project.git("status --porcelain -uall").contains("lock"));
}

#[test]
fn eight_writers_at_once_lose_nothing() {
    let project = project();
    let script = r#"for writer in {1..8}; do
        (for n in {1..10}; do tornado hunt probe src --lens drift --find "$writer.$n"; done) &
    done; wait"#;
    project.shell(script).exits(0);
    let lines = lines(&project, LEDGER);
    let distinct =
        |key: &str| lines.iter().map(|line| line[key].to_string()).collect::<BTreeSet<_>>().len();
    assert_eq!([lines.len(), distinct("issues"), distinct("id")], [80; 3]);
    assert_eq!(project.read(".forward/.gitattributes"), "*.jsonl merge=union\n");
}

#[test]
fn a_kill_at_any_point_leaves_a_ledger_that_loads() {
    let project = project();
    let started = Instant::now();
    project.tornado("hunt probe src --lens drift").exits(0);
    let (whole, mut acknowledged) = (started.elapsed(), 1);
    for step in 0..40 {
        let mut command = project.command(tornado_testkit::binary());
        let probe = command.args(["hunt", "probe", "src", "--lens", "drift"]).stdout(Stdio::null());
        let mut child = probe.spawn().unwrap();
        std::thread::sleep(whole * step / 30);
        child.kill().unwrap();
        acknowledged += u64::from(child.wait().unwrap().success());
    }
    project.tornado("hunt probe src --lens drift").exits(0);
    let status = project.json("hunt status");
    assert!(status["areas"][0]["probes"].as_u64().unwrap() > acknowledged);
    assert_eq!(status["problems"], json!([]));
}

#[test]
fn a_torn_line_holds_release_and_the_next_probe_is_still_whole() {
    let project = project();
    released(&project);
    let torn =
        [project.read(LEDGER).as_bytes(), b"{\"area\":\"src\",\"issues\":[\"caf\xc3"].concat();
    project.write(LEDGER, torn);
    project
        .tornado("hunt probe src --lens drift")
        .exits(0)
        .says("on hold, as a record in .forward/ cannot be read");
    let status = project.json("hunt status");
    assert_eq!([&status["areas"][0]["silence"], &status["problems"][0]["line"]], [10, 10]);
    assert_eq!(status["areas"][0]["released"], false);
    project.tornado("status").exits(0).says("hunt.jsonl:10");
}

#[test]
fn a_ledger_as_editors_save_it_reads_the_same() {
    let project = project();
    released(&project);
    let (clean, expected) = (project.read(LEDGER), project.json("hunt status"));
    project.write(LEDGER, format!("\u{feff}{}", clean.trim_end().replace('\n', " \r\n\r\n")));
    assert_eq!(project.json("hunt status"), expected);
    assert_eq!(project.json("hunt probe src --lens drift")["silence"], 10);

    let wide: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write(LEDGER, wide);
    assert_eq!(project.json("hunt status"), expected);
    project.tornado("hunt probe src --lens drift").exits(2).says("Save it as UTF-8");
}

#[test]
fn two_branches_merge_without_conflict_to_one_result() {
    let project = project();
    project.git("branch other");
    let steps = [
        ("main", "probe src --lens drift"),
        ("other", "probe src --lens correctness --find bug"),
        ("main", "probe src --lens efficiency --late 'from my notes'"),
        ("other", "probe src --lens invariants"),
        ("main", "probe src --lens dead-code --suspect aliased"),
        ("other", "budget 30"),
    ];
    for (branch, command) in steps {
        project.git(&format!("checkout -q {branch}"));
        project.tornado(&format!("hunt {command}")).exits(0);
        project.commit("Hunt", &[]);
    }
    let [one_way, other_way] = [("main", "other"), ("other", "main")].map(|(into, from)| {
        project.git(&format!("checkout -q --detach {into}"));
        project.git(&format!("merge -q --no-edit {from}"));
        (project.read(LEDGER), project.json("hunt status"))
    });
    assert_ne!(one_way.0, other_way.0);
    assert_eq!(one_way.1, other_way.1);
    assert_eq!([&one_way.1["areas"][0]["probes"], &one_way.1["areas"][0]["silence"]], [4, 2]);

    project.write(LEDGER, other_way.0.repeat(2));
    assert_eq!(project.json("hunt status"), other_way.1);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_write_out_of_the_project() {
    let project = project();
    std::os::unix::fs::symlink(&project.home, project.path(".forward")).unwrap();
    project.tornado("hunt probe src --lens drift").exits(2).says("symbolic link");
    assert!(!project.home.join("hunt.lock").exists());
}

#[test]
fn a_record_that_could_not_be_read_back_is_refused() {
    let project = project();
    released(&project);
    let before = project.read(LEDGER);
    let finds = "--find x ".repeat(1001);
    project.tornado(&format!("hunt probe src --lens drift {finds}")).exits(2).says("1000 bugs");
    assert_eq!(project.read(LEDGER), before);
}

#[test]
fn other_tools_see_no_silence_in_an_undone_or_an_unverified_probe() {
    let project = project();
    let probe = |more: &str| project.json(&format!("hunt probe src --lens drift {more}"));
    let kept = probe("")["id"].clone();
    project.tornado("hunt budget 5").exits(0);
    probe("");
    let with_slip = project.read(LEDGER);
    project.tornado("hunt undo").exits(0);
    let unverified = probe("--unverified 'may race'");
    let ids = || lines(&project, LEDGER).iter().map(|line| line["id"].clone()).collect::<Vec<_>>();
    assert_eq!(json!(ids()), json!([kept]));
    let status = project.json("hunt status");
    assert_eq!(
        [&status["undone"], &status["areas"][0]["probes"], &status["budget"]["spent"]],
        [1, 2, 1]
    );
    assert_eq!(status["open_finds"][0]["text"], "may race");

    // A union merge can bring the line back.
    project.write(LEDGER, with_slip);
    assert_eq!(project.json("hunt status"), status);
    project.tornado(&format!("hunt mark {} open", unverified["find_ids"][0])).exits(0);
    let finds: Vec<_> = lines(&project, LEDGER).iter().map(|line| line["finds"].clone()).collect();
    assert_eq!(finds, [0, 1]);
}

#[test]
fn a_persons_appraisal_replaces_the_self_appraisal_of_the_same_repair() {
    let project = project();
    let appraise = |more: &str| project.json(&format!("hunt appraise src {more}"))["value"].clone();
    assert_eq!(appraise("--verdict shrug"), 1.0);
    project.commit("Appraise", &["README.md"]);
    assert_eq!(appraise("--verdict loved --appraiser user"), 9.0);
    project.commit("Another repair", &["src/a.rs"]);
    assert_eq!(appraise("--verdict fine"), 6.0);
    project.commit("A third", &["src/a.rs"]);
    assert_eq!(appraise("--verdict disliked --appraiser user"), 4.0);
}

#[test]
fn a_find_with_no_outline_is_followed_from_its_commit() {
    let project = project();
    project.write("src/a.rs", "a\nsend()\nb\nsend()\nc\n").commit("Send", &[]);
    project.tornado("hunt probe src --lens drift --find twice --place src/a.rs:4").exits(0);
    let mut line = lines(&project, LEDGER).remove(0);
    line["tornado"]["finds"][0].as_object_mut().unwrap().remove("outline").unwrap();
    project
        .write(LEDGER, format!("{line}\n"))
        .write("src/a.rs", "1\n2\na\nsend()\nb\nsend()?\nc\n");
    assert_eq!(project.json("hunt status")["open_finds"][0]["line"], 6);
}
