//! All folders together: what shows, what the user has silenced, and what could not be read.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::text::composed;
use tornado_base::{Error, RelPath, Result, Severity};

use crate::rules::{Cluster, Config, Coverage, Exclusion, FolderScan, Level, Scope, Skipped};

/// A cluster, with what its folder alone cannot tell.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    pub cluster: Cluster,
    pub standing: Standing,
    /// How many members it has gained in recent changes. None without a history.
    pub new_members: Option<usize>,
}

/// What the user has said of a cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    New,
    /// Accepted when it had this many members.
    Grown(usize),
    Accepted,
    Dismissed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unreadable {
    pub file: RelPath,
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// By language, pattern, place and prefix.
    pub detections: Vec<Detection>,
    /// Conventional clusters that the scope did not ask to have listed.
    pub unlisted: usize,
    /// Source files whose names were compared.
    pub examined: usize,
    pub skipped: Skipped,
    pub unreadable: Vec<Unreadable>,
    /// Why the clusters that contents have to settle are missing.
    pub unfinished: Option<Error>,
}

impl Scan {
    /// For a use in which a cluster that was not seen would pass for one that is not there.
    pub fn require_all_read(&self) -> Result<()> {
        let refusal =
            |Unreadable { file, detail }: &_| Error::new(format!("cannot read {file}: {detail}"));
        self.unreadable.first().map(refusal).or_else(|| self.unfinished.clone()).map_or(Ok(()), Err)
    }

    pub fn of<'a>(
        folders: impl Iterator<Item = (&'a RelPath, &'a FolderScan)> + Clone,
        scope: &Scope,
        config: &Config,
    ) -> Self {
        let mut child_packages: FxHashMap<&[u8], usize> = FxHashMap::default();
        for (folder, _) in folders.clone().filter(|(_, scan)| scan.package.is_some()) {
            if let Some(above) = folder.folders().next() {
                *child_packages.entry(above).or_default() += 1;
            }
        }
        let accepted = config.accepted_now();
        let accepted: FxHashMap<_, usize> = (accepted.iter())
            .map(|then| ((then.path.composed(), composed(&then.prefix), then.language), then.files))
            .collect();
        let standing = |cluster: &Cluster| {
            if let Some(dismissal) = config.dismiss.iter().find(|entry| entry.covers(cluster)) {
                return Standing::Dismissed(dismissal.reason.clone());
            }
            let under = |prefix: &String| {
                let prefix = composed(prefix.clone());
                accepted.get(&(cluster.place().composed(), prefix, cluster.language)).copied()
            };
            match under(&cluster.first_word).or_else(|| under(&cluster.prefix)) {
                Some(files) if cluster.members.len() > files => Standing::Grown(files),
                Some(_) => Standing::Accepted,
                None => Standing::New,
            }
        };

        let mut scan = Self::default();
        for (folder, found) in folders {
            let sparse = found.package.as_ref().and_then(|package| {
                let children = child_packages.get(folder.as_bytes()).copied().unwrap_or(0);
                package.sparse(children, scope.min_size)
            });
            for cluster in found.clusters.iter().chain(sparse) {
                if cluster.level() == Level::Conventional && !scope.lists_conventional {
                    scan.unlisted += 1;
                } else {
                    let (standing, cluster) = (standing(cluster), cluster.clone());
                    scan.detections.push(Detection { cluster, standing, new_members: None });
                }
            }
            scan.unlisted += found.unlisted;
            scan.examined += found.examined;
            scan.skipped.add(&found.skipped);
            for (file, exclusion) in &found.rejected {
                if let Exclusion::ReadError(detail) = exclusion {
                    scan.unreadable.push(Unreadable { file: file.clone(), detail: detail.clone() });
                }
            }
        }
        scan.detections.sort_by(|one, other| one.cluster.order().cmp(&other.cluster.order()));
        scan.unreadable.sort_by(|one, other| one.file.cmp(&other.file));
        scan
    }

    pub fn is_mostly_uncompared(&self) -> bool {
        self.skipped.in_other_languages() > self.examined
    }

    pub fn status(&self) -> Coverage {
        Coverage::of(self.examined, self.unreadable.len() + usize::from(self.unfinished.is_some()))
    }

    /// Those of level `lowest` or stronger that the user has not silenced.
    pub fn shown(&self, lowest: Level) -> impl Iterator<Item = &Detection> + Clone {
        self.detections
            .iter()
            .filter(move |found| !found.is_silenced() && found.cluster.level() <= lowest)
    }
}

impl Detection {
    /// A weak cluster is worth a word only while it is being made, and if anything can be done.
    pub fn severity(&self) -> Severity {
        let cluster = &self.cluster;
        let has_remedy = || !cluster.stays_in_place() || cluster.shorter_name().is_some();
        match (cluster.level(), self.new_members) {
            (Level::Strong, _) => Severity::Warning,
            (Level::Weak, Some(1..)) if has_remedy() => Severity::Information,
            _ => Severity::Hint,
        }
    }

    /// Whether `status`, `check` and the report have it, besides `topology` and the editor.
    pub fn is_pressing(&self) -> bool {
        self.severity() != Severity::Hint
    }

    pub fn is_silenced(&self) -> bool {
        matches!(self.standing, Standing::Accepted | Standing::Dismissed(_))
    }
}
