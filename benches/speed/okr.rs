//! The status of a run of 100,000 records, beside okra's script verifying it.

use tornado_testkit::Project;

use crate::measure::side_by_side;

/// Extends the ledger as another tool would.
const EXTEND: &str = r#"import hashlib, json
canon = lambda value: json.dumps(value, sort_keys=True, separators=(",", ":"))
digest = lambda value: hashlib.sha256(canon(value).encode()).hexdigest()
with open(".okra/runs/ingest-finds/ledger.jsonl", "r+") as log:
    record = json.loads(log.readlines()[-1])
    while record["seq"] < 100_000:
        payload = record["payload"] | {"value": record["seq"] % 90 / 10}
        record = {"seq": record["seq"] + 1, "recorded_at": record["recorded_at"], "payload": payload,
                  "payload_sha256": digest(payload), "prev_hash": record["record_hash"]}
        record["record_hash"] = digest(record)
        print(canon(record), file=log)
"#;

pub fn run(script: &str) {
    let project = Project::demo();
    project.write("okra-store.sh", std::fs::read(script).expect("the path of okra-store.sh"));
    project.write("extend.py", EXTEND).shell("python3 extend.py").exits(0);
    project.tornado("okr verify").exits(0).says("100000 records");
    let theirs = "bash okra-store.sh verify .okra/runs/ingest-finds";
    project.shell(theirs).exits(0);
    let [status, verify] = side_by_side(&project.root, ["tornado okr status", theirs]);
    println!("tornado okr status    {:>8.0} ms", status.milliseconds);
    println!("okra-store.sh verify  {:>8.0} ms", verify.milliseconds);
}
