//! From changes and lengths to a ranking.

pub mod backtest;
pub mod length;
mod ranking;
mod work;

pub use ranking::{Partner, RankedFile, Ranking, TOP};
pub use work::{RECENT, Work, is_fix, recent, work};
