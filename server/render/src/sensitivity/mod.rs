//! How the sensitivity analysis looks.

use crate::View;

pub(crate) struct SensitivityView;

impl View for SensitivityView {
    fn title(&self) -> &'static str {
        "Sensitivity"
    }
}
