//! Pieces of work, however they were cut into commits. One option that goes through twelve files
//! is as wide in twelve commits as in one, and an edit that is taken back is no work at all.

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{Depth, Edit, FileId, Name, Vocabulary};

use crate::rules::timeline::{Moment, Timeline};

/// After two weeks, a name that reaches another file is only being used there.
const LONGEST_PIECE: i64 = 14 * 86_400;
/// A change carries a piece on if at least one in this many of its new names is that piece's.
const LEAST_SHARE: usize = 4;

#[derive(Default)]
pub(super) struct Piece {
    /// Oldest first.
    pub moments: Vec<Moment>,
    pub files: FxHashSet<FileId>,
}

impl Timeline {
    /// Each of `later` is in one piece, and the last to end comes last. What the `repairs` among
    /// them bring is there for all later work to use, so it joins nothing.
    pub(super) fn pieces(&self, later: &[Moment], repairs: &[Moment]) -> Vec<Piece> {
        let new_names = self.new_names(later, repairs);
        let mut pieces: Vec<Piece> = Vec::new();
        let mut by_name: FxHashMap<Name, usize> = FxHashMap::default();
        let mut by_fingerprint: FxHashMap<i64, usize> = FxHashMap::default();
        for &moment in later {
            let change = &self.changes()[moment];
            let is_new_file = |file| {
                let mut files = change.files.iter().zip(&change.versions);
                files.any(|(other, versions)| *other == file && versions.old.is_none())
            };
            // More work in the files that one change began in is as narrow as it looks.
            let carries_on = |number: usize, file: FileId| {
                let Piece { moments, files } = &pieces[number];
                change.time - self.changes()[moments[0]].time <= LONGEST_PIECE
                    && (moments.len() > 1 || !files.contains(&file))
                    && !is_new_file(file)
            };
            let (mut names, mut shared) = (FxHashSet::default(), FxHashMap::default());
            let mut repeated = None;
            for (file, edit) in self.code_edits_at(moment) {
                let same = by_fingerprint.get(&edit.fingerprint).copied();
                repeated = repeated.or(same.filter(|&it| carries_on(it, file)));
                for &name in edit.came.iter().filter(|name| new_names.contains(name)) {
                    names.insert(name);
                    if let Some(&number) = by_name.get(&name).filter(|&&it| carries_on(it, file)) {
                        shared.insert(name, number);
                    }
                }
            }
            let named = shared.values().copied().max();
            let named = named.filter(|_| LEAST_SHARE * shared.len() >= names.len());
            let number = named.or(repeated).unwrap_or(pieces.len());
            if number == pieces.len() {
                pieces.push(Piece::default());
            }
            pieces[number].moments.push(moment);
            pieces[number].files.extend(&change.files);
            for name in names {
                by_name.entry(name).or_insert(number);
            }
            let edits = self.code_edits_at(moment).filter(|(_, edit)| edit.fingerprint != 0);
            by_fingerprint.extend(edits.map(|(_, edit)| (edit.fingerprint, number)));
        }
        pieces.sort_by_key(|piece| piece.moments.last().copied());
        pieces
    }

    /// Those that `later` brings, and that neither a repair nor any change before them knew.
    fn new_names(&self, later: &[Moment], repairs: &[Moment]) -> FxHashSet<Name> {
        let Some(&first) = later.first() else { return FxHashSet::default() };
        let edits = later.iter().flat_map(|&moment| self.code_edits_at(moment));
        let mut names: FxHashSet<_> = edits.flat_map(|(_, edit)| &edit.came).copied().collect();
        names.retain(|name| name.letters() >= Vocabulary::SHORTEST);
        for (moment, edits) in &self.edits.by_moment {
            if *moment < first || repairs.contains(moment) {
                for edit in edits.iter().flatten() {
                    edit.came.iter().chain(&edit.went).for_each(|name| _ = names.remove(name));
                }
            }
        }
        names
    }

    /// The edits from `start` on that leave a file's code as it was: one with its opposite, or
    /// several in a row that come to nothing.
    pub(super) fn undone_since(&self, start: Moment) -> FxHashSet<(Moment, FileId)> {
        let mut standing: FxHashMap<FileId, Vec<(Moment, i64)>> = FxHashMap::default();
        let mut undone = FxHashSet::default();
        for moment in start..self.changes().len() {
            for (file, edit) in self.code_edits_at(moment) {
                let edits = standing.entry(file).or_default();
                edits.push((moment, edit.fingerprint));
                let mut sum = 0_i64;
                let run = edits.iter().rposition(|(_, fingerprint)| {
                    sum = sum.wrapping_add(*fingerprint);
                    sum == 0
                });
                let opposite = edits.iter().rposition(|it| it.1 == edit.fingerprint.wrapping_neg());
                let gone = match (run, opposite) {
                    (Some(first), _) => edits.split_off(first),
                    (None, Some(at)) => vec![edits.remove(edits.len() - 1), edits.remove(at)],
                    (None, None) => continue,
                };
                undone.extend(gone.into_iter().map(|(moment, _)| (moment, file)));
            }
        }
        undone
    }

    pub(super) fn code_edits_at(&self, moment: Moment) -> impl Iterator<Item = (FileId, &Edit)> {
        self.edits_at(moment).filter_map(|(file, edit)| match edit {
            Some(Ok(edit)) if edit.depth == Depth::Code => Some((file, &**edit)),
            _ => None,
        })
    }
}
