//! How the hunt analysis looks.

use crate::View;

pub(crate) struct HuntView;

impl View for HuntView {
    fn title(&self) -> &'static str {
        "Hazard areas"
    }
}
