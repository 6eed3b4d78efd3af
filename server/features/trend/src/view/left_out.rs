//! The files that do not count, by folder and reason, so that a wrong guess can be seen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tornado_base::{FileId, FileKind, RelPath, text};
use tornado_workspace::page::{code, dim};
use tornado_workspace::{Line, Page, line};

use crate::rules::Timeline;

const LISTED: usize = 10;

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct LeftOut {
    /// Those that the most changes touched first.
    folders: Vec<Folder>,
    #[serde(skip)]
    lists_all: bool,
}

#[derive(Serialize)]
struct Folder {
    path: RelPath,
    reason: FileKind,
    files: usize,
    /// How many changes touched any of them.
    changes: usize,
}

impl LeftOut {
    /// Of the files at or below `path` that the timeline's changes touched.
    pub fn of(timeline: &Timeline, path: &RelPath, lists_all: bool) -> Self {
        let files = &timeline.history().files;
        let counted = files.iter().filter(|file| file.kind.counts());
        let with_source: BTreeSet<_> = counted.flat_map(|file| file.path.folders()).collect();
        // The largest folder that has no source is one guess, and otherwise the file's own is.
        let group = |id: FileId| {
            let file = &files[id.index()];
            if matches!(file.kind, FileKind::Source | FileKind::State) || !path.contains(&file.path)
            {
                return None;
            }
            let inside = file.path.folders().filter(|it| it.len() >= path.as_bytes().len());
            let without_source = inside.filter(|it| !with_source.contains(it)).last();
            Some((without_source.or(file.path.folders().next())?, file.kind))
        };
        let groups: Vec<_> = (0..files.len() as u32).map(FileId).map(group).collect();

        let mut found: BTreeMap<_, (BTreeSet<FileId>, BTreeSet<usize>)> = BTreeMap::new();
        for (moment, change) in timeline.changes().iter().enumerate() {
            for &file in &change.uncounted {
                if let Some(group) = groups[file.index()] {
                    let (files, changes) = found.entry(group).or_default();
                    files.insert(file);
                    changes.insert(moment);
                }
            }
        }
        let folder =
            |((path, reason), (files, changes)): ((&[u8], _), (BTreeSet<_>, BTreeSet<_>))| Folder {
                path: RelPath::new(path),
                reason,
                files: files.len(),
                changes: changes.len(),
            };
        let mut folders: Vec<_> = found.into_iter().map(folder).collect();
        folders.sort_by_key(|folder| Reverse(folder.changes));
        Self { folders, lists_all }
    }

    pub fn has_unlisted(&self) -> bool {
        !self.lists_all && self.folders.len() > LISTED
    }

    pub fn add_to(&self, page: &mut Page) {
        if self.folders.is_empty() {
            return;
        }
        let mut totals: BTreeMap<FileKind, usize> = BTreeMap::new();
        self.folders.iter().for_each(|it| *totals.entry(it.reason).or_default() += it.files);
        let reasons: Vec<_> =
            totals.iter().map(|(it, files)| format!("{}: {files}", why(*it))).collect();
        let mut content = Page::default();
        content.paragraph(line![
            format!(
                "Left out {} ({}). If a folder here is your own code, add it to ",
                text::count(totals.values().sum(), "file"),
                reasons.join(", ")
            ),
            code("history.count.paths"),
            " in tornado.toml."
        ]);
        // Each reason's first folder is listed, so that a vendored one is not lost below the tests.
        let mut seen = BTreeSet::new();
        let (mut folders, others): (Vec<_>, Vec<_>) =
            self.folders.iter().partition(|it| seen.insert(it.reason));
        folders.extend(others);
        folders.truncate(if self.lists_all { usize::MAX } else { LISTED });
        folders.sort_by_key(|folder| Reverse(folder.changes));
        let rows = folders.iter().map(|Folder { path, reason, files, changes }| {
            let (files, changes) = (text::count(*files, "file"), text::count(*changes, "change"));
            let folder = if path.is_root() { "the top folder".into() } else { Line::from(path) };
            line![folder, format!(": {}", why(*reason)), dim(format!(", {files} in {changes}"))]
        });
        let unlisted = self.folders.len() - folders.len();
        let more =
            (unlisted > 0).then(|| dim(format!("and {}", text::count(unlisted, "more folder"))));
        content.list(rows.chain(more));
        page.fold("Files that are not counted", content);
    }
}

fn why(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Test => "tests",
        FileKind::Prose => "docs",
        FileKind::Image => "images",
        FileKind::Lock => "lock files",
        other => other.describe(),
    }
}
