//! The stopping rule and the ranking. They are handed the ledgers, the files and the history.

pub(crate) mod area;
mod areas;
mod config;
mod fingerprint;
pub(crate) mod id;
mod judge;
mod lens;
mod moves;
pub mod next;
mod outline;
mod own_files;
mod parts;
mod replay;
mod silence;
mod spelling;
mod status;
mod tally;
mod trail;
mod tree;
mod value;

#[cfg(test)]
mod tests;

pub use area::Area;
pub use config::HuntConfig;
pub use fingerprint::Fingerprint;
pub use id::{FindId, ProbeId};
pub use lens::Lens;
pub use moves::{Mention, Moves};
pub use outline::Outline;
pub use parts::{PASS_BYTES, PASS_FILES};
pub use replay::Hunt;
pub use silence::{Contents, Difference};
pub use status::{AreaState, AreaStatus, Budget, Hold, OpenFind};
pub use tornado_base::Word;
pub use trail::Trail;
pub use tree::Tree;
pub use value::{Value, ValueSource};
