//! Who recorded a probe, so that nobody undoes another's by mistake.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::rules::ProbeId;
use crate::rules::id::stable_hash;

/// One person in one clone, as a hash that names neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Recorder(ProbeId);

impl Recorder {
    pub fn new(email: &str, root: &Path) -> Self {
        let root = root.as_os_str().as_encoded_bytes().iter().copied();
        Self(ProbeId::from_hash(stable_hash(email.bytes().chain([0]).chain(root))))
    }
}
