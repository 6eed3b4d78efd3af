//! The machine-readable files of a scan. They hold no time and no absolute path, so the same tree
//! and history give the same bytes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use tornado_base::RelPath;

use crate::rules::record::sha256;
use crate::rules::{
    Coverage, Detection, Exclusion, FolderScan, Language, Listing, Scan, ScanOutcome, Scope,
};

pub const LIMITATION: &str = "Clusters come from the names of files and the names written in them. \
    Nothing is compiled, so they do not prove that a move would work.";

const ANALYZER: &str = "filesystem-names";

/// Every source file in scope, and whether it counted.
#[derive(Default)]
pub struct Inventory(Vec<Row>);

#[derive(Serialize)]
struct Row {
    file: RelPath,
    language: Language,
    role: &'static str,
    #[serde(flatten)]
    exclusion: Option<Exclusion>,
}

impl Inventory {
    pub fn add(&mut self, listing: &Listing, scan: &FolderScan, scope: &Scope) {
        let rejected: BTreeMap<_, _> = scan.rejected.iter().cloned().collect();
        for source in listing.sources(scope) {
            let file = listing.folder.join(source.name);
            let is_member = || scan.clusters.iter().any(|found| found.members.contains(&file));
            if source.is_script && !is_member() {
                continue;
            }
            let exclusion = source.exclusion.or_else(|| rejected.get(&file).cloned());
            let role = match exclusion {
                None => "eligible",
                Some(Exclusion::ReadError(_)) => "failed",
                Some(_) => "excluded",
            };
            self.0.push(Row { file, language: source.language, role, exclusion });
        }
    }
}

pub struct Artifacts {
    /// The one language met, or `mixed`, or `none`.
    pub language: String,
    /// Of what the files hold, which is every level.
    pub outcome: ScanOutcome,
    pub detections_jsonl: String,
    pub findings_json: String,
    pub scan_json: String,
}

impl Artifacts {
    pub fn new(scan: &Scan, mut inventory: Inventory, target: &str) -> Self {
        let records: Vec<_> = scan.detections.iter().map(Detection::record).collect();
        let outcome = ScanOutcome::of(records.len());
        inventory.0.sort_by(|one, other| one.file.cmp(&other.file));
        let mut languages: BTreeMap<Language, Vec<&Row>> = BTreeMap::new();
        inventory.0.iter().for_each(|row| languages.entry(row.language).or_default().push(row));
        let language = match languages.keys().collect::<Vec<_>>()[..] {
            [] => "none".into(),
            [only] => only.to_string(),
            _ => "mixed".into(),
        };
        let mut buckets = BTreeMap::new();
        records.iter().for_each(|record| *buckets.entry(record.pattern).or_insert(0) += 1);
        let patterns: Vec<_> = buckets.keys().collect();
        let analyses: BTreeMap<_, _> =
            languages.iter().map(|(of, rows)| (of, analysis(&of.to_string(), rows))).collect();

        let detections_jsonl: String =
            records.iter().map(|record| format!("{}\n", json!(record))).collect();
        let findings = json!({
            "schema_version": 1,
            "status": scan.status(),
            "outcome": outcome,
            "scan_meta": {
                "language": language,
                "target": target,
                "patterns": patterns,
                "supported_patterns": patterns,
            },
            "summary": {"findings_total": records.len(), "buckets": buckets},
            "detections_sha256": sha256(detections_jsonl.as_bytes()),
            "limitation": LIMITATION,
            "findings": records,
            "analysis": analyses,
            "not_compared": scan.skipped,
        });
        // Folders that could not be listed belong to no language.
        let mut whole = analysis(&language, &inventory.0.iter().collect::<Vec<_>>());
        whole["status"] = json!(scan.status());
        whole["errors"] = json!(scan.unreadable);
        whole["not_compared"] = json!(scan.skipped);
        Self {
            language,
            outcome,
            detections_jsonl,
            findings_json: format!("{findings:#}\n"),
            scan_json: format!("{whole:#}\n"),
        }
    }
}

fn analysis(language: &str, rows: &[&Row]) -> Value {
    let count = |role| rows.iter().filter(|row| row.role == role).count();
    let errors = rows.iter().filter_map(|row| match &row.exclusion {
        Some(Exclusion::ReadError(detail)) => Some(json!({"file": row.file, "detail": detail})),
        _ => None,
    });
    json!({
        "status": Coverage::of(count("eligible"), count("failed")),
        "language": language,
        "analyzer": ANALYZER,
        "syntax_contract": "file names, generated markers and identifiers; nothing is parsed",
        "summary": {
            "discovered": rows.len(),
            "eligible": count("eligible"),
            "excluded": count("excluded"),
            "failed": count("failed"),
        },
        "errors": errors.collect::<Vec<_>>(),
        "inventory": rows,
    })
}
