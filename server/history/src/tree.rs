//! Comparing trees as raw bytes, decoding only the entries that differ.

use std::cmp::Ordering;

use gix::objs::Kind;
use gix::oid;
use tornado_base::{Error, RelPath, Result};

use crate::Id;
use crate::objects::{Bytes, Reader, damaged};

const DEPTH_LIMIT: usize = 512;
/// A few small trees that name each other can stand for billions of files.
const ENTRY_LIMIT: usize = 5_000_000;
const FOLDER: u32 = 0o040000;
const SUBMODULE: u32 = 0o160000;

/// A file whose content or mode differs. An id is None where the file is absent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: RelPath,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<'t> {
    pub name: &'t [u8],
    pub id: &'t oid,
    mode: u32,
    /// Its length in the tree.
    size: usize,
}

impl<'t> Entry<'t> {
    /// The entry at the start of `tree`: `mode name\0id`.
    fn first(tree: &'t [u8], hash_size: usize) -> Option<Self> {
        let space = tree.iter().take(8).position(|&byte| byte == b' ')?;
        let digit = |mode: u32, byte: &u8| Some(mode * 8 + char::from(*byte).to_digit(8)?);
        let mode = tree[..space].iter().try_fold(0, digit)?;
        let end = space + memchr::memchr(0, &tree[space..])?;
        let id = oid::try_from_bytes(tree.get(end + 1..end + 1 + hash_size)?).ok()?;
        let name = Some(&tree[space + 1..end]).filter(|name| !name.is_empty())?;
        // git compares modes as it would write them today: 100664 is 100644.
        let mode = match mode & 0o170000 {
            0o100000 => 0o100000 | (mode & 0o100),
            kind => kind,
        };
        Some(Self { name, id, mode, size: end + 1 + hash_size })
    }

    pub fn is_folder(&self) -> bool {
        self.mode == FOLDER
    }

    /// git sorts a folder as if its name ended in a slash.
    pub fn order(&self, other: &Self) -> Ordering {
        let shared = self.name.len().min(other.name.len());
        let next =
            |entry: &Self| entry.name.get(shared).copied().or(entry.is_folder().then_some(b'/'));
        self.name[..shared].cmp(&other.name[..shared]).then_with(|| next(self).cmp(&next(other)))
    }
}

/// One tree, read from its start.
pub(crate) struct Tree {
    id: Option<Id>,
    bytes: Bytes,
}

impl Tree {
    pub fn read(reader: &mut Reader, id: Option<&oid>) -> Result<Self> {
        let bytes = id.map(|id| reader.read(id, Kind::Tree)).transpose()?.unwrap_or_default();
        Ok(Self { id: id.map(oid::to_owned), bytes })
    }

    fn entry_at(&self, offset: usize) -> Result<Option<Entry<'_>>> {
        let Some(id) = self.id.as_ref().filter(|_| offset < self.bytes.len()) else {
            return Ok(None);
        };
        let entry = Entry::first(&self.bytes[offset..], id.as_bytes().len());
        entry.map(Some).ok_or_else(|| damaged(id, "it is not a valid tree"))
    }

    pub fn entries(&self) -> Result<Vec<Entry<'_>>> {
        let (mut entries, mut offset) = (Vec::new(), 0);
        while let Some(entry) = self.entry_at(offset)? {
            offset += entry.size;
            entries.push(entry);
        }
        Ok(entries)
    }
}

/// What is at `path`, and whether it is a folder.
pub(crate) fn find(reader: &mut Reader, root: Id, path: &RelPath) -> Result<Option<(Id, bool)>> {
    let mut found = (root, true);
    for name in path.as_bytes().split(|&byte| byte == b'/').filter(|name| !name.is_empty()) {
        let tree = Tree::read(reader, found.1.then_some(found.0.as_ref()))?;
        let Some(entry) = tree.entries()?.into_iter().find(|entry| entry.name == name) else {
            return Ok(None);
        };
        found = (entry.id.to_owned(), entry.is_folder());
    }
    Ok(Some(found))
}

pub(crate) fn is_submodule(reader: &mut Reader, root: Id, path: &RelPath) -> Result<bool> {
    let Some((folder, true)) = find(reader, root, &path.folder())? else { return Ok(false) };
    let tree = Tree::read(reader, Some(&folder))?;
    Ok(tree.entries()?.iter().any(|entry| entry.mode == SUBMODULE && entry.name == path.name()))
}

type Visit<'v> = dyn FnMut(&[u8], Option<&oid>, Option<&oid>) + 'v;

/// Calls `visit` with the path and both ids of each file that differs, in git's order.
pub(crate) fn diff(
    reader: &mut Reader,
    old: Option<Id>,
    new: Option<Id>,
    visit: &mut Visit,
) -> Result<()> {
    let mut walk = Diff { reader, visit, path: Vec::with_capacity(128), entries: 0 };
    if old == new { Ok(()) } else { walk.trees(old.as_deref(), new.as_deref(), 0) }
}

pub(crate) fn differences(
    reader: &mut Reader,
    old: Option<Id>,
    new: Id,
) -> Result<Vec<Difference>> {
    let mut found = Vec::new();
    diff(reader, old, Some(new), &mut |path, old, new| {
        found.push(Difference {
            path: RelPath::new(path),
            old: old.map(oid::to_owned),
            new: new.map(oid::to_owned),
        });
    })?;
    Ok(found)
}

struct Diff<'a, 'o, 'v> {
    reader: &'a mut Reader<'o>,
    visit: &'a mut Visit<'v>,
    path: Vec<u8>,
    entries: usize,
}

impl Diff<'_, '_, '_> {
    fn trees(&mut self, old: Option<&oid>, new: Option<&oid>, depth: usize) -> Result<()> {
        if depth > DEPTH_LIMIT {
            return Err(Error::new(format!("a commit nests folders more than {DEPTH_LIMIT} deep")));
        }
        let hash_size = old.or(new).map_or(0, |id| id.as_bytes().len());
        let (new, old) = (Tree::read(self.reader, new)?, Tree::read(self.reader, old)?);
        let (mut old_at, mut new_at) = (0, 0);
        loop {
            let (old_rest, new_rest) = (&old.bytes[old_at..], &new.bytes[new_at..]);
            let shared = shared_prefix(old_rest, new_rest);
            if shared == old_rest.len() && shared == new_rest.len() {
                return Ok(());
            }
            let skipped = whole_entries(&old_rest[..shared], hash_size);
            (old_at, new_at) = (old_at + skipped, new_at + skipped);
            let (was, is) = match (old.entry_at(old_at)?, new.entry_at(new_at)?) {
                (Some(was), Some(is)) => match was.order(&is) {
                    Ordering::Less => (Some(was), None),
                    Ordering::Equal => (Some(was), Some(is)),
                    Ordering::Greater => (None, Some(is)),
                },
                one_sided => one_sided,
            };
            old_at += was.map_or(0, |entry| entry.size);
            new_at += is.map_or(0, |entry| entry.size);
            self.entries(was, is, depth)?;
        }
    }

    fn entries(&mut self, old: Option<Entry>, new: Option<Entry>, depth: usize) -> Result<()> {
        let Some(entry) = old.or(new) else { return Ok(()) };
        if old.zip(new).is_some_and(|(old, new)| old.id == new.id && old.mode == new.mode) {
            return Ok(());
        }
        self.entries += 1;
        if self.entries > ENTRY_LIMIT {
            return Err(Error::new(format!("a commit changes more than {ENTRY_LIMIT} paths")));
        }
        let (old, new, folder_end) =
            (old.map(|entry| entry.id), new.map(|entry| entry.id), self.path.len());
        self.path.extend_from_slice(entry.name);
        if entry.is_folder() {
            self.path.push(b'/');
            self.trees(old, new, depth + 1)?;
        } else {
            (self.visit)(&self.path, old, new);
        }
        self.path.truncate(folder_end);
        Ok(())
    }
}

pub(crate) fn shared_prefix(one: &[u8], other: &[u8]) -> usize {
    let blocks = one.as_chunks::<32>().0.iter().zip(other.as_chunks::<32>().0);
    let start = 32 * blocks.take_while(|(one, other)| one == other).count();
    start + one[start..].iter().zip(&other[start..]).take_while(|(one, other)| one == other).count()
}

/// How many bytes at the start of `tree` are complete entries.
fn whole_entries(tree: &[u8], hash_size: usize) -> usize {
    let mut end = 0;
    while let Some(name_end) = first_zero(&tree[end..]) {
        let next = end + name_end + 1 + hash_size;
        if next > tree.len() {
            break;
        }
        end = next;
    }
    end
}

/// Names are too short for a call to `memchr` to pay, so this tests eight bytes at a time inline.
fn first_zero(bytes: &[u8]) -> Option<usize> {
    let (words, rest) = bytes.as_chunks::<8>();
    for (number, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let zeros = word.wrapping_sub(0x0101_0101_0101_0101) & !word & 0x8080_8080_8080_8080;
        if zeros != 0 {
            return Some(8 * number + zeros.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| byte == 0).map(|place| 8 * words.len() + place)
}

#[cfg(test)]
mod tests {
    use tornado_testkit::mutations;

    use super::*;

    const TREE: &[u8] = b"100664 a.rs\0aaaaaaaaa\0aaaaaaaaaa40000 a\0bbbbbbbbbbbbbbbbbbbb100644 a0\0cccccccccccccccccccc";

    fn tree(bytes: &[u8]) -> Tree {
        Tree { id: Some(Id::null(gix::hash::Kind::Sha1)), bytes: bytes.to_vec().into() }
    }

    #[test]
    fn entries_are_in_gits_order_with_todays_modes() {
        let tree = tree(TREE);
        let entries = tree.entries().unwrap();
        assert!(entries.is_sorted_by(|one, next| one.order(next).is_lt()));
        assert_eq!(entries[0].mode, entries[2].mode);
    }

    #[test]
    fn skipping_agrees_with_decoding_on_any_bytes() {
        for bytes in mutations(TREE) {
            let skipped = whole_entries(&bytes, 20);
            assert!(skipped == bytes.len() || tree(&bytes).entries().is_err());
        }
    }
}
