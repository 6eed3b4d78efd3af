//! The node and edge events that the tree is rebuilt from.

use super::*;
use crate::rules::words::share;

#[derive(Clone, clap::Args)]
pub struct Link {
    /// The work item that the link starts from
    pub from: String,
    /// What it does to the other
    #[arg(ignore_case = true)]
    pub relation: Relation,
    /// The work item that it leads to
    pub to: String,
    /// The file or record that shows it
    #[arg(long)]
    pub evidence: String,
    /// From 0 to 1; below 1 the link is only proposed
    #[arg(long, value_parser = share, default_value = "1")]
    pub confidence: f64,
}

impl Turn<'_> {
    pub fn link(&mut self, link: &Link) -> Decision<String> {
        let (from, to) = (self.open_unit(&link.from)?.id, self.open_unit(&link.to)?.id);
        self.edge(&from, link.relation, &to, link.confidence, &self.pin(&link.evidence)?);
        Ok(format!("Linked: {from} {} {to}", link.relation.word().replace('_', " ")))
    }

    /// With no other source, it rests on the frame.
    pub(super) fn node(&mut self, node: Node, source: Option<&str>) -> String {
        let source_ref = Some(source.unwrap_or(&self.run.frame_file).into());
        self.record(Record::NodeEvent(Node { source_ref, ..node }))
    }

    pub(super) fn edge(&mut self, from: &str, how: Relation, to: &str, sure: f64, source: &str) {
        self.record(Record::EdgeEvent(Edge {
            edge_id: format!("{from}:{how}:{to}"),
            from_node: Some(from.into()),
            to_node: Some(to.into()),
            relation: Some(how),
            status: Some(if sure < 1.0 { "candidate" } else { "accepted" }.into()),
            confidence: Some(sure),
            source_ref: Some(source.into()),
        }));
    }
}
