//! Where to look next.

mod backtest;
mod bugs;
mod heat;
mod neighbourhood;
mod rank;

pub use backtest::{Backtest, backtest};
pub use bugs::Bugs;
pub use heat::{Activity, is_fix};
pub use neighbourhood::{Match, Neighbourhood};
pub use rank::{Assignment, Ranked, Signals, assign, rank};
