//! Which rises the changes' contents explain, and which they never do.

use std::ops::Range;

use serde_json::{Value, json};
use tornado_testkit::{Editor, Project};

const ALARM: &str = "change_amplification";

fn module(number: usize) -> String {
    format!("src/m{number}.ts")
}

/// Eighty modules, twelve each of settings and catalogues, and 120 narrow changes.
fn calm() -> Project {
    let project = Project::with_git();
    for number in 0..80 {
        let body = format!(
            "export function run{number}() {{\n  const rows = fetch0(30);\n  check(rows);\n}}\n"
        );
        project.write(&module(number), body);
    }
    for number in 0..12 {
        project.write(&format!("deploy/e{number}.yaml"), "version: 1.0.0\ntimeout: 30\n");
        project.write(&format!("locales/l{number}.yaml"), "greeting: hello0\n");
    }
    project.commit("Start", &[]);
    let narrow = |change: usize| (0..=change % 2).map(|file| format!("src/n{file}.ts")).collect();
    project.commit_many((0..120).map(|change| (format!("Fix (#{change})"), narrow(change))));
    project
}

fn rewrite(
    project: &Project,
    paths: impl IntoIterator<Item = String>,
    edit: impl Fn(usize, String) -> String,
) {
    for (number, path) in paths.into_iter().enumerate() {
        project.write(&path, edit(number, project.read(&path)));
    }
}

fn land(project: &Project) -> String {
    project.commit("Work (#999)", &[])
}

fn modules(round: usize) -> impl Iterator<Item = String> {
    (12 * round..12 * round + 12).map(module)
}

fn data(prefix: &'static str) -> impl Iterator<Item = String> {
    (0..12).map(move |number| format!("{prefix}{number}.yaml"))
}

fn rename(project: &Project, files: Range<usize>, round: usize) {
    let (old, new) = (format!("fetch{round}("), format!("fetch{}(", round + 1));
    rewrite(project, files.map(module), |_, text| text.replace(&old, &new));
    land(project);
}

fn thread(project: &Project, files: Range<usize>, name: &str) {
    rewrite(project, files.map(module), |number, text| format!("{text}pass({name}, {number});\n"));
    land(project);
}

fn add_feature(project: &Project, round: usize) {
    for file in 0..12 {
        let body: String = (0..40).map(|line| format!("step{round}_{file}_{line}();\n")).collect();
        project.write(&format!("src/feature{round}_{file}.ts"), body);
    }
}

/// The report after six wide changes of one kind.
fn after_six(change: impl Fn(&Project, usize)) -> (Project, Value) {
    let project = calm();
    for round in 0..6 {
        change(&project, round);
        land(&project);
    }
    let report = project.json("trend");
    (project, report)
}

#[test]
fn a_rise_that_contents_explain_is_no_alarm_and_does_not_gate() {
    type Change = fn(&Project, usize);
    let kinds: [(&str, Change); 7] = [
        ("rename", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("fetch0", "load"))
        }),
        ("sweep", |project, round| {
            rewrite(project, modules(round), |file, text| {
                text.replace("check", &format!("verify{file}"))
            });
        }),
        ("tidying", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("  ", "\t"))
        }),
        ("consolidation", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("  check(rows);\n", ""));
            project.write(&format!("src/checked{round}.ts"), "check(rows);\n");
        }),
        ("large-feature", add_feature),
        ("data", |project, round| {
            rewrite(project, data("locales/l"), |file, _| {
                format!("greeting: hello{round}x{file}\n")
            });
        }),
        ("release", |project, round| {
            rewrite(project, data("deploy/e"), |_, _| {
                format!("version: 1.{}.0\ntimeout: 30\n", round + 1)
            });
            project.write("src/version.ts", format!("export default '1.{}.0';\n", round + 1));
        }),
    ];
    for (cause, change) in kinds {
        let (project, report) = after_six(change);
        assert_eq!((&report["verdict"], &report["alarms"]), (&json!("ok"), &json!([])), "{cause}");
        assert_eq!(report["explained"][0]["causes"], json!({cause: 6}));
        project.tornado("check").exits(0);
        // The widths alone are an alarm.
        project
            .shell("tornado changes | tornado scan --order oldest-first --rule calibrated")
            .exits(1);
    }
}

#[test]
fn a_small_change_that_touches_many_files_is_never_explained() {
    type Change = fn(&Project, usize);
    let kinds: [(&str, Change); 11] = [
        ("a value beside a large file", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("30", "60"));
            project.write(&format!("src/large{round}.ts"), "work();\n".repeat(900));
        }),
        ("another constant", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("check(rows)", "check(cells)"));
        }),
        ("a message after a comma", |project, round| {
            rewrite(project, data("locales/l"), |file, text| {
                format!("{},\nkey{round}: word{file}\n", text.trim_end())
            });
        }),
        ("a value in catalogues", |project, round| {
            rewrite(project, data("locales/l"), |file, _| {
                format!("greeting: hello0\nlimit{file}: {round}\n")
            });
        }),
        ("a value", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("30", "60"))
        }),
        ("a parameter", |project, round| {
            rewrite(project, modules(round), |_, text| text.replace("(rows)", "(context, rows)"));
        }),
        ("a comment", |project, round| {
            rewrite(project, modules(round), |_, text| text + "// Mind the tax.\n")
        }),
        ("a setting", |project, round| {
            rewrite(project, data("deploy/e"), |_, text| format!("{text}flag{round}: on\n"))
        }),
        ("a message", |project, round| {
            rewrite(project, data("locales/l"), |file, text| {
                format!("{text}key{round}: word{file}\n")
            });
        }),
        ("a copied block", |project, round| {
            let block: String = (0..40).map(|line| format!("step{line}();\n")).collect();
            rewrite(project, modules(round), |_, text| text + &block);
        }),
        ("an option beside a large file", |project, round| {
            rewrite(project, modules(round), |file, text| {
                format!("{text}pass(option{round}, {file});\n")
            });
            project.write(&format!("src/large{round}.ts"), "work();\n".repeat(900));
        }),
    ];
    for (what, change) in kinds {
        let (_, report) = after_six(change);
        assert_eq!(
            (&report["verdict"], &report["explained"]),
            (&json!("alarm"), &json!([])),
            "{what}"
        );
    }
}

#[test]
fn an_explained_rise_is_told_in_a_sentence_and_the_editor_drops_its_alarm() {
    let project = calm();
    (0..3).for_each(|round| rename(&project, 0..12, round));
    rewrite(&project, data("deploy/e"), |_, text| text.replace("1.0.0", "1.1.0"));
    land(&project);
    let sentence = "Changes are wider because of three renames and a release";
    project
        .tornado("trend --statistics")
        .exits(0)
        .says(sentence)
        .says("The contents of the last 125 changes were read");
    project.tornado("status").says(sentence);
    project.tornado("alarm dismiss --reason sweep").exits(2).says("there is no alarm");

    let mut editor = Editor::start(&project);
    editor.open("src/m0.ts");
    editor.await_lens("src/m0.ts", "files/change");
    editor.until("the lens has no alarm", |editor| {
        editor.lenses("src/m0.ts").iter().all(|lens| !lens.to_string().contains("· alarm"))
    });
    editor.await_no_diagnostic("src", ALARM);
}

#[test]
fn a_mechanical_edit_that_keeps_returning_to_the_same_files_is_an_alarm() {
    let project = calm();
    (0..4).for_each(|round| rename(&project, 0..12, round));
    project.tornado("trend").exits(0).says("four renames");
    rename(&project, 0..12, 4);
    project.tornado("trend").exits(1).says("src/m0.ts in 5 of 5");
    let episodes = &project.json("backtest")["alarm"]["episodes"];
    let [explained, alarm] = [&episodes[0], &episodes[1]];
    assert_eq!(
        (&explained["kind"], &explained["causes"]),
        (&json!("explained"), &json!({"rename": 4}))
    );
    assert_eq!(
        (&alarm["kind"], &alarm["first"]["id"]),
        (&json!("alarm"), &json!(project.git("rev-parse HEAD")))
    );
    project.tornado("backtest").says("because of four renames").says("Alarm in src");
}

#[test]
fn only_edits_that_are_about_one_matter_keep_returning() {
    type Text = fn(usize) -> String;
    fn lines(numbers: Range<usize>, name: &str) -> String {
        numbers.map(|number| format!("{name}{number}(1);\n")).collect()
    }
    // What twelve files hold after each round, and the verdict after six.
    let kinds: [(&str, &str, Text, &str); 4] = [
        ("removals", "ts", |round| lines(round..9, "flag"), "alarm"),
        ("a date", "yaml", |round| format!("cutoff: 2027-01-1{round}\n"), "alarm"),
        ("renames", "ts", |round| lines(0..round, "fresh") + &lines(round..9, "old"), "ok"),
        ("quotes", "ts", |round| lines(0..9, "say").replacen("(1)", "('1')", round), "ok"),
    ];
    for (what, extension, text, verdict) in kinds {
        let project = calm();
        for round in 0..=6 {
            for file in 0..12 {
                project.write(&format!("src/same{file}.{extension}"), text(round));
            }
            land(&project);
        }
        assert_eq!(project.json("trend")["verdict"], verdict, "{what}");
    }
}

#[test]
fn a_subject_does_not_hide_code() {
    let project = calm();
    for (round, subject) in
        ["Fix formatting", "Bump version", "Add license headers"].into_iter().enumerate()
    {
        let mut is_set_aside = Vec::new();
        for line in ["// Ours.\n", "pass(option);\n"] {
            rewrite(&project, modules(round), |_, text| text + line);
            project.commit(subject, &[]);
            is_set_aside
                .push(!project.json("changes --limit 1")["changes"][0]["set_aside"].is_null());
        }
        assert_eq!(is_set_aside, [true, false], "{subject}");
    }
}

#[test]
fn a_revert_and_its_reapplication_are_one_decision() {
    let project = calm();
    thread(&project, 0..12, "coupon");
    for _ in 0..4 {
        project.git("revert --no-edit HEAD");
        project.git("commit --quiet --amend --message 'Work (#999)'");
    }
    assert_eq!(project.json("trend")["explained"][0]["causes"], json!({"revert": 4}));
    project.tornado("check").exits(0);
}

#[test]
fn sweeps_and_features_hide_no_threading_and_the_alarm_names_it() {
    let project = calm();
    for (round, name) in
        ["maxIdle", "keep_alive", "writeChunk", "read_limit"].into_iter().enumerate()
    {
        thread(&project, 0..9, name);
        rename(&project, 20 + 15 * round..35 + 15 * round, 0);
        add_feature(&project, round);
        land(&project);
    }
    let alarm = &project.json("trend")["alarms"][0];
    assert_eq!(alarm["names"], json!(["read_limit", "writeChunk", "keep_alive", "maxIdle"]));
    assert_eq!(alarm["wide_changes"].as_array().unwrap().len(), 4);
    let cause =
        "keep editing m0.ts, m1.ts, m2.ts and m3.ts, to add read_limit, writeChunk and keep_alive";
    project.tornado("check").exits(1).says(cause);
    project
        .tornado("trend")
        .exits(1)
        .says("The rise also holds four renames and four large features");

    // Inside the alarm, a branch is held back for threading, and not for a feature.
    project.git("switch --quiet --create topic");
    add_feature(&project, 9);
    project.tornado("check").exits(0);
    project.git("clean --force --quiet");
    rewrite(&project, modules(0), |_, text| text + "pass(another);\n");
    project.tornado("check").exits(1).says("where an alarm is on");
}

#[test]
fn one_sweep_does_not_excuse_a_few_small_changes_that_are_a_rise_without_it() {
    let project = calm();
    for round in 0..4 {
        rewrite(&project, modules(round), |_, text| text.replace("30", "60"));
        land(&project);
    }
    rename(&project, 50..80, 0);
    project.tornado("trend").exits(1).says("The rise also holds a rename");
}

#[test]
fn a_setting_that_is_switched_back_and_forth_is_no_revert() {
    let project = calm();
    for timeout in [60, 30].repeat(4) {
        rewrite(&project, data("deploy/e"), |_, _| format!("version: 1.0.0\ntimeout: {timeout}\n"));
        land(&project);
    }
    project.tornado("trend").exits(1).says("deploy/e0.yaml in 8 of 8");
}

#[test]
fn a_blobless_clone_says_so_and_explains_nothing() {
    let project = calm();
    (0..4).for_each(|round| rename(&project, 0..12, round));
    project.git("config uploadpack.allowFilter true");
    project.git(&format!(
        "clone --quiet --filter=blob:none file://{} ../clone",
        project.root.display()
    ));
    let clone = project.at("../clone");
    let packs = || std::fs::read_dir(clone.path(".git/objects/pack")).unwrap().count();
    let before = packs();
    clone.tornado("check").exits(1).says("This clone lacks the contents of 4 of them");
    assert_eq!(packs(), before);
    clone.git("fetch --quiet --refetch --no-filter");
    clone.tornado("check").exits(0);
}

#[test]
fn a_folder_that_a_rise_only_brushes_gets_no_alarm() {
    let project = Project::with_git();
    let files = |folder: &str, count| {
        (0..count).map(|file| format!("{folder}/f{file}.rs")).collect::<Vec<_>>()
    };
    let others = [1, 7, 2, 3, 8, 1, 2].map(|width| ("Work", files("web", width)));
    let round = |changed: Vec<String>| others.clone().into_iter().chain([("Work", changed)]);
    project.commit_many((0..25).flat_map(|_| round(files("ci", 1))));
    project.commit_many((0..6).flat_map(|_| round([files("ci", 1), files("api", 6)].concat())));
    let alarms = &project.json("trend")["alarms"];
    assert_eq!((alarms.as_array().unwrap().len(), &alarms[0]["path"]), (1, &json!("api")));
}

#[test]
fn an_alarm_its_hand_off_and_its_goal_have_the_same_figures() {
    let project = calm();
    for (round, width) in [6, 9, 7, 30, 8, 6].into_iter().enumerate() {
        thread(&project, 0..width, &format!("option{round}"));
    }
    let alarm = project.json("trend")["alarms"][0].clone();
    let [recent, baseline] = ["recent", "baseline"].map(|key| alarm[key].as_f64().unwrap());
    let drafted = project.tornado("okr frame draft src --metric files_per_change").exits(0).stdout;
    let draft = drafted.split_whitespace().last().unwrap();
    let target = format!("target = {baseline:.1}");
    assert!(std::fs::read_to_string(draft).unwrap().contains(&target));
    project.tornado(&format!("okr frame record '{draft}'")).exits(0);
    project.tornado("okr read").says(&((recent * 100.0).round() / 100.0).to_string());
    project.tornado("alarm hand-on --decision Options").says(&format!("about {baseline:.1} files"));
}
