//! The node and edge events that the tree is rebuilt from.

use tornado_base::words;

use super::*;
use crate::rules::state::{UnitKind, UnitStatus};
use crate::rules::words::share;

words!(Relation {
    Refines = "refines",
    Proposes = "proposes",
    Supports = "supports",
    Authorizes = "authorizes",
    DecomposesInto = "decomposes_into",
    HandsBackTo = "hands_back_to",
    Retires = "retires",
});

#[derive(Clone, clap::Args)]
pub struct Link {
    /// The unit that the link starts from
    pub from: String,
    /// What it does to the other
    #[arg(ignore_case = true)]
    pub relation: Relation,
    /// The unit that it leads to
    pub to: String,
    /// The file or record that shows it
    #[arg(long)]
    pub evidence: String,
    /// From 0 to 1; below 1 the link stays a candidate
    #[arg(long, value_parser = share, default_value = "1")]
    pub confidence: f64,
}

impl Turn<'_> {
    pub fn link(&mut self, link: &Link) -> Decision<String> {
        self.run.require_open()?;
        let (from, to) = (
            self.run.known_unit(&link.from)?.id.clone(),
            self.run.known_unit(&link.to)?.id.clone(),
        );
        let evidence = self.pin(&link.evidence).map_err(Stop::Refused)?;
        self.edge(&from, link.relation, &to, link.confidence, &evidence);
        Ok(format!("Linked: {from} {} {to}", link.relation))
    }

    pub(super) fn node(
        &mut self,
        id: &str,
        kind: UnitKind,
        status: UnitStatus,
        certainty: Option<f64>,
        more: Value,
    ) -> String {
        let quadrant = merged(json!({"level": kind.level()}), json!({"certainty": certainty}));
        let event = json!({
            "node_id": id,
            "node_kind": kind,
            "status": status,
            "quadrant": quadrant,
            "source_ref": self.run.frame_file,
        });
        self.record("node_event", merged(event, more))
    }

    pub(super) fn edge(
        &mut self,
        from: &str,
        relation: Relation,
        to: &str,
        confidence: f64,
        source: &str,
    ) {
        self.record(
            "edge_event",
            json!({
                "edge_id": format!("{from}:{relation}:{to}"),
                "from_node": from,
                "to_node": to,
                "relation": relation,
                "status": if confidence < 1.0 { "candidate" } else { "accepted" },
                "confidence": confidence,
                "source_ref": source,
            }),
        );
    }
}
