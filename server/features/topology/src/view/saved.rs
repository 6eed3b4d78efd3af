//! What was saved in `.tornado/`.

use serde::Serialize;
use tornado_base::text::count;
use tornado_workspace::{Present, Presentation};

use crate::rules::Dismissal;

#[derive(Serialize)]
pub struct Dismissed {
    #[serde(flatten)]
    pub dismissal: Dismissal,
    /// How many of today's clusters it covers.
    pub clusters: usize,
}

impl Present for Dismissed {
    fn present(&self) -> Presentation {
        let clusters = count(self.clusters, "cluster");
        Presentation::Message(format!("Dismissed {clusters}. Commit .tornado/ to share that."))
    }
}

#[derive(Serialize)]
pub struct AcceptedAll {
    pub accepted: usize,
}

impl Present for AcceptedAll {
    fn present(&self) -> Presentation {
        Presentation::Message(match self.accepted {
            0 => "There is no cluster to accept.".into(),
            accepted => format!(
                "Accepted {}: only new or grown ones will show. Commit .tornado/ to share that.",
                count(accepted, "cluster")
            ),
        })
    }
}
