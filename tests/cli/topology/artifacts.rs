//! The files that `--output` writes.

use serde_json::{Value, json};
use tornado_testkit::Project;

use super::{add, add_three};

#[test]
fn artifacts_hold_every_level_name_the_unreadable_and_never_vary() {
    let project = Project::without_git();
    add_three(&project, "pkg", "go");
    add(&project, "pkg", "tax_rate_test.go get_a.ts get_b.ts get_c.ts");
    project.write("pkg/tax_torn.go", b"caf\xe9");
    project.tornado("topology --output out").exits(0).says("partial").says("pkg/tax_torn.go");
    let names = ["detections.jsonl", "findings.json", "scan.json", "report.md"];
    let read = || names.map(|name| project.read(&format!("out/{name}")));
    let first = read();
    project.tornado("topology --output out").exits(0);
    assert_eq!(first, read());
    assert_eq!(project.path("out").read_dir().unwrap().count(), 4);

    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let (findings, scan) = (parse(&first[1]), parse(&first[2]));
    assert_eq!(findings["findings"], first[0].lines().map(parse).collect::<Value>());
    assert_eq!(findings["findings"][1]["level"], "conventional");
    assert_eq!(findings["scan_meta"]["language"], "mixed");
    assert_eq!(findings["analysis"]["go"]["status"], "partial");
    assert_eq!(findings["analysis"]["typescript"]["status"], "complete");
    assert_eq!(
        scan["summary"],
        json!({"discovered": 8, "eligible": 6, "excluded": 1, "failed": 1})
    );
    assert_eq!(scan["inventory"][6]["reason"], "test-file");
    assert_eq!(scan["errors"][0]["file"], "pkg/tax_torn.go");
    assert!(first[3].contains("drift-found") && first[3].contains("package split"));
}

#[test]
fn the_artifacts_outcome_is_that_of_what_they_hold() {
    let project = Project::without_git();
    for (names, outcome, findings) in
        [("a.rs", "clean", 0), ("get_a.rs get_b.rs get_c.rs", "drift-found", 1)]
    {
        add(&project, "src", names);
        project.tornado("topology --output out").exits(0);
        let written: Value = serde_json::from_str(&project.read("out/findings.json")).unwrap();
        assert_eq!(written["outcome"], outcome);
        assert_eq!(written["findings"].as_array().unwrap().len(), findings);
        assert!(project.read("out/report.md").contains(outcome));
    }
}

#[test]
fn artifacts_never_replace_a_file_of_the_users() {
    for name in ["detections.jsonl", "findings.json", "scan.json", "report.md"] {
        let project = Project::without_git();
        let (file, own) = (format!("src/{name}"), "{\"mine\": true}\n");
        project.write(&file, own);
        project.tornado("topology --output src").exits(2).says("did not write").says(name);
        assert_eq!(project.read(&file), own);
        assert_eq!(project.path("src").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn artifacts_are_replaced_only_while_nobody_has_edited_them() {
    for name in ["detections.jsonl", "findings.json", "scan.json", "report.md"] {
        let project = Project::without_git();
        for folder in ["app", "web"] {
            add_three(&project, folder, "ts");
            project.tornado("topology --output out").exits(0);
        }
        let file = format!("out/{name}");
        let edited = project.read(&file).replace("tax", "vat");
        project.write(&file, &edited).tornado("topology --output out").exits(2).says(name);
        assert_eq!(project.read(&file), edited);
    }
}
