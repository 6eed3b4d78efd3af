//! The files-per-change lens and its card, over the protocol.

use tornado_testkit::{Editor, Project};

fn shop() -> Project {
    let project = Project::with_git();
    let start = [("Start", vec!["main.rs"])];
    let taxes = vec![
        (
            "Change the tax",
            vec!["billing/tax.rs", "billing/cart.rs", "billing/sum.rs", "tests/tax.rs"]
        );
        4
    ];
    let fixes = vec![("Fix main", vec!["main.rs"]); 5];
    project.commit_many(start.into_iter().chain(taxes).chain(fixes));
    project
}

#[test]
fn a_file_shows_its_own_figure_then_its_folders_then_the_repositorys() {
    let project = shop();
    let mut editor = Editor::start(&project);
    for (path, title) in [
        ("billing/tax.rs", "files/change: usually 3 ▄▄▄▄"),
        ("main.rs", "files/change: usually 1 ▁▁▁▁▁"),
        ("tests/tax.rs", "files/change: usually 3 ▄▄▄▄"),
        ("billing/new.rs", "files/change: usually 3 nearby ▄▄▄▄"),
        ("other/new.rs", "files/change: usually 1 overall"),
    ] {
        editor.open(path);
        assert_eq!(editor.await_lens(path, "files/change")["title"], title);
    }
    let card = editor.hover("billing/tax.rs", 0).unwrap();
    let lens = editor.await_lens("billing/tax.rs", "files/change");
    editor.click(&lens).unwrap();
    for text in [&card, &editor.take_shown().1] {
        for said in ["usually touches **3 files**", "a change usually touches 1.", "tests, docs"] {
            assert!(text.contains(said), "{text}");
        }
    }
    project.tornado("trend").says("A change in this repository usually touches 1 file,");
    assert_eq!(card.matches("3 files: Change the tax").count(), 4, "{card}");
    assert!(editor.hover("tests/tax.rs", 0).unwrap().contains("This file is a test"));
}

#[test]
fn the_figure_follows_a_rename_before_and_after_its_commit() {
    let project = shop();
    let mut editor = Editor::start(&project);
    project.git("mv billing/tax.rs vat.rs");
    editor.open("vat.rs");
    editor.await_lens("vat.rs", "usually 3 ▄▄▄▄");
    project.commit("Move the tax", &[]);
    project.commit("Fix the tax", &["vat.rs"]);
    editor.await_lens("vat.rs", "usually 3 ▄▄▄▄▁");
}

#[test]
fn the_lens_counts_the_current_change_as_it_grows() {
    let project = shop();
    project.git("switch --create topic");
    project.commit("Begin", &["one.rs"]);
    let mut editor = Editor::start(&project);
    editor.open("main.rs");
    editor.await_lens("main.rs", "yours 1");
    project.edit(["staged.rs"]).git("add staged.rs");
    project.edit(["main.rs", "untracked.rs", "tests/free.rs"]);
    editor.await_lens("main.rs", "yours 4");
}

#[test]
fn a_new_repository_says_that_it_has_no_history() {
    let project = Project::with_git();
    project.commit("Start", &["main.rs"]);
    let mut editor = Editor::start(&project);
    editor.open("main.rs");
    editor.await_lens("main.rs", "files/change: no history yet");
}

#[test]
fn with_no_alarm_an_answer_is_refused_before_anything_is_asked() {
    let project = shop();
    let mut editor = Editor::start(&project);
    for (answer, cause) in [
        ("hand-on", "there is no alarm on this repository"),
        ("dismiss", "there is no alarm on this repository"),
        ("accept", "there is nothing to accept"),
    ] {
        let refusal = editor.execute(&format!("tornado.alarm.{answer}"), "").unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(editor.all("tornado/prompt").is_empty());
}
