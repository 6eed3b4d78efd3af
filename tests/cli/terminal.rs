//! The terminal's manners, and the commands that belong to no one feature.

use tornado_testkit::{Project, Run, binary};

/// What a terminal of 80 columns receives.
#[cfg(target_os = "linux")]
fn in_terminal(project: &Project, line: &str) -> String {
    project
        .shell(&format!("TERM=xterm script -qec 'stty cols 80 rows 24; {line}' /dev/null"))
        .stdout
}

#[cfg(target_os = "linux")]
#[test]
fn status_leads_with_a_list_that_fits_one_screen() {
    let project = Project::demo();
    let screen = in_terminal(&project, "NO_COLOR=1 tornado status");
    let screen = screen.rsplit("\r\u{1b}[K").next().unwrap();
    assert!(screen.lines().count() < 24, "{screen}");
    assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
    assert!(screen.lines().nth(1).unwrap().contains("getting wider"), "{screen}");
}

#[cfg(target_os = "linux")]
#[test]
fn colour_is_for_terminals_that_want_it() {
    let project = Project::demo();
    let has_colour = |output: String| output.contains("\u{1b}[0m");
    assert!(has_colour(in_terminal(&project, "tornado status")));
    assert!(!has_colour(in_terminal(&project, "NO_COLOR=1 tornado status")));
    assert!(!has_colour(in_terminal(&project, "tornado status | cat")));
    assert_eq!(project.tornado("status").exits(0).stderr, "");
}

#[test]
fn status_keeps_to_a_path_from_any_folder() {
    let project = Project::demo();
    let (all, here) = (project.json("status"), project.at("src").json("status billing"));
    assert_eq!(here, project.at("..").json("-C project status src/billing"));
    assert!(
        (1..all["findings"].as_array().unwrap().len())
            .contains(&here["findings"].as_array().unwrap().len())
    );
    project.tornado("status nowhere").exits(2).says("there is no nowhere");
    project.tornado("status ..").exits(2).says("outside the project");
    project.tornado("-C nowhere status").exits(2).says("cannot open nowhere");
}

#[test]
fn since_says_what_got_better_and_worse() {
    let project = Project::with_git();
    let cluster = |folder: &str| {
        ["parser", "types", "validator"].map(|part| format!("{folder}/billing_{part}.ts"))
    };
    project.commit_many([("Start", cluster("old").to_vec())]);
    project.commit_many((0..60).map(|number| ("Work", vec![format!("pay/f{}.rs", number % 9)])));
    project.tornado("status --since 7d").exits(0).says("Nothing got better or worse");
    project.git("rm -rq old");
    project.edit(cluster("new"));
    for _ in 0..10 {
        project
            .edit((0..9).map(|file| format!("pay/f{file}.rs")))
            .shell("git add -A && git commit -qm Wide")
            .exits(0);
    }
    project.tornado("hunt probe pay --lens correctness --find 'off by one'").exits(0);
    let since = &project.json("status --since 7d")["since"];
    assert_eq!(since["better"], serde_json::json!(["the billing cluster in old is gone"]));
    for worse in [
        "an alarm started in pay",
        "10 changes averaged",
        "the billing cluster in new is new",
        "reviews of pay found 1 bug",
    ] {
        assert!(since["worse"].to_string().contains(worse), "{since}");
    }
    project.tornado("status --since soon").exits(2).says("such as");
}

#[test]
fn init_writes_a_valid_file_once_whose_suggestions_are_valid_too() {
    let project = Project::with_git();
    project.tornado("init --agents").exits(0).says("tornado check");
    assert!(!project.path("tornado.toml").exists());
    project.tornado("init").exits(0);
    project.tornado("status").exits(0);
    let written = project.read("tornado.toml");
    let uncommented: Vec<_> =
        written.lines().map(|line| if line.contains(" = ") { &line[2..] } else { line }).collect();
    project.write("tornado.toml", uncommented.join("\n")).tornado("status").exits(0);
    project.tornado("init").exits(2).says("already exists");
    assert_eq!(project.read("tornado.toml"), uncommented.join("\n"));
}

#[test]
fn completions_complete() {
    let project = Project::without_git();
    let complete = "source <(tornado completions bash); COMP_WORDS=(tornado hunt pro); COMP_CWORD=2; _tornado tornado pro hunt; echo $COMPREPLY";
    assert_eq!(project.shell(complete).exits(0).stdout, "probe\n");
    for shell in ["zsh", "fish", "powershell"] {
        project.tornado(&format!("completions {shell}")).exits(0).says("sensitivity");
    }
}

#[test]
fn bad_usage_and_undelivered_output_are_no_verdict() {
    let project = Project::with_git();
    for line in [
        "",
        "stauts",
        "hunt",
        "status --format yaml",
        "changes --format sarif",
        "changes --all --limit 3",
    ] {
        project.tornado(line).exits(2);
    }
    project.tornado("--version").exits(0).says("tornado ");
    if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
        Run::of(project.command(binary()).arg("status").stdout(full))
            .exits(2)
            .says("not delivered");
    }
}
