//! Digests of content. Records store them, so they can never change.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use sha2::{Digest, Sha256};

use crate::RelPath;

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    faster_hex::hex_string(&Sha256::digest(bytes))
}

/// The first eight bytes of the SHA-256 of `BLOB-ID PATH`.
pub fn file_hash(path: &RelPath, blob: &str) -> u64 {
    let hash = Sha256::new().chain_update(blob).chain_update(" ").chain_update(path.as_bytes());
    hash.finalize()[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Tells values apart within one build of tornado, so it is never part of a stored record.
pub fn fingerprint(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
