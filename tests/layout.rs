//! What the architecture page promises and the compiler cannot hold.

use std::path::{Path, PathBuf};

use tornado_testkit::checkout;

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn rules_use_no_git_disk_or_clock() {
    let impure = [
        "Snapshot",
        "Repo",
        "std::fs",
        "std::process",
        "clock::",
        "Timestamp::now",
        "crate::store",
    ];
    for feature in checkout("server/features").read_dir().unwrap() {
        for file in files_below(&feature.unwrap().path().join("src/rules")) {
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            for line in lines.filter(|line| !line.trim_start().starts_with("//")) {
                let words = line.split(|c: char| !c.is_alphanumeric());
                let is_used = |name: &&str| match name.contains("::") {
                    true => line.contains(name),
                    false => words.clone().any(|word| word == *name),
                };
                let is_allowed = file.ends_with("tests.rs") || !impure.iter().any(is_used);
                assert!(is_allowed, "{}: {line}", file.display());
            }
        }
    }
}
