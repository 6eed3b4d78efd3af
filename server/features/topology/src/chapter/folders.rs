//! Where each folder goes on the map. One is divided only while its parts can be read, so the
//! page's size does not grow with the repository's.

use std::cmp::Reverse;
use std::collections::HashMap;

use tornado_base::{FileKind, RelPath};
use tornado_workspace::Listing;

use super::treemap::Rect;

/// Lengths are in pixels, on a map at its full size.
const TITLE_HEIGHT: f64 = 18.0;
const SMALLEST_DIVIDED: (f64, f64) = (110.0, 80.0);
/// Folders of less area are gathered, in order of name,
const SMALLEST_AREA: f64 = 1500.0;
/// into parcels of about this much.
const GATHERED_AREA: f64 = 6000.0;
/// What a folder has beside its one large subfolder gets no parcel below this area and share.
const SLIVER: (f64, f64) = (3000.0, 0.15);
const MANY_FOLDERS: usize = 25;

pub(super) struct Layout<'l> {
    pub canvas: Rect,
    /// Each comes after the frame that it lies in.
    pub parcels: Vec<Parcel<'l>>,
    listing: &'l Listing,
    /// How many source files are in and below each folder that has any.
    sizes: HashMap<&'l [u8], usize>,
}

pub(super) struct Parcel<'l> {
    pub room: Rect,
    pub files: usize,
    /// The folder that was divided to make it.
    pub within: RelPath,
    pub content: Content<'l>,
}

pub(super) enum Content<'l> {
    /// A folder, and the one below it that holds nearly all of it, whose parts follow.
    Frame(&'l RelPath, &'l RelPath),
    Folder(&'l RelPath),
    OwnFiles,
    SmallFolders(Vec<&'l RelPath>),
}

impl<'l> Layout<'l> {
    pub fn of(listing: &'l Listing) -> Self {
        let mut sizes = HashMap::new();
        for (path, folder) in listing.folders() {
            let own = folder.files.iter().filter(|file| FileKind::of(&file.path).counts()).count();
            for holder in std::iter::once(path.as_bytes()).chain(path.folders()).filter(|_| own > 0)
            {
                *sizes.entry(holder).or_default() += own;
            }
        }
        let height = if sizes.len() < MANY_FOLDERS { 300.0 } else { 600.0 };
        let canvas = Rect { x: 0.0, y: 0.0, width: 1000.0, height };
        let mut layout = Self { canvas, parcels: Vec::new(), listing, sizes };
        layout.divide(&RelPath::root(), canvas);
        layout
    }

    pub fn size(&self, folder: &RelPath) -> usize {
        self.sizes.get(folder.as_bytes()).copied().unwrap_or(0)
    }

    /// The parcel that stands for a file or folder: the innermost that holds it.
    pub fn parcel_of(&self, path: &RelPath) -> Option<usize> {
        self.parcels.iter().rposition(|parcel| match &parcel.content {
            Content::Frame(folder, _) | Content::Folder(folder) => folder.contains(path),
            Content::SmallFolders(folders) => folders.iter().any(|folder| folder.contains(path)),
            Content::OwnFiles => {
                *path == parcel.within
                    || (path.folder() == parcel.within && self.listing.file(path).is_some())
            }
        })
    }

    fn subfolders(&self, folder: &RelPath) -> Vec<&'l RelPath> {
        let inner =
            self.listing.folders().get(folder).into_iter().flat_map(|folder| &folder.folders);
        inner.filter(|inner| self.size(inner) > 0).collect()
    }

    fn divide(&mut self, folder: &RelPath, room: Rect) {
        let total =
            |folders: &[&RelPath]| folders.iter().map(|folder| self.size(folder)).sum::<usize>();
        let (size, inner) = (self.size(folder), self.subfolders(folder));
        let own = size - total(&inner);
        let area = |files: usize| room.area() * files as f64 / size as f64;
        let (large, small): (Vec<_>, Vec<_>) =
            inner.into_iter().partition(|inner| area(self.size(inner)) >= SMALLEST_AREA);
        let mut so_far = 0;
        let runs = small.split_inclusive(|inner| {
            so_far += self.size(inner);
            let is_full = area(so_far) >= GATHERED_AREA;
            if is_full {
                so_far = 0;
            }
            is_full
        });
        let part = |folders: &[&'l RelPath]| match folders {
            [only] => (self.size(only), Content::Folder(only)),
            _ => (total(folders), Content::SmallFolders(folders.to_vec())),
        };
        let mut parts: Vec<_> = large.chunks(1).chain(runs).map(part).collect();
        parts.push((own, Content::OwnFiles));
        parts.retain(|(files, _)| *files > 0);
        parts.sort_by_key(|(files, _)| Reverse(*files));
        let weights: Vec<_> = parts.iter().map(|(files, _)| *files as f64).collect();
        for ((files, content), room) in parts.into_iter().zip(room.divide(&weights)) {
            let parcel = |content| Parcel { room, files, within: folder.clone(), content };
            match content {
                Content::Folder(outer) if let Some(inner) = self.worth_dividing(outer, room) => {
                    self.parcels.push(parcel(Content::Frame(outer, inner)));
                    let mut inside = room.inset(3.0);
                    inside.cut(TITLE_HEIGHT, false);
                    self.divide(inner, inside);
                }
                content => self.parcels.push(parcel(content)),
            }
        }
    }

    /// Passes through folders that hold little but the next, as in `core/src/main/java`.
    fn worth_dividing(&self, outer: &'l RelPath, room: Rect) -> Option<&'l RelPath> {
        if room.width < SMALLEST_DIVIDED.0 || room.height < SMALLEST_DIVIDED.1 {
            return None;
        }
        let mut folder = outer;
        loop {
            let largest =
                self.subfolders(folder).into_iter().max_by_key(|inner| self.size(inner))?;
            let rest = 1.0 - self.size(largest) as f64 / self.size(outer) as f64;
            if rest * room.area() >= SLIVER.0 || rest >= SLIVER.1 {
                return Some(folder);
            }
            folder = largest;
        }
    }
}
