//! The review, as a coding agent gets it when it stops.

use serde_json::{Value, json};
use tornado_testkit::Project;

use super::{alarmed, calm};

fn answer_to(project: &Project, input: &str) -> Value {
    project.write("../event", input).shell("tornado stop-hook < ../event").exits(0).json()
}

fn stop(project: &Project, session: &str, is_active: bool) -> Value {
    answer_to(project, &json!({"session_id": session, "stop_hook_active": is_active}).to_string())
}

fn with_a_forgotten_router(project: Project) -> Project {
    project.commit_many((0..8).map(|_| ("Endpoint (#1)", vec!["web/api.ts", "web/router.ts"])));
    project.edit(["web/api.ts"]);
    project
}

#[test]
fn it_sends_back_what_the_change_did_once_in_a_conversation() {
    let project = calm();
    project.commit("Old (#1)", &["shop/bill_tax.ts", "shop/bill_mail.ts", "shop/bill_sum.ts"]);
    let project = with_a_forgotten_router(project);
    project.tornado("status").says("shop");
    assert_eq!(stop(&project, "one", true), json!({}));

    let answer = stop(&project, "one", false);
    let reason = answer["reason"].as_str().unwrap();
    assert_eq!(answer["decision"], "block");
    assert!(reason.contains("web/router.ts") && !reason.contains("shop"), "{reason}");
    assert_eq!(stop(&project, "one", false), json!({}));
    assert_eq!(stop(&project, "two", false), answer);

    project.edit(["mail/send_a.ts", "mail/send_b.ts", "mail/send_c.ts"]);
    let reason = stop(&project, "one", false)["reason"].to_string();
    assert!(reason.contains("send") && !reason.contains("web/router.ts"), "{reason}");
}

#[test]
fn an_alarm_that_was_there_before_sends_nobody_back() {
    let project = alarmed();
    assert_eq!(stop(&project, "one", false), json!({}));
    project.edit(["lib/new.rs"]).tornado("check").exits(1);
    assert_eq!(stop(&project, "one", false), json!({}));
}

#[test]
fn cursor_gets_a_follow_up_unless_it_has_had_one_or_was_stopped() {
    let project = with_a_forgotten_router(calm());
    // On Windows, Cursor starts with a byte-order mark.
    let stop = |status: &str, count: u32| {
        answer_to(&project, &format!("\u{feff}{}", json!({"status": status, "loop_count": count})))
    };
    let answer = stop("completed", 0);
    assert!(answer["followup_message"].as_str().unwrap().contains("web/router.ts"));
    assert_eq!(answer.as_object().unwrap().len(), 1);
    for (status, count) in [("completed", 1), ("aborted", 0), ("error", 0)] {
        assert_eq!(stop(status, count), json!({}));
    }
}

#[test]
fn what_cannot_be_reviewed_is_told_to_the_person_and_blocks_nothing() {
    let project = with_a_forgotten_router(calm());
    let mut answers = ["", "{", "[]", "{}", r#"{"stop_hook_active": "no"}"#]
        .map(|input| answer_to(&project, input))
        .to_vec();
    answers.push(stop(&Project::without_git(), "one", false));
    answers.push(stop(project.write("tornado.toml", "no-such-key = 1\n"), "one", false));
    for answer in answers {
        assert!(answer["systemMessage"].is_string() && answer["decision"].is_null(), "{answer}");
    }
}
