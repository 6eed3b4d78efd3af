//! How results look. Each feature describes itself once, as findings, lenses, a section and pages;
//! the terminal and the editors draw those.

pub mod annotations;
mod board;
pub mod changes;
pub mod check;
mod config;
pub mod hunt;
pub mod okr;
pub mod page;
mod present;
pub mod report;
pub mod sensitivity;
pub mod since;
pub mod status;
pub mod topology;
pub mod trend;
mod view;

pub use board::Board;
pub use page::{Line, Page, Tone};
pub use present::{Present, Presentation, Verdict};
pub use view::{Document, Lens, Row, Section, Switch, View};

/// Every feature, in the order of its lens and its section.
pub const VIEWS: &[&dyn View] = &[
    &config::ConfigView,
    &trend::TrendView,
    &topology::TopologyView,
    &hunt::HuntView,
    &okr::OkrView,
    &sensitivity::SensitivityView,
];
