//! Reads the files of the few folders in which contents settle a cluster's level.

use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;
use tornado_base::{Cache, RelPath, Result, cache, text};
use tornado_workspace::{Part, Snapshot, code_and_imports};

use super::Survey;
use crate::rules::{CodeLine, FolderScan, Names};

pub(super) struct Reading {
    /// None for a file that is too large or cannot be read.
    files: Cache<RelPath, Option<Arc<Names>>>,
    /// Each folder's scan by names, and the same graded by contents.
    folders: Cache<RelPath, (Arc<FolderScan>, Arc<FolderScan>)>,
}

impl Reading {
    pub fn of(survey: &Survey, snapshot: &Snapshot, earlier: Option<&Self>) -> Result<Self> {
        let files = cache::renew(
            earlier.map(|earlier| &earlier.files),
            survey.to_read().flat_map(|(_, scan)| scan.to_read().cloned()),
            |file, names| names.is_some() && !snapshot.events().touch(file),
            |files| Ok(files.par_iter().map(|file| read(snapshot, file).map(Arc::new)).collect()),
        )?;
        let grade = |&folder: &&RelPath| {
            let scan = &survey.folders[folder].scan;
            (scan.clone(), Arc::new(scan.graded(|file| files[file].as_deref())))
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
        Self::of(&*snapshot.get()?, snapshot, earlier.as_deref()).map(Arc::new)
    }
}

fn read(snapshot: &Snapshot, file: &RelPath) -> Option<Names> {
    tracing::trace!("reading the names in {file}");
    Some(names_in(file, &snapshot.source(file)?))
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
