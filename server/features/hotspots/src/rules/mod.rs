//! From changes and lengths to a ranking.

pub mod backtest;
mod config;
pub mod length;
mod ranking;
mod work;

pub use config::{Accepted, Config};
pub use ranking::{Partner, RankedFile, Ranking, TOP};
pub use work::{RECENT, Work, is_fix, recent, work};
