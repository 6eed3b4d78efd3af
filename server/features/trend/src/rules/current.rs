//! Whether the change still being written is wider than nearly all before it.

use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::evidence::Sample;
use crate::rules::rule::FEWEST_CHANGES;
use crate::rules::stats::{last, median, quantile};
use crate::rules::timeline::Timeline;

pub(crate) const COMPARED: usize = 500;
pub(crate) const NEARLY_ALL: f64 = 0.95;
/// However uniform the history, so few files are never worth a remark.
pub(crate) const ALWAYS_FINE: u32 = 4;

/// How a change that has not landed compares with those that have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// Its id is empty unless it is a commit that would land alone.
    pub change: Sample,
    /// The smallest folder that holds its files.
    pub folder: RelPath,
    /// Those of its files that still exist.
    #[serde(skip)]
    pub paths: Vec<RelPath>,
    /// It is wider than `narrower` of the last `compared` changes.
    pub narrower: usize,
    pub compared: usize,
    /// Their median.
    pub usual: u32,
    pub is_wide: bool,
}

impl Timeline {
    /// The widest of the changes after this timeline's end. None with too little to compare with.
    pub fn standing(&self) -> Option<Standing> {
        let history = self.history();
        let later = history.changes.iter().enumerate().skip(self.changes().len());
        let (moment, change) = later
            .filter(|(_, change)| change.is_measured())
            .max_by_key(|(_, change)| change.width())?;
        let widths = Some(self.series_of(last(self.measured(), COMPARED)).widths)
            .filter(|widths| widths.len() >= FEWEST_CHANGES)?;
        let files = change.files.iter().map(|&file| history.file(file)).filter(|file| file.exists);
        let mut paths: Vec<_> = files.map(|file| file.path.clone()).collect();
        paths.sort();
        let holds_all = |folder: &RelPath| paths.iter().all(|path| folder.contains(path));
        let folder =
            paths.first().and_then(|path| path.folders().map(RelPath::new).find(holds_all));
        let (width, usual) = (change.width() as u32, median(&widths));
        Some(Standing {
            change: self.sample(moment),
            folder: folder.unwrap_or_default(),
            paths,
            narrower: widths.iter().filter(|&&other| other < width).count(),
            compared: widths.len(),
            usual,
            is_wide: width > quantile(&widths, NEARLY_ALL).max(usual + usual / 2).max(ALWAYS_FINE),
        })
    }
}
