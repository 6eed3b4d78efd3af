//! Files per change: the alarm, where it belongs, and the files that change together.
//!
//! Changes go in and figures come out. Nothing here knows git, the disk or the clock.

mod alarm;
mod assessment;
pub mod backtest;
mod cause;
pub mod config;
mod current;
mod evidence;
mod explain;
mod figure;
mod landing;
mod pieces;
mod proof;
mod reading;
mod repair;
mod rise;
mod rows;
pub mod rule;
mod since;
mod size;
mod stats;
mod timeline;
mod watch;

pub use alarm::{Alarm, AlarmKind};
pub use assessment::Assessment;
pub use cause::{Cause, Causes};
pub use current::Standing;
pub use evidence::{Evidence, Sample, Shared};
pub use explain::{Explained, tally};
pub use figure::Figure;
pub use landing::{Offence, offences};
pub use proof::Proof;
pub use reading::{Reading, Settled};
pub use repair::{Repair, RepairState};
pub use rows::Rows;
pub use since::Shift;
pub use size::{Size, Usual};
pub use stats::typical;
pub use timeline::{Moment, Series, Timeline};
pub use watch::LATELY;
