//! The answers that tornado saves in `.tornado/`.

use serde_json::{Value, json};
use tornado_testkit::{Editor, Project};

const DISMISS: &str = "cluster dismiss --folder src --prefix pay --reason Agreed";

fn project() -> Project {
    let project = Project::with_git();
    for prefix in ["pay", "tax"] {
        project.edit(["a", "b", "c"].map(|name| format!("src/{prefix}_{name}.ts")));
    }
    project.commit("Start", &[]);
    project
}

fn shown(project: &Project) -> Value {
    let findings = project.json("topology")["findings"].take();
    findings.as_array().unwrap().iter().map(|it| it["prefix"].clone()).collect()
}

#[test]
fn accepting_again_in_two_clones_merges_and_withdraws_what_is_gone() {
    let ours = project();
    ours.tornado("cluster accept").exits(0);
    ours.commit("Accept", &[]);
    ours.git("clone --quiet . ../theirs");
    let theirs = ours.at("../theirs");
    ours.git("rm -q src/pay_a.ts");
    theirs.edit(["src/tax_d.ts"]);
    for clone in [&ours, &theirs] {
        clone.tornado("cluster accept").exits(0);
        clone.commit("Accept again", &[]);
    }
    ours.git("pull --quiet --no-rebase --no-edit ../theirs main");
    assert_eq!(shown(&ours), json!([]));
    ours.tornado("cluster accept").exits(0);
    assert_eq!(ours.git("status --porcelain"), "");
    assert_eq!(shown(ours.edit(["src/pay_a.ts"])), json!(["pay"]));
}

#[test]
fn a_branchs_answer_is_shown_to_the_reviewer_and_holds_in_every_kind_of_clone() {
    let project = project();
    project.git("switch -qc topic");
    let wide = project.commit("Wide", &["src/pay_a.ts", "src/tax_a.ts"]);
    let dismissal = format!("[[history.dismissed]]\nreason = 'Swept'\ncommits = ['{wide}']");
    project.write(".tornado/sweep.toml", dismissal).tornado(DISMISS).exits(0);
    assert!(!project.tornado("check --staged").stdout.contains("Agreed"));
    project.git("add -A");
    project.tornado("check --staged").says("Agreed");
    project.commit("Answer", &[]);
    project.tornado("check").says("For the reviewer").says("Agreed").says("Swept");
    project.shell("git switch -q main; git merge --squash topic; git commit -qm Land").exits(0);
    assert!(!project.tornado("check").stdout.contains("Agreed"));

    project.git("clone -q --bare . ../bare");
    project.git("clone -q --sparse . ../sparse");
    let sparse = project.at("../sparse");
    sparse.git("sparse-checkout set src");
    for clone in [&project, &project.at("../bare"), &sparse] {
        assert_eq!(
            clone.json("changes --at HEAD --limit 1")["changes"][0]["set_aside"],
            "dismissed"
        );
    }
    assert_eq!(shown(&sparse), json!(["tax"]));
    sparse
        .tornado("cluster dismiss --prefix tax --reason Too")
        .exits(2)
        .says("sparse-checkout add");
}

#[test]
fn the_editor_sees_an_answer_come_go_and_break() {
    let project = project();
    let (file, code) = (".tornado/mine.toml", "flat_prefix_cluster");
    project.write(".gitignore", ".tornado\n");
    let mut editor = Editor::start(&project);
    editor.await_diagnostic("src", code);
    project.write(file, "topology.dismiss = [{ folder = 'src', reason = 'Agreed' }]");
    editor.await_no_diagnostic("src", code);
    project.write(file, "\n[[topology.dismiss]]\nflder = 'src'");
    editor.await_diagnostic(file, "invalid_config");
    project.tornado("status").exits(2).says(".tornado/mine.toml:3");
    project
        .write(file, "trend.climb = 9")
        .tornado("check")
        .exits(2)
        .says("belongs in tornado.toml");
    std::fs::remove_file(project.path(file)).unwrap();
    editor.await_diagnostic("src", code);
}
