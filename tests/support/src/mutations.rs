//! Damaged copies of a sample, for testing parsers.

use std::time::{Duration, Instant};

const ROUNDS: usize = 2000;

/// The same 2,000 on every run. With `TORNADO_FUZZ_SECONDS` set, new ones for that long.
pub fn mutations(sample: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
    let seconds = std::env::var("TORNADO_FUZZ_SECONDS")
        .ok()
        .map(|seconds| seconds.parse().expect("TORNADO_FUZZ_SECONDS is a number"));
    let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut random =
        fastrand::Rng::with_seed(if deadline.is_some() { fastrand::u64(..) } else { 1 });
    if deadline.is_some() {
        eprintln!("fuzzing from seed {}", random.get_seed());
    }
    let sample = sample.to_vec();
    let rounds = (0..).take_while(move |&round| {
        deadline.map_or(round < ROUNDS, |deadline| Instant::now() < deadline)
    });
    rounds.map(move |_| {
        let mut bytes = sample.clone();
        for _ in 0..1 << random.u8(..4) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..8));
            let donor = &sample[random.usize(..=sample.len())..];
            let replacement = match random.u8(..8) {
                0 => Vec::new(),
                1 | 2 => vec![random.u8(..)],
                3 => vec![random.choice(*b"\0\xff\x80\x7f\n\r\t \"\\-.0").unwrap()],
                4 => bytes[start..end].repeat(random.usize(2..12)),
                5 => {
                    bytes.truncate(end);
                    continue;
                }
                _ => donor[..donor.len().min(random.usize(..16))].to_vec(),
            };
            bytes.splice(start..end, replacement);
        }
        bytes
    })
}
