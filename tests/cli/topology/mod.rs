//! Clusters on the command line.

mod artifacts;
mod contents;
mod growth;
mod names;
mod scope;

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
