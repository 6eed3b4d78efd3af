//! Where a cluster's files would go, and what they would be called there.

use bstr::ByteSlice;
use tornado_base::{RelPath, text};

use crate::rules::listing::Source;
use crate::rules::name::{same_name, split_prefix, without_prefix, words};
use crate::rules::{Cluster, Language, Listing, Pattern, Reason};

/// The subfolder for a prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Existing(RelPath),
    New(RelPath),
}

impl Home {
    pub(crate) fn of(prefix: &str, member: &Source, listing: &Listing) -> Self {
        let language = member.language;
        let name = spelt_as_folder(prefix, member);
        let named = |is_it: &dyn Fn(&str) -> bool| {
            listing.subfolders.iter().find(|folder| is_it(&text::composed(folder.to_str_lossy())))
        };
        let existing = named(&|folder| folder == name).or_else(|| {
            named(&|folder| same_name(folder, prefix) && language.allows_folder(folder))
        });
        if let Some(existing) = existing.filter(|it| language.allows_folder(&it.to_str_lossy())) {
            return Self::Existing(listing.folder.join(existing));
        }
        // A file may head a folder of the prefix's name, but not of any other.
        let is_free = |wanted: &String| {
            let is_in_the_way = |file: &[u8]| match file.strip_prefix(wanted.as_bytes()) {
                Some(rest) => rest.is_empty() || (*wanted != name && rest.starts_with(b".")),
                None => false,
            };
            language.allows_folder(wanted) && !listing.files.iter().any(|it| is_in_the_way(it.name))
        };
        let free = [name.clone(), plural(&name)].into_iter().find(is_free);
        let name = free.unwrap_or_else(|| format!("{name}_files"));
        match named(&|folder| folder == name) {
            Some(existing) => Self::Existing(listing.folder.join(existing)),
            None => Self::New(listing.folder.join(name)),
        }
    }
}

fn spelt_as_folder(prefix: &str, member: &Source) -> String {
    let written = split_prefix(&member.stem, prefix).0;
    match member.language {
        Language::Python | Language::Rust => words(prefix).collect::<Vec<_>>().join("_"),
        language if language.names_packages() => words(prefix).collect::<String>().to_lowercase(),
        // `chatInput`, for `ChatInputBox.tsx`.
        _ if written != prefix && written.to_lowercase() == prefix => {
            let first = words(written).next().unwrap_or_default();
            written.replacen(first, &first.to_lowercase(), 1)
        }
        _ => prefix.into(),
    }
}

fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(root) => format!("{root}ies"),
        None if word.ends_with(['s', 'x', 'h']) => format!("{word}es"),
        None => format!("{word}s"),
    }
}

impl Cluster {
    /// Whether the path already says what the prefix says, so that no folder is missing.
    pub(crate) fn stays_in_place(&self) -> bool {
        matches!(self.reasons[0], Reason::Echo(_) | Reason::ReportedPerRoute)
    }

    /// The folder that would hold the members.
    pub fn new_folder(&self) -> RelPath {
        match (self.pattern, &self.home) {
            (Pattern::SparseFolderPackage, _) => self.folder.folder(),
            (Pattern::TestsByPrefix, _) => self.folder.join("tests"),
            _ if self.stays_in_place() => self.folder.clone(),
            (_, Home::Existing(folder) | Home::New(folder)) => folder.clone(),
        }
    }

    /// Each file of the family, and where the advice would put it.
    pub fn preview(&self) -> Vec<(RelPath, RelPath)> {
        let folder = self.new_folder();
        let destination = |file: &RelPath| {
            let name = text::composed(file.name().to_str_lossy());
            let heads_folder = split_prefix(&name, &self.prefix).1.rfind('.') == Some(0);
            let renamed = match (self.pattern, self.language) {
                (Pattern::SparseFolderPackage, _) if name == "__init__.py" => {
                    format!("{}.py", self.prefix)
                }
                (Pattern::SparseFolderPackage, _) => format!("{}_{name}", self.prefix),
                (Pattern::TestsByPrefix, _) => name.replacen("tests_", "test_", 1),
                _ if heads_folder && self.stays_in_place() => return file.clone(),
                (_, Language::Elixir | Language::Ruby | Language::Rust) if heads_folder => {
                    return file.clone();
                }
                (_, Language::Python) if heads_folder => "__init__.py".into(),
                _ => self.short_name(&name),
            };
            if renamed == name { folder.join(file.name()) } else { folder.join(renamed) }
        };
        self.family().map(|file| (file.clone(), destination(file))).collect()
    }

    /// A member's name without the prefix, unless that would rename a type or is not allowed.
    pub(crate) fn short_name(&self, name: &str) -> String {
        let short = without_prefix(name, &self.prefix);
        let stem = short.rsplit_once('.').map_or(&*short, |(stem, _)| stem);
        if self.language.names_type(name) || !self.language.allows_stem(stem) {
            name.into()
        } else {
            short
        }
    }
}
