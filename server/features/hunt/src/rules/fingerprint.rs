//! What a probe records of the files that it saw. Ledgers keep this for ever: see `docs/formats.md`.
//!
//! The digest notices any change at all. The sample says how much changed: exactly up to
//! [`SAMPLE`] files, and beyond that as an estimate, so that a line stays near a kilobyte.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};

const SAMPLE: usize = 256;

/// The first three bytes of a file's hash.
type Tag = [u8; 3];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    files: usize,
    /// The wrapping sum of every file's hash, in hex.
    digest: String,
    /// The smallest tags, in order, in base64. Hashes fall at random, so this is a fair sample.
    sample: String,
}

/// An area's files at one moment.
pub(crate) struct Seen {
    pub sum: u64,
    tags: Vec<Tag>,
}

impl Seen {
    pub fn new(hashes: impl Iterator<Item = u64>) -> Self {
        let mut seen = Self { sum: 0, tags: Vec::new() };
        for hash in hashes {
            let [first, second, third, ..] = hash.to_be_bytes();
            seen.sum = seen.sum.wrapping_add(hash);
            seen.tags.push([first, second, third]);
        }
        seen.tags.sort_unstable();
        seen
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint {
            files: self.tags.len(),
            digest: format!("{:016x}", self.sum),
            sample: BASE64.encode(self.tags[..self.tags.len().min(SAMPLE)].as_flattened()),
        }
    }
}

impl Fingerprint {
    pub(crate) fn has_digest(&self, sum: u64) -> bool {
        u64::from_str_radix(&self.digest, 16) == Ok(sum)
    }

    pub(crate) fn is_sampled(&self) -> bool {
        self.sample.len() / 4 < self.files
    }

    pub(crate) fn has_files(&self) -> bool {
        self.files > 0
    }

    /// The share of files that are still the same. It is 1 only if nothing at all has changed.
    pub(crate) fn share_of(&self, now: &Seen) -> f64 {
        if self.has_digest(now.sum) {
            return 1.0;
        }
        let bytes = BASE64.decode(&self.sample).unwrap_or_default();
        let (sample, _) = bytes.as_chunks();
        let kept = sample.iter().filter(|tag| now.tags.binary_search(tag).is_ok()).count();
        let same = kept.saturating_mul(self.files) / sample.len().max(1);
        let files = self.files.max(now.tags.len()).max(1);
        same.min(now.tags.len()).min(files - 1) as f64 / files as f64
    }
}

#[cfg(test)]
mod tests {
    use tornado_base::{RelPath, file_hash};

    use super::*;

    fn seen(files: usize, edited: usize) -> Seen {
        let blob = |file| if file < edited { "new" } else { "old" };
        Seen::new((0..files).map(|file| file_hash(&RelPath::new(format!("{file}.rs")), blob(file))))
    }

    #[test]
    fn the_stored_form_never_changes() {
        // printf 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 src/a.rs' | sha256sum
        let hash = file_hash(&RelPath::new("src/a.rs"), "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
        assert_eq!(
            serde_json::to_string(&Seen::new([hash].into_iter()).fingerprint()).unwrap(),
            r#"{"files":1,"digest":"d7392a47bcc72511","sample":"1zkq"}"#
        );
    }

    #[test]
    fn the_share_is_exact_while_every_file_is_in_the_sample() {
        let saw = seen(SAMPLE, 0).fingerprint();
        for edited in [0, 1, 100, SAMPLE] {
            let expected = (SAMPLE - edited) as f64 / SAMPLE as f64;
            assert_eq!(saw.share_of(&seen(SAMPLE, edited)), expected);
        }
        assert_eq!(saw.share_of(&seen(2 * SAMPLE, 0)), 0.5);
        assert_eq!(saw.share_of(&seen(SAMPLE / 2, 0)), 0.5);
    }

    #[test]
    fn a_large_area_stays_small_and_misses_no_change() {
        let saw = seen(5000, 0).fingerprint();
        assert!(serde_json::to_string(&saw).unwrap().len() < 1100);
        assert!((0.99..1.0).contains(&saw.share_of(&seen(5000, 1))));
        for edited in [500, 2500, 4500] {
            let error = saw.share_of(&seen(5000, edited)) - (1.0 - edited as f64 / 5000.0);
            assert!(error.abs() < 0.07, "{edited}: {error}");
        }
    }
}
