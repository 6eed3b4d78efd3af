//! How many files a change that touches a path usually touches.

use serde::Serialize;
use tornado_base::{FileId, RelPath};

use crate::rules::current::COMPARED;
use crate::rules::stats::median;
use crate::rules::timeline::{Moment, Timeline};

/// A path's figure is the median of so many changes at most. The repository's goes back as far as
/// the current change is compared, so that every screen gives the same one.
const RECENT: usize = 20;
/// With fewer, a path borrows the figure of a folder above it.
const FEWEST: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// Whose figure it is: the path's own, or that of a folder above it.
    pub of: RelPath,
    pub width: u32,
    /// The changes behind it, oldest first.
    #[serde(skip)]
    pub moments: Vec<Moment>,
}

impl Timeline {
    /// None when no change at all is measured.
    pub fn figure(&self, path: &RelPath) -> Option<Figure> {
        std::iter::once(path.clone()).chain(path.folders().map(RelPath::new)).find_map(|of| {
            let (fewest, most) = if of.is_root() { (1, COMPARED) } else { (FEWEST, RECENT) };
            let mut moments: Vec<_> = self.newest_measured(self.moments_of(&of), most).collect();
            moments.reverse();
            (moments.len() >= fewest).then(|| Figure {
                width: median(&self.series_of(&moments).widths),
                of,
                moments,
            })
        })
    }

    /// The middle figure among today's source files. Wide changes touch more files, so it is above
    /// the repository's, and is the fair one to hold a file against.
    pub fn typical_file(&self) -> Option<u32> {
        let files = (0..)
            .map(FileId)
            .zip(&self.history().files)
            .filter(|(_, file)| file.exists && file.kind.counts());
        let figure = |(file, _)| {
            let moments = self.newest_measured(self.touching(file), RECENT);
            let widths: Vec<_> =
                moments.map(|moment| self.changes()[moment].width() as u32).collect();
            (widths.len() >= FEWEST).then(|| median(&widths))
        };
        let figures: Vec<_> = files.filter_map(figure).collect();
        (!figures.is_empty()).then(|| median(&figures))
    }

    fn newest_measured(&self, moments: &[Moment], most: usize) -> impl Iterator<Item = Moment> {
        moments
            .iter()
            .rev()
            .copied()
            .filter(|&moment| self.changes()[moment].is_measured())
            .take(most)
    }
}
