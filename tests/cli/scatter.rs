//! Scattered decisions, and their spread as a goal.

use serde_json::{Value, json};
use tornado_testkit::Project;

pub const FILES: [&str; 3] = ["src/app.go", "src/options.go", "src/server.go"];
const OPTIONS: [&str; 5] = ["read_timeout", "max_header", "idle_limit", "keep_alive", "max_chunk"];
const START: &str = "package main\n\nfunc start() {}\n";

pub fn append(project: &Project, file: &str, line: &str) {
    project.write(file, format!("{}{line}\n", project.read(file)));
}

/// A project with `files`, into which each of `names` then goes in a change of its own.
fn threaded(files: &[&str], names: &[&str]) -> Project {
    let project = Project::with_git();
    thread(&project, files, names);
    project
}

fn thread(project: &Project, files: &[&str], names: &[&str]) {
    for file in files.iter().filter(|file| !project.path(file).exists()) {
        project.write(file, format!("// {file}\n{START}"));
    }
    project.commit("Start", &[]);
    for name in names {
        for (number, file) in files.iter().enumerate() {
            let spelling = if number == 1 { name.to_string() } else { name.to_uppercase() };
            append(project, file, &format!("use{number}({spelling})"));
        }
        project.commit(&format!("Add {name}"), &[]);
    }
}

pub fn options() -> Project {
    threaded(&FILES, &OPTIONS)
}

fn decisions(project: &Project, line: &str) -> Vec<Value> {
    project.json(line)["decisions"].as_array().unwrap().clone()
}

fn sets(project: &Project) -> Vec<Value> {
    decisions(project, "scatter").iter().map(|decision| decision["files"].clone()).collect()
}

#[test]
fn names_threaded_four_times_are_a_decision_with_its_places() {
    let project = threaded(&FILES, &OPTIONS[..3]);
    project.tornado("scatter").exits(0).says("No scattered decision");
    thread(&project, &FILES, &OPTIONS[3..]);
    let [found] = &decisions(&project, "scatter")[..] else { panic!() };
    assert_eq!((&found["files"], &found["spread"]), (&json!(FILES), &json!(3)));
    assert_eq!(found["changes"][4]["id"], project.git("rev-parse HEAD"));
    assert_eq!(found["changes"][4]["names"], json!(["MAX_CHUNK"]));
    let page = project.tornado("scatter src/app.go").exits(0);
    page.says("takes edits in 3 files").says("5 times").says("src/options.go:9 use1(max_chunk)");
    project.tornado("status").exits(0).says("1 scattered decision");
    assert_eq!(project.json("status")["findings"][0]["code"], "scattered_decision");
    project.tornado("report --output r.html").exits(0);
    assert!(project.read("r.html").contains("src/options.go:9"));

    assert_eq!(
        decisions(&project, "scatter --at HEAD~1")[0]["changes"][3]["names"][0],
        "KEEP_ALIVE"
    );
    assert!(decisions(&project, "scatter --at HEAD~2").is_empty());
    project.git("clone --quiet --bare . ../bare");
    assert_eq!(sets(&project.at("../bare")), [json!(FILES)]);
    project.write("lib/other.go", START);
    assert!(decisions(&project, "scatter lib").is_empty());
    project.tornado("scatter nowhere").exits(2).says("there is no nowhere");
}

#[test]
fn comments_renamings_headers_and_translations_are_no_decisions() {
    for files in [&["a.c", "a.h"][..], &["de/text.json", "en/text.json", "fr/text.json"]] {
        assert!(sets(&threaded(files, &OPTIONS)).is_empty(), "{files:?}");
    }
    let project = threaded(&FILES, &["first_name"]);
    for name in OPTIONS {
        for file in FILES {
            project.write(file, format!("{START}run({name})\n"));
        }
        project.commit("Rename", &[]);
        FILES.iter().for_each(|file| append(&project, file, &format!("// see_{name}")));
        project.commit("Explain", &[]);
    }
    assert!(sets(&project).is_empty());
}

#[test]
fn sets_merge_follow_renames_and_rank_by_cost() {
    let project = threaded(&FILES, &OPTIONS[..2]);
    project.git("mv src/app.go src/boot.go");
    let wider = ["src/boot.go", "src/flags.go", "src/options.go", "src/server.go"];
    thread(&project, &wider, &["tls_cert", "tls_key", "tls_client", "tls_version"]);
    let routes = ["web/a.ts", "web/b.ts", "web/c.ts"];
    thread(&project, &routes, &["list_users", "list_teams", "list_roles", "list_keys"]);
    assert_eq!(sets(&project), [json!(wider), json!(routes)]);

    project.git("mv web/c.ts web/d.ts");
    assert_eq!(sets(&project)[1], json!(["web/a.ts", "web/b.ts", "web/d.ts"]));
}

#[test]
fn a_decision_that_has_stopped_is_dropped() {
    let project = options();
    project.commit_many((0..160).map(|_| ("Other work", vec!["lib/other.go"])));
    assert!(sets(&project).is_empty());
}

#[test]
fn two_files_that_gain_the_same_functions_mirror_each_other() {
    let project = threaded(&["disk/store.go", "memory/store.go", "a.c", "a.h"], &[]);
    for name in OPTIONS {
        append(&project, "disk/store.go", &format!("func (s *Disk) Get_{name}() {{\n}}"));
        append(&project, "memory/store.go", &format!("func (s *Memory) Get_{name}() {{\n}}"));
        append(&project, "a.c", &format!("int set_{name}(void) {{\n}}"));
        append(&project, "a.h", &format!("int set_{name}(void);"));
        project.commit("Store more", &[]);
    }
    assert_eq!(sets(&project), [json!(["disk/store.go", "memory/store.go"])]);
    assert_eq!(decisions(&project, "scatter")[0]["functions"], OPTIONS.len() + 1);
    project.git("rm --quiet memory/store.go");
    assert_eq!(decisions(&project, "scatter")[0]["standing"], "gathered");
}

#[test]
fn acceptances_quiet_their_own_decision_and_merge_with_git() {
    let project = options();
    let routes = ["src/app.go", "src/routes.go", "src/server.go"];
    thread(&project, &routes, &["list_users", "list_teams", "list_roles", "list_keys"]);
    let standings = || -> Vec<_> {
        decisions(&project, "scatter").iter().map(|it| it["standing"].clone()).collect()
    };
    project.tornado("decision accept src/options.go --reason ' '").exits(2);
    project.tornado("decision accept README.md --reason x").exits(2).says("not a file of any");
    project.git("switch --quiet --create theirs");
    project.tornado("decision accept src/routes.go --reason 'one for each layer'").exits(0);
    assert_eq!(standings(), ["open", "accepted"]);
    project.commit("Accept routes", &[]);
    project.git("switch --quiet -");
    project.tornado("decision accept src/options.go --reason 'a file format'").exits(0);
    project.commit("Accept options", &[]);
    project.git("merge --quiet --no-edit theirs");
    assert_eq!(project.json("status")["findings"], json!([]));

    project.git("mv src lib");
    project.commit("Move", &[]);
    assert_eq!(standings(), ["accepted", "accepted"]);
    project.tornado("scatter").says("Accepted: a file format").says("lib/options.go:9");
}

#[test]
fn the_backtest_says_whether_a_decision_happened_again() {
    let project = options();
    project.commit_many((0..4).map(|_| ("Other work", vec!["lib/other.go"])));
    thread(&project, &FILES, &["max_streams"]);
    let replay = &project.tornado("backtest --format json").json()["scatter"];
    assert_eq!(
        (&replay["decisions"][0]["times_since"], &replay["recurred"]),
        (&json!(1), &json!(1.0))
    );
}

#[test]
fn a_clone_without_contents_says_unknown() {
    let project = options();
    project.git("config uploadpack.allowFilter true");
    project
        .git(&format!("clone --quiet --filter=blob:none file://{} ../c", project.root.display()));
    project.at("../c").tornado("scatter").exits(0).says("this clone lacks contents");
    let sections = project.at("../c").json("status")["sections"].as_array().unwrap().clone();
    assert_eq!(sections.iter().find(|it| it["title"] == "Scatter").unwrap()["tone"], "unknown");
}

/// On a branch, with a drafted goal recorded.
fn with_goal() -> Project {
    let project = options();
    let draft = project.json("okr frame draft src/app.go --metric spread");
    project.write("../goal.toml", draft["text"].as_str().unwrap());
    project.tornado("okr frame record ../goal.toml --run g").exits(0);
    project.commit("Set a goal", &[]);
    project.git("switch --quiet --create repair");
    project
}

/// Its value, and whether the goal is met.
fn objective(project: &Project) -> (Value, Value) {
    let status = project.json("okr status --run g");
    (status["objective"]["value"].clone(), status["win"].clone())
}

#[test]
fn a_repair_shows_on_its_branch_and_meets_its_goal_before_and_after_it_lands() {
    let project = with_goal();
    assert_eq!(objective(&project), (json!(3.0), json!(false)));
    project.git("rm --quiet src/app.go");
    project.write("src/server_test.go", "check(max_chunk, keep_alive, idle_limit)\n");
    project.tornado("scatter").says("were in 3 files each, and are now in 2");
    assert_eq!(objective(&project), (json!(2.0), json!(true)));

    project.commit("Gather the options", &[]);
    project.git("switch --quiet -");
    project.git("merge --quiet repair");
    assert!(sets(&project).is_empty());
    assert_eq!(objective(&project), (json!(2.0), json!(true)));
}

#[test]
fn a_repair_counts_though_some_names_have_other_users() {
    let project = options();
    project.write("lib/user.go", "use(read_timeout, max_header)\n").commit("Use two", &[]);
    project.write(FILES[0], "use(idle_limit)\n");
    project.tornado("scatter").says("were in 3 files each, and are now in 2");
}

#[test]
fn hiding_the_lines_lowers_no_spread() {
    const MARKER: &str = "// Code generated by hand. DO NOT EDIT.\n";
    for (file, head) in [
        ("src/app.gen.go", ""),
        ("src/more.go", MARKER),
        ("vendor/app.go", ""),
        ("tests/app.go", ""),
        ("local/deep/app.go", ""),
        ("local/app.c", ""),
        ("dist/app.go", ""),
    ] {
        let project = with_goal();
        let lines = project.read("src/app.go");
        project.write("src/app.go", START).write(".gitignore", "local/\ndist/\n");
        project.write(file, format!("{head}{lines}"));
        let (value, reached) = objective(&project);
        assert_eq!((value, reached), (json!(3.0), json!(false)), "{file}");
    }
    let project = with_goal();
    project.write("src/app.go", format!("{MARKER}{}", project.read("src/app.go")));
    assert_eq!(objective(&project), (Value::Null, json!(false)));
}

#[test]
fn a_generated_file_that_knew_the_names_hides_their_lines_too() {
    let project = options();
    let known = format!("doc({})\n", OPTIONS.join(", "));
    project.write("src/api.gen.go", &known).commit("Generate", &[]);
    let lines = project.read("src/app.go");
    project.write("src/app.go", START).write("src/api.gen.go", format!("{known}more()\n"));
    assert!(project.json("scatter").to_string().contains("\"spread\":2"));
    project.write("src/api.gen.go", format!("{known}{lines}"));
    assert_eq!(decisions(&project, "scatter")[0]["spread"], 3);
}

#[test]
fn a_stale_build_does_not_undo_a_repair() {
    let project = with_goal();
    for file in FILES {
        project.write(&file.replace("src", "dist"), project.read(file));
    }
    project.write(".gitignore", "dist/\n").write("src/app.go", format!("{START}use0(option)\n"));
    assert_eq!(objective(&project), (json!(2.0), json!(true)));
}

#[test]
fn another_spelling_in_one_file_lowers_no_spread() {
    let project = with_goal();
    let lines = project.read("src/app.go");
    for respelt in [lines.replace("use0(", "take(CLI_"), lines.replace('_', "_X")] {
        project.write("src/app.go", respelt);
        assert_eq!(objective(&project), (json!(3.0), json!(false)));
    }
}

#[test]
fn a_half_done_repair_or_a_renaming_meets_no_goal() {
    let project = with_goal();
    project.write("src/app.go", format!("{START}use0(READ_TIMEOUT, MAX_HEADER)\n"));
    assert_eq!(objective(&project), (json!(2.0), json!(false)));
    for file in FILES {
        project.write(file, format!("{START}run(other_words)\n"));
    }
    assert_eq!(objective(&project).1, false);
    project.tornado("okr switch --run g").exits(0);
    project.tornado("okr read --run g").exits(2).says("renamed");
}
