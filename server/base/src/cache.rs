//! What was worked out for each path or blob id, kept from one snapshot to the next.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::Result;

/// A map in the order of its keys' arrival.
pub type Cache<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A value for each of `keys`, and for no other: `earlier`'s where that still `holds`.
/// `read` gets the rest at once, so that it can work in parallel, and answers in their order.
pub fn renew<K: Hash + Eq, V: Clone>(
    earlier: Option<&Cache<K, V>>,
    keys: impl IntoIterator<Item = K>,
    holds: impl Fn(&K, &V) -> bool,
    read: impl FnOnce(&[&K]) -> Result<Vec<V>>,
) -> Result<Cache<K, V>> {
    let mut slots = Cache::default();
    for key in keys {
        let kept = earlier.and_then(|earlier| earlier.get(&key));
        let kept = kept.filter(|value| holds(&key, value)).cloned();
        slots.insert(key, kept);
    }
    let missing: Vec<_> = slots.iter().filter(|slot| slot.1.is_none()).map(|it| it.0).collect();
    let mut fresh = read(&missing)?.into_iter();
    let filled = slots.into_iter().map(|(key, kept)| {
        (key, kept.or_else(|| fresh.next()).expect("a value for each missing key"))
    });
    Ok(filled.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_new_or_stale_is_read_and_what_is_gone_is_dropped() {
        let mut cache = None;
        for (round, (keys, stale, expected)) in [
            ("abc", "", "a0 b0 c0"),
            ("abc", "b", "a0 b1 c0"),
            ("dcad", "", "d2 c0 a0"),
            ("ab", "", "a0 b3"),
        ]
        .into_iter()
        .enumerate()
        {
            let holds = |key: &char, _: &String| !stale.contains(*key);
            let read = |keys: &[&char]| Ok(keys.iter().map(|it| format!("{it}{round}")).collect());
            let renewed = renew(cache.as_ref(), keys.chars(), holds, read).unwrap();
            assert_eq!(renewed.values().cloned().collect::<Vec<_>>().join(" "), expected);
            cache = Some(renewed);
        }
    }
}
