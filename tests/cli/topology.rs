//! Clusters on the command line.

use serde_json::{Value, json};
use tornado_testkit::Project;

/// Creates each of the space-separated `names` in `folder`.
fn add(project: &Project, folder: &str, names: &str) {
    for name in names.split(' ') {
        project.write(&format!("{folder}/{name}"), "");
    }
}

fn add_three(project: &Project, folder: &str, extension: &str) {
    add(
        project,
        folder,
        &format!("tax_band.{extension} tax_form.{extension} tax_rate.{extension}"),
    );
}

/// One field of each finding.
fn found(project: &Project, line: &str, field: &str) -> Vec<String> {
    let report = project.tornado(&format!("topology --format json {line}")).exits(0).json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(report["outcome"], if findings.is_empty() { "clean" } else { "drift-found" });
    findings.iter().map(|finding| finding[field].as_str().unwrap().into()).collect()
}

#[test]
fn three_billing_files_in_billing_are_one_finding_that_says_to_drop_the_prefix() {
    let project = Project::without_git();
    add(&project, "src/billing", "billing_parser.ts billing-validator.ts billing-types.ts");
    add(&project, "src/billing", "index.ts billing-a.d.ts billing-a.test.ts billing-a.spec.tsx");
    assert_eq!(found(&project, "", "level"), ["weak"]);
    let finding = &project.json("topology")["findings"][0];
    assert_eq!((&finding["file"], &finding["count"]), (&json!("src/billing"), &json!(3)));
    project.tornado("topology").says("billing-types.ts could be types.ts").says("No history");
}

#[test]
fn every_language_clusters_by_itself_and_not_in_its_excluded_folders() {
    let project = Project::with_git();
    for extension in
        ["c", "cc", "dart", "go", "mjs", "py", "rb", "rs", "mts", "h", "ex", "vue", "svelte"]
    {
        add_three(&project, "lib", extension);
        add_three(&project, "lib/node_modules/x", extension);
    }
    for extension in ["cs", "java", "kt", "php", "swift", "scala"] {
        let names = "TaxBand.? TaxForm.? TaxRate.?".replace('?', extension);
        add(&project, "lib", &names);
        add(&project, "lib/vendor", &names);
    }
    add_three(&project, "web", "dart");
    add_three(&project, "ignored", "go");
    project.write(".gitignore", "ignored/\n");
    assert_eq!(
        found(&project, "--all", "language").join(" "),
        "c cpp csharp dart elixir go java javascript kotlin php python ruby rust scala svelte \
        swift typescript vue"
    );
    assert!(found(&project, "--language Go", "recommendation")[0].contains("package split"));
    assert_eq!(found(&project, "--language c++,ts", "language"), ["cpp", "typescript"]);
    project.tornado("topology --language cobol").exits(2).says("There are c, cpp");
}

#[test]
fn the_advice_takes_the_whole_prefix_and_only_names_that_would_work() {
    for (folder, names, prefix, advice) in [
        (
            "src",
            "OpenSsl.java OpenSslKey.java OpenSslEngine.java OpenSslA.java OpenSslB.java",
            "openssl",
            "src/openssl/",
        ),
        ("src", "ImportJob.java ImportRow.java ImportLog.java", "import", "src/imports/"),
        ("src", "ClassPath.kt ClassName.kt ClassFile.kt", "Class", "src/classes/"),
        ("src", "type_a.rs type_b.rs type_c.rs", "type", "src/types/"),
        ("src", "lambda_a.py lambda_b.py lambda_c.py lambdas.py", "lambda", "src/lambda_files/"),
        ("src", "tax_form_a.go tax_form_b.go tax_form_c.go", "tax_form", "src/taxform/ would be"),
        ("src", "aux_a.c aux_b.c aux_c.c", "aux", "src/auxes/"),
        ("src", "tax_a.go tax_b.go tax_c.go tax/rate.go", "tax", "src/tax/, which exists"),
        ("src/tax", "tax_impl.rs tax_mod.rs tax_zone.rs", "tax", "tax_zone.rs could be zone.rs"),
        ("src/tax", "TaxBand.java TaxForm.java TaxRate.java", "tax", "Leave the names"),
        ("src/tax", "tax_band.rb tax_form.rb tax_rate.rb", "tax", "Leave the names"),
    ] {
        let project = Project::without_git();
        add(&project, folder, names);
        assert_eq!(found(&project, "", "prefix"), [prefix]);
        let given = &found(&project, "", "recommendation")[0];
        assert!(given.contains(advice), "{names}: {given}");
    }
}

#[test]
fn an_answer_that_names_the_first_word_holds_for_the_whole_prefix() {
    let project = Project::without_git();
    add(&project, "src", "tax_form_a.go tax_form_b.go tax_form_c.go");
    for answer in [
        "dismiss = [{prefix = 'tax', reason = 'r'}]",
        "dismiss = [{prefix = 'tax_form', reason = 'r'}]",
        "accepted = [{path = 'src', prefix = 'tax_form', language = 'go', files = 3}]",
        "accepted = [{path = 'src', prefix = 'tax', language = 'go', files = 3}]",
    ] {
        project.write("tornado.toml", format!("[topology]\n{answer}"));
        assert!(found(&project, "", "prefix").is_empty(), "{answer}");
    }
}

#[test]
fn what_a_tool_wrote_is_no_member() {
    for (name, head) in [
        ("tax_x.go", "// Code generated by x. DO NOT EDIT.\r\n"),
        ("tax_x.pb.go", ""),
        ("tax_x.rs", "\u{feff}// @generated\n"),
        ("tax_x.dart", "part of 'tax.dart';\n"),
        ("tax_x.dart", "// GENERATED CODE - DO NOT MODIFY BY HAND\n"),
        ("tax_x.cs", "// <auto-generated>\n"),
        ("tax_a.ts", "/* Generated by x. Do not edit. */\n"),
        ("tax_x.ts", "// @generated\n"),
        ("tax_x.js", "// @generated\n"),
        ("tax_x.py", "# @generated\n"),
    ] {
        let project = Project::without_git();
        let extension = name.rsplit('.').next().unwrap();
        add_three(&project, "lib", extension);
        project.write(&format!("lib/{name}"), head);
        assert_eq!(project.json("topology")["findings"][0]["count"], 3, "{name}");
    }
    let project = Project::without_git();
    add(&project, "src", "TaxBand.java TaxForm.java");
    project.write("src/TaxRate.java", "package a;\n  @Generated\nclass TaxRate {}");
    project.write("lib/tax_run", "#!/usr/bin/env ruby\n").write("lib/tax_notes", "text");
    add(&project, "lib", "tax_band.rb tax_form.rb");
    assert_eq!(found(&project, "", "language"), ["ruby"]);
}

#[test]
fn conventions_are_counted_and_show_only_when_asked_for() {
    let project = Project::without_git();
    add(&project, "src", "get_a.rs get_b.rs get_c.rs");
    assert_eq!(project.json("topology")["hidden"], 1);
    assert!(found(&project, "", "level").is_empty());
    assert_eq!(found(&project, "--all", "level"), ["conventional"]);
    project.write("tornado.toml", "[topology]\nshow = \"conventional\"\n");
    project.tornado("topology").says("the prefix is a verb");
}

#[test]
fn the_projects_name_is_a_convention_in_a_clone_of_any_name() {
    let project = Project::with_git();
    add_three(&project, "lib", "c");
    assert_eq!(found(&project, "--all", "level"), ["weak"]);
    project.git("remote add origin ../elsewhere/tax.git");
    assert_eq!(found(&project, "--all", "level"), ["conventional"]);
}

#[test]
fn python_has_three_more_bands() {
    let project = Project::without_git();
    add(
        &project,
        "app",
        "__init__.py tests_a.py tests_b.py tests_c.py models_a.py models_b.py models_c.py",
    );
    add(&project, "app/pages/work_orders", "work_order_list.py detail.py");
    add(&project, "app/thin", "__init__.py only.py");
    add(&project, "app/space", "__init__.py inner/__init__.py");
    project.write("app/space/inner/__init__.py", "import os\n".repeat(60));
    assert_eq!(found(&project, "", "pattern"), ["pages_route_mirror", "tests_by_prefix"]);
    assert_eq!(
        found(&project, "--all", "file"),
        ["app/pages/work_orders/work_order_list.py", "app/thin", "app"]
    );
    add(&project, "app/tests", "tests_d.py");
    assert_eq!(found(&project, "", "pattern"), ["pages_route_mirror"]);
}

#[test]
fn roots_excludes_sizes_and_descriptors_narrow_the_scan() {
    let project = Project::with_git();
    for folder in ["app", "old", "web"] {
        add_three(&project, folder, "py");
    }
    add_three(&project, "web", "ts");
    let files = |line| found(&project, line, "file").join(" ");
    assert_eq!(files("app ./old/"), "app old");
    assert_eq!(files("--exclude old --exclude '*/tax_band.ts'"), "app web");
    assert_eq!(files("--min-cluster-size 4"), "");
    project.tornado("topology --min-cluster-size 1").exits(2).says("2 or more");
    project.write(".engineering/docs/ignore.md", "\u{feff}## Ignore\r\n- `old/` — dead\r\n");
    assert_eq!(files(""), "app web web");
    project.write(".engineering/docs/find-folder-topology-drift-scope.md", "## Roots\n- app\n");
    assert_eq!(files(""), "app web");
    project.write(
        "tornado.toml",
        "[topology]\nroots = [\"w*\"]\nlanguage-roots.typescript = [\"app\"]\n",
    );
    assert_eq!(found(&project, "", "language"), ["python"]);
    assert_eq!((files(""), files("app")), ("web".into(), "app".into()));
}

#[test]
fn a_bad_root_blocks_the_scan_and_writes_nothing() {
    let project = Project::with_git();
    add_three(&project, "src", "ts");
    let is_blocked = |roots: &str| {
        let line = format!("topology {roots} --output out --format json");
        let report = project.tornado(&line).exits(2).json();
        assert_eq!((&report["outcome"], &report["findings"]), (&json!("scan-blocked"), &json!([])));
        assert!(!project.path("out").exists());
    };
    ["src nowhere", "..", "src/tax_band.ts"].into_iter().for_each(is_blocked);
    for root in ["nowhere", "no*"] {
        project.write("tornado.toml", format!("[topology]\nroots = [\"{root}\"]\n"));
        is_blocked("");
    }
    project.tornado("status").exits(0).says("unknown");
}

#[test]
fn artifacts_hold_every_level_name_the_unreadable_and_never_vary() {
    let project = Project::without_git();
    add_three(&project, "pkg", "go");
    add(&project, "pkg", "tax_rate_test.go get_a.ts get_b.ts get_c.ts");
    project.write("pkg/tax_torn.go", b"caf\xe9");
    project.tornado("topology --output out").exits(0).says("partial").says("pkg/tax_torn.go");
    let names = ["detections.jsonl", "findings.json", "scan.json", "report.md"];
    let read = || names.map(|name| project.read(&format!("out/{name}")));
    let first = read();
    project.tornado("topology --output out").exits(0);
    assert_eq!(first, read());
    assert_eq!(project.path("out").read_dir().unwrap().count(), 4);

    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let (findings, scan) = (parse(&first[1]), parse(&first[2]));
    assert_eq!(findings["findings"], first[0].lines().map(parse).collect::<Value>());
    assert_eq!(findings["findings"][1]["level"], "conventional");
    assert_eq!(findings["scan_meta"]["language"], "mixed");
    assert_eq!(findings["analysis"]["go"]["status"], "partial");
    assert_eq!(findings["analysis"]["typescript"]["status"], "complete");
    assert_eq!(
        scan["summary"],
        json!({"discovered": 8, "eligible": 6, "excluded": 1, "failed": 1})
    );
    assert_eq!(scan["inventory"][6]["reason"], "test-file");
    assert_eq!(scan["errors"][0]["file"], "pkg/tax_torn.go");
    assert!(first[3].contains("drift-found") && first[3].contains("package split"));
}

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

/// The severity of each cluster that `status` has.
fn in_status(project: &Project) -> Vec<String> {
    let findings = project.json("status")["findings"].take();
    let clusters =
        findings.as_array().unwrap().iter().filter(|it| it["code"] == "flat_prefix_cluster");
    clusters.map(|it| it["severity"].as_str().unwrap().into()).collect()
}

#[test]
fn a_weak_cluster_is_news_for_twenty_changes_and_again_when_it_grows() {
    let project = Project::with_git();
    let pass = |changes| project.commit_many((0..changes).map(|_| ("Work", vec!["other.rs"])));
    pass(30);
    project.edit(["src/tax_band.rs", "src/tax_form.rs", "src/tax_rate.rs"]);
    assert_eq!(in_status(&project), ["information"]);
    project.commit("Tax", &[]);
    pass(19);
    assert_eq!(in_status(&project), ["information"]);
    pass(1);
    assert!(in_status(&project).is_empty());
    assert_eq!(found(&project, "", "severity"), ["hint"]);
    project.tornado("report --output ../report.html").exits(0);
    for said in [project.tornado("check --all").stdout, project.read("../report.html")] {
        assert!(!said.contains("start with"), "{said}");
    }

    project.commit("Edit", &["src/tax_band.rs"]);
    project.git("mv src/tax_form.rs src/tax_return.rs");
    assert!(in_status(&project).is_empty());
    project.write("src/tax_zone.rs", "zone");
    assert_eq!(in_status(&project), ["information"]);
    project.tornado("check").says("adds 1 file to a cluster");
    project.tornado("topology").says("One of them is new");
    assert_eq!(project.json("topology --no-history")["findings"][0]["history"], Value::Null);
    project.shell("rm src/tax_zone.rs && git mv src lib").exits(0);
    assert!(in_status(&project).is_empty());
}

#[test]
fn a_first_commit_makes_a_cluster_only_in_a_project_that_is_starting() {
    for (others, severities) in [(5, &["information"][..]), (100, &[])] {
        let project = Project::with_git();
        add_three(&project, "src", "rs");
        project.edit((0..others).map(|number| format!("lib/f{number}.rs"))).commit("Start", &[]);
        assert_eq!(in_status(&project), severities);
    }
}

#[test]
fn source_that_was_not_compared_is_counted_and_named() {
    let project = Project::without_git();
    add_three(&project, "game", "lua");
    add(&project, "src", "main.c main.h only.h main_test.c notes.txt");
    let report = project.json("topology");
    assert_eq!(
        report["not_compared"],
        json!([
            {"kind": "Lua file", "count": 3, "example": "game/tax_band.lua"},
            {"kind": "C or C++ header file", "count": 1, "example": "src/only.h"},
            {"kind": "header", "count": 1, "example": "src/main.h"},
            {"kind": "test file", "count": 1, "example": "src/main_test.c"},
        ])
    );
    project.tornado("topology").says("3 Lua files (such as game/tax_band.lua)");
    let sections = project.json("status")["sections"].take();
    let section = sections.as_array().unwrap().iter().find(|it| it["title"] == "Clusters").unwrap();
    assert_eq!(section["tone"], "unknown");
    assert!(section["summary"].as_str().unwrap().contains("3 Lua files"));
    assert_eq!(project.json("topology src --language c")["not_compared"][0]["kind"], "test file");
}

#[test]
fn the_artifacts_outcome_is_that_of_what_they_hold() {
    let project = Project::without_git();
    for (names, outcome, findings) in
        [("a.rs", "clean", 0), ("get_a.rs get_b.rs get_c.rs", "drift-found", 1)]
    {
        add(&project, "src", names);
        project.tornado("topology --output out").exits(0);
        let written: Value = serde_json::from_str(&project.read("out/findings.json")).unwrap();
        assert_eq!(written["outcome"], outcome);
        assert_eq!(written["findings"].as_array().unwrap().len(), findings);
        assert!(project.read("out/report.md").contains(outcome));
    }
}

#[test]
fn a_preview_marks_names_that_are_taken_and_moves_nothing() {
    let project = Project::without_git();
    add_three(&project, "src", "py");
    add(&project, "src", "tax.py tax/rate.py");
    let moves = &project.json("cluster preview src tax")["moves"];
    assert_eq!(
        moves[0],
        json!({"from": "src/tax.py", "to": "src/tax/__init__.py", "role": "member", "taken": false})
    );
    assert_eq!([&moves[3]["to"], &moves[3]["taken"]], [&json!("src/tax/rate.py"), &json!(true)]);
    assert!(project.path("src/tax_rate.py").exists());
    project.tornado("cluster preview src vat").exits(2).says("no cluster");
    project.tornado("cluster dismiss --prefix vat --reason typo").exits(2).says("no cluster");
    project.tornado("cluster dismiss --prefix tax --reason ' '").exits(2).says("needs a reason");
    assert!(!project.path(".tornado").exists());
}

#[test]
fn the_demo_has_a_strong_and_a_weak_cluster() {
    let project = Project::demo();
    assert_eq!(found(&project, "", "level"), ["weak", "strong"]);
    project.tornado("topology").says("2 clusters (1 strong, 1 weak) in ");
}

#[test]
fn pythons_bands_leave_out_what_a_tool_wrote() {
    let project = Project::without_git();
    add(&project, "app", "tests_a.py tests_b.py");
    for file in ["app/tests_c.py", "app/pages/orders/order_list.py"] {
        project.write(file, "# @generated\n");
    }
    assert!(found(&project, "", "pattern").is_empty());
}

#[test]
fn a_root_that_does_not_parse_is_a_mistake_at_its_place() {
    let project = Project::without_git();
    for line in ["roots = ['src/[']", "language-roots.go = ['src/[']", "roots = ['../src']"] {
        project.write("tornado.toml", format!("[topology]\n{line}\n"));
        project.tornado("status").exits(2).says("tornado.toml:2");
    }
}

#[test]
fn artifacts_never_replace_a_file_of_the_users() {
    for name in ["detections.jsonl", "findings.json", "scan.json", "report.md"] {
        let project = Project::without_git();
        let (file, own) = (format!("src/{name}"), "{\"mine\": true}\n");
        project.write(&file, own);
        project.tornado("topology --output src").exits(2).says("did not write").says(name);
        assert_eq!(project.read(&file), own);
        assert_eq!(project.path("src").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn artifacts_are_replaced_only_while_nobody_has_edited_them() {
    for name in ["detections.jsonl", "findings.json", "scan.json", "report.md"] {
        let project = Project::without_git();
        for folder in ["app", "web"] {
            add_three(&project, folder, "ts");
            project.tornado("topology --output out").exits(0);
        }
        let file = format!("out/{name}");
        let edited = project.read(&file).replace("tax", "vat");
        project.write(&file, &edited).tornado("topology --output out").exits(2).says(name);
        assert_eq!(project.read(&file), edited);
    }
}

#[test]
fn an_unreadable_file_that_is_in_no_cluster_is_named_too() {
    let project = Project::without_git();
    project.write("pkg/main.go", "").write("pkg/torn.go", b"caf\xe9");
    let report = project.json("topology");
    assert_eq!(
        (&report["status"], &report["unreadable"][0]["file"]),
        (&json!("partial"), &json!("pkg/torn.go"))
    );
    project.edit((0..10_000).map(|number| format!("wide/f{number}.go")));
    project.tornado("topology").says("Files in no cluster were not opened");
    project.tornado("topology pkg").says("partial");
    project.tornado("topology --output out").says("partial").says("pkg/torn.go");
}

#[test]
fn config_reads_the_same_in_any_letter_case_and_form_of_accent() {
    let project = Project::without_git();
    add(&project, "cafe\u{301}", "th\u{e9}_vert.go th\u{e9}_noir.go the\u{301}_blanc.go");
    assert_eq!(found(&project, "", "prefix"), ["th\u{e9}"]);
    let scope = "[topology]\nshow = ' Weak'\nlanguage-roots.Go = ['caf\u{e9}']\n";
    assert_eq!(found(project.write("tornado.toml", scope), "", "level"), ["weak"]);
    let dismissal = "dismiss = [{folder = 'caf\u{e9}', prefix = 'THE\u{301}', reason = 'teas'}]";
    assert!(
        found(project.write("tornado.toml", [scope, dismissal].concat()), "", "level").is_empty()
    );
    project.write(
        "tornado.toml",
        "[topology]\n<<<<<<< HEAD\nshow = 'weak'\n=======\n>>>>>>> theirs\n",
    );
    project.tornado("topology").exits(2).says("tornado.toml:2").says("merge conflict");
}

#[cfg(target_os = "linux")]
#[test]
fn a_cluster_in_a_folder_whose_name_is_not_utf8_can_be_accepted() {
    let project = Project::without_git();
    add_three(&project, "pkg", "go");
    project.shell(r#"mv pkg "$(printf 'caf\351')""#).exits(0);
    assert_eq!(found(&project, "", "prefix"), ["tax"]);
    project.tornado("cluster accept").exits(0);
    assert!(found(&project, "", "prefix").is_empty());
}

#[cfg(unix)]
#[test]
fn a_config_that_links_to_nothing_is_not_taken_for_none() {
    let project = Project::without_git();
    project.shell("ln -s ../shared.toml tornado.toml").exits(0);
    project.tornado("topology").exits(2).says("leads nowhere");
}
