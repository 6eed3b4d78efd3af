//! What `check` says of the change itself.

use serde_json::json;
use tornado_testkit::Project;

use super::{alarmed, calm, files, land};
use crate::cli::hotspots::{HOT, functions, with_a_hotspot};
use crate::cli::scatter::{FILES, append, options};

/// The code and message of each finding of the review.
fn found(project: &Project) -> Vec<String> {
    let findings = project.json("check")["review"]["findings"].take();
    let said =
        |it: &serde_json::Value| ["code", "message"].map(|key| it[key].as_str().unwrap()).join(" ");
    findings.as_array().unwrap().iter().map(said).collect()
}

fn parts(folder: &str, prefix: &str, count: usize) -> Vec<String> {
    let words = ["tax", "total", "mail", "print", "draft", "number"];
    words[..count].iter().map(|word| format!("{folder}/{prefix}_{word}.ts")).collect()
}

#[test]
fn a_small_clean_branch_gets_few_words_and_all_keeps_the_rest() {
    let project = alarmed();
    for number in 0..40 {
        project.edit(parts(&format!("shop{number}"), "invoice", 3));
    }
    project.commit("Old clusters (#1)", &[]);
    project.git("switch -qc topic");
    project.commit("Small", &["lib/new.rs", "shop1/invoice_tax.ts"]);
    let inherited = project.json("check")["findings"].as_array().unwrap().len();
    assert!(inherited >= 40);
    for format in ["text", "markdown"] {
        let run = project.tornado(&format!("check --format {format}")).exits(0);
        let run = run
            .says("touches 2 source files and 2 lines")
            .says("A change here usually touches 2 files");
        let said = run.says(&format!("{inherited} findings")).stdout;
        assert!(said.split_whitespace().count() < 100 && !said.contains("invoice"), "{said}");
    }
    assert_eq!(project.tornado("check --format github").stdout, "");
    assert_eq!(project.tornado("check --all").stdout.matches("\"invoice\"").count(), 40);
    assert_eq!(project.tornado("check --all --format github").stdout.lines().count(), inherited);
}

#[test]
fn it_says_how_large_the_change_is_and_what_it_could_not_count() {
    let project = calm();
    project.edit(["README.md"]).tornado("check").says("edits no source file");
    project.write("lib/big.rs", "work();\n".repeat(4000));
    project
        .tornado("check")
        .exits(0)
        .says("4,000 lines (+4,000 -0)")
        .says("more lines than any of the last");
    project.write("lib/data.rs", b"\0").tornado("check").says("not counting the lines of 1 file");
}

#[test]
fn it_says_what_explains_a_wide_change() {
    let project = calm();
    let write = |name| {
        files("lib", 12)
            .iter()
            .for_each(|file| _ = project.write(file, format!("// {file}\n{name}();\n")))
    };
    write("charge_card");
    project.commit("Library (#1)", &[]);
    project.git("switch -qc topic");
    project.tornado("check").exits(0).says("There is no change to review");
    write("take_payment");
    project.tornado("check").exits(0).says("It looks like a rename");
}

#[test]
fn it_names_a_partner_that_was_left_out() {
    let project = calm();
    project.commit_many((0..8).map(|_| ("Endpoint (#1)", vec!["web/api.ts", "web/router.ts"])));
    project.edit(["web/api.ts"]).tornado("check").exits(0).says("web/router.ts");
    assert!(found(&project)[0].starts_with("missing_partner"));
    project.edit(["web/router.ts"]);
    assert_eq!(found(&project), [""; 0]);
}

#[test]
fn the_review_of_work_on_the_default_branch_leaves_out_its_alarm() {
    let project = alarmed();
    project.edit(["lib/new.rs"]).tornado("check").exits(1);
    assert_eq!(found(&project), [""; 0]);
    project.edit(files("pay", 9));
    assert!(found(&project)[0].contains("This change touches 10 files where an alarm is on"));
}

#[test]
fn a_cluster_is_the_changes_only_if_it_starts_feeds_or_clears_it() {
    let project = calm();
    let units = (0..20).map(|number| format!("shop/unit{number}.ts"));
    project.edit(parts("shop", "invoice", 5)).edit(parts("shop", "basket", 2)).edit(units);
    project.commit("Shop (#1)", &[]);
    project.edit(parts("shop", "invoice", 1));
    assert_eq!(found(&project), [""; 0]);

    project.edit(["shop/basket_mail.ts", "shop/invoice_number.ts"]);
    let [fed, started] = &found(&project)[..] else { panic!("{:?}", found(&project)) };
    assert!(fed.contains("adds 1 file to a cluster") && fed.contains("invoice"), "{fed}");
    assert!(started.contains("starts a cluster") && started.contains("basket"), "{started}");
    project
        .tornado("check --format github")
        .says("file=shop/invoice_number.ts,")
        .says("file=shop/basket_mail.ts,");
    assert!(!project.tornado("check").stdout.contains("there before"));

    project.commit("More (#2)", &[]);
    project.git("mv shop store");
    assert_eq!(found(&project), [""; 0]);
    assert_eq!(project.json("check")["review"]["better"], json!([]));
    project.shell("git mv store shop && git rm -q shop/basket_*").exits(0);
    project.tornado("check").says("It clears the cluster \"basket\" in shop");
}

#[test]
fn a_decision_is_scattered_further_by_a_new_name_or_a_new_file_and_gathered_by_a_repair() {
    let project = options();
    let scattered =
        || Vec::from_iter(found(&project).into_iter().filter(|it| it.starts_with("scattered")));
    FILES.iter().for_each(|file| append(&project, file, "// see max_streams"));
    assert_eq!(scattered(), [""; 0]);
    FILES.iter().for_each(|file| append(&project, file, "use(max_streams)"));
    assert!(scattered()[0].contains("\"max_streams\" goes into app.go, options.go and server.go"));
    project.tornado("check --format github").says(",line=11,title=tornado scattered_decision");
    project.tornado("decision accept src/app.go --reason 'a file format'").exits(0);
    assert_eq!(scattered(), [""; 0]);

    project.shell("git reset --hard && git clean -fd").exits(0);
    project.write("src/flags.go", format!("// Flags.\n{}", project.read("src/options.go")));
    assert!(scattered()[0].contains("were in 3 files each, and are now in 4"));
    project.tornado("check --format github").says("::warning file=src/flags.go,line=6,");

    project.shell("git clean -fd && git checkout HEAD~5 src/app.go src/server.go").exits(0);
    assert_eq!(scattered(), [""; 0]);
    project.tornado("check").says("It brings a scattered decision together").says("are now in 1");
}

#[test]
fn growing_a_hotspot_by_much_is_a_finding_that_can_gate() {
    let project = with_a_hotspot();
    land(&project, "other", [1; 20]);
    project.git("switch -qc topic");
    let gate = || project.tornado("check --fail-on hotspots");
    project.write("src/calm.ts", functions(1000..3000)).write(HOT, functions(0..210));
    gate().exits(0).says("It adds to the hotspot orders.ts (+30)");

    project.write(HOT, functions(0..240));
    project.tornado("check").exits(0).says("grows a hotspot by 120 lines, to 720");
    project.tornado("status --all").says("grows a hotspot");
    project.tornado("check --format github").says("::warning file=src/orders.ts,line=601,");
    project.git("mv src/orders.ts src/sales.ts");
    assert_eq!(gate().exits(1).stdout.matches("grows a hotspot").count(), 1);
    project.git("mv src/sales.ts src/orders.ts");
    project.tornado("hotspot accept src/orders.ts --reason 'one step for each rule'").exits(0);
    gate().exits(0).says("orders.ts (+120)").says("one step for each rule");

    project.write(HOT, functions(0..60_000));
    gate().exits(2).says("too large to read");
    project.write(HOT, functions(0..50));
    gate().exits(0).says("It takes 450 lines out of the hotspot");
}

#[test]
fn an_error_in_a_file_that_the_change_edits_is_not_called_inherited() {
    let project = calm();
    project.write("old.tornado.json", "{").commit("Model (#1)", &[]);
    project.write("new.tornado.json", "{");
    let said = project
        .tornado("check")
        .says("new.tornado.json")
        .says("1 finding (1 error) was there before");
    assert!(!said.stdout.contains("old.tornado.json"));
}

#[test]
fn sarif_explains_its_rules_and_knows_a_finding_again() {
    let project = alarmed();
    project
        .edit(parts("shop", "invoice", 3))
        .edit(parts("shop", "basket", 3))
        .commit("Shop (#1)", &[]);
    let run = || project.tornado("check --format sarif").json()["runs"][0].take();
    let marks = || -> Vec<_> {
        let results = run()["results"].take();
        let mark = |it: &serde_json::Value| {
            it["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned()
        };
        results.as_array().unwrap().iter().map(mark).collect()
    };
    for rule in run()["tool"]["driver"]["rules"].as_array().unwrap() {
        for text in
            [&rule["fullDescription"]["text"], &rule["help"]["text"], &rule["help"]["markdown"]]
        {
            assert!(
                text.as_str().is_some_and(|text| text.len() > 20 && !text.contains("](")),
                "{rule}"
            );
        }
    }
    let before = marks();
    let [alarm, basket, invoice] = &before[..] else { panic!("{before:?}") };
    assert_ne!(basket, invoice);
    project.git("rm -q shop/basket_tax.ts");
    project.commit("Shift (#2)", &["shop/invoice_print.ts"]);
    land(&project, "pay", [12]);
    assert_eq!(marks(), [alarm.clone(), invoice.clone()]);
}

#[test]
fn a_mistake_in_a_file_is_the_changes_only_if_the_base_lacks_it() {
    let project = super::calm();
    project.write("old.tornado.toml", "not = [toml\n").commit("Start a model", &[]);
    project.write("old.tornado.toml", "not = [toml\n# A comment\n");
    assert_eq!(project.json("check")["review"]["findings"], serde_json::json!([]));
    project.write("new.tornado.toml", "not = [toml\n");
    assert_eq!(project.json("check")["review"]["findings"][0]["path"], "new.tornado.toml");
}
