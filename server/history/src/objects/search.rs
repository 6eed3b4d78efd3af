//! Finding an id in a pack's index.

use gix::odb::pack::index::File as Index;
use gix::oid;

/// Past this many guesses the ids are not evenly spread, and halving is the safer way.
const GUESS_LIMIT: u32 = 8;

/// Where the object starts in the pack.
///
/// Ids are evenly spread, so an id's value says nearly where it is. That takes about three cache
/// misses where gix's binary search takes ten, which was a fifth of all the time.
pub(super) fn offset_of(index: &Index, id: &oid) -> Option<u64> {
    let count = index.num_objects();
    let places_in = |distance: i64| ((i128::from(distance) * i128::from(count)) >> 63) as i64;
    let (wanted, mut range) = (leading_bits(id), 0..count);
    let mut guess = places_in(wanted);
    for _ in 0..GUESS_LIMIT {
        if range.is_empty() {
            return None;
        }
        let place = guess.clamp(range.start.into(), (range.end - 1).into()) as u32;
        let found = index.oid_at_index(place);
        match leading_bits(found).cmp(&wanted).then_with(|| found.cmp(id)) {
            std::cmp::Ordering::Less => range.start = place + 1,
            std::cmp::Ordering::Equal => return Some(index.pack_offset_at_index(place)),
            std::cmp::Ordering::Greater => range.end = place,
        }
        guess = i64::from(place) + places_in(wanted - leading_bits(found));
    }
    index.lookup(id).map(|place| index.pack_offset_at_index(place))
}

/// The first 63.
fn leading_bits(id: &oid) -> i64 {
    (u64::from_be_bytes(id.as_bytes().first_chunk().copied().unwrap_or_default()) >> 1) as i64
}
