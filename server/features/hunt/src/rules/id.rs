//! The ids by which corrections name probes and finds.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use tornado_base::Error;

const DIGITS: usize = 12;

/// Twelve hex digits: random for our probes, and a hash of the line's fields for another tool's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub struct ProbeId(u64);

/// A probe's id, a dot, and the find's number in that probe, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub struct FindId {
    pub probe: ProbeId,
    pub number: usize,
}

/// 64-bit FNV-1a. Ledgers store its results, so it can never change.
pub(crate) fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}

impl ProbeId {
    pub fn random() -> Self {
        Self::from_hash(fastrand::u64(..))
    }

    pub(crate) fn from_hash(hash: u64) -> Self {
        Self(hash & ((1 << (4 * DIGITS)) - 1))
    }
}

impl fmt::Display for ProbeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.0)
    }
}

impl fmt::Display for FindId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.probe, self.number)
    }
}

impl FromStr for ProbeId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let id = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == DIGITS);
        id.map(Self).ok_or_else(|| Error::new(format!("{text} is not the id of a review")))
    }
}

impl FromStr for FindId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let id = text.split_once('.').and_then(|(probe, number)| {
            Some(Self { probe: probe.parse().ok()?, number: number.parse().ok()? })
        });
        id.ok_or_else(|| Error::new(format!("{text} is not the id of a bug")))
    }
}

impl From<ProbeId> for String {
    fn from(id: ProbeId) -> Self {
        id.to_string()
    }
}

impl From<FindId> for String {
    fn from(id: FindId) -> Self {
        id.to_string()
    }
}

tornado_base::deserialize_from_text!(ProbeId, FindId);
