//! Files per change: the alarm, where it belongs, and the files that change together.
//!
//! Changes go in and figures come out. Nothing here knows git, the disk or the clock.

pub mod backtest;
mod current;
mod figure;
mod partners;
mod rows;
pub mod rule;
mod stats;
mod timeline;
mod watch;

pub use current::Standing;
pub use figure::Figure;
pub use partners::{Partner, WIDEST_PAIRING};
pub use rows::Rows;
pub use timeline::{Moment, Series, Timeline};
pub use watch::LATELY;
