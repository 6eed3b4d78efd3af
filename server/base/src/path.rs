//! Paths as git has them: bytes, relative to the project's root, joined by `/`.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::marker::PhantomData;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, FromText, Result, text};

/// A file or folder of the project. The root is the empty path, and prints as `.`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelPath(Arc<[u8]>);

impl RelPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// Takes bytes that are already in git's form. For what a person typed, use [`Self::parse`].
    pub fn new(path: impl AsRef<[u8]>) -> Self {
        Self(path.as_ref().into())
    }

    /// Reads a typed path, such as `./src/`. One that leaves the project is refused.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_relative(Path::new(text.trim())).ok_or_else(|| {
            Error::new(format!("{text} is outside the project"))
                .next("Give a path from the project's root")
        })
    }

    /// The place of `path` below `root`, judged by spelling alone.
    pub fn within(root: &Path, path: &Path) -> Option<Self> {
        Self::from_relative(path.strip_prefix(root).ok()?)
    }

    fn from_relative(path: &Path) -> Option<Self> {
        let mut names: Vec<&[u8]> = Vec::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => names.push(name.as_encoded_bytes()),
                Component::CurDir => {}
                Component::ParentDir => drop(names.pop()?),
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(Self::new(names.join(&b'/')))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// For matching and messages; bytes that are not UTF-8 become U+FFFD.
    pub fn to_text(&self) -> Cow<'_, str> {
        if self.is_root() { ".".into() } else { self.0.to_str_lossy() }
    }

    /// For comparing with a path that a person typed: see [`text::composed`].
    pub fn composed(&self) -> Cow<'_, Self> {
        if self.0.is_ascii() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self::new(text::composed(self.to_text()).as_bytes()))
        }
    }

    pub fn on_disk(&self, root: &Path) -> PathBuf {
        if self.is_root() { root.into() } else { root.join(self.0.to_path_lossy()) }
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The last segment.
    pub fn name(&self) -> &[u8] {
        self.0.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// The folder that holds this path; the root's is the root.
    #[must_use]
    pub fn folder(&self) -> Self {
        Self::new(self.folders().next().unwrap_or_default())
    }

    /// Every folder above this path, nearest first, ending with the root.
    pub fn folders(&self) -> impl Iterator<Item = &[u8]> {
        let inner = memchr::memrchr_iter(b'/', &self.0).map(|slash| &self.0[..slash]);
        inner.chain((!self.is_root()).then_some(&b""[..]))
    }

    #[must_use]
    pub fn join(&self, below: impl AsRef<[u8]>) -> Self {
        if self.is_root() {
            Self::new(below)
        } else {
            Self::new([&self.0, &b"/"[..], below.as_ref()].concat())
        }
    }

    /// Whether `other` is this path or lies below it.
    pub fn contains(&self, other: &Self) -> bool {
        self.is_root()
            || other.0.strip_prefix(&*self.0).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    }

    /// Whether either path contains the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }
}

impl Borrow<[u8]> for RelPath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_text())
    }
}

impl fmt::Debug for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_bstr().fmt(f)
    }
}

impl Serialize for RelPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&self.to_text())
        } else {
            serializer.serialize_bytes(&self.0)
        }
    }
}

impl std::str::FromStr for RelPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

/// People type text, which is tidied. The cache holds git's own bytes.
impl<'de> Deserialize<'de> for RelPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(FromText(PhantomData))
        } else {
            <&[u8]>::deserialize(deserializer).map(Self::new)
        }
    }
}

impl schemars::JsonSchema for RelPath {
    fn schema_name() -> Cow<'static, str> {
        "Path".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "description": "A path from the project's root"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_paths_are_tidied_and_kept_inside() {
        assert_eq!(RelPath::parse(" ./src//a/../b/ "), Ok(RelPath::new("src/b")));
        assert_eq!(RelPath::parse("."), Ok(RelPath::root()));
        assert!(RelPath::parse("src/../..").is_err());
        assert!(RelPath::parse("/etc").is_err());
    }

    #[test]
    fn containment_goes_by_whole_segments() {
        let folder = RelPath::new("src/bill");
        assert!(folder.contains(&RelPath::new("src/bill/a.rs")));
        assert!(folder.contains(&folder));
        assert!(!folder.contains(&RelPath::new("src/billing/a.rs")));
        assert!(RelPath::root().contains(&folder));
    }

    #[test]
    fn folders_run_from_nearest_to_root() {
        let path = RelPath::new("a/b/c.rs");
        assert_eq!(path.folders().collect::<Vec<_>>(), [&b"a/b"[..], b"a", b""]);
        assert_eq!(RelPath::root().folders().count(), 0);
    }
}
