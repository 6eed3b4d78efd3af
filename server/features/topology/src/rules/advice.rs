//! What a cluster is and what could be done about it, in words. Names prove nothing about imports,
//! so nothing here calls a move safe.

use bstr::ByteSlice;
use tornado_base::text;

use crate::rules::{Cluster, Home, Language, Level, Pattern, Reason};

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
            _ if self.stays_in_place() => match self.shorter_name() {
                Some((name, short)) => format!("Drop the prefix: {name} could be {short}"),
                None => "Leave the names as they are, since the code depends on them".into(),
            },
            _ if matches!(self.home, Home::Existing(_)) => {
                format!("Consider whether they belong in {}, which exists", new_folder())
            }
            _ if self.language == Language::Go => {
                format!("Consider a package split: {} would be a new package", new_folder())
            }
            _ if self.reasons.contains(&Reason::MostOfFolder) => {
                format!("Consider naming the folder after them, or a folder {}", new_folder())
            }
            _ => format!("Consider a folder {}", new_folder()),
        }
    }

    /// The first member that could do without the prefix, and its name then.
    pub(crate) fn shorter_name(&self) -> Option<(String, String)> {
        let names = self.members.iter().map(|file| text::composed(file.name().to_str_lossy()));
        let mut renamed = names.map(|name| (name.to_string(), self.short_name(&name)));
        renamed.find(|(name, short)| name != short)
    }
}
