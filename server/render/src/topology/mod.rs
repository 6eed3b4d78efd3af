//! How the topology analysis looks.

use crate::View;

pub(crate) struct TopologyView;

impl View for TopologyView {
    fn title(&self) -> &'static str {
        "Clusters"
    }
}
