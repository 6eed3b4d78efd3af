//! What a branch has added to the rules that it is judged by.

use std::collections::BTreeSet;

use toml::{Table, Value};
use tornado_base::{RelPath, Result, store, text};

use super::{FILE, SIZE_LIMIT};
use crate::{Id, Snapshot};

const IGNORED_REVISIONS: &str = ".git-blame-ignore-revs";

impl Snapshot {
    /// Each setting, dismissal and other entry that is on disk and was not there at `base`.
    pub fn rules_added_since(&self, base: Id) -> Result<Vec<(RelPath, String)>> {
        let (repo, current) = (self.repo()?, self.current()?);
        let changed = current.files.iter().chain(&current.uncounted);
        let lists = changed.filter(|path| {
            path.name() == b".gitattributes" || path.as_bytes() == IGNORED_REVISIONS.as_bytes()
        });
        let mut added = Vec::new();
        for path in [RelPath::new(FILE)].iter().chain(lists) {
            let then = entries(path, &repo.file_at(base, path)?.unwrap_or_default());
            let now = entries(
                path,
                &store::read(&path.on_disk(self.root()), SIZE_LIMIT)?.unwrap_or_default(),
            );
            added.extend(now.difference(&then).map(|entry| (path.clone(), entry.clone())));
        }
        Ok(added)
    }
}

/// None from a file that cannot be read, so that all of its successor counts as added.
fn entries(path: &RelPath, content: &[u8]) -> BTreeSet<String> {
    let content = text::decode(content).unwrap_or_default();
    if path.as_bytes() == FILE.as_bytes() {
        return content
            .parse::<Table>()
            .iter()
            .flatten()
            .flat_map(|(key, value)| flatten(key, value))
            .collect();
    }
    let lines =
        content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .filter(|line| path.name() != b".gitattributes" || line.contains("linguist-"))
        .map(Into::into)
        .collect()
}

fn flatten(key: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Table(table) => table
            .iter()
            .flat_map(|(inner, value)| flatten(&format!("{key}.{inner}"), value))
            .collect(),
        Value::Array(items) => items.iter().map(|item| format!("{key}: {item}")).collect(),
        value => vec![format!("{key} = {value}")],
    }
}
