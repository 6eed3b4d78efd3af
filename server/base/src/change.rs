//! History as the analyses see it: changes, and the files that each touched.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{FileKind, RelPath};

/// What one change is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Hash)]
#[serde(rename_all = "kebab-case")]
#[derive(clap::ValueEnum, schemars::JsonSchema, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Grain {
    /// One step of the mainline: a merged or squashed pull request, or a direct commit.
    #[default]
    Change,
    /// One commit that is not a merge.
    Commit,
}

/// How a change reached the mainline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MergeStyle {
    #[default]
    Direct,
    /// One commit whose subject names a pull request.
    Squash,
    Merge,
}

/// Why a change says nothing about the design, however wide it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetAside {
    Root,
    ShallowBoundary,
    SyncMerge,
    Import,
    Renames,
    Formatting,
    LicenceHeaders,
    DependencyBump,
    VersionBump,
    BlameIgnored,
    Configured,
    Dismissed,
}

impl SetAside {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Root => "root commit",
            Self::ShallowBoundary => "boundary of a shallow clone",
            Self::SyncMerge => "merge that only syncs a branch",
            Self::Import => "another project merged in",
            Self::Renames => "pure renames",
            Self::Formatting => "formatter run",
            Self::LicenceHeaders => "licence headers",
            Self::DependencyBump => "dependency bump",
            Self::VersionBump => "version bump",
            Self::BlameIgnored => "in .git-blame-ignore-revs",
            Self::Configured => "set aside in tornado.toml",
            Self::Dismissed => "dismissed",
        }
    }
}

/// One file through all its renames: an index into [`History::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileRecord {
    /// The last name it had.
    pub path: RelPath,
    pub kind: FileKind,
    /// False once deleted. A later file of the same name is another record.
    pub exists: bool,
    /// When the change that created it landed. None if it was there when history starts.
    pub created: Option<i64>,
}

/// git's id for a file's content. A SHA-1 is followed by zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobId(pub [u8; 32]);

impl BlobId {
    /// Stands for whatever the file holds now, in work that has not landed.
    pub const ON_DISK: Self = Self([0; 32]);

    pub fn new(hash: &[u8]) -> Self {
        let mut id = Self::ON_DISK;
        id.0[..hash.len()].copy_from_slice(hash);
        id
    }
}

/// A file's content before and after a change, through any rename. None where it was not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Versions {
    pub old: Option<BlobId>,
    pub new: Option<BlobId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The full commit id.
    pub id: String,
    /// When it landed, in seconds since the Unix epoch.
    pub time: i64,
    /// `Name <email>`.
    pub author: String,
    /// For a merge, the pull request's title where the message has one.
    pub subject: String,
    pub style: MergeStyle,
    /// The files that count toward its width, sorted.
    pub files: Vec<FileId>,
    /// One for each of `files`.
    pub versions: Vec<Versions>,
    /// The others: tests, prose, lock files and the like, and files that were only renamed.
    pub uncounted: Vec<FileId>,
    pub set_aside: Option<SetAside>,
}

impl Change {
    pub fn width(&self) -> usize {
        self.files.len()
    }

    /// Whether it is a point of the series.
    pub fn is_measured(&self) -> bool {
        self.set_aside.is_none() && !self.files.is_empty()
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }
}

/// Why there are no older changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HistoryEnd {
    #[default]
    Root,
    Limit,
    Shallow,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// Oldest first, with those set aside and those of no counted file.
    pub changes: Vec<Change>,
    pub files: Vec<FileRecord>,
    pub grain: Grain,
    pub end: HistoryEnd,
    existing: FxHashMap<RelPath, FileId>,
}

impl History {
    pub fn new(
        changes: Vec<Change>,
        files: Vec<FileRecord>,
        grain: Grain,
        end: HistoryEnd,
    ) -> Self {
        let existing = (0..).map(FileId).zip(&files).filter(|(_, file)| file.exists);
        let existing = existing.map(|(id, file)| (file.path.clone(), id)).collect();
        Self { changes, files, grain, end, existing }
    }

    pub fn file(&self, id: FileId) -> &FileRecord {
        &self.files[id.index()]
    }

    /// The file that has this name at the newest change, if any change touched it.
    pub fn find(&self, path: &RelPath) -> Option<FileId> {
        self.existing.get(path).copied()
    }

    /// The changes that make up the series, oldest first.
    pub fn measured(&self) -> impl DoubleEndedIterator<Item = &Change> + Clone {
        self.changes.iter().filter(|change| change.is_measured())
    }
}

/// The files that one change added, renamed or deleted.
#[derive(Clone, Debug)]
pub struct Movement {
    /// None for work that is not committed.
    pub id: Option<String>,
    pub time: i64,
    /// Each old path with its new one, or with None for a file that was deleted.
    pub left: Vec<(RelPath, Option<RelPath>)>,
    pub added: Vec<RelPath>,
}
