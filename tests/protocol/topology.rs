//! Clusters over the protocol.

use tornado_testkit::{Editor, Project};

const CODE: &str = "flat_prefix_cluster";
const FIRST: &str = "src/tax_a.rs";
const WEAK: &str = "lib/tax_b.rs";

/// A strong cluster in `src`; in `lib`, a weak one of the same prefix and another.
fn start() -> (Project, Editor) {
    let project = Project::with_git();
    project.edit(('a'..='e').map(|name| format!("src/tax_{name}.rs")));
    project.edit((0..15).map(|number| format!("src/other{number}.rs")));
    project
        .edit(('a'..='c').flat_map(|at| [format!("lib/tax_{at}.rs"), format!("lib/vat_{at}.rs")]));
    project.write("tornado.toml", "# Ours.\n[topology]\nmin-cluster-size = 3\n");
    project.commit("Start", &[]);
    let mut editor = Editor::start(&project);
    editor.await_diagnostic("src", CODE);
    editor.await_diagnostic("lib", CODE);
    (project, editor)
}

fn prefixes_shown(project: &Project) -> Vec<String> {
    let report = project.json("topology");
    let name = |found: &serde_json::Value| format!("{} {}", found["file"], found["prefix"]);
    report["findings"].as_array().unwrap().iter().map(|it| name(it).replace('"', "")).collect()
}

#[test]
fn each_level_shows_where_it_should_until_its_cause_goes() {
    let (project, mut editor) = start();
    let strong = editor.await_diagnostic("src", CODE);
    assert_eq!(strong["severity"], 2);
    assert!(strong["message"].as_str().unwrap().starts_with("5 of 20 Rust files in src start"));
    assert_eq!(editor.await_diagnostic("lib", CODE)["severity"], 3);
    let first = editor.await_diagnostic(FIRST, CODE);
    assert_eq!(first["severity"], 3);
    assert_eq!(first["relatedInformation"].as_array().unwrap().len(), 4);
    for member in ["src/tax_b.rs", WEAK] {
        assert_eq!(editor.diagnostic(member, CODE), None);
        editor.open(member);
        editor.await_diagnostic(member, CODE);
        editor.close(member);
        editor.await_no_diagnostic(member, CODE);
    }

    project.write(FIRST, "// @generated\n");
    editor.await_no_diagnostic(FIRST, CODE);
    project.write(".engineering/docs/ignore.md", "## Ignore\n- lib\n");
    editor.await_no_diagnostic("lib", CODE);
    project.git("rm -q src/tax_b.rs src/tax_c.rs");
    editor.await_no_diagnostic("src", CODE);
}

#[test]
fn a_level_follows_what_the_files_hold_and_an_old_weak_cluster_is_a_hint() {
    let (project, mut editor) = start();
    let mut await_severity = |folder: &str, severity: u8| {
        editor.until("the severity follows", |editor| {
            editor.diagnostic(folder, CODE).is_some_and(|it| it["severity"] == severity)
        });
    };
    project.commit_many((0..20).map(|_| ("Work", vec!["notes.rs"])));
    await_severity("lib", 4);
    project.write(FIRST, "pub fn tax_due() {}\n");
    await_severity("src", 4);
    project.write(
        FIRST,
        "pub fn tax_due() {\n    tax_b::rate(tax_c::band(), tax_d::zone(), tax_e::year())\n}\n",
    );
    await_severity("src", 2);
    project.edit(["lib/tax_z.rs"]);
    await_severity("lib", 3);
}

#[test]
fn actions_lead_to_a_member_and_to_a_preview() {
    let (project, mut editor) = start();
    editor.open(FIRST);
    editor.await_diagnostic(FIRST, CODE);
    editor.act(FIRST, 0, "Go to tax_b.rs").unwrap();
    assert!(editor.take_shown().0.ends_with("tax_b.rs"));
    editor.act(FIRST, 0, "Preview").unwrap();
    assert!(editor.take_shown().1.contains("src/tax/e.rs"));
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn a_dismissal_asks_for_a_reason_and_reaches_as_far_as_it_says() {
    for (title, left) in [
        ("Dismiss this cluster (\"tax\")", &["lib vat", "src tax"][..]),
        ("Dismiss the prefix", &["lib vat"]),
        ("Dismiss every cluster in the folder", &["src tax"]),
    ] {
        let (project, mut editor) = start();
        editor.open(WEAK);
        editor.await_diagnostic(WEAK, CODE);
        editor.answers = ["one for each \"law\"".to_owned()].into();
        editor.act(WEAK, 0, title).unwrap();
        editor.await_no_diagnostic(WEAK, CODE);
        assert_eq!(prefixes_shown(&project), left);
        assert_eq!(project.json("topology")["silenced"][0]["dismissed"], "one for each \"law\"");
        assert!(project.read("tornado.toml").starts_with("# Ours.\n"));
    }
}

#[test]
fn once_accepted_only_new_or_grown_clusters_show() {
    let (project, mut editor) = start();
    editor.open(FIRST);
    editor.await_diagnostic(FIRST, CODE);
    editor.act(FIRST, 0, "Accept all").unwrap();
    editor.await_no_diagnostic("src", CODE);
    editor.await_no_diagnostic("lib", CODE);
    project.git("mv lib/tax_a.rs lib/tax_z.rs");
    project.edit(["src/tax_f.rs", "app/fee_a.rs", "app/fee_b.rs", "app/fee_c.rs"]);
    let grown = editor.await_diagnostic("src", CODE);
    assert!(grown["message"].as_str().unwrap().contains("up from 5 when accepted"));
    assert_eq!(prefixes_shown(&project), ["app fee", "src tax"]);
    project.tornado("cluster accept").exits(0).says("Accepted 4 clusters");
    editor.await_no_diagnostic("src", CODE);
}

#[test]
fn a_missing_root_is_an_error_at_its_place_until_the_folder_exists() {
    let project = Project::with_git();
    project.edit([FIRST]).write("tornado.toml", "[topology]\nroots = ['src',\n  'nope']\n");
    let mut editor = Editor::start(&project);
    let mistake = editor.await_diagnostic("tornado.toml", "invalid_config");
    assert_eq!([&mistake["severity"], &mistake["range"]["start"]["line"]], [1, 2]);
    editor.open("tornado.toml");
    editor.type_text("tornado.toml", "[topology]\nlanguage-roots.go = ['other']\n");
    editor.until("the typed root is marked", |editor| {
        let mistake = editor.diagnostic("tornado.toml", "invalid_config");
        mistake.is_some_and(|it| it["message"].to_string().contains("the root other"))
    });
    project.edit(["other/a.go"]);
    editor.await_no_diagnostic("tornado.toml", "invalid_config");
}
