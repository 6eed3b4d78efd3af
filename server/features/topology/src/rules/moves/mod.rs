//! Moving a cluster into a folder: which files go where, and what refers to them. All of it is read
//! from text, with no parser, so it errs toward listing a line and never calls a move safe.

mod companions;
mod imports;
mod languages;
mod modules;
mod names;
mod plan;
mod references;
mod shell;
mod spellings;

#[cfg(test)]
mod tests;

pub use companions::Role;
pub use languages::consequences;
pub use plan::{Rename, could_become, imported_first, involved, plan, taken};
pub use references::{Reference, Search, Text};
pub use shell::{Tracking, change_folder, commands};

/// `tax.test.ts` is `tax.test` and `ts`.
fn split_extension(name: &str) -> (&str, &str) {
    let parts = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty() && !stem.ends_with('/'));
    parts.filter(|(_, extension)| !extension.contains('/')).unwrap_or((name, ""))
}

/// A path's folder, which is empty for the root, and its name.
fn split_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn segments(folder: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    folder.split('/').filter(|segment| !matches!(*segment, "" | "."))
}

/// How many items two sequences start with in common.
fn shared<'s>(one: impl Iterator<Item = &'s str>, other: impl Iterator<Item = &'s str>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
