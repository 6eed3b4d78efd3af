//! What the contents of files say: which clusters are strong.

use serde_json::json;
use tornado_testkit::Project;

use super::found;

/// Writes `tax_NAME.ts` in `src` for each name, which calls the one before it if `is_chain`, and
/// `others` files that each hold `other_code`.
fn add_modules(project: &Project, names: &str, is_chain: bool, others: usize, other_code: &str) {
    let mut before = "log";
    for name in names.split(' ') {
        let code = format!(
            "// Not taxOf_a.\nexport function taxOf_{name}() {{\n  taxOf_{before}();\n}}\n"
        );
        project.write(&format!("src/tax_{name}.ts"), code);
        before = if is_chain { name } else { before };
    }
    for number in 0..others {
        project.write(&format!("src/other{number}.ts"), other_code);
    }
}

#[test]
fn contents_decide_between_clusters_whose_names_look_alike() {
    let uses_all = "taxOf_a(taxOf_b, taxOf_c, taxOf_d, taxOf_e);";
    for (names, is_chain, others, other_code, level, why) in [
        ("a b c d e", true, 15, "", "strong", "the rest of the folder uses none of them"),
        ("a b c d e", true, 15, "taxOf_e();", "strong", "uses only 1 of them"),
        ("a b c d e", false, 15, "", "weak", "too few of them use each other's names"),
        ("a b c d e", true, 15, uses_all, "strong", "they already work as one module"),
        ("a b c d e", true, 6, "", "strong", "they use each other's names"),
        ("a b c d e", true, 2, "", "weak", "they are most of the folder"),
        ("a b c d", true, 16, "", "strong", "they use each other's names"),
        ("a b c d", true, 8, "", "weak", "only a few of them"),
    ] {
        let project = Project::without_git();
        add_modules(&project, names, is_chain, others, other_code);
        let finding = &project.json("topology")["findings"][0];
        assert_eq!(finding["level"], level, "{finding}");
        assert!(finding["reasons"][0].as_str().unwrap().contains(why), "{finding}");
    }
}

#[test]
fn types_are_strong_if_there_are_five_and_the_folder_is_not_built_on_them() {
    for (names, users, level) in
        [("A B C D E", 7, "strong"), ("A B C D E", 9, "weak"), ("A B C D", 0, "weak")]
    {
        let project = Project::without_git();
        for name in names.split(' ') {
            let code = format!("package shop;\nclass Tax{name} {{\n  TaxA first;\n}}\n");
            project.write(&format!("src/Tax{name}.java"), code);
        }
        for number in 0..16 {
            let code = if number < users { "TaxA owed;" } else { "" };
            project.write(&format!("src/Other{number}.java"), code);
        }
        assert_eq!(found(&project, "", "level"), [level], "{names}, {users} users");
    }
}

#[test]
fn go_files_that_hold_one_types_methods_are_no_package() {
    for (receivers, owner, level) in [
        ("Tax Tax Tax Tax Tax", "tax_0", "weak"),
        ("Tax Tax Tax Band Form", "tax_0", "strong"),
        ("Tax Tax Tax Band Form", "other0", "weak"),
    ] {
        let project = Project::without_git();
        for number in 0..16 {
            project.write(&format!("shop/other{number}.go"), "package shop\n");
        }
        for (at, name) in receivers.split(' ').enumerate() {
            let code =
                format!("package shop\nfunc (it *{name}[T]) rateOf{at}() {{\n\tit.rateOf0()\n}}\n");
            project.write(&format!("shop/tax_{at}.go"), code);
        }
        let owner = format!("shop/{owner}.go");
        project.write(&owner, project.read(&owner) + "type Tax struct{}\n");
        assert_eq!(found(&project, "", "level"), [level], "{receivers} in {owner}");
    }
}

#[test]
fn an_import_joins_files_whose_names_have_a_second_extension() {
    let project = Project::without_git();
    add_modules(&project, "a", false, 15, "");
    for name in ["band", "form", "rate", "year", "zone"] {
        project.write(&format!("src/cart-{name}.svelte.ts"), "import './cart-band.svelte';\n");
    }
    assert_eq!(found(&project, "", "level"), ["strong"]);
}

#[test]
fn a_change_that_lowers_a_level_and_moves_nothing_does_not_pass_the_gate() {
    let project = Project::with_git();
    project.commit_many((0..20).map(|_| ("Work", vec!["other.rs"])));
    add_modules(&project, "a b c d", true, 16, "");
    project.commit("Start", &[]);
    let check_after = |script: &str| {
        project.shell(&format!("set -e; cd src; {script}; git add --all")).exits(0);
        let runs =
            ["", "--staged"].map(|how| project.tornado(&format!("check --fail-on clusters {how}")));
        project.git("reset --quiet --hard");
        runs
    };
    for trick in [
        "touch tax_x.ts tax_y.ts tax_z.ts tax_w.ts tax_v.ts",
        "cat tax_?.ts >decoy.ts",
        "for f in tax_a.ts tax_b.ts; do echo '// @generated' | cat - $f >x; mv x $f; done",
    ] {
        for run in check_after(trick) {
            run.exits(1).says("moves no file out of a cluster that was strong");
        }
    }
    for run in check_after("mkdir tax; for n in a b c d; do mv tax_$n.ts tax/$n.ts; done") {
        run.exits(0);
    }
}

#[test]
fn names_decide_where_members_are_too_large_to_read() {
    let project = Project::without_git();
    add_modules(&project, "a b c d e", false, 15, "");
    project.write("src/tax_a.ts", "taxOf_b(taxOf_c, taxOf_d, taxOf_e);\n".repeat(120_000));
    let finding = &project.json("topology")["findings"][0];
    assert_eq!((&finding["level"], &finding["count"]), (&json!("strong"), &json!(5)));
    project.tornado("topology").says("1 file too large");
}

#[test]
fn a_commit_is_graded_by_what_is_staged() {
    let project = Project::with_git();
    project.commit_many((0..20).map(|_| ("Work", vec!["other.rs"])));
    add_modules(&project, "a b c d e", true, 15, "");
    project.git("add --all");
    add_modules(&project, "a b c d e", false, 15, "");
    project.tornado("check --fail-on clusters").exits(0);
    project.tornado("check --staged --fail-on clusters").exits(1).says("tax");
}
