//! The project's sensitivity models. Each is analysed once for each text that it has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tornado_base::{Cache, Error, RelPath, Result, cache, store};
use tornado_workspace::{Events, FolderEntry, Listing, Part, Snapshot};

use crate::rules::{Analysis, SIZE_LIMIT, Syntax, analyse, is_model};

pub struct Models {
    /// In order of path.
    pub saved: Cache<RelPath, Result<Arc<ModelFile>>>,
    /// The last text that an editor showed of each, where that is not the saved one.
    typed: Arc<Mutex<BTreeMap<PathBuf, Arc<ModelFile>>>>,
}

pub struct ModelFile {
    pub text: String,
    pub analysis: Analysis,
}

impl ModelFile {
    pub fn read(file: &Path) -> Result<Self> {
        Self::if_found(file, store::read_text(file, SIZE_LIMIT)?)
    }

    fn in_project(snapshot: &Snapshot, path: &RelPath) -> Result<Self> {
        Self::if_found(&path.on_disk(snapshot.root()), snapshot.text(path, SIZE_LIMIT)?)
    }

    fn if_found(file: &Path, text: Option<String>) -> Result<Self> {
        let text = text.ok_or_else(|| {
            Error::new(format!("there is no model at {}", file.display()))
                .next("Check the spelling")
        })?;
        Ok(Self::with_text(file, text))
    }

    pub fn with_text(file: &Path, text: String) -> Self {
        Self { analysis: analyse(&text, Syntax::of(file)), text }
    }
}

pub fn models(snapshot: &Snapshot) -> Result<Arc<Models>> {
    snapshot.get()
}

/// A model as an editor shows it, saved or not.
pub fn typed_model(snapshot: &Snapshot, file: &Path, text: &str) -> Arc<ModelFile> {
    let analysed = || Arc::new(ModelFile::with_text(file, text.into()));
    let Ok(models) = models(snapshot) else { return analysed() };
    let saved = RelPath::within(snapshot.root(), file)
        .and_then(|path| models.saved.get(&path)?.clone().ok());
    let mut typed = models.typed.lock().unwrap_or_else(PoisonError::into_inner);
    let mut known = saved.iter().chain(typed.get(file));
    known.find(|model| model.text == text).cloned().unwrap_or_else(|| {
        let model = analysed();
        typed.insert(file.into(), model.clone());
        model
    })
}

impl Part for Models {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (listing, events) = (snapshot.listing()?, snapshot.events());
        let files = candidates(&listing, events, earlier.as_deref()).into_iter();
        // A link could bring a file from outside the project into a report.
        let models = files.filter(|file| is_model(file.path.as_bytes()) && !file.is_link);
        let read = |path: &&RelPath| ModelFile::in_project(snapshot, path).map(Arc::new);
        let saved = cache::renew(
            earlier.as_ref().map(|earlier| &earlier.saved),
            BTreeSet::from_iter(models.map(|file| file.path.clone())),
            |path, model| model.is_ok() && !events.touch(path),
            |paths| Ok(paths.iter().map(read).collect()),
        )?;
        let typed = earlier.map(|earlier| earlier.typed.clone()).unwrap_or_default();
        Ok(Arc::new(Self { saved, typed }))
    }

    fn is_touched(events: &Events) -> bool {
        !events.paths.is_empty()
    }
}

/// The files that may be models: those that were, and those to which something has happened.
fn candidates<'l>(
    listing: &'l Listing,
    events: &'l Events,
    earlier: Option<&Models>,
) -> Vec<&'l FolderEntry> {
    match earlier.filter(|_| !events.may_change_what_is_listed()) {
        Some(earlier) => {
            let touched = events.paths.iter().flat_map(|path| listing.files_below(path));
            earlier.saved.keys().filter_map(|path| listing.file(path)).chain(touched).collect()
        }
        None => listing.files().collect(),
    }
}
