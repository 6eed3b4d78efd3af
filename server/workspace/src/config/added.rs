//! What a branch has added to the rules that it is judged by.

use std::collections::BTreeSet;

use toml::{Table, Value};
use tornado_base::kind::{has_generated_marker, is_config};
use tornado_base::{FileKind, RelPath, Result, kind, text};

use super::{FILE, SIZE_LIMIT, answers};
use crate::{Base, Snapshot};

const IGNORED_REVISIONS: &str = ".git-blame-ignore-revs";

/// Whether a file says what counts, or how it is judged.
pub fn holds_rules(path: &RelPath) -> bool {
    match kind::is_state(path) {
        true => [FILE, kind::ANSWERS].iter().any(|own| RelPath::new(own).contains(path)),
        false => is_gits_list(path),
    }
}

fn is_gits_list(path: &RelPath) -> bool {
    path.name() == b".gitattributes" || path.as_bytes() == IGNORED_REVISIONS.as_bytes()
}

impl Snapshot {
    /// Each setting, dismissal and other entry that is on disk and was not there at the base.
    pub fn rules_added_by_branch(&self) -> Result<Vec<(RelPath, String)>> {
        let (repo, current) = (self.repo()?, self.current()?);
        // Not the configured base, which may be one of the additions.
        let Some(Base { commit: base, .. }) =
            Base::find(&repo, &self.position()?.head, self.view().base.as_deref())?
        else {
            return Ok(Vec::new());
        };
        let changed = current.files.iter().chain(&current.uncounted);
        let lists = changed.filter(|path| is_gits_list(path));
        let config = RelPath::new(FILE);
        let answers = answers::read(self)?;
        repo.with_blobs(|blobs| {
            let mut added = Vec::new();
            // A partial clone may lack an old copy, and then the reviewer is told all the same.
            let answered = blobs.answers_at(base).unwrap_or_default();
            let answered: BTreeSet<_> =
                answered.iter().flat_map(|(file, content)| entries(file, content)).collect();
            for path in std::iter::once(&config).chain(lists) {
                let then = entries(path, &blobs.at(base, path).ok().flatten().unwrap_or_default());
                let now = entries(path, &repo.file_now(path, SIZE_LIMIT)?.unwrap_or_default());
                added.extend(now.difference(&then).map(|entry| (path.clone(), entry.clone())));
            }
            for answer in answers {
                let now = entries(&answer.file, answer.text.as_bytes());
                added.extend(now.difference(&answered).map(|it| (answer.file.clone(), it.clone())));
            }
            for path in current.uncounted.iter().filter(|path| FileKind::of(path).counts()) {
                let is_marked =
                    || self.source(path).is_some_and(|content| has_generated_marker(&content));
                let mut was_source = || {
                    blobs
                        .at(base, path)
                        .map_or(true, |then| then.is_some_and(|then| !has_generated_marker(&then)))
                };
                if is_marked() && was_source() {
                    added.push((path.clone(), "a marker that says it is generated".into()));
                }
            }
            Ok(added)
        })
    }
}

/// None from a file that cannot be read, so that all of its successor counts as added.
fn entries(path: &RelPath, content: &[u8]) -> BTreeSet<String> {
    let content = text::decode(content).unwrap_or_default();
    if is_config(path) {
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
