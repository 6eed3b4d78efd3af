//! One thread's view of the objects, with its cache.

use std::rc::Rc;

use gix::objs::{Find, FindHeader, Kind};
use gix::odb::pack::data::{Entry, entry::Header};
use gix::oid;
use tornado_base::{BlobId, Error, Result, Unread, text};

use super::cache::Cache;
use super::directory::Directory;
use super::loose::Loose;
use super::{Objects, delta, search};
use crate::Id;
use crate::commit::Commit;

const CACHE_BYTES: usize = 32 << 20;
pub(crate) const OBJECT_LIMIT: usize = 256 << 20;
/// git writes chains of at most 4,095, so a longer one loops.
const CHAIN_LIMIT: usize = 10_000;
/// Enough to hold one change's trees until the next change asks for them again.
const RECENT_SLOTS: usize = 512;
/// One search of an index takes as long as putting this many objects into the directory.
const OBJECTS_PER_SEARCH: u64 = 32;

pub(crate) type Bytes = Rc<[u8]>;
type Object = (Kind, Bytes);
/// A pack's number, and an offset in it.
type Place = (usize, u64);

pub(crate) struct Reader<'o> {
    objects: &'o Objects<'o>,
    store: gix::OdbHandle,
    by_place: Cache<Place, Object>,
    /// By id, which saves searching an index, and inflating a loose object twice.
    recent: Vec<Option<(Id, Object)>>,
    last_pack: usize,
    searches: u64,
    loose: Loose,
    inflate: gix::zlib::Inflate,
    chain: Vec<(u64, Entry)>,
    inflated: Vec<u8>,
    patched: Vec<u8>,
}

impl<'o> Reader<'o> {
    pub(super) fn new(objects: &'o Objects<'o>) -> Self {
        let mut store = objects.repo.local().objects;
        store.ignore_replacements = true;
        Self {
            objects,
            store,
            by_place: Cache::new(CACHE_BYTES),
            recent: vec![None; RECENT_SLOTS],
            last_pack: 0,
            searches: 0,
            loose: Loose::default(),
            inflate: gix::zlib::Inflate::default(),
            chain: Vec::new(),
            inflated: Vec::new(),
            patched: Vec::new(),
        }
    }

    pub fn commit(&mut self, id: Id) -> Result<Commit> {
        let bytes = self.read(&id, Kind::Commit)?;
        let mut commit =
            Commit::parse(id, bytes).ok_or_else(|| damaged(&id, "it is not a valid commit"))?;
        if let Some(parents) = self.objects.rewrites.parents.get(&id) {
            commit.is_cut = parents.is_empty() && !commit.parents.is_empty();
            commit.parents.clone_from(parents);
        }
        Ok(commit)
    }

    pub fn read(&mut self, id: &oid, expected: Kind) -> Result<Bytes> {
        let id = self.replacement(id);
        let slot =
            usize::from(u16::from_le_bytes([id.as_bytes()[0], id.as_bytes()[1]])) % RECENT_SLOTS;
        let (kind, bytes) = match &self.recent[slot] {
            Some((known, object)) if **known == *id => object.clone(),
            _ => {
                // Whatever goes wrong here, gix either finds another copy or says why not.
                let object = match self.read_directly(id, OBJECT_LIMIT) {
                    Some(object) => object,
                    None => self.read_from_store(id)?,
                };
                if object.0 == Kind::Tree {
                    self.recent[slot] = Some((id.to_owned(), object.clone()));
                }
                object
            }
        };
        if kind == expected {
            Ok(bytes)
        } else {
            Err(damaged(id, format!("it is a {kind}, not a {expected}")))
        }
    }

    /// A blob if it is here and is at most `limit` bytes. A partial clone lacks most.
    pub fn small_blob(&mut self, id: &oid, limit: usize) -> Option<Bytes> {
        self.blob(id, limit).ok()
    }

    /// The same, with the reason why not.
    pub fn blob(&mut self, id: &oid, limit: usize) -> Result<Bytes, Unread> {
        let id = self.replacement(id);
        let (kind, bytes) = match self.read_directly(id, limit) {
            Some(object) => object,
            None if self.size_of(id).ok_or(Unread::Absent)? > limit as u64 => {
                return Err(Unread::Opaque);
            }
            None => self.read_from_store(id).map_err(|_| Unread::Absent)?,
        };
        if kind == Kind::Blob && bytes.len() <= limit { Ok(bytes) } else { Err(Unread::Opaque) }
    }

    pub fn id_of(&self, blob: BlobId) -> Id {
        Id::from_bytes_or_panic(&blob.0[..self.store.store_ref().object_hash().len_in_bytes()])
    }

    /// None if it is missing or damaged, or if it or any of its bases is over `limit` bytes.
    fn read_directly(&mut self, id: &oid, limit: usize) -> Option<Object> {
        match self.locate(id) {
            Some(place) => self.unpack(place, limit),
            None => self.objects.folders.iter().find_map(|folder| {
                let (kind, bytes) = self.loose.read(folder, id, &mut self.inflate)?;
                Some((kind, bytes.into()))
            }),
        }
    }

    fn replacement<'i>(&self, mut id: &'i oid) -> &'i oid
    where
        'o: 'i,
    {
        // git follows replacements five deep.
        for _ in 0..5 {
            let Some(next) = self.objects.rewrites.replacements.get(id) else { break };
            id = next;
        }
        id
    }

    fn locate(&mut self, id: &oid) -> Option<Place> {
        let packs = &self.objects.packs;
        if self.searches > self.objects.packed / OBJECTS_PER_SEARCH {
            self.objects.directory.get_or_init(|| Directory::of(packs));
        }
        let directory = self.objects.directory.get().and_then(Option::as_ref);
        if let Some(place) = directory.and_then(|directory| directory.find(packs, id)) {
            return Some(place);
        }
        let last = self.last_pack;
        // Objects of one age share a pack.
        let mut order =
            std::iter::once(last).chain((0..packs.len()).filter(|&number| number != last));
        let place = order.find_map(|number| {
            self.searches += 1;
            Some((number, search::offset_of(&packs.get(number)?.index, id)?))
        })?;
        self.last_pack = place.0;
        Some(place)
    }

    fn unpack(&mut self, (number, mut offset): Place, limit: usize) -> Option<Object> {
        let bundle = &self.objects.packs[number];
        self.chain.clear();
        let (kind, mut bytes) = loop {
            if let Some(object) = self.by_place.get(&(number, offset)) {
                break object;
            }
            let entry = bundle.pack.entry(offset).ok()?;
            if entry.decompressed_size > limit as u64 || self.chain.len() > CHAIN_LIMIT {
                return None;
            }
            let base = match entry.header {
                Header::OfsDelta { base_distance } => {
                    entry.checked_base_pack_offset(base_distance)?
                }
                Header::RefDelta { base_id } => search::offset_of(&bundle.index, &base_id)?,
                whole => {
                    self.inflated.resize(entry.decompressed_size as usize, 0);
                    bundle
                        .pack
                        .decompress_entry(&entry, &mut self.inflate, &mut self.inflated)
                        .ok()?;
                    let object: Object = (whole.as_kind()?, self.inflated[..].into());
                    // A commit is asked for once, and would only push trees out.
                    if object.0 != Kind::Commit || !self.chain.is_empty() {
                        self.by_place.insert((number, offset), object.clone(), object.1.len());
                    }
                    break object;
                }
            };
            self.chain.push((offset, entry));
            offset = base;
        };
        while let Some((offset, entry)) = self.chain.pop() {
            self.inflated.resize(entry.decompressed_size as usize, 0);
            bundle.pack.decompress_entry(&entry, &mut self.inflate, &mut self.inflated).ok()?;
            delta::apply(&bytes, &self.inflated, limit, &mut self.patched)?;
            bytes = self.patched[..].into();
            self.by_place.insert((number, offset), (kind, bytes.clone()), bytes.len());
        }
        Some((kind, bytes))
    }

    fn size_of(&self, id: &oid) -> Option<u64> {
        Some(self.store.try_header(id).ok()??.size)
    }

    fn read_from_store(&self, id: &oid) -> Result<Object> {
        let mut bytes = Vec::new();
        if id.is_empty_tree() {
            return Ok((Kind::Tree, Bytes::default()));
        }
        match self.store.try_find(id, &mut bytes) {
            // gix stops inflating a loose object before its checksum.
            Ok(Some(found)) if found.verify_checksum(id).is_err() => {
                Err(damaged(id, "its content does not match its id"))
            }
            Ok(Some(found)) => Ok((found.kind, found.data.into())),
            Ok(None) => {
                Err(Error::new(format!("object {id} is missing, and tornado never fetches"))
                    .next(
                        "If this is a treeless clone, fetch its trees. Otherwise have git check it",
                    )
                    .in_terminal("git fetch --refetch --filter=blob:none, or else git fsck"))
            }
            Err(_) if self.size_of(id).is_some_and(|size| size > OBJECT_LIMIT as u64) => {
                let cause =
                    format!("object {id} is over the limit of {}", text::size(OBJECT_LIMIT as u64));
                Err(Error::new(cause)
                    .next("It may be damaged, so have git check it")
                    .in_terminal("git fsck"))
            }
            Err(error) => Err(damaged(id, error.probable_cause())),
        }
    }
}

pub(crate) fn damaged(id: &oid, why: impl std::fmt::Display) -> Error {
    Error::new(format!("object {id} is damaged: {why}"))
        .next("Clone the repository again, or have git check it")
        .in_terminal("git fsck")
}
