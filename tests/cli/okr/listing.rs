//! The commands for delegated goals, which are listed only where there is one.

use serde_json::json;

use super::*;

fn is_in_palette(editor: &mut Editor, words: &str) -> bool {
    let commands = editor.request("tornado/commands", json!({})).unwrap();
    commands.as_array().unwrap().iter().any(|it| it["words"] == words && it["listed"] == true)
}

#[test]
fn they_are_listed_once_a_delegated_goal_exists_and_run_before_that() {
    let goal = Goal::new(DRAFT);
    let editor = &mut Editor::start(&goal);
    let listed = |line: &str| {
        let help = goal.shell(&format!("{line} 2>&1")).stdout;
        assert!(help.contains("\n  close "), "{help}");
        ["unit", "checkin", "claim"].map(|word| help.contains(&format!("\n  {word} ")))
    };
    let from_elsewhere = "cd .. && tornado -C project okr --help";
    let lines = ["tornado okr --help", "tornado okr", "tornado help okr", from_elsewhere];
    assert_eq!(lines.map(listed), [[false; 3]; 4]);
    goal.okr("unit --help").says("\n  promote ");
    goal.ok("checkin 'go on'");
    editor.execute("tornado.okr.checkin", "again").unwrap();
    assert!(is_in_palette(editor, "okr close") && !is_in_palette(editor, "okr checkin"));

    goal.write("agents.toml", editor::delegated(DRAFT));
    goal.ok("frame record agents.toml --run agents");
    assert_eq!(lines.map(listed), [[true; 3]; 4]);
    editor.until("Check In in the palette", |editor| is_in_palette(editor, "okr checkin"));
}
