//! When a weak cluster is news.

use serde_json::Value;
use tornado_testkit::Project;

use super::{add_three, found};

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
