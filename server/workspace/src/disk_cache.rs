//! What took long to read, kept in the user's cache folder for the next run.
//!
//! It only ever stands in for a part's earlier value, which the part checks as it would any other.
//! So deleting or damaging it costs time and nothing else, and no failure here is an error.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{any, fs};

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tornado_base::{fingerprint, store};

use crate::{Snapshot, real_path};

/// Anything larger is not kept.
const FILE_LIMIT: u64 = 128 << 20;
/// Past either of these, the files that were written longest ago are removed.
const FOLDER_LIMIT: u64 = 512 << 20;
const AGE_LIMIT: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const ENDING: &str = ".cache";

type Encode = Box<dyn FnOnce() -> postcard::Result<Vec<u8>> + Send>;

/// What is to be written once nobody is waiting for an answer.
#[derive(Default)]
pub(crate) struct Unsaved(Mutex<FxHashMap<PathBuf, Encode>>);

impl Snapshot {
    /// The value of this type that an earlier run kept for this repository.
    pub fn recall<T: DeserializeOwned>(&self) -> Option<Arc<T>> {
        let bytes = read(&self.cache_file(any::type_name::<T>())?)?;
        postcard::from_bytes(&bytes).ok().map(Arc::new)
    }

    /// Keeps `value` for [`Self::recall`], from the next [`Self::save_cache`] on.
    pub fn keep<T: Serialize + Send + Sync + 'static>(&self, value: &Arc<T>) {
        if let Some(file) = self.cache_file(any::type_name::<T>()) {
            let value = value.clone();
            self.unsaved().0.lock().insert(file, Box::new(move || postcard::to_stdvec(&*value)));
        }
    }

    pub(crate) fn save_cache(&self) {
        let unsaved = std::mem::take(&mut *self.unsaved().0.lock());
        let folder = unsaved.keys().find_map(|file| file.parent().map(Path::to_owned));
        for (file, encode) in unsaved {
            if let Err(error) = encode().map_err(io::Error::other).and_then(|it| write(&file, it)) {
                tracing::debug!("cannot write {}: {error}", file.display());
            }
        }
        folder.inspect(|folder| prune(folder));
    }

    /// The work trees of a repository share its files. Another build of tornado has its own, since
    /// it may read a commit differently.
    fn cache_file(&self, kind: &str) -> Option<PathBuf> {
        let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("tornado");
        // Nothing is written in a project unasked, and nothing that it holds is believed.
        if real_path(&folder).starts_with(self.root()) {
            return None;
        }
        // Another clone in the same place may lack what this one has.
        let clone = self.repo().ok()?.common_dir();
        let made = clone.metadata().ok()?.created().ok();
        let key = (build()?, clone, made, self.store().ok()?.rewrites, kind);
        Some(folder.join(format!("{:016x}{ENDING}", fingerprint(&key))))
    }
}

fn build() -> Option<u64> {
    static BUILD: std::sync::OnceLock<Option<u64>> = std::sync::OnceLock::new();
    *BUILD.get_or_init(|| {
        let program = std::env::current_exe().ok()?.metadata().ok()?;
        Some(fingerprint(&(env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?)))
    })
}

/// The name is part of it, so that no file can be taken for another.
fn checksum(file: &Path, content: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(file.file_name().unwrap_or_default().as_encoded_bytes());
    hasher.update(content);
    hasher.finalize().to_le_bytes()
}

fn read(file: &Path) -> Option<Vec<u8>> {
    let mut bytes = store::read(file, FILE_LIMIT).ok()??;
    let (content, sum) = bytes.split_last_chunk()?;
    let length = (checksum(file, content) == *sum).then_some(content.len())?;
    bytes.truncate(length);
    Some(bytes)
}

/// A reader sees the old file or the new. After a crash, the checksum does what a sync would.
fn write(file: &Path, mut content: Vec<u8>) -> io::Result<()> {
    content.extend(checksum(file, &content));
    if content.len() as u64 > FILE_LIMIT {
        return Err(io::Error::other(store::over(FILE_LIMIT)));
    }
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // It holds lines of source, and tempfile makes a file that only its owner can read.
    let mut draft = tempfile::Builder::new().suffix(ENDING).tempfile_in(folder)?;
    draft.write_all(&content)?;
    draft.persist(file).map(drop).map_err(Into::into)
}

fn prune(folder: &Path) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let ours = entries.filter(|it| it.file_name().as_encoded_bytes().ends_with(ENDING.as_bytes()));
    let described = |entry: fs::DirEntry| {
        let file = entry.metadata().ok()?;
        Some((file.modified().ok()?.elapsed().unwrap_or_default(), file.len(), entry.path()))
    };
    let mut files: Vec<_> = ours.filter_map(described).collect();
    files.sort_unstable();
    let mut total = 0;
    for (age, size, file) in files {
        total += size;
        if age > AGE_LIMIT || total > FOLDER_LIMIT {
            _ = fs::remove_file(file);
        }
    }
}
