//! Objects that are in no pack. gix maps each file and sets up a new inflater for it, which takes
//! longer than the reading does.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gix::objs::Kind;
use gix::oid;
use gix::zlib::{Inflate, Status};

/// Few commits or trees are larger, deflated or not. Those that are, are left to gix.
const SIZE_LIMIT: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Loose {
    deflated: Vec<u8>,
    inflated: Vec<u8>,
}

impl Loose {
    /// None if it is not in `objects`, or is large or damaged.
    pub fn read(
        &mut self,
        objects: &Path,
        id: &oid,
        inflate: &mut Inflate,
    ) -> Option<(Kind, &[u8])> {
        let hex = id.to_string();
        let mut file = File::open(objects.join(&hex[..2]).join(&hex[2..])).ok()?;
        self.deflated.resize(SIZE_LIMIT, 0);
        self.inflated.resize(SIZE_LIMIT, 0);
        let length = file.read(&mut self.deflated).ok()?;
        inflate.reset();
        let (status, _, length) =
            inflate.once(&self.deflated[..length], &mut self.inflated).ok()?;
        let (kind, size, start) = gix::objs::decode::loose_header(&self.inflated[..length]).ok()?;
        let content = &self.inflated[start..length];
        (status == Status::StreamEnd && content.len() as u64 == size).then_some((kind, content))
    }
}
