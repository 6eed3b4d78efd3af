//! The files that are generated from the records: the tree, the pointers, and another tool's
//! summary.

use serde_json::{Value, json};

use super::*;
use crate::rules::json::{document_text, merged};
use crate::rules::state::UnitKind;

pub(super) const SUMMARY: &str = "status.md";

impl Folder<'_> {
    /// Rewrites those that differ from what the records say.
    pub(super) fn refresh_views(&self, run: &Run) -> Result<()> {
        if run.frame.version == 0 {
            return Ok(());
        }
        // A tree that another tool wrote is kept, and ours goes beside it as the next version.
        let version = (1..)
            .find(|version| {
                self.document(&tree_file(*version)).is_none_or(|tree| Object::of(&tree).is_ours())
            })
            .unwrap_or(1);
        let is_needed = version == 1 || run.units.iter().any(|unit| !unit.last_node.is_null());
        if is_needed {
            self.update(&tree_file(version), &document_text(&tree(run, version)))?;
        }
        if is_needed || self.pointer("tree").is_none_or(|file| !self.file(&file).is_file()) {
            self.point_at(&tree_file(version - u32::from(!is_needed)))?;
        }
        self.point_at(&run.frame_file)?;
        if self.is_summary_stale(run) {
            let rows = summary_rows(run)
                .map(|[name, count, hash]| format!("| {name} | {count} | {hash} |\n"))
                .concat();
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
        if self.text(file).is_some_and(|old| old.lines().eq(content.lines())) {
            Ok(())
        } else {
            self.write(file, content)
        }
    }

    pub(super) fn is_summary_stale(&self, run: &Run) -> bool {
        let squeeze = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
        let has_rows = |text: String| {
            summary_rows(run)
                .iter()
                .all(|row| text.contains(&squeeze(&format!("|{}|", row.join("|")))))
        };
        self.text(SUMMARY).is_some_and(|text| !has_rows(squeeze(&text)))
    }
}

fn summary_rows(run: &Run) -> [[String; 3]; 4] {
    let row = |name: &str, log| {
        let head = run.heads.get(&log).filter(|head| head.seq > 0);
        [
            name.into(),
            head.map_or(0, |head| head.seq).to_string(),
            format!("`{}`", head.map_or("-", |head| &head.record_hash)),
        ]
    };
    let reports: u64 = run
        .heads
        .iter()
        .filter(|(log, _)| matches!(log, Log::Worker(_)))
        .map(|(_, head)| head.seq)
        .sum();
    let workers = ["worker progress".into(), reports.to_string(), "`per-worker logs`".into()];
    [row("ledger", Log::Ledger), row("flags", Log::Flags), row("checkins", Log::Checkins), workers]
}

fn tree(run: &Run, version: u32) -> Value {
    let units = |kind| {
        let units = run.units.iter().filter(move |unit| unit.kind == kind);
        units
            .map(|unit| merged(json!(unit.fields), json!({"id": unit.id, "status": unit.status})))
            .collect::<Value>()
    };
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
