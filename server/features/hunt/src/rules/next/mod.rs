//! Where to look next.

mod activity;
mod bugs;
mod fence;
mod neighbourhood;
mod priorities;
mod rank;

pub use activity::Activity;
pub use bugs::Bugs;
pub use neighbourhood::{Match, Neighbourhood};
pub use priorities::{CYCLES, INTENT, Named};
pub use rank::{Assignment, Ranked, Signals, assign, rank};
