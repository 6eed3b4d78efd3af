//! What the contents of files say: which clusters are strong.

use serde_json::{Value, json};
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
        ("a b c d e", true, 15, uses_all, "weak", "much of the folder is built on them"),
        ("a b c d e", true, 6, "", "strong", "they use each other's names"),
        ("a b c d e", true, 2, "", "weak", "they are most of the folder"),
        ("a b c d e", true, 6, "taxOf_e();", "weak", "much of the folder is built on them"),
        ("a b c d", true, 16, "", "weak", "too little code"),
        ("a b c d", true, 8, "", "weak", "only a few of them"),
    ] {
        let project = Project::without_git();
        add_modules(&project, names, is_chain, others, other_code);
        let finding = &project.json("topology")["findings"][0];
        assert_eq!(finding["level"], level, "{finding}");
        assert!(finding["reasons"][0].as_str().unwrap().contains(why), "{finding}");
    }
}

/// In `shop`, a file of `lines` lines of code for each name, and others up to `folder_files`.
struct Folder {
    names: &'static str,
    lines: usize,
    are_joined: bool,
    users: usize,
    folder_files: usize,
}

impl Folder {
    fn finding(&self) -> Value {
        let project = Project::without_git();
        let names: Vec<_> = self.names.split(' ').collect();
        let extension = names[0].rsplit('.').next().unwrap();
        for (at, name) in names.iter().enumerate() {
            let call = if self.are_joined { "  rateOf0();\n" } else { "  log();\n" };
            let body = format!("{call}\n  // No code.\n").repeat(self.lines - 2);
            project.write(&format!("shop/{name}"), format!("func rateOf{at}() {{\n{body}}}\n"));
        }
        for number in 0..self.folder_files - names.len() {
            let code = if number < self.users { "rateOf0(rateOf1);" } else { "" };
            project.write(&format!("shop/other{number}.{extension}"), code);
        }
        project.json("topology")["findings"][0].take()
    }
}

#[test]
fn each_doubt_doubles_the_code_that_makes_a_cluster_strong() {
    let (modules, types) = (
        "tax_a.ts tax_b.ts tax_c.ts tax_d.ts tax_e.ts",
        "TaxAx.java TaxBy.java TaxCo.java TaxDo.java TaxEx.java",
    );
    let plain = Folder { names: modules, lines: 0, are_joined: true, users: 11, folder_files: 40 };
    let go_type = "tax.go tax_a.go tax_b.go tax_c.go tax_d.go";
    for (folder, needed) in [
        (Folder { ..plain }, 330_usize),
        (Folder { names: "tax.ts tax_a.ts tax_b.ts tax_c.ts tax_d.ts", ..plain }, 660),
        (Folder { are_joined: false, ..plain }, 660),
        (Folder { users: 12, ..plain }, 660),
        (Folder { folder_files: 39, ..plain }, 660),
        (Folder { users: 1, folder_files: 19, ..plain }, 1320),
        (Folder { names: "TaxAx.tsx TaxBy.tsx TaxCo.tsx TaxDo.tsx TaxEx.tsx", ..plain }, 330),
        (Folder { names: types, ..plain }, 660),
        (Folder { names: types, users: 0, ..plain }, 660),
        (Folder { names: "tax_a.go tax_b.go tax_c.go tax_d.go tax_e.go", ..plain }, 660),
        (Folder { names: go_type, ..plain }, 1320),
        (Folder { names: go_type, users: 12, folder_files: 20, ..plain }, 2000),
    ] {
        // The largest of the five does not count.
        let lines = needed.div_ceil(4);
        let [weak, strong] = [lines - 1, lines].map(|lines| Folder { lines, ..folder }.finding());
        assert_eq!([&weak["level"], &strong["level"]], ["weak", "strong"], "{weak} {strong}");
        assert_eq!(strong["contents"]["lines"], lines * 5);
        assert!(strong["reasons"].to_string().contains("00 lines of code"), "{strong}");
    }
}

#[test]
fn one_large_file_does_not_carry_its_helpers() {
    let project = Project::without_git();
    add_modules(&project, "a b c d", true, 40, "");
    project.write("src/tax_a.ts", project.read("src/tax_a.ts") + &"log();\n".repeat(5000));
    assert_eq!(found(&project, "", "level"), ["weak"]);
    project.tornado("topology").says("too little code");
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
    add_modules(&project, "a b c d e", true, 15, "");
    project.commit("Start", &[]);
    let check_after = |script: &str| {
        project.shell(&format!("set -e; cd src; {script}; git add --all")).exits(0);
        let runs =
            ["", "--staged"].map(|how| project.tornado(&format!("check --fail-on clusters {how}")));
        project.git("reset --quiet --hard");
        runs
    };
    for trick in [
        "touch tax_x.ts",
        "cat tax_?.ts >decoy.ts",
        "for f in tax_a.ts tax_b.ts; do echo '// @generated' | cat - $f >x; mv x $f; done",
    ] {
        for run in check_after(trick) {
            run.exits(1).says("moves no file out of a cluster that was strong");
        }
    }
    for run in check_after("mkdir tax; for n in a b c d e; do mv tax_$n.ts tax/$n.ts; done") {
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
