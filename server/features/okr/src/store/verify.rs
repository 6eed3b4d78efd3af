//! Checks on what lies beside the logs.

use tornado_base::sha256;

use super::*;
use crate::rules::state::{Fault, FaultKind};

const FRAME_KEYS: &str =
    "frame_version frame_hash objective anti_goals metric_contracts action_envelope";
const TREE_KEYS: &str = "tree_version frame_version orchestrator dkrs ckrs pkrs";
const APPROVAL_WORDS: [&str; 3] = ["human_approval", "human_confirmation", "ratified"];

impl Store {
    /// All that loading a run finds, and any shared blob that is not what its name says.
    pub fn verify(&self, id: &str) -> Result<Run> {
        let mut run = self.load(id)?;
        run.faults.extend(self.check_blobs()?);
        Ok(run)
    }

    pub(super) fn check_blobs(&self) -> Result<Vec<Fault>> {
        let mut faults = Vec::new();
        for name in names(&self.root.join(BLOBS)) {
            let path = RelPath::new(BLOBS).join(&name);
            let file = path.on_disk(&self.root);
            if name.starts_with(".tmp.") || !file.is_file() {
                continue;
            }
            let content = store::read(&file, LARGEST_FILE)?.unwrap_or_default();
            let cause = if sha256(&content) == name {
                continue;
            } else if sha256(String::from_utf8_lossy(&content).replace("\r\n", "\n")) == name {
                "git gave this stored file CRLF line ends: add `.okra/content/** -text` to .gitattributes"
            } else {
                "this stored file does not hash to its name"
            };
            faults.push(Fault { kind: FaultKind::Content, path, line: None, cause: cause.into() });
        }
        Ok(faults)
    }
}

impl Folder<'_> {
    pub(super) fn check_documents(&self, run: &mut Run) {
        let edits = run.copies.iter().filter_map(|(file, copy)| self.check_copy(file, copy));
        let mut faults: Vec<_> = edits.collect();
        for (kind, first) in [("frame", frame_file(1)), ("tree", tree_file(1))] {
            faults.extend(self.check_pointer(run, kind));
            let current = self.pointer(kind).filter(|file| self.file(file).is_file());
            for file in current.into_iter().chain([first]) {
                if faults.iter().all(|known| known.path != self.path(&file)) {
                    faults.extend(self.check_keys(kind, &file));
                }
            }
        }
        if self.is_summary_stale(run) {
            faults.push(self.fault(FaultKind::View, views::SUMMARY, "it is behind the logs"));
        }
        run.faults.extend(faults);
    }

    fn check_copy(&self, file: &str, copy: &str) -> Option<Fault> {
        let kind = match file.split('/').next()? {
            "frame" => FaultKind::EditedFrame,
            "terminal" => FaultKind::Content,
            _ => return None,
        };
        let cause = "this file was edited or removed after it was recorded";
        (!self.holds(file, copy)).then(|| self.fault(kind, file, cause))
    }

    fn check_pointer(&self, run: &Run, kind: &str) -> Option<Fault> {
        let pointer = format!("{kind}/current");
        let Some(file) = self.pointer(kind) else {
            let cause = "this pointer is missing, or names no file";
            return Some(self.fault(FaultKind::View, &pointer, cause));
        };
        let (kind, but) = if !self.file(&file).is_file() {
            (FaultKind::View, "which does not exist".into())
        } else if kind == "tree" || file == run.frame_file {
            return None;
        } else if run.copies.contains_key(&file) {
            (FaultKind::View, format!("but {} is in force", run.frame_file))
        } else {
            (FaultKind::EditedFrame, "which was never recorded".into())
        };
        Some(self.fault(kind, &pointer, format!("it points at {file}, {but}")))
    }

    /// What okra asks of a frame or a tree.
    fn check_keys(&self, kind: &str, file: &str) -> Option<Fault> {
        let is_tree = kind == "tree";
        let (keys, fault) =
            if is_tree { (TREE_KEYS, FaultKind::View) } else { (FRAME_KEYS, FaultKind::Content) };
        let Some(text) = self.document(file) else {
            return Some(self.fault(fault, file, "this file is missing, or is not JSON"));
        };
        let document = Object::of(&text);
        let is_approved =
            is_tree || APPROVAL_WORDS.iter().any(|word| text.to_lowercase().contains(word));
        let missing = match keys.split(' ').find(|key| document.raw(key).is_none()) {
            Some(key) => key,
            None if is_approved => return None,
            None => "human_approval or human_confirmation",
        };
        Some(self.fault(fault, file, format!("it lacks {missing}")))
    }
}
