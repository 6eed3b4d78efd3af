//! The `.okra` folder, in the format that other tools share.

mod branch;
mod chain;
mod evidence;
mod load;
mod log;
mod moves;
mod portable;
mod repair;
mod retention;
mod verify;
mod views;
mod write;

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

pub use retention::{Cleanup, Health, Spare};
use tornado_base::{Context, Error, RelPath, Result, store, text};
pub use write::Written;

use crate::rules::frame::INTEGRITY;
use crate::rules::json::{Object, canonical, canonical_text, has_same_values, read};
use crate::rules::record::{LIBRARY, frame_file, move_file};
use crate::rules::state::{Log, PriorWall};
use crate::rules::{Run, okra};

pub const FOLDER: &str = ".okra";
pub const BLOBS: &str = ".okra/content/sha256";

const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone)]
pub struct Store {
    root: PathBuf,
}

/// One run's folder, whose files go by their paths within it.
struct Folder<'a> {
    store: &'a Store,
    id: String,
}

impl Store {
    /// `root` is the project's.
    pub fn new(root: &Path) -> Self {
        Self { root: root.into() }
    }

    pub fn path_of(run: &str, file: &str) -> RelPath {
        RelPath::new(format!("{FOLDER}/runs/{run}/{file}").trim_end_matches('/'))
    }

    /// In order. Switching branch leaves a run's ignored files behind, and they alone are no run.
    pub fn run_ids(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for folder in entries(&self.root.join(FOLDER).join("runs"))? {
            let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if crate::rules::words::id(&id).as_ref() == Ok(&id) && holds_records(&folder)? {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    pub fn load(&self, id: &str) -> Result<Run> {
        let folder = self.existing(id)?;
        let _no_writer = store::Lock::share(&folder.file("ledger.jsonl.lock"));
        folder.load()
    }

    /// The run named, or else the one that is open, or else the only one.
    pub fn choose(&self, id: Option<&str>) -> Result<String> {
        if let Some(id) = id {
            return Ok(self.existing(id)?.id);
        }
        let ids = self.run_ids()?;
        if let [only] = &ids[..] {
            return Ok(only.clone());
        }
        let has_ended = |id: &String| self.folder(id).is_ok_and(|folder| folder.has_ended());
        let mut open: Vec<_> = ids.iter().filter(|id| !has_ended(id)).cloned().collect();
        if open.len() > 1 {
            let runs = open.iter().map(|id| self.load(id)).collect::<Result<Vec<_>>>()?;
            open = runs.into_iter().filter(Run::is_open).map(|run| run.id).collect();
        }
        let (cause, advice, choices) = match &open[..] {
            [only] => return Ok(only.clone()),
            [] if ids.is_empty() => return Err(Error::new("there is no goal yet")),
            [] => ("no goal is open", "To see one that has ended, name it", ids),
            _ => ("several goals are open", "Name one", open),
        };
        Err(Error::new(cause).next(format!("{advice} with --run: {}", text::list(choices, 10))))
    }

    /// The standing walls, then the library's candidates on other metrics.
    pub fn prior_walls(&self, runs: &[&Run]) -> Vec<PriorWall> {
        let (mut walls, memory) =
            (PriorWall::standing(runs), self.root.join(FOLDER).join("memory"));
        let standing = walls.iter().map(|prior| prior.wall.metric.clone());
        let retired = runs.iter().flat_map(|run| run.retired_walls.iter().cloned());
        let mut settled: HashSet<_> = standing.chain(retired).chain([INTEGRITY.into()]).collect();
        for context in names(&memory) {
            let library = document(&memory.join(context).join(LIBRARY)).unwrap_or_default();
            let candidates = okra::candidates(&Object::of(&library)).into_iter();
            walls.extend(candidates.filter(|prior| settled.insert(prior.wall.metric.clone())));
        }
        walls
    }

    fn folder(&self, id: &str) -> Result<Folder<'_>> {
        Ok(Folder { store: self, id: crate::rules::words::id(id)? })
    }

    fn existing(&self, id: &str) -> Result<Folder<'_>> {
        let folder = self.folder(id)?;
        if holds_records(&folder.file(""))? {
            return Ok(folder);
        }
        let unknown = Error::new(format!("there is no goal {id}"));
        Err(match text::list(self.run_ids()?, 10) {
            ids if ids.is_empty() => unknown,
            ids => unknown.next(format!("Choose from {ids}")),
        })
    }

    fn blob(&self, hash: &str) -> Option<PathBuf> {
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        Some(self.root.join(BLOBS).join(hash)).filter(|file| is_hash && file.is_file())
    }
}

impl Folder<'_> {
    fn path(&self, file: &str) -> RelPath {
        Store::path_of(&self.id, file)
    }

    fn file(&self, file: &str) -> PathBuf {
        self.path(file).on_disk(&self.store.root)
    }

    /// [`Self::file`], for one that is to be written.
    fn target(&self, file: &str) -> Result<PathBuf> {
        store::confine(&self.store.root, &self.path(file))
    }

    fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        store::read(&self.file(file), LARGEST_FILE)
    }

    fn text(&self, file: &str) -> Option<String> {
        store::read_text(&self.file(file), LARGEST_FILE).ok()?
    }

    fn document(&self, file: &str) -> Option<String> {
        document(&self.file(file))
    }

    /// Whether a document has the values of this canonical text, however it is saved.
    fn holds(&self, file: &str, copy: &str) -> bool {
        let Some(saved) = self.document(file) else { return false };
        // Our copy of another tool's document has null where that has `NaN`.
        let as_read = || read::<serde_json::Value>(&saved).map(|value| canonical(&value));
        has_same_values(&saved, copy) || as_read().is_some_and(|it| has_same_values(&it, copy))
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) -> Result<()> {
        store::replace(&self.target(file)?, content.as_ref())
    }

    fn remove(&self, file: &str) -> Result<()> {
        fs::remove_file(self.target(file)?)
            .context(format_args!("cannot remove {}", self.path(file)))
    }

    /// The file that `frame/current` or `tree/current` names, if it holds a name.
    fn pointer(&self, kind: &str) -> Option<String> {
        let name = crate::rules::words::id(&self.text(&format!("{kind}/current"))?).ok()?;
        Some(format!("{kind}/{name}"))
    }

    fn logs(&self) -> Vec<Log> {
        let workers = names(&self.file("workers")).into_iter().map(Log::Worker);
        let exists = |log: &Log| {
            [log.to_string(), head_file(log)].iter().any(|file| self.file(file).exists())
        };
        let mut logs: Vec<_> = workers.filter(exists).chain(Log::REQUIRED).collect();
        logs.sort();
        logs
    }
}

fn tree_file(version: u32) -> String {
    format!("tree/tree.v{version}.json")
}

/// Holds the last record that we appended to a log. A chain alone cannot show a missing end.
fn head_file(log: &Log) -> String {
    format!("{log}.head")
}

/// In canonical form, so that neither spacing nor git's line ends count as an edit.
fn document(file: &Path) -> Option<String> {
    canonical_text(&store::read_text(file, LARGEST_FILE).ok()??)
}

/// In order. Empty for a folder that is not there.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut entries: Vec<_> = match listed {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Vec::new(),
        listed => listed.context(format_args!("cannot list {}", folder.display()))?,
    };
    entries.sort();
    Ok(entries)
}

fn names(folder: &Path) -> Vec<String> {
    let entries = entries(folder).unwrap_or_default();
    entries.iter().filter_map(|entry| Some(entry.file_name()?.to_str()?.into())).collect()
}

/// Whether git ignores a file of this name, because it concerns this machine alone.
fn is_local(name: &str) -> bool {
    name.ends_with(".lock") || name.ends_with(".local")
}

fn holds_records(folder: &Path) -> Result<bool> {
    for entry in entries(folder)? {
        let is_folder = entry.is_dir() && !entry.is_symlink();
        let is_record = !is_folder && !is_local(&entry.to_string_lossy());
        if is_record || (is_folder && holds_records(&entry)?) {
            return Ok(true);
        }
    }
    Ok(false)
}
