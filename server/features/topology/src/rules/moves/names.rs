//! In Go, Java and their like a folder is a package, whose files use each other's names with no
//! import. There a move breaks the uses of names, and no path is written anywhere.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::RelPath;

use super::{Text, is_word_letter, split_extension};
use crate::rules::Language;

/// Whether a file's package or namespace is expected to be named after its folder.
pub(super) fn follows_folder(language: Language) -> bool {
    use Language::*;
    matches!(language, Go | Java | Kotlin | Php | Scala)
}

fn package_language(file: &RelPath) -> Option<Language> {
    Language::of_name(file.name()).filter(|language| follows_folder(*language))
}

/// The names that a file gives to its package.
pub(super) fn declarations(file: &RelPath, text: &str) -> Vec<String> {
    static GO: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:func|type|var|const) (\w+)").expect("it is fixed"));
    if package_language(file) != Some(Language::Go) {
        return vec![split_extension(&file.name().to_str_lossy()).0.into()];
    }
    let (mut names, mut is_in_group) = (Vec::new(), false);
    for line in text.lines() {
        if let Some(found) = GO.captures(line) {
            names.push(&line[found.get(1).map_or(0..0, |name| name.range())]);
        } else if matches!(line.trim_end(), "var (" | "const (" | "type (") {
            is_in_group = true;
        } else if line.starts_with(')') {
            is_in_group = false;
        } else if let Some(entry) = line.strip_prefix('\t').filter(|_| is_in_group) {
            names.extend(entry.split(|letter| !is_word_letter(letter)).next());
        }
    }
    names.into_iter().filter(|name| !matches!(*name, "" | "_" | "init")).map(Into::into).collect()
}

/// Each name in a line, with the one that it follows after a dot. Comments and strings have none.
pub(super) fn names_in(line: &str) -> Vec<(Option<&str>, &str)> {
    if line.trim_start().starts_with("/*") || line.trim_start().starts_with("* ") {
        return Vec::new();
    }
    let mut names = Vec::new();
    for piece in line.split('"').step_by(2) {
        let (code, comment) = piece.split_once("//").map_or((piece, None), |it| (it.0, Some(it.1)));
        for chain in code.split(|letter| !is_word_letter(letter) && !".\\".contains(letter)) {
            let mut owner = None;
            // `...Rate` is a list of them, not a field.
            for name in chain.trim_start_matches("...").split(['.', '\\']) {
                names.push((owner.replace(name), name));
            }
        }
        if comment.is_some() {
            break;
        }
    }
    names
}

/// Whether a moved file's `package` or `namespace` line has yet to follow it.
pub(super) fn names_old_package(line: &str, from: &RelPath, to: &RelPath) -> bool {
    let declared = line.strip_prefix("package ").or_else(|| line.strip_prefix("namespace "));
    let Some(declared) = declared.and_then(|it| it.split([' ', ';', '{', '\r']).next()) else {
        return false;
    };
    let last = declared.rsplit(['.', '\\']).next().unwrap_or_default().trim_end_matches("_test");
    package_language(from).is_some()
        && from.folder() != to.folder()
        && !last.as_bytes().eq_ignore_ascii_case(to.folder().name())
}

/// The names that leave their package, each with its file's old and new path.
pub(super) struct Declared(FxHashMap<String, (RelPath, RelPath)>);

/// Those that one file would lose sight of.
pub(super) struct Users<'d> {
    bare: BTreeMap<&'d str, &'d RelPath>,
    /// In Go, after the old package's name.
    qualified: BTreeMap<&'d str, &'d RelPath>,
}

impl Declared {
    pub fn by(
        renames: &[(RelPath, RelPath)],
        read: impl Fn(&RelPath, &RelPath) -> Option<String>,
    ) -> Self {
        let mut names = FxHashMap::default();
        for (from, to) in renames {
            if package_language(from).is_some() && from.folder() != to.folder() {
                for name in declarations(from, &read(from, to).unwrap_or_default()) {
                    names.insert(name, (from.clone(), to.clone()));
                }
            }
        }
        Self(names)
    }

    /// None if the file can use none of them, or moves with them.
    pub fn users(&self, text: &Text, rename: Option<&(RelPath, RelPath)>) -> Option<Users<'_>> {
        let language =
            package_language(text.path).filter(|_| rename.is_none() && !self.0.is_empty())?;
        let mut users = Users { bare: BTreeMap::new(), qualified: BTreeMap::new() };
        let folder = text.path.folder();
        let words = text.now.split(|letter| !is_word_letter(letter));
        let used: BTreeMap<_, _> = words.filter_map(|word| self.0.get_key_value(word)).collect();
        for (name, (from, to)) in used {
            let (old_folder, new_folder) = (from.folder(), to.folder());
            let (old, new) = (old_folder.name().to_str_lossy(), new_folder.name().to_str_lossy());
            if (language == Language::Go) != (package_language(from) == Some(Language::Go)) {
                continue;
            }
            let sees_it = if language == Language::Go {
                users.qualified.insert(name, from);
                folder == old_folder
            } else {
                // Tests are in the same package from another tree.
                let shares_package = folder.name() == old_folder.name();
                let imports =
                    [format!("{new}.{name}"), format!("{new}\\{name}"), format!("{new}.*")];
                (shares_package || text.now.contains(&format!("{old}.*")))
                    && !imports.iter().any(|import| text.now.contains(import))
            };
            if sees_it {
                users.bare.insert(name, from);
            }
        }
        (!users.bare.is_empty() || !users.qualified.is_empty()).then_some(users)
    }
}

impl<'d> Users<'d> {
    /// The old path of a file whose name the line uses.
    pub fn used_in(&self, line: &str) -> Option<&'d RelPath> {
        names_in(line).into_iter().find_map(|(owner, name)| match owner {
            None => self.bare.get(name).copied(),
            Some(owner) => {
                let file = self.qualified.get(name).copied();
                file.filter(|file| file.folder().name() == owner.as_bytes())
            }
        })
    }
}

/// The names that stay in the packages that the moved files leave.
pub(super) struct LeftBehind(FxHashSet<String>);

impl LeftBehind {
    pub fn by(
        renames: &[(RelPath, RelPath)],
        files: &[RelPath],
        read: impl Fn(&RelPath, &RelPath) -> Option<String>,
    ) -> Self {
        let leaving = renames.iter().filter(|(from, to)| from.folder() != to.folder());
        let packages: Vec<_> = leaving
            .filter_map(|(from, _)| Some((from.folder(), package_language(from)?)))
            .collect();
        let mut names = FxHashSet::default();
        for file in files {
            let Some(language) = package_language(file) else { continue };
            let stays = renames.iter().all(|(from, _)| from != file);
            if stays && packages.contains(&(file.folder(), language)) {
                names.extend(declarations(file, &read(file, file).unwrap_or_default()));
            }
        }
        Self(names)
    }

    /// Whether a line of a moved file, whose whole text is `text`, uses one that it has not imported.
    pub fn is_used_in(&self, line: &str, text: &str, from: &RelPath) -> bool {
        if self.0.is_empty() || package_language(from).is_none() || line.starts_with("package ") {
            return false;
        }
        let folder = from.folder();
        let old = folder.name().to_str_lossy();
        let is_imported = |name: &str| {
            let imports = [format!("{old}.{name}"), format!("{old}\\{name}"), format!("{old}.*")];
            let mut lines =
                text.lines().filter(|it| it.starts_with("import ") || it.starts_with("use "));
            lines.any(|line| imports.iter().any(|import| line.contains(import)))
        };
        let mut bare = names_in(line).into_iter().filter(|(owner, _)| owner.is_none());
        bare.any(|(_, name)| self.0.contains(name) && !is_imported(name))
    }
}
