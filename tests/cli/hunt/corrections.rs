//! Reviews that are undone, untrusted, late or unconfirmed.

use super::*;

#[test]
fn undo_takes_only_your_own_probe_and_no_find_unasked() {
    let project = project();
    let own = probe(&project, "ingest --lens drift --find 'lost row'");
    project.commit("Hunt", &[]);
    project.git("clone -q . ../theirs");
    let theirs = project.at("../theirs");
    theirs.tornado("hunt undo").exits(2).says("no review to undo");
    probe(&project, "src/mail --lens drift");
    project.commit("Hunt", &[]);
    probe(&theirs, "src --lens drift --find 'double charge'");
    let line = theirs.read(".forward/hunt.jsonl").lines().last().unwrap().to_owned();
    project.write(".forward/hunt.jsonl", project.read(".forward/hunt.jsonl") + &line + "\n");

    project.tornado("hunt undo").exits(0).says("Undid the clean review").says("src/mail");
    project.tornado("hunt undo").exits(2).says("lost row").says(own["id"].as_str().unwrap());
    let finds = column(&project.json("hunt status")["open_finds"], "text");
    assert_eq!(finds, json!(["lost row", "double charge"]));
}

#[test]
fn an_unverified_find_holds_release_until_it_is_settled() {
    let project = project();
    release(&project, "src");
    let recorded = probe(&project, "ingest --lens drift --unverified 'may race'");
    let mark =
        |state| project.tornado(&format!("hunt mark {} {state}", recorded["find_ids"][0])).exits(0);
    assert_eq!(
        [standing(&project, "src"), standing(&project, "ingest")],
        ["held 9/9", "hunting 0/9"]
    );
    mark("refuted");
    assert_eq!(
        [standing(&project, "src"), standing(&project, "ingest")],
        ["released 9/9", "hunting 1/9"]
    );
    mark("open");
    assert_eq!(standing(&project, "src"), "hunting 0/9");
    mark("fixed");
    let ingest = area(&project, "ingest");
    assert_eq!([&ingest["probes"], &ingest["finds"], &ingest["open_finds"]], [1, 1, 0]);
    let told_others =
        project.read(".forward/hunt.jsonl").matches(r#""issues":["may race"]"#).count();
    assert_eq!(told_others, 1);
}

#[test]
fn suspect_and_undone_probes_count_as_none_and_nothing_is_edited() {
    let project = project();
    probe(&project, "ingest --lens drift");
    let slip = probe(&project, "ingest --lens correctness --find slip");
    let ledger = project.read(".forward/hunt.jsonl");
    probe(&project, "ingest --lens dead-code --suspect 'grep is aliased'");
    probe(&project, ". --lens drift --suspect 'grep is aliased'");
    project.tornado("hunt undo").exits(2).says("was not trusted").says("Give the id");
    project.tornado(&format!("hunt undo {}", slip["id"])).exits(0).says("its 1 bug");
    assert_eq!(column(&project.json("hunt status")["areas"], "area"), json!(["src/ingest"]));
    let status = area(&project, "ingest");
    assert_eq!(
        ["probes", "finds", "silence", "suspect_probes"].map(|key| &status[key]),
        [1, 0, 1, 1]
    );
    assert_eq!(project.read(".forward/hunt.jsonl"), ledger);
    probe(&project, "ingest --lens drift");
    project.tornado("hunt undo").exits(0).says("Undid the clean review");
}

#[test]
fn a_late_probe_has_no_time_and_vouches_for_the_commit_that_it_read() {
    let project = project();
    project.commit("Change", &[INGEST[0]]);
    for _ in 0..3 {
        probe(&project, "ingest --lens drift --late 'read on the train' --commit HEAD~");
    }
    let ledger = project.read(".forward/hunt.jsonl");
    let line: Value = serde_json::from_str(ledger.lines().next().unwrap()).unwrap();
    assert_eq!([&line["ts"], &line["ts_note"]], [&Value::Null, &json!("read on the train")]);
    assert_eq!(standing(&project, "ingest"), "hunting 2/9");
}

#[test]
fn a_find_dated_in_the_future_comes_last_wherever_its_line_is() {
    let project = project();
    let clean = foreign(&project, Some("2020-01-01T00:00:00Z"), "src", 0).repeat(9);
    let find = foreign(&project, Some("2999-01-01T00:00:00Z"), "src", 1)
        .replace('}', r#","tornado":{"v":1}}"#);
    for ledger in [format!("{find}{clean}"), format!("{clean}{find}")] {
        project.write(".forward/hunt.jsonl", ledger);
        assert_eq!(standing(&project, "src"), "hunting 0/9");
    }
    probe(&project, "src --lens drift");
    let year = &project.read(".forward/hunt.jsonl").lines().last().unwrap()
        [..r#"{"ts":"2000"#.len()]
        .to_owned();
    project.write(
        ".forward/hunt.jsonl",
        project.read(".forward/hunt.jsonl").replace(year, r#"{"ts":"2998"#),
    );
    project.tornado("hunt undo").exits(2).says("dated in the future");
}
