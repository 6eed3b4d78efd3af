//! What an editor says of a goal has none of the records' own words, and no command to type.

use super::*;

const JARGON: &[&str] = &[
    "wall",
    "walls",
    "frame",
    "run",
    "objective",
    "flag",
    "dkr",
    "ckr",
    "pkr",
    "stale",
    "unread",
    "breaking",
    "rule",
    "envelope",
    "integrity",
    "okr",
];

#[track_caller]
fn assert_plain(said: &str) {
    // What is set as code is a name to type.
    let prose: String = said.split('`').step_by(2).collect();
    for word in prose.split(|c: char| !c.is_alphanumeric() && c != '_') {
        let is_time = word.len() > 2 && word.contains('T') && word.starts_with(char::is_numeric);
        let is_jargon = JARGON.contains(&&*word.to_lowercase());
        assert!(!is_time && !is_jargon && !word.contains('_'), "{word} in: {said}");
    }
}

#[test]
fn pages_messages_buttons_and_findings_are_in_plain_words() {
    let goal = Goal::planned(DRAFT);
    let editor = &mut Editor::start(&goal);
    for (command, line) in [
        ("close", "--run g"),
        ("move.admit", "big --project cost=99"),
        ("move.admit", "small --unit P1"),
        ("move.commit", "small"),
        ("read", "cost --value 99"),
        ("flag.resolve", "breaking --reason gone"),
        ("claim", "P1"),
        ("flag.waive", "breaking --reason later"),
        ("checkin", "onward"),
        ("signal", "late_discovery P1 --cause hats"),
        ("read", "cost --value 1"),
        ("read", "sales --value 100"),
        ("close", "--run g"),
    ] {
        editor.execute(&format!("tornado.okr.{command}"), line).unwrap();
        editor.execute("tornado.okr.status", "").unwrap();
        let (page, text) = editor.take_shown();
        assert_plain(&text);
        for action in editor.actions(&page, 0) {
            assert_plain(action["title"].as_str().unwrap());
        }
        for finding in editor.all_diagnostics().values().flatten() {
            assert_plain(finding["message"].as_str().unwrap());
        }
    }
    assert_eq!(goal.status()["state"], "target_reached");
    let messages =
        ["window/showMessage", "window/showMessageRequest"].map(|it| editor.all(it)).concat();
    assert!(messages.len() >= 13);
    messages.iter().for_each(|it| assert_plain(it["message"].as_str().unwrap()));
}
