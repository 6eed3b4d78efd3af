//! How the trend analysis looks.

use crate::View;

pub(crate) struct TrendView;

impl View for TrendView {
    fn title(&self) -> &'static str {
        "Files per change"
    }
}
