//! Reads a run: its logs, and the documents of tools that keep no copies in the ledger.

use std::collections::HashSet;

use jiff::Timestamp;

use super::*;
use crate::rules::state::{Fault, FaultKind};

impl Folder<'_> {
    pub(super) fn load(&self) -> Result<Run> {
        let mut run = Run::new(&self.id);
        let trees = (1..).map_while(|version| self.document(&tree_file(version)));
        if let Some(tree) = trees.filter(|tree| !Object::of(tree).is_ours()).last() {
            run.adopt_tree(&Object::of(&tree));
        }
        if let Some(frame) = self.document(&self.pointer("frame").unwrap_or(frame_file(1)))
            && !Object::of(&frame).is_ours()
        {
            run.metric_names.learn(&Object::of(&frame));
        }
        let mut repairs = repair::Earlier::default();
        for log in self.logs() {
            self.fold(&mut run, &log, &mut repairs)?;
        }
        self.adopt_documents(&mut run);
        self.load_moves(&mut run);
        self.check_documents(&mut run);
        let mut seen = HashSet::new();
        run.faults.retain(|fault| seen.insert((fault.kind, fault.path.clone())));
        run.faults.sort_by_key(|fault| fault.kind);
        Ok(run)
    }

    fn adopt_documents(&self, run: &mut Run) {
        for file in self.pointer("frame").into_iter().chain([frame_file(1)]) {
            if run.frame.version == 0
                && let Some(frame) = self.document(&file)
            {
                run.adopt_frame(&file, &Object::of(&frame), Timestamp::UNIX_EPOCH);
            }
        }
        if run.terminal.is_none() {
            let end = self.terminal_documents().rfind(|end| !Object::of(end).is_ours());
            run.terminal = end.map(|end| okra::terminal(&Object::of(&end), Timestamp::UNIX_EPOCH));
        }
        // A new version never takes the name of a file that someone else put there.
        let is_taken =
            |version| self.text(&frame_file(version)).is_some_and(|it| !Object::of(&it).is_ours());
        while let Some(next) = run.newest_version.checked_add(1).filter(|next| is_taken(*next)) {
            run.newest_version = next;
        }
    }

    fn terminal_documents(&self) -> impl DoubleEndedIterator<Item = String> {
        let names = names(&self.file("terminal")).into_iter();
        names.filter_map(|name| self.document(&format!("terminal/{name}")))
    }

    /// True only for a run that has ended, and far quicker than loading it.
    pub(super) fn has_ended(&self) -> bool {
        // Ours is written just before its record, and counts only with it.
        let is_recorded = || {
            let ledger = self.read(&Log::Ledger.to_string()).ok().flatten().unwrap_or_default();
            memchr::memmem::rfind(&ledger, br#""type":"terminal_v1""#).is_some()
        };
        self.terminal_documents().any(|end| !Object::of(&end).is_ours() || is_recorded())
    }

    pub(super) fn fault(&self, kind: FaultKind, file: &str, cause: impl Into<String>) -> Fault {
        Fault { kind, path: self.path(file), line: None, cause: cause.into() }
    }
}
