//! The hazard hunt: whether an area has been searched for bugs long enough, and where to look next.
//!
//! Only [`ledger`] touches the disk. The rest is handed the files, the history and the time.

mod area;
mod areas;
mod config;
mod fingerprint;
mod id;
mod judge;
pub mod ledger;
mod lens;
mod moves;
pub mod next;
mod outline;
mod own_files;
mod parts;
mod replay;
mod silence;
mod status;
mod tally;
mod tree;
mod value;
mod word;

pub use area::Area;
pub use config::HuntConfig;
pub use fingerprint::{Fingerprint, file_hash};
pub use id::{FindId, ProbeId};
pub use lens::Lens;
pub use moves::{Departure, Moves};
pub use outline::Outline;
pub use parts::{PASS_BYTES, PASS_FILES};
pub use replay::Hunt;
pub use silence::{Contents, Difference};
pub use status::{AreaState, AreaStatus, Budget, Hold, OpenFind};
pub use tree::Tree;
pub use value::{Value, ValueSource};
pub use word::Word;
