//! The command line.

mod answers;
mod causes;
mod check;
mod context;
mod fix_first;
mod formats;
mod hard_repositories;
mod hard_work_trees;
mod history;
mod history_equals_git;
mod history_shapes;
pub mod hotspots;
mod hunt;
mod hunt_ledger;
mod manual;
mod okr;
mod partners;
mod pinned;
mod proof;
mod report;
mod scan;
pub mod scatter;
mod sensitivity;
mod setup;
mod terminal;
mod topology;
mod trend;
