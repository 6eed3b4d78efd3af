//! What a command can ask of its surroundings.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;
use tornado_base::{Error, RelPath, Result, records, text};

use crate::{Events, Features, Host, Snapshot, find_root};

/// Where the cursor is.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: PathBuf,
    /// From zero.
    pub line: u32,
}

pub struct Context {
    pub host: Box<dyn Host>,
    /// Known only in some editors, and meant for suggestions.
    pub cursor: Option<Place>,
    features: Features,
    folder: PathBuf,
    snapshot: OnceLock<Result<Snapshot>>,
    later: Mutex<Option<Snapshot>>,
}

impl Context {
    /// Nothing is opened until a command asks for the snapshot.
    pub fn in_folder(folder: PathBuf, features: Features, host: Box<dyn Host>) -> Self {
        let (snapshot, later) = Default::default();
        Self { host, cursor: None, features, folder, snapshot, later }
    }

    /// `current` comes from [`Worker::current`](crate::Worker::current).
    pub fn from_snapshot(current: &Snapshot, host: Box<dyn Host>, cursor: Option<Place>) -> Self {
        let snapshot = OnceLock::from(Ok(current.clone()));
        let fresh = Self::in_folder(current.root().into(), current.features(), host);
        Self { cursor, snapshot, ..fresh }
    }

    /// The project as the command found it. With no earlier snapshot, a mistake in `tornado.toml` is an error.
    pub fn snapshot(&self) -> Result<&Snapshot> {
        let open = || {
            let snapshot = Snapshot::new(find_root(&self.folder)?, self.features);
            snapshot.require_valid_config().map(|()| snapshot)
        };
        self.snapshot.get_or_init(open).as_ref().map_err(Clone::clone)
    }

    /// Looks at every file again, as is due after a program has run or a person has thought.
    pub fn look_again(&self) -> Result<Snapshot> {
        let again = self.latest_snapshot()?.after(Events::everything());
        Ok(self.later.lock().insert(again).clone())
    }

    /// The project as the command last saw it.
    pub fn latest_snapshot(&self) -> Result<Snapshot> {
        let later = self.later.lock().clone();
        later.map_or_else(|| self.snapshot().cloned(), Ok)
    }

    /// The project as the next commit would have it, whatever is on disk.
    pub fn staged_snapshot(&self) -> Result<Snapshot> {
        let snapshot = Snapshot::staged(find_root(&self.folder)?, self.features);
        snapshot.repo().map(|_| snapshot)
    }

    pub(super) fn save_cache(&self) {
        self.snapshot.get().into_iter().flatten().for_each(Snapshot::save_cache);
    }

    /// What to say after a write, if a plain `git add` would leave any record out.
    pub(super) fn ignored_records(&self) -> Option<String> {
        let snapshot = self.snapshot.get()?.as_ref().ok()?;
        let (root, repo) = (snapshot.root(), snapshot.repo().ok()?);
        let mut warnings = Vec::new();
        for files in records::on_disk(root).iter().filter(|files| !files.is_empty()) {
            let ignored = match repo.first_ignored(files) {
                Ok(Some(ignored)) => ignored,
                Ok(None) => continue,
                Err(error) => return Some(format!("git may ignore tornado's records: {error}")),
            };
            let (path, rule, line) = (&ignored.path, &ignored.rule, ignored.line);
            let file = ignored.rule_file.strip_prefix(root).unwrap_or(&ignored.rule_file).display();
            let remedy = if path.folder().is_root() {
                format!("Add the line \"!/{path}\" at the end of the project's .gitignore")
            } else {
                "Remove that rule".into()
            };
            warnings.push(format!(
                "git ignores {path} because of the rule \"{rule}\" at {file}:{line}, so teammates \
                 and CI will not see what is recorded there. {remedy}."
            ));
        }
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }

    /// Where a typed file name leads, inside the project or not.
    pub fn file(&self, typed: &Path) -> PathBuf {
        self.folder.join(typed)
    }

    /// A typed path within the project: from the working folder if it exists there, else from the root.
    pub fn path(&self, typed: impl AsRef<Path>) -> Result<RelPath> {
        let (root, typed) = (self.snapshot()?.root(), typed.as_ref());
        let file = if self.file(typed).symlink_metadata().is_ok() {
            self.file(typed)
        } else {
            root.join(typed)
        };
        let real = crate::real_path(&file);
        RelPath::within(root, &real).ok_or_else(|| {
            Error::new(format!("{} is outside the project", typed.display()))
                .next(format!("Give a path within {}", root.display()))
        })
    }

    /// [`Self::path`], for one that has to exist.
    pub fn existing_path(&self, typed: impl AsRef<Path>) -> Result<RelPath> {
        let path = self.path(typed)?;
        match path.on_disk(self.snapshot()?.root()).symlink_metadata() {
            Ok(_) => Ok(path),
            Err(_) => {
                let next = match self.nearest_path(&path) {
                    Some(near) => format!("Did you mean {near}?"),
                    None => "Check the spelling".into(),
                };
                Err(Error::new(format!("there is no {path} in the project")).next(next))
            }
        }
    }

    /// The file or folder that a mistyped path most likely stands for, mended name by name.
    pub fn nearest_path(&self, mistyped: &RelPath) -> Option<RelPath> {
        let (root, mut found) = (self.snapshot().ok()?.root(), RelPath::root());
        for name in mistyped.to_text().split('/') {
            let entries = found.on_disk(root).read_dir().ok()?.flatten();
            let mut names: Vec<_> = entries.flat_map(|it| it.file_name().into_string()).collect();
            names.sort();
            let is_there = names.iter().any(|other| other == name);
            let names = names.iter().map(String::as_str);
            found = found.join(if is_there { name } else { text::meant(name, names)? });
        }
        Some(found)
    }
}
