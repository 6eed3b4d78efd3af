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
        ("billing/tax.rs", "3 files/change ▄▄▄▄ · typical file 3"),
        ("main.rs", "1 files/change ▁▁▁▁▁ · typical file 3"),
        ("tests/tax.rs", "3 files/change ▄▄▄▄ · typical file 3"),
        ("billing/new.rs", "3 files/change in billing/ ▄▄▄▄ · typical file 3"),
        ("other/new.rs", "1 files/change in this repository ▄▄▄▄▁▁▁▁▁"),
    ] {
        editor.open(path);
        assert_eq!(editor.await_lens(path, "files/change")["title"], title);
    }
    let card = editor.hover("billing/tax.rs", 0).unwrap();
    assert!(card.contains("usually touches 3 files"), "{card}");
    assert_eq!(card.matches("3 files: Change the tax").count(), 4, "{card}");
    assert!(editor.hover("tests/tax.rs", 0).unwrap().contains("This file is a test"));
}

#[test]
fn the_figure_follows_a_rename_before_and_after_its_commit() {
    let project = shop();
    let mut editor = Editor::start(&project);
    project.git("mv billing/tax.rs vat.rs");
    editor.open("vat.rs");
    editor.await_lens("vat.rs", "3 files/change ▄▄▄▄ ·");
    project.commit("Move the tax", &[]);
    project.commit("Fix the tax", &["vat.rs"]);
    editor.await_lens("vat.rs", "3 files/change ▄▄▄▄▁ ·");
}

#[test]
fn the_lens_counts_the_current_change_as_it_grows() {
    let project = shop();
    project.git("switch --create topic");
    project.commit("Begin", &["one.rs"]);
    let mut editor = Editor::start(&project);
    editor.open("main.rs");
    editor.await_lens("main.rs", "current change: 1 file");
    project.edit(["staged.rs"]).git("add staged.rs");
    project.edit(["main.rs", "untracked.rs", "tests/free.rs"]);
    editor.await_lens("main.rs", "current change: 4 files");
}

#[test]
fn a_new_repository_says_that_it_has_no_history() {
    let project = Project::with_git();
    project.commit("Start", &["main.rs"]);
    let mut editor = Editor::start(&project);
    editor.open("main.rs");
    editor.await_lens("main.rs", "files/change: no history yet");
}
