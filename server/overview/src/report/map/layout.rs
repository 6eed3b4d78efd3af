//! Where each file and folder goes on the map. A folder is divided only while its parts can be
//! read, so the page's size does not grow with the repository's.

use std::cmp::Reverse;

use tornado_base::RelPath;

use super::treemap::Rect;

/// Lengths are in pixels, on a map at its full size.
const TITLE_HEIGHT: f64 = 18.0;
const SMALLEST_DIVIDED: (f64, f64) = (110.0, 70.0);
/// Files and folders of less area are gathered, in order of name,
const SMALLEST_AREA: f64 = 1500.0;
/// into parcels of about this much.
const GATHERED_AREA: f64 = 6000.0;
const MANY_FILES: usize = 40;

pub(super) struct File {
    pub path: RelPath,
    /// Its area, against the others'.
    pub weight: usize,
    pub fixes: usize,
}

/// A file or a folder, with the files at or below it.
#[derive(Clone)]
pub(super) struct Part<'f> {
    pub path: RelPath,
    pub files: &'f [File],
}

pub(super) struct Parcel<'f> {
    pub room: Rect,
    /// The folder that was divided to make it.
    pub within: RelPath,
    /// One, or several small ones.
    pub parts: Vec<Part<'f>>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Tile,
    /// A folder whose parts follow.
    Frame,
}

pub(super) struct Layout<'f> {
    pub canvas: Rect,
    /// Each comes after the frame that it lies in.
    pub parcels: Vec<Parcel<'f>>,
}

impl Part<'_> {
    fn weight(&self) -> usize {
        self.files.iter().map(|file| file.weight).sum()
    }

    /// What is directly in it. Each goes by its deepest name, as in `core/src/main/java`.
    fn parts(&self) -> Vec<Self> {
        let child = |file: &File| {
            let steps = file.path.folders().take_while(|it| it.len() > self.path.as_bytes().len());
            steps.last().map_or_else(|| file.path.clone(), RelPath::new)
        };
        let groups = self.files.chunk_by(|one, other| child(one) == child(other));
        groups.map(|files| Self { path: common_path(files), files }).collect()
    }
}

fn common_path(files: &[File]) -> RelPath {
    let (first, last) = (&files[0].path, &files[files.len() - 1].path);
    let mut holders = std::iter::once(first.clone()).chain(first.folders().map(RelPath::new));
    holders.find(|holder| holder.contains(last)).unwrap_or_default()
}

impl<'f> Layout<'f> {
    /// `files` are in the order of their paths' bytes.
    pub fn of(files: &'f [File], width: f64) -> Self {
        let height = if files.len() < MANY_FILES { 300.0 } else { 600.0 };
        let canvas = Rect { x: 0.0, y: 0.0, width, height };
        let mut layout = Self { canvas, parcels: Vec::new() };
        layout.divide(&Part { path: RelPath::root(), files }, canvas);
        layout
    }

    /// The parcel that stands for a file or folder: the innermost that holds it.
    pub fn parcel_of(&self, path: &RelPath) -> Option<usize> {
        let holds = |parcel: &Parcel| parcel.parts.iter().any(|part| part.path.contains(path));
        self.parcels.iter().rposition(holds)
    }

    fn divide(&mut self, folder: &Part<'f>, room: Rect) {
        let area_of_one = room.area() / folder.weight() as f64;
        let area = |part: &Part| area_of_one * part.weight() as f64;
        let (large, small): (Vec<_>, Vec<_>) =
            folder.parts().into_iter().partition(|part| area(part) >= SMALLEST_AREA);
        let mut so_far = 0.0;
        let runs = small.split_inclusive(|part| {
            so_far += area(part);
            let is_full = so_far >= GATHERED_AREA;
            if is_full {
                so_far = 0.0;
            }
            is_full
        });
        let weight = |parts: &[Part]| parts.iter().map(Part::weight).sum::<usize>();
        let mut groups: Vec<_> = large.chunks(1).chain(runs).collect();
        groups.sort_by_cached_key(|parts| Reverse(weight(parts)));
        let weights: Vec<_> = groups.iter().map(|parts| weight(parts) as f64).collect();
        for (parts, room) in groups.into_iter().zip(room.divide(&weights)) {
            let has_room = room.width >= SMALLEST_DIVIDED.0 && room.height >= SMALLEST_DIVIDED.1;
            let is_folder = parts.len() == 1 && parts[0].files.len() > 1;
            let role = if has_room && is_folder { Role::Frame } else { Role::Tile };
            let within = folder.path.clone();
            self.parcels.push(Parcel { room, within, parts: parts.to_vec(), role });
            if role == Role::Frame {
                let mut inside = room.inset(3.0);
                inside.cut(TITLE_HEIGHT, false);
                self.divide(&parts[0], inside);
            }
        }
    }
}
