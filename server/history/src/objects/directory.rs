//! One table of all the packs' ids, for a read long enough to repay making it.
//!
//! A search of an index waits for memory several times over, and each pack has an index of its own.

use gix::odb::pack::Bundle;
use gix::oid;

/// How far past its home an object's slot may be.
const REACH: usize = 32;

/// A slot holds an object's number among all the packs', from one, above some more bits of its id.
pub(super) struct Directory {
    slots: Vec<u32>,
    id_bits: u32,
    /// The number of each pack's first object.
    starts: Vec<u32>,
}

impl Directory {
    /// None if there are too many objects to number.
    pub fn of(packs: &[Bundle]) -> Option<Self> {
        let (mut starts, mut total) = (Vec::new(), 1_u32);
        for pack in packs {
            starts.push(total);
            total = total.checked_add(pack.index.num_objects())?;
        }
        let slots = vec![0; total as usize * 2];
        let mut directory = Self { slots, id_bits: total.leading_zeros(), starts: Vec::new() };
        for (pack, start) in packs.iter().zip(&starts) {
            for place in 0..pack.index.num_objects() {
                let (home, bits) = directory.home_of(pack.index.oid_at_index(place));
                // Hashes are spread too evenly for a slot to be further off, unless they are forged.
                let mut near = directory.slots.iter_mut().skip(home).take(REACH);
                if let Some(free) = near.find(|slot| **slot == 0) {
                    *free = (start + place) << directory.id_bits | bits;
                }
            }
        }
        Some(Self { starts, ..directory })
    }

    /// The pack's number, and the offset in it. A very few objects are left for a search to find.
    pub fn find(&self, packs: &[Bundle], id: &oid) -> Option<(usize, u64)> {
        let (home, bits) = self.home_of(id);
        let near = self.slots[home..].iter().take(REACH).take_while(|slot| **slot != 0);
        near.filter(|slot| *slot & self.id_mask() == bits).find_map(|slot| {
            let number = slot >> self.id_bits;
            let pack = self.starts.partition_point(|start| *start <= number) - 1;
            let (index, place) = (&packs[pack].index, number - self.starts[pack]);
            // Asked for first, so that the two wait for memory together.
            let offset = index.pack_offset_at_index(place);
            (index.oid_at_index(place) == id).then_some((pack, offset))
        })
    }

    fn home_of(&self, id: &oid) -> (usize, u32) {
        let start = u64::from_be_bytes(id.as_bytes().first_chunk().copied().unwrap_or_default());
        let home = (u128::from(start) * self.slots.len() as u128) >> 64;
        (home as usize, start as u32 & self.id_mask())
    }

    fn id_mask(&self) -> u32 {
        (1 << self.id_bits) - 1
    }
}
