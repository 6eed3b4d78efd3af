//! What spares an editor's user the manual: few actions, lenses that fit, reasons and buttons.

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project};

const BILLING: &str = "src/billing/billing-types.ts";

fn titles(commands: &[Value]) -> Vec<&str> {
    commands.iter().map(|command| command["title"].as_str().unwrap()).collect()
}

fn on_billing(project: &Project, abilities: Abilities) -> Editor {
    let mut editor = Editor::start_with(project, abilities, json!({}));
    editor.open(BILLING);
    editor.await_diagnostic(BILLING, "flat_prefix_cluster");
    editor
}

/// Each lens's title, by the line that it is above.
fn rows(editor: &mut Editor, path: &str) -> Vec<String> {
    let document = json!({"textDocument": {"uri": editor.uri(path)}});
    let mut rows: Vec<Vec<String>> = Vec::new();
    for lens in editor.request("textDocument/codeLens", document).unwrap().as_array().unwrap() {
        let line = lens["range"]["start"]["line"].as_u64().unwrap() as usize;
        rows.resize(rows.len().max(line + 1), Vec::new());
        rows[line].push(lens["command"]["title"].as_str().unwrap().into());
    }
    rows.iter().map(|row| row.join(" | ")).collect()
}

#[test]
fn an_ordinary_line_has_one_entry_and_a_finding_has_its_own_actions() {
    let project = Project::demo();
    for abilities in [Abilities::Plugin, Abilities::Bare] {
        let mut editor = on_billing(&project, abilities);
        assert_eq!(titles(&editor.actions(BILLING, 2)), ["Tornado…"]);
        let at_finding = editor.actions(BILLING, 0);
        assert!(titles(&at_finding).iter().any(|it| it.starts_with("Dismiss this cluster")));
    }
}

#[test]
fn with_no_list_to_show_the_entry_unfolds_on_its_own_line_alone() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Bare);
    editor.act(BILLING, 2, "Tornado…").unwrap();
    assert!(editor.take_message().contains("Open the code actions again"));
    let unfolded = editor.actions(BILLING, 2);
    assert!(unfolded.iter().any(|it| it["arguments"][0]["place"] == format!("{BILLING}:3")));
    assert_eq!(titles(&editor.actions(BILLING, 3)), ["Tornado…"]);
}

#[test]
fn every_row_of_lenses_fits_in_80_columns_and_a_models_own_comes_first() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    let files = project.git("ls-files");
    let mut models = 0;
    for file in files.lines().filter(|file| !file.starts_with('.')) {
        editor.open(file);
        let rows = rows(&mut editor, file);
        assert!(rows.iter().all(|row| row.chars().count() <= 80), "{file}: {rows:#?}");
        if file.ends_with(".tornado.json") {
            models += 1;
            assert!(editor.lenses(file)[0]["arguments"][0]["kind"] == "sensitivity", "{rows:#?}");
        }
    }
    assert!(models > 0, "{files}");
}

#[test]
fn a_click_on_a_figure_explains_it_and_offers_its_actions() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    for (figure, command) in [("files/change", "tornado.trend"), ("hazard", "tornado.hunt.probe")] {
        let lens = editor.await_lens(BILLING, figure);
        editor.click(&lens).unwrap();
        let (page, text) = editor.take_shown();
        let heading = text.lines().next().unwrap().trim_start_matches("# ");
        let subject = heading.split(" · ").next().unwrap();
        assert!(editor.hover(BILLING, 0).unwrap().contains(subject), "{text}");
        assert!(editor.actions(&page, 0).iter().any(|action| action["command"] == command));
    }
}

#[test]
fn a_wrong_answer_comes_back_with_its_reason_and_no_flag() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    editor.answers = ["many", "3"].map(Into::into).into();
    editor.execute("tornado.changes", json!({"limit": null})).unwrap();
    let again = editor.take("tornado/prompt");
    assert_eq!(again["value"], "many");
    let reason = again["error"].as_str().unwrap();
    assert!(reason.starts_with("'many' will not do: ") && !reason.contains("--"), "{reason}");
}

#[test]
fn a_mistyped_path_is_answered_with_the_one_that_was_meant() {
    let project = Project::demo();
    project
        .tornado("status src/biling/billing-typs.ts")
        .exits(2)
        .says(&format!("mean {BILLING}?\n"));
}

#[test]
fn a_verdict_against_is_an_error_that_starts_with_it() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    editor.execute("tornado.check", "--fail-on alarm").unwrap();
    let said = editor.take("window/showMessage");
    assert_eq!(said["type"], 1);
    assert!(said["message"].as_str().unwrap().starts_with("Failed: "), "{said}");
}

#[test]
fn no_page_card_or_diagnostic_holds_a_command_line() {
    let project = Project::demo();
    project.edit([BILLING]);
    let mut editor = on_billing(&project, Abilities::Plugin);
    let table = editor.request("tornado/commands", json!({})).unwrap();
    let words = table.as_array().unwrap().iter().map(|it| it["words"].as_str().unwrap());
    let mut lines: Vec<_> = words.map(|words| format!("tornado {words}")).collect();
    lines.push(" --all".into());
    let mut shown = vec![json!(editor.received).to_string(), editor.hover(BILLING, 0).unwrap()];
    for command in [
        "status",
        "check",
        "context",
        "trend",
        "scatter",
        "hotspots",
        "topology",
        "hunt.status",
        "hunt.next",
        "okr.status",
    ] {
        editor.execute(&format!("tornado.{command}"), json!({})).unwrap();
        let (_, page) = editor.take_shown();
        shown.push(page.split_once('\n').unwrap().1.into());
    }
    for (text, line) in shown.iter().flat_map(|text| lines.iter().map(move |line| (text, line))) {
        assert!(!text.contains(line), "{line:?} in {text}");
    }
}

#[test]
fn a_diagnostic_that_is_switched_off_is_gone_everywhere_and_leaves_nothing_green() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    let sections =
        |editor: &mut Editor| editor.take("tornado/overview")["projects"][0]["sections"].take();
    editor.until("the overview", |editor| {
        json!(editor.all("tornado/overview")).to_string().contains("1 alarm")
    });
    let before = sections(&mut editor).to_string();
    assert!(before.contains("1 alarm") && before.contains("cluster.preview"), "{before}");

    let off =
        json!({"flat_prefix_cluster": false, "change_amplification": false, "open_find": false});
    let settings = json!({"settings": {"tornado": {"diagnostics": off}}});
    editor.notify("workspace/didChangeConfiguration", settings);
    editor.until("the overview without them", |editor| {
        editor.all("tornado/overview").iter().any(|it| it.to_string().contains("switched off"))
    });
    let after = sections(&mut editor);
    let after = after.as_array().unwrap();
    let quieted: Vec<_> =
        after.iter().filter(|it| it.to_string().contains("switched off")).collect();
    assert_eq!(quieted.len(), 3, "{after:#?}");
    assert!(quieted.iter().all(|it| it["brief"].is_null() && it["tone"] != "good"));
    assert!(!json!(after).to_string().contains("cluster.preview"), "{after:#?}");
    let rows = after.iter().flat_map(|section| section["rows"].as_array().unwrap());
    assert!(rows.into_iter().all(|row| row["command"].is_object() || row["uri"].is_string()));

    editor.execute("tornado.status", "").unwrap();
    let (_, page) = editor.take_shown();
    assert!(!page.contains("checkout") && !page.contains("alarm in"), "{page}");
}

#[test]
fn helix_lists_no_folder_but_a_page_with_its_evidence_and_actions() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Bare);
    let alarms_page = |editor: &Editor| {
        let mut listed = editor.all_diagnostics().iter();
        let found = listed.find(|(file, found)| {
            !file.starts_with(&project.root) && found[0]["code"] == "change_amplification"
        });
        found.map(|(file, _)| file.to_str().unwrap().to_owned())
    };
    editor.until("the alarm's page", |editor| alarms_page(editor).is_some());
    let (page, listed) = (&alarms_page(&editor).unwrap(), editor.all_diagnostics());
    assert!(listed.keys().all(|file| file.is_file()), "{listed:#?}");
    assert!(std::fs::read_to_string(page).unwrap().starts_with("# src/billing"));
    editor.open(page);
    assert_eq!(editor.actions(page, 0)[0]["command"], "tornado.trend");
    editor.await_diagnostic(page, "action");
    assert!(editor.diagnostic(page, "change_amplification").is_some());
}

#[test]
fn a_pages_buttons_keep_to_one_row_and_the_last_leads_to_the_rest() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    editor.execute("tornado.status", "").unwrap();
    let (page, _) = editor.take_shown();
    editor.open(&page);
    let rows = rows(&mut editor, &page);
    assert!(rows.len() == 1 && rows[0].chars().count() <= 80, "{rows:#?}");
    let more = editor.await_lens(&page, "More…");
    editor.answers = ["Show hotspots".into()].into();
    assert!(editor.click(&more).unwrap().to_string().contains("receipt.ts"));
}

#[test]
fn with_no_current_change_a_briefing_asks_which_file_and_suggests_the_open_one() {
    let project = Project::with_git();
    project.commit("Start", &["src/a.rs"]);
    let mut editor = Editor::start(&project);
    editor.cursor = Some(("src/a.rs".into(), 0));
    editor.answers = ["a.rs".into()].into();
    assert_eq!(editor.execute("tornado.context", "").unwrap()["files"], json!(["src/a.rs"]));

    let mut helix = Editor::start_with(&project, Abilities::Bare, json!({}));
    helix.execute("tornado.context", "").unwrap_err();
    let (_, form) = helix.take_shown();
    assert!(form.contains("# Which file or folder are you about to edit?\n"), "{form}");
}

#[test]
fn a_hints_line_offers_its_first_actions_and_the_one_entry_has_the_rest() {
    let project = Project::demo();
    let (mut helix, file) =
        (Editor::start_with(&project, Abilities::Bare, json!({})), "src/money/format.ts");
    helix.open(file);
    helix.await_diagnostic(file, "hazard");
    let offered = Value::from(helix.actions(file, 0)).to_string();
    assert!(offered.contains("Record a clean review") && offered.contains("Tornado…"), "{offered}");
    assert!(!offered.contains("Record a possible bug"), "{offered}");
    helix.act(file, 0, "Tornado…").unwrap();
    assert!(Value::from(helix.actions(file, 0)).to_string().contains("Record a possible bug"));
}

#[test]
fn names_are_in_quotation_marks_where_an_editor_would_show_backticks() {
    let project = Project::demo();
    let mut editor = on_billing(&project, Abilities::Plugin);
    editor.until("a scattered decision", |editor| {
        json!(editor.all_diagnostics()).to_string().contains("something like \\\"")
    });
    project.write("tornado.toml", "[history]\nlimt = 1\n");
    let mistake = editor.await_diagnostic("tornado.toml", "invalid_config");
    assert!(mistake["message"].as_str().unwrap().contains("unknown field \"limt\""), "{mistake}");
    let refusal = editor.execute("tornado.hunt.probe", "src/mail --lens drift").unwrap_err();
    let shown = json!([editor.all_diagnostics(), editor.all("tornado/overview"), refusal]);
    assert!(!shown.to_string().contains('`'), "{shown:#}");
}

#[test]
fn a_shallow_clone_is_told_what_to_do_without_a_command_line() {
    let origin = Project::demo();
    origin.git(&format!("clone -q --depth 5 file://{} ../clone", origin.root.display()));
    let clone = origin.at("../clone");
    let mut editor = Editor::start(&clone);
    for command in ["status", "trend", "check"] {
        editor.execute(&format!("tornado.{command}"), json!({})).unwrap();
        let (_, page) = editor.take_shown();
        assert!(page.to_lowercase().contains("fetch the whole history"), "{page}");
        assert!(!page.contains("git fetch"), "{page}");
    }
    clone.tornado("check").exits(2).says("git fetch --unshallow");
}

#[test]
fn fix_first_never_says_that_there_is_nothing_to_fix_while_it_is_still_reading() {
    let project = Project::demo();
    let mut editor = Editor::start(&project);
    let summaries = |editor: &Editor| {
        let first = |it: &&Value| it["projects"][0]["sections"][0]["summary"].to_string();
        editor.all("tornado/overview").iter().map(first).collect::<String>()
    };
    editor.until("the list", |editor| summaries(editor).contains("to fix first"));
    assert!(!summaries(&editor).contains("Nothing"), "{}", summaries(&editor));
}
