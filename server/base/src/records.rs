//! The files that a team has to share through git, and the ignore rules that let them in.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use crate::kind::{self, CONFIG};
use crate::{RelPath, Result, store};

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_FILE_LIMIT: u64 = 1 << 20;
const HEADER: &str =
    "# tornado keeps its records in git and its locks out. Put your own rules below these.";

/// A folder of state at the project's root. Other tools keep files there too, and the project's
/// ignore rules still hold for those.
pub struct Records {
    folder: &'static str,
    /// Ignore patterns for what concerns one machine alone.
    local: &'static [&'static str],
    /// Patterns from the folder.
    shared: &'static [&'static str],
}

pub const ANSWERS: Records =
    Records { folder: kind::ANSWERS, local: &[".tmp.*"], shared: &[IGNORE_FILE, "[!.]*.toml"] };

pub const HUNT: Records = Records {
    folder: ".forward",
    local: &["*.lock"],
    shared: &[IGNORE_FILE, ".gitattributes", "hunt.jsonl", "worth.jsonl", "tornado.jsonl"],
};

pub const GOALS: Records = Records {
    folder: ".okra",
    local: &["*.lock", "*.local", ".tmp.*"],
    shared: &[
        IGNORE_FILE,
        "content/sha256/[0-9a-f]*",
        "memory/*/*.json",
        "runs/*/*.jsonl",
        "runs/*/*.jsonl.head",
        "runs/*/frame/*.json",
        "runs/*/frame/current",
        "runs/*/tree/*.json",
        "runs/*/tree/current",
        "runs/*/moves/*.json",
        "runs/*/terminal/*.json",
        "runs/*/memory/**/*.json",
        "runs/*/memory/**/*.jsonl",
        "runs/*/repairs/**/*.orig",
        "runs/*/workers/*/progress.jsonl",
        "runs/*/workers/*/progress.jsonl.head",
    ],
};

/// The files on disk that have to be committed, store by store.
pub fn on_disk(root: &Path) -> Vec<Vec<RelPath>> {
    let config = Some(RelPath::new(CONFIG)).filter(|file| file.on_disk(root).is_file());
    vec![Vec::from_iter(config), ANSWERS.files(root), HUNT.files(root), GOALS.files(root)]
}

impl Records {
    /// Brings the folder's own ignore file up to date, which overrules the project's and the
    /// user's. Lines that someone else put there stay, and come last so that they win. True if
    /// there was no such file.
    pub fn keep_in_git(&self, root: &Path) -> Result<bool> {
        let file = store::confine(root, &RelPath::new(self.folder).join(IGNORE_FILE))?;
        let before = store::read_text(&file, IGNORE_FILE_LIMIT)?;
        let present: Vec<_> = before.iter().flat_map(|text| text.lines()).collect();
        let mut ours = vec![HEADER.to_string()];
        ours.extend(self.local.iter().map(|pattern| pattern.to_string()));
        // git never looks inside an ignored folder, so each one on the way is let in too.
        ours.extend(self.folders().iter().map(|folder| format!("!/{folder}/")));
        ours.extend(self.shared.iter().map(|pattern| format!("!/{pattern}")));
        let mut lines: Vec<_> = ours.iter().map(String::as_str).collect();
        if !lines.iter().all(|line| present.contains(line)) {
            lines.extend(present.iter().filter(|line| !ours.iter().any(|it| it == *line)));
            store::replace(&file, (lines.join("\n") + "\n").as_bytes())?;
        }
        Ok(before.is_none())
    }

    /// The patterns of the folders that lead to the records.
    fn folders(&self) -> Vec<&'static str> {
        let above = |pattern: &&'static str| {
            let pattern = *pattern;
            pattern.match_indices('/').map(move |(end, _)| &pattern[..end])
        };
        let mut folders: Vec<_> = self.shared.iter().flat_map(above).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    fn files(&self, root: &Path) -> Vec<RelPath> {
        let (folders, shared) = (self.globs(&self.folders()), self.globs(self.shared));
        let (mut pending, mut files) = (vec![RelPath::new(self.folder)], Vec::new());
        while let Some(folder) = pending.pop() {
            for entry in folder.on_disk(root).read_dir().into_iter().flatten().flatten() {
                let path = folder.join(entry.file_name().as_encoded_bytes());
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                if is_folder && folders.is_match(&*path.to_text()) {
                    pending.push(path);
                } else if !is_folder && shared.is_match(&*path.to_text()) {
                    files.push(path);
                }
            }
        }
        files.sort();
        files
    }

    fn globs(&self, patterns: &[&str]) -> GlobSet {
        let glob = |pattern| {
            GlobBuilder::new(&format!("{}/{pattern}", self.folder)).literal_separator(true).build()
        };
        let globs: std::result::Result<Vec<_>, _> = patterns.iter().map(glob).collect();
        globs.and_then(GlobSet::new).expect("the patterns are constants")
    }
}
