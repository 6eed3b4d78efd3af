//! The `[topology]` table of `tornado.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tornado_base::{Error, PathSet, RelPath, text};

use crate::rules::{Cluster, Language, Level};

/// Clusters of file names that suggest a missing folder.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folders to scan, or globs for them. With none, the whole project is scanned.
    pub roots: PathSet,
    /// Roots for single languages, which replace `roots` for them.
    pub language_roots: BTreeMap<Language, PathSet>,
    /// Files and folders to leave out.
    pub exclude: PathSet,
    /// How many files must share a prefix.
    pub min_cluster_size: MinSize,
    /// The lowest level that `tornado topology` and the editor show.
    pub show: Level,
    /// Clusters, prefixes and folders that never show.
    pub dismiss: Vec<Dismissal>,
    /// Clusters that show again only if they grow.
    pub accepted: Vec<Accepted>,
}

impl Config {
    /// The last entry for each cluster, unless it withdraws the ones before.
    pub fn accepted_now(&self) -> Vec<Accepted> {
        let last: BTreeMap<_, _> = self.accepted.iter().map(|it| (it.key(), it)).collect();
        last.into_values().filter(|it| it.files > 0).cloned().collect()
    }
}

/// How many files must share a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(!try_from, inline, extend("minimum" = 2))]
pub struct MinSize(pub(crate) u32);

impl Default for MinSize {
    fn default() -> Self {
        Self(3)
    }
}

impl TryFrom<u32> for MinSize {
    type Error = Error;

    fn try_from(size: u32) -> Result<Self, Error> {
        if size < 2 {
            return Err(
                Error::new(format!("a cluster of {size} is no cluster")).next("Give 2 or more")
            );
        }
        Ok(Self(size))
    }
}

/// With a folder and a prefix, one cluster; with either alone, all that have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "DismissalFields")]
pub struct Dismissal {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<RelPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    pub reason: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DismissalFields {
    /// The folder that holds the files; its subfolders are not affected.
    folder: Option<RelPath>,
    /// The shared prefix, in any letter case.
    prefix: Option<String>,
    /// Why the names are right as they are.
    reason: String,
}

impl TryFrom<DismissalFields> for Dismissal {
    type Error = Error;

    fn try_from(fields: DismissalFields) -> Result<Self, Error> {
        Self::new(fields.folder, fields.prefix.as_deref(), &fields.reason)
    }
}

impl Dismissal {
    pub fn new(folder: Option<RelPath>, prefix: Option<&str>, reason: &str) -> Result<Self, Error> {
        let prefix = prefix.map(str::trim).filter(|prefix| !prefix.is_empty()).map(Into::into);
        if folder.is_none() && prefix.is_none() {
            Err(Error::new("a dismissal names nothing").next("Give a folder, a prefix or both"))
        } else if reason.trim().is_empty() {
            Err(Error::new("a dismissal needs a reason").next("Say why the names are right"))
        } else {
            Ok(Self { folder, prefix, reason: reason.trim().into() })
        }
    }

    pub fn covers(&self, cluster: &Cluster) -> bool {
        self.folder.as_ref().is_none_or(|folder| cluster.is_in(folder))
            && self.prefix.as_ref().is_none_or(|prefix| cluster.has_prefix(prefix))
    }
}

/// A cluster as it was when it was accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    /// Where it is reported.
    pub path: RelPath,
    /// The prefix that its members share, or its first word.
    pub prefix: String,
    /// The language of its members.
    pub language: Language,
    /// How many members it had. With 0, it is no longer accepted.
    pub files: usize,
}

impl Accepted {
    /// Which cluster it is about.
    pub fn key(&self) -> (RelPath, String, Language) {
        let path = RelPath::new(self.path.composed().as_bytes());
        (path, text::composed(&self.prefix).into(), self.language)
    }

    pub fn of(cluster: &Cluster) -> Self {
        Self {
            path: cluster.place().clone(),
            prefix: cluster.first_word.clone(),
            language: cluster.language,
            files: cluster.members.len(),
        }
    }
}
