//! Where to look next.

mod backtest;
mod bugs;
mod heat;
mod neighbourhood;
mod priorities;
mod rank;

pub use backtest::{Backtest, backtest};
pub use bugs::Bugs;
pub use heat::{Activity, is_fix};
pub use neighbourhood::{Match, Neighbourhood};
pub use priorities::{CYCLES, INTENT, Named};
pub use rank::{Assignment, Ranked, Signals, assign, rank};
