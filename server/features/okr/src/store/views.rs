//! The files that are generated from the records: the tree, the pointers, and another tool's
//! summary.

use serde_json::{Value, json};

use super::*;
use crate::rules::json::{document_text, merged};
use crate::rules::state::{Head, Unit, UnitKind};

pub(super) const SUMMARY: &str = "status.md";

impl Folder<'_> {
    /// Rewrites those that differ from what the records say.
    pub(super) fn refresh_views(&self, run: &Run) -> Result<()> {
        if run.frame.version == 0 {
            return Ok(());
        }
        // A tree that another tool wrote is kept, and ours goes beside it as the next version.
        let is_theirs = |tree: String| !Object::of(&tree).is_ours();
        let is_free = |version: &u32| !self.document(&tree_file(*version)).is_some_and(is_theirs);
        let version = (1..).find(is_free).unwrap_or(1);
        let is_needed = version == 1 || run.units.iter().any(|unit| !unit.last_node.is_null());
        if is_needed {
            self.update(&tree_file(version), &document_text(&tree(run, version)))?;
        }
        if is_needed || self.pointer("tree").is_none_or(|file| !self.file(&file).is_file()) {
            self.point_at(&tree_file(version - u32::from(!is_needed)))?;
        }
        self.point_at(&run.frame_file)?;
        if self.is_summary_stale(run) {
            let rows = summary_rows(run).join("\n") + "\n";
            let title = format!("# Run {}\n\nGenerated from the logs.\n", run.id);
            let header = "| Log | Records | Last hash |\n| --- | ---: | --- |";
            self.write(SUMMARY, format!("{title}\n{header}\n{rows}"))?;
        }
        Ok(())
    }

    fn point_at(&self, file: &str) -> Result<()> {
        let (kind, name) = file.split_once('/').unwrap_or_default();
        self.update(&format!("{kind}/current"), &format!("{name}\n"))
    }

    pub(super) fn update(&self, file: &str, content: &str) -> Result<()> {
        let is_current = self.text(file).is_some_and(|old| old.lines().eq(content.lines()));
        if is_current { Ok(()) } else { self.write(file, content) }
    }

    pub(super) fn is_summary_stale(&self, run: &Run) -> bool {
        let squeeze = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
        let Some(text) = self.text(SUMMARY).map(|text| squeeze(&text)) else { return false };
        !summary_rows(run).iter().all(|row| text.contains(&squeeze(row)))
    }
}

fn summary_rows(run: &Run) -> [String; 4] {
    let row = |name: &str, log| match run.heads.get(&log) {
        Some(Head { seq: seq @ 1.., record_hash }) => {
            format!("| {name} | {seq} | `{record_hash}` |")
        }
        _ => format!("| {name} | 0 | `-` |"),
    };
    let reports: u64 = run.worker_heads().map(|(_, head)| head.seq).sum();
    let workers = format!("| worker progress | {reports} | `per-worker logs` |");
    [row("ledger", Log::Ledger), row("flags", Log::Flags), row("checkins", Log::Checkins), workers]
}

fn tree(run: &Run, version: u32) -> Value {
    let entry = |unit: &Unit| merged(&unit.fields, json!({"id": unit.id, "status": unit.status}));
    let units = |kind| run.units_of(kind).map(entry).collect::<Value>();
    let nodes = run.units.iter().map(|unit| &unit.last_node).filter(|node| !node.is_null());
    json!({
        "tree_version": version,
        "frame_version": run.frame.version,
        "recorded_by": "tornado",
        "orchestrator": {"responsibilities": ["objective checks", "subagent steering"]},
        "dkrs": units(UnitKind::Dkr),
        "ckrs": units(UnitKind::Ckr),
        "pkrs": units(UnitKind::Pkr),
        "graph": {
            "nodes": nodes.collect::<Vec<_>>(),
            "edges": run.edges.values().collect::<Vec<_>>(),
        },
    })
}
