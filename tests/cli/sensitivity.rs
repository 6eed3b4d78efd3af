//! `tornado sensitivity`, its workbook, and a model in an editor.

use std::io::Read;

use serde_json::json;
use tornado_testkit::{Abilities, Editor, Project};

const MODEL: &str = "plans/ltv.tornado.json";
const LTV: &str = r#"{"output": "LTV/CAC", "formula": "(arpu * margin * lifetime) / cac", "drivers": [
  {"name": "arpu", "low": 30, "base": 40, "high": 55},
  {"name": "margin", "low": 0.6, "base": 0.72, "high": 0.8},
  {"name": "lifetime", "low": 14, "base": 20, "high": 30},
  {"name": "cac", "low": 300, "base": 420, "high": 650}]}"#;

fn with_model(text: &str) -> Project {
    let project = Project::without_git();
    project.write(MODEL, text);
    project
}

fn part_of_workbook(project: &Project, file: &str, part: &str) -> String {
    let mut workbook =
        zip::ZipArchive::new(std::fs::File::open(project.path(file)).unwrap()).unwrap();
    let mut xml = String::new();
    workbook.by_name(part).unwrap().read_to_string(&mut xml).unwrap();
    xml
}

#[test]
fn drivers_are_ranked_and_drawn_without_opening_the_project() {
    let project = with_model(&format!("\u{feff}{}", LTV.replace('\n', "\r\n")));
    project.write("tornado.toml", "not toml");
    let ranking = project.json(&format!("sensitivity {MODEL}"));
    let top = &ranking["drivers"][0];
    let thousandths = [&ranking["base"], &top["swing"], &top["share"]]
        .map(|value| (value.as_f64().unwrap() * 1000.0).round());
    assert_eq!((&top["name"], thousandths), (&json!("lifetime"), [1371.0, 1097.0, 326.0]));
    project
        .tornado("-C plans sensitivity ltv.tornado.json")
        .exits(0)
        .says("0.886 ███████████████████████│░░░░░░░░░░░░░░░░░░░░░░░░░░ 1.920")
        .says("Stop arguing about margin: 11%")
        .says("Every range is a guess")
        .says("not what is most likely to be wrong");
}

#[test]
fn a_bad_model_is_no_verdict_and_writes_nothing() {
    let project = with_model(&LTV.replace("\"low\": 300", "\"low\": 0"));
    project
        .tornado(&format!("sensitivity {MODEL} --xlsx out.xlsx"))
        .exits(2)
        .says("plans/ltv.tornado.json:5:26: ")
        .says("divides by zero when cac is at its low (0)");
    assert!(!project.path("out.xlsx").exists());
    assert_eq!(project.json("status")["findings"][0]["code"], "invalid_model");
    project.tornado("sensitivity missing.json").exits(2).says("there is no model");
    project
        .write(MODEL, " ".repeat(2 << 20))
        .tornado(&format!("sensitivity {MODEL}"))
        .exits(2)
        .says("over the limit");
}

#[test]
fn the_workbook_has_live_formulas_with_their_values_and_a_chart() {
    let project = with_model(LTV);
    project.tornado(&format!("sensitivity {MODEL} --xlsx out.xlsx")).exits(0);
    let part = |name| part_of_workbook(&project, "out.xlsx", name);
    assert!(
        part("xl/workbook.xml").contains("\"Summary\"")
            && part("xl/workbook.xml").contains("\"Tornado\"")
    );
    let summary = part("xl/worksheets/sheet1.xml");
    assert!(summary.contains("<f>C10*C11*C12/C13</f><v>1.371"), "{summary}");
    assert!(summary.contains("<f>C10*C11*C12/B13</f><v>1.92"));
    assert!(part("xl/worksheets/sheet2.xml").contains("</f><v>lifetime</v>"));
    assert!(part("xl/charts/chart1.xml").contains("<c:f>Tornado!$H$2:$H$5</c:f>"));
}

#[test]
fn names_stay_text_in_workbooks_and_terminals() {
    let project = with_model(
        &LTV.replace("LTV/CAC", "=1+1\\u001b[2J")
            .replace("\"cac\"", "\"=2+2\"")
            .replace("/ cac", "/ `=2+2`"),
    );
    let run = project
        .tornado(&format!("sensitivity {MODEL} --xlsx out.xlsx"))
        .exits(0)
        .says("=1+1\\u{1b}[2J");
    assert!(!run.stdout.contains('\x1b'));
    let strings = part_of_workbook(&project, "out.xlsx", "xl/sharedStrings.xml");
    assert!(strings.contains("<t>=2+2</t>") && strings.contains("<t>=1+1"));
    for part in ["xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml", "xl/charts/chart1.xml"] {
        let xml = part_of_workbook(&project, "out.xlsx", part);
        let formulas = xml.split("f>").skip(1).filter_map(|rest| rest.split('<').next());
        assert!(
            formulas
                .into_iter()
                .all(|formula| !formula.contains("1+1") && !formula.contains("2+2"))
        );
        assert!(!xml.contains('\x1b'), "{part} is not XML");
    }
}

#[test]
fn a_workbook_never_replaces_another_kind_of_file() {
    let project = with_model(LTV);
    project
        .tornado(&format!("sensitivity {MODEL} --xlsx {MODEL}"))
        .exits(2)
        .says("is no .xlsx file");
    assert_eq!(project.read(MODEL), LTV);
}

#[test]
fn only_an_untouched_workbook_is_replaced_without_asking() {
    let (project, line) = (with_model(LTV), format!("{MODEL} --xlsx out.xlsx"));
    let export = || project.tornado(&format!("sensitivity {line}"));
    let bytes = || std::fs::read(project.path("out.xlsx")).unwrap();
    export().exits(0);
    project.write(MODEL, LTV.replace("LTV/CAC", "Payback"));
    export().exits(0);
    assert!(part_of_workbook(&project, "out.xlsx", "xl/sharedStrings.xml").contains("Payback"));

    let mut changed = bytes();
    changed[100] ^= 1;
    project.write("out.xlsx", &changed);
    export().exits(2).says("has been changed since");
    let mut editor = Editor::start(&project);
    editor.answers.extend(["Cancel", "Confirm"].map(String::from));
    editor.execute("tornado.sensitivity", line.as_str()).unwrap_err();
    assert_eq!(bytes(), changed);
    editor.execute("tornado.sensitivity", line.as_str()).unwrap();
    assert_ne!(bytes(), changed);
}

#[test]
fn a_comma_that_may_be_inside_a_number_is_refused() {
    let run = |formula: &str| {
        with_model(&LTV.replace("(arpu * margin * lifetime) / cac", formula))
            .tornado(&format!("sensitivity {MODEL} --format json"))
    };
    for formula in [
        "min(arpu * 20, 1,000)",
        "min(arpu, 2,500.75)",
        "min(arpu, 1.200,5)",
        "min(arpu, 1, 000)",
        "max(arpu * 0,5, 2)",
        "max(arpu * 1,000)",
        "log(arpu * 1,5)",
        "arpu * 0,5",
    ] {
        run(formula).exits(2).says("could be part of a number");
    }
    for (formula, base) in
        [("max(0,50-arpu)", 10.0), ("min(arpu,1, 500)", 1.0), ("max(0,0.5,arpu)", 40.0)]
    {
        assert_eq!(run(formula).exits(0).json()["base"], base);
    }
}

#[test]
fn an_editor_ranks_and_checks_a_model_as_it_is_typed() {
    let project = with_model(LTV);
    let mut editor = Editor::start(&project);
    editor.open(MODEL);
    editor.await_lens(MODEL, "#1 lifetime · 33%");
    assert!(editor.hover(MODEL, 2).unwrap().contains("margin: rank 4 of 4, precise enough"));

    editor.type_text(MODEL, &LTV.replace("LTV/CAC", "🌪").replace("/ cac", "/ cost"));
    let range = editor.await_diagnostic(MODEL, "invalid_model")["range"].clone();
    assert_eq!(
        (&range["start"]["character"], &range["end"]["character"]),
        (&json!(58), &json!(62))
    );
    assert!(
        editor.lenses(MODEL).iter().all(|lens| !lens["title"].as_str().unwrap().contains("swing"))
    );

    editor.type_text(MODEL, &LTV.replace("55", "550"));
    editor.await_no_diagnostic(MODEL, "invalid_model");
    let lens = editor.await_lens(MODEL, "#1 arpu");
    assert_eq!(editor.click(&lens).unwrap()["drivers"][0]["name"], "arpu");
    editor.close(MODEL);
    let saved = editor.execute("tornado.sensitivity", MODEL).unwrap();
    assert_eq!(saved["drivers"][0]["name"], "lifetime");
}

#[test]
fn an_editor_exports_beside_an_earlier_workbook() {
    let project = with_model(LTV);
    project.write("plans/ltv.xlsx", "worked on");
    let mut editor = Editor::start(&project);
    editor.open(MODEL);
    let lens = editor.await_lens(MODEL, "#2 cac");
    editor.click(&lens).unwrap();
    assert!(editor.take_shown().1.starts_with("# Sensitivity of LTV/CAC"));
    editor.answers.push_back(".xlsx".into());
    editor.act(MODEL, 3, "Export").unwrap();
    assert!(editor.take_shown().0.ends_with("plans/ltv-2.xlsx"));
    assert_eq!(project.read("plans/ltv.xlsx"), "worked on");
    assert!(part_of_workbook(&project, "plans/ltv-2.xlsx", "xl/workbook.xml").contains("Tornado"));
}

#[test]
fn an_editor_without_lenses_gets_hints_on_a_toml_model() {
    let project = Project::without_git();
    project.write(
        "a.tornado.toml",
        "formula = 'x^2'\n\n[[drivers]]\nname = 'x'\nlow = -1\nbase = 0\nhigh = 2\n",
    );
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    assert_eq!(
        editor.await_diagnostic("a.tornado.toml", "non_monotonic_output")["range"]["start"]["line"],
        3
    );
    editor.open("a.tornado.toml");
    let hint = editor.await_diagnostic("a.tornado.toml", "sensitivity");
    assert!(hint["message"].as_str().unwrap().contains("x matters most (100% of the swing)"));
}

#[test]
fn the_top_driver_becomes_a_discovery_unit_of_the_open_run_once() {
    let project = Project::demo();
    let mut editor = Editor::start(&project);
    editor.open(MODEL);
    editor.await_lens(MODEL, "#1 lifetime");
    editor.answers.push_back("90".into());
    editor.act(MODEL, 0, "Make lifetime a question to answer first").unwrap();
    let status = project.json("okr status");
    let unit = status["units"].as_array().unwrap().last().unwrap();
    assert_eq!(unit["title"], "How far LTV/CAC can rely on lifetime");
    assert_eq!((&unit["kind"], unit["budget"]["time_min"].as_f64()), (&json!("dkr"), Some(90.0)));
    assert!(
        editor.actions(MODEL, 0).iter().all(|action| action["command"] != "tornado.okr.unit.add")
    );
}

#[test]
fn a_chain_of_groups_is_refused_at_its_first_link() {
    let model = |group: &str| {
        let text = LTV.replace(r#""arpu","#, &format!(r#""arpu", "group": "{group}","#));
        with_model(&text.replace(r#""margin","#, r#""margin", "group": "cac","#))
    };
    let line = format!("sensitivity {MODEL}");
    model("Margin").tornado(&line).exits(2).says("itself in the group cac").says("json:2");
    assert_eq!(model("cac").json(&line)["drivers"].as_array().unwrap().len(), 2);
}

#[test]
fn an_editor_follows_models_that_come_go_and_are_ignored() {
    let project = Project::with_git();
    project.write("a/one.tornado.json", "{");
    let mut editor = Editor::start(&project);
    editor.await_diagnostic("a/one.tornado.json", "invalid_model");
    std::fs::rename(project.path("a"), project.path("b")).unwrap();
    editor.await_no_diagnostic("a/one.tornado.json", "invalid_model");
    editor.await_diagnostic("b/one.tornado.json", "invalid_model");
    project.write(".gitignore", "b\n");
    editor.await_no_diagnostic("b/one.tornado.json", "invalid_model");
    project.write(".gitignore", "");
    editor.await_diagnostic("b/one.tornado.json", "invalid_model");
}
