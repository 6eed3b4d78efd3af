//! Records in the shapes that okra writes.

use serde_json::json;

use super::*;

const FLAGS: &str = ".okra/runs/g/flags.jsonl";
const THEN: &str = "2026-01-01T00:00:00Z";

#[test]
fn a_snapshot_opens_and_closes_each_flag_that_it_lists() {
    let goal = Goal::new(DRAFT);
    let snapshot = |reason, status| {
        let flags = format!(
            r#"{{"flag":"breaking","reason":"{reason}","status":"{status}"}},{{"status":"closed","type":"cannot"}}"#
        );
        goal.append(
            FLAGS,
            THEN,
            &format!(r#"{{"flags":[{flags}],"type":"flag_lifecycle_snapshot"}}"#),
        );
    };
    goal.append(FLAGS, THEN, r#"{"flag_classes":["cannot"],"type":"flag_lifecycle_policy"}"#);
    snapshot("slow", "open");
    snapshot("still slow", "open");
    assert_eq!(goal.flags(), ["breaking open", "cannot resolved"]);
    goal.refuses("move admit m", "breaking");
    snapshot("fast", "closed");
    assert_eq!(goal.flags(), ["breaking resolved", "cannot resolved"]);
    goal.ok("move admit m");
}

#[test]
fn flags_without_ids_are_answered_one_by_one() {
    for key in ["affected", "metric_id", "opened_at", "reason"] {
        let goal = Goal::new(DRAFT);
        for (which, status) in [("a", "open"), ("b", "open"), ("b", "closed"), ("b", "resolved")] {
            let flag = format!(r#"{{"{key}":"{which}","status":"{status}","type":"breaking"}}"#);
            goal.append(FLAGS, THEN, &flag);
        }
        assert_eq!(goal.flags(), ["breaking open", "breaking resolved"], "{key}");
        goal.refuses("move admit m", "breaking");
        goal.ok("flag resolve breaking --reason mended\nmove admit m");
    }
}

#[test]
fn a_read_may_name_its_wall_by_the_walls_id() {
    let goal = Goal(Project::with_git());
    let frame = json!({
        "frame_version": "frame.v1",
        "objective": {"id": "obj", "metric": "sales", "target": 9, "comparator": ">="},
        "anti_goals": [{"id": "ag-cost", "metric": "cost", "threshold": 0, "comparator": "=="}],
        "metric_contracts": {"anti_goals": {"max_age": "99999d"}},
        "human_approval": {"ratification_status": "ratified_by_user_direction"},
    });
    goal.write(FRAME, frame.to_string());
    for read in [r#""metric":"sales","metric_id":"obj""#, r#""metric_id":"ag-cost""#] {
        goal.append(LEDGER, THEN, &format!(r#"{{{read},"type":"metric_read","value":3}}"#));
    }
    let status = goal.status();
    assert_eq!((&status["objective"]["value"], goal.wall()), (&json!(3.0), json!("breached")));
    assert_eq!(status["approval"], "confirmed");
    goal.write(FRAME, frame.to_string().replace("ratified_by", "awaiting"));
    assert_eq!(goal.status()["approval"], "pending");
}

#[test]
fn an_infinite_read_can_breach_a_wall_and_never_holds_one() {
    for (value, flags) in [("Infinity", 1), ("-Infinity", 0), ("NaN", 0)] {
        let goal = Goal::new(DRAFT);
        let read = format!(r#"{{"metric_id":"cost","type":"metric_read","value":{value}}}"#);
        goal.append(LEDGER, THEN, &read);
        assert_eq!((goal.wall(), goal.flags().len()), (json!("stale"), flags), "{value}");
    }
}
