//! What bears on a project although no watch reports on it. It is looked at before each command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::system;
use crate::Snapshot;

#[derive(Default)]
pub(super) struct Stamps {
    /// git's settings and rules from outside the project, and the packs that it fetches on demand.
    contents: BTreeMap<PathBuf, Option<(SystemTime, u64)>>,
    /// A folder above one of these can be replaced without a word.
    folders: BTreeMap<PathBuf, Option<u64>>,
}

impl Stamps {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (mut contents, mut folders) = (Vec::new(), vec![snapshot.root().to_owned()]);
        if let Ok(repo) = snapshot.repo() {
            let rules = [repo.users_ignore_file(), repo.users_attributes_file()];
            contents.extend(rules.into_iter().flatten().flatten());
            contents.extend(repo.config_files());
            contents.push(repo.common_dir().join("objects/pack"));
            folders.extend([repo.git_dir(), repo.common_dir()]);
        }
        Self {
            contents: contents.into_iter().map(|it| (it.clone(), content_of(&it))).collect(),
            folders: folders.into_iter().map(|it| (it.clone(), system::identity(&it))).collect(),
        }
    }

    pub fn are_outdated(&self) -> bool {
        self.contents.iter().any(|(path, then)| content_of(path) != *then)
            || self.replaced_folders().next().is_some()
    }

    pub fn replaced_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().filter(|(it, then)| system::identity(it) != **then).map(|it| it.0)
    }
}

fn content_of(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
