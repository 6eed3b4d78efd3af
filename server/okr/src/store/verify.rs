//! Checks on what lies beside the logs.

use super::*;
use crate::state::{Fault, FaultKind};

const FRAME_KEYS: [&str; 6] = [
    "frame_version",
    "frame_hash",
    "objective",
    "anti_goals",
    "metric_contracts",
    "action_envelope",
];
const TREE_KEYS: [&str; 6] =
    ["tree_version", "frame_version", "orchestrator", "dkrs", "ckrs", "pkrs"];

impl Store {
    /// All that loading a run finds, and any shared blob that is not what its name says.
    pub fn verify(&self, id: &str) -> Result<Run> {
        let (mut run, blobs) = (self.load(id)?, RelPath::new(FOLDER).join("content/sha256"));
        for name in
            names(&blobs.on_disk(&self.root)).into_iter().filter(|name| !name.starts_with(".tmp."))
        {
            let (path, cause) = (blobs.join(&name), "this blob does not hash to its name".into());
            let file = path.on_disk(&self.root);
            if file.is_file() && store::read(&file, LARGEST_FILE)?.map(crate::sha256) != Some(name)
            {
                run.faults.push(Fault { kind: FaultKind::Content, path, line: None, cause });
            }
        }
        Ok(run)
    }
}

impl Folder<'_> {
    pub(super) fn check_documents(&self, run: &mut Run) {
        let mut faults = Vec::new();
        for (file, copy) in &run.copies {
            let kind = match file.split('/').next() {
                Some("frame") => FaultKind::EditedFrame,
                Some("terminal") => FaultKind::Content,
                _ => continue,
            };
            if self.document(file).as_ref() != Some(copy) {
                faults.push((
                    kind,
                    file.clone(),
                    "this file was edited or removed after it was recorded".into(),
                ));
            }
        }
        for (kind, keys) in [("frame", FRAME_KEYS), ("tree", TREE_KEYS)] {
            let (pointer, first, current) =
                (format!("{kind}/current"), format!("{kind}/{kind}.v1.json"), self.pointer(kind));
            match &current {
                None => faults.push((FaultKind::View, pointer, "this pointer is missing".into())),
                Some(file) if !self.file(file).is_file() => faults.push((
                    FaultKind::View,
                    pointer,
                    format!("it points at {file}, which does not exist"),
                )),
                Some(file) if kind == "tree" || *file == run.frame_file => {}
                Some(file) if run.copies.contains_key(file) => faults.push((
                    FaultKind::View,
                    pointer,
                    format!("it points at {file}, but {} is in force", run.frame_file),
                )),
                Some(file) => faults.push((
                    FaultKind::EditedFrame,
                    pointer,
                    format!("it points at {file}, which was never recorded"),
                )),
            }
            for file in current.into_iter().filter(|file| self.file(file).is_file()).chain([first])
            {
                let text = self.document(&file).unwrap_or_default();
                let document = Object::parse(&text).unwrap_or_default();
                let is_approved = kind == "tree"
                    || ["human_approval", "human_confirmation", "ratified"]
                        .iter()
                        .any(|word| text.to_lowercase().contains(word));
                let lack = keys
                    .into_iter()
                    .find(|key| document.raw(key).is_none())
                    .or((!is_approved).then_some("human_approval or human_confirmation"));
                if let Some(key) =
                    lack.filter(|_| faults.iter().all(|(_, known, _)| *known != file))
                {
                    let cause = if text.is_empty() {
                        "this file is missing, or is not JSON".into()
                    } else {
                        format!("it lacks {key}")
                    };
                    faults.push((
                        if kind == "tree" { FaultKind::View } else { FaultKind::Content },
                        file,
                        cause,
                    ));
                }
            }
        }
        if self.is_summary_stale(run) {
            faults.push((FaultKind::View, views::SUMMARY.into(), "it is behind the logs".into()));
        }
        for (kind, file, cause) in faults {
            self.fault(run, kind, &file, None, cause);
        }
    }
}
