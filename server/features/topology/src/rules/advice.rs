//! What a cluster is and what could be done about it, in words. Names prove nothing about imports,
//! so nothing here calls a move safe.

use bstr::ByteSlice;
use tornado_base::{RelPath, text};

use crate::rules::name::without_prefix;
use crate::rules::{Cluster, Language, Level, Pattern, Reason};

impl Cluster {
    /// The fact, naming the folder.
    pub fn summary(&self) -> String {
        let (count, prefix) = (self.members.len(), &self.prefix);
        let folder =
            if self.folder.is_root() { "the root folder".into() } else { self.folder.to_text() };
        match self.pattern {
            Pattern::FlatPrefixCluster => format!(
                "{count} of {} {} files in {folder} start with \"{prefix}\"",
                self.folder_files,
                self.language.title(),
            ),
            Pattern::TestsByPrefix => format!("{count} files in {folder} are named tests_*.py"),
            Pattern::PagesRouteMirror => {
                format!("{} repeats its route in its name", self.members[0])
            }
            Pattern::SparseFolderPackage => {
                format!("the package {folder} has {}", text::count(count - 1, "module"))
            }
        }
    }

    pub fn advice(&self) -> String {
        let new_folder = || format!("{}/", self.new_folder());
        match (self.pattern, self.level()) {
            (Pattern::SparseFolderPackage, _) => "Consider folding it into its parent".into(),
            (_, Level::Conventional) => "Probably right as it is".into(),
            (Pattern::TestsByPrefix, _) => format!("Consider gathering them in {}", new_folder()),
            _ if self.stays_in_place() => {
                let name = text::composed(self.members[0].name().to_str_lossy());
                match without_prefix(&name, &self.prefix) {
                    bare if bare == name => "Drop the prefix".into(),
                    bare => format!("Drop the prefix: {name} could be {bare}"),
                }
            }
            _ if self.language == Language::Go => {
                format!("Consider a package split: {} would be a new package", new_folder())
            }
            _ if self.reasons.contains(&Reason::MostOfFolder) => {
                format!("Consider naming the folder after them, or a folder {}", new_folder())
            }
            _ if self.subfolder.is_some() => {
                format!("Consider whether they belong in {}, which exists", new_folder())
            }
            _ => format!("Consider a folder {}", new_folder()),
        }
    }

    /// Whether the path already says what the prefix says, so that no folder is missing.
    fn stays_in_place(&self) -> bool {
        matches!(self.reasons[0], Reason::Echo(_) | Reason::ReportedPerRoute)
    }

    /// The folder that would hold the members.
    pub fn new_folder(&self) -> RelPath {
        match (self.pattern, &self.subfolder) {
            (Pattern::SparseFolderPackage, _) => self.folder.folder(),
            (Pattern::TestsByPrefix, _) => self.folder.join("tests"),
            _ if self.stays_in_place() => self.folder.clone(),
            (_, Some(existing)) => existing.clone(),
            _ if self.language == Language::Kotlin => self.folder.join(self.prefix.to_lowercase()),
            _ => self.folder.join(&self.prefix),
        }
    }

    /// Each file of the family, and where the advice would put it.
    pub fn preview(&self) -> Vec<(RelPath, RelPath)> {
        let folder = self.new_folder();
        // These name a file after its type, so a move leaves the name alone.
        let keeps_names = !self.stays_in_place()
            && matches!(
                self.language,
                Language::Csharp
                    | Language::Java
                    | Language::Kotlin
                    | Language::Php
                    | Language::Swift
            );
        let destination = |file: &RelPath| {
            let name = text::composed(file.name().to_str_lossy());
            let is_head = self.head.as_ref() == Some(file);
            let renamed = match (self.pattern, self.language) {
                (Pattern::SparseFolderPackage, _) if name == "__init__.py" => {
                    format!("{}.py", self.prefix)
                }
                (Pattern::SparseFolderPackage, _) => format!("{}_{name}", self.prefix),
                (Pattern::TestsByPrefix, _) => name.replacen("tests_", "test_", 1),
                _ if is_head && self.stays_in_place() => return file.clone(),
                (_, Language::Rust | Language::Ruby) if is_head => return file.clone(),
                (_, Language::Python) if is_head => "__init__.py".into(),
                _ if keeps_names => name.into(),
                _ => without_prefix(&name, &self.prefix),
            };
            folder.join(renamed)
        };
        self.family().map(|file| (file.clone(), destination(file))).collect()
    }
}
