//! Reads the files of the few folders in which contents settle a cluster's level.

use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tornado_base::{Cache, RelPath, Result, cache, fingerprint, text};
use tornado_workspace::{Part, Snapshot, code_and_imports};

use super::Survey;
use crate::rules::{CodeLine, FolderScan, Names};

/// By a fingerprint of each file's path and bytes, which costs far less than finding its names.
#[derive(Default, Serialize, Deserialize)]
struct Known(Cache<u64, Arc<Names>>);

pub(super) struct Reading {
    /// As in [`Known`]. None for a file that is too large or cannot be read.
    files: Cache<RelPath, Option<(u64, Arc<Names>)>>,
    /// Each folder's scan by names, and the same graded by contents.
    folders: Cache<RelPath, (Arc<FolderScan>, Arc<FolderScan>)>,
}

impl Reading {
    pub fn of(survey: &Survey, snapshot: &Snapshot, earlier: Option<&Self>) -> Result<Self> {
        Self::with(survey, snapshot, earlier, &Known::default())
    }

    fn with(
        survey: &Survey,
        snapshot: &Snapshot,
        earlier: Option<&Self>,
        known: &Known,
    ) -> Result<Self> {
        let files = cache::renew(
            earlier.map(|earlier| &earlier.files),
            survey.to_read().flat_map(|(_, scan)| scan.to_read().cloned()),
            |file, names| names.is_some() && !snapshot.events().touch(file),
            |files| Ok(files.par_iter().map(|file| read(snapshot, file, known)).collect()),
        )?;
        let grade = |&folder: &&RelPath| {
            let scan = &survey.folders[folder].scan;
            (scan.clone(), Arc::new(scan.graded(|file| Some(&*files[file].as_ref()?.1))))
        };
        let folders = cache::renew(
            earlier.map(|earlier| &earlier.folders),
            survey.to_read().map(|(folder, _)| folder.clone()),
            |folder, (by_names, _)| Arc::ptr_eq(by_names, &survey.folders[folder].scan),
            |folders| Ok(folders.par_iter().map(grade).collect()),
        )?;
        Ok(Self { files, folders })
    }

    pub fn graded(&self, folder: &RelPath) -> Arc<FolderScan> {
        self.folders[folder].1.clone()
    }
}

impl Part for Reading {
    const IS_SLOW: bool = true;

    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let survey = snapshot.get::<Survey>()?;
        if earlier.is_some() {
            return Self::of(&survey, snapshot, earlier.as_deref()).map(Arc::new);
        }
        let known: Arc<Known> = snapshot.recall().unwrap_or_default();
        let reading = Self::with(&survey, snapshot, None, &known)?;
        let read = reading.files.values().flatten();
        if read.clone().any(|(key, _)| !known.0.contains_key(key)) {
            snapshot.keep(&Arc::new(Known(read.cloned().collect())));
        }
        Ok(Arc::new(reading))
    }
}

fn read(snapshot: &Snapshot, file: &RelPath, known: &Known) -> Option<(u64, Arc<Names>)> {
    tracing::trace!("reading the names in {file}");
    let bytes = snapshot.source(file)?;
    let key = fingerprint(&(file, &bytes));
    Some((key, known.0.get(&key).cloned().unwrap_or_else(|| Arc::new(names_in(file, &bytes)))))
}

pub(super) fn names_in(file: &RelPath, bytes: &[u8]) -> Names {
    let decoded = text::decode(bytes);
    let text = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let (whole, code): (Vec<_>, _) = (text.lines().collect(), code_and_imports(file, text));
    let lines = code.iter().map(|(number, depth, text)| CodeLine {
        depth: *depth,
        is_indented: whole[*number as usize - 1].first().is_some_and(u8::is_ascii_whitespace),
        text,
    });
    Names::of(file.name(), lines)
}
