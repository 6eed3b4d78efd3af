//! How the okr analysis looks.

use crate::View;

pub(crate) struct OkrView;

impl View for OkrView {
    fn title(&self) -> &'static str {
        "Goal"
    }
}
