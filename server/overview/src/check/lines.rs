//! Putting findings on the lines that a change edits, since a pull request shows no others.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use tornado_base::{Finding, RelPath, Span};
use tornado_workspace::{Id, Review, Snapshot};

pub struct Lines<'l> {
    pub snapshot: &'l Snapshot,
    pub review: &'l Review,
}

impl Lines<'_> {
    /// On its own file, else on a related one, else on one below its folder: the first of those
    /// that the change edits. With none, it stays where it is.
    pub fn place(&self, finding: &Finding) -> Finding {
        let related = finding.related.iter().filter(|related| self.review.touches(&related.path));
        let mut below: Vec<_> =
            self.review.files.iter().filter(|it| finding.path.contains(it)).collect();
        below.sort_by_cached_key(|file| !self.snapshot.kind_of(file).counts());
        // tornado's own files are in no change's list, so the finding's file is always tried.
        let placed = std::iter::once((&finding.path, finding.span))
            .chain(related.map(|related| (&related.path, related.span)))
            .chain(below.into_iter().map(|file| (file, None)))
            .find_map(|(file, span)| {
                Some((file, self.changed_line(file, span.map(|it| it.start.line))?))
            });
        let Some((file, line)) = placed else { return finding.clone() };
        let is_unmoved =
            |span: &Span| *file == finding.path && [span.start.line, span.end.line] == [line; 2];
        Finding {
            path: file.clone(),
            span: Some(finding.span.filter(is_unmoved).unwrap_or(start_of(line))),
            // Findings of two folders can meet on one file.
            subject: if *file == finding.path {
                finding.subject.clone()
            } else {
                format!("{} {}", finding.path, finding.subject)
            },
            ..finding.clone()
        }
    }

    /// With the line that it has in another commit's copy of its file.
    pub fn renumber(&self, finding: &Finding, commit: Id) -> Finding {
        let line_there = || {
            let line = finding.span?.start.line;
            let (here, there) =
                (self.snapshot.source(&finding.path)?, self.copy_at(commit, &finding.path)?);
            let last_above =
                hunks(&here, &there).into_iter().rfind(|hunk| hunk.before.start <= line)?;
            Some(match line.checked_sub(last_above.before.end) {
                Some(past) => last_above.after.end + past,
                None => last_above.after.start,
            })
        };
        line_there().map_or_else(|| finding.clone(), |line| finding.clone().at(start_of(line)))
    }

    /// `wanted` if it was added, else the first added line that is not blank, else the line beside
    /// a removal. None if the file is gone or is as it was.
    fn changed_line(&self, file: &RelPath, wanted: Option<u32>) -> Option<u32> {
        let (new, old) = (self.snapshot.source(file)?, self.copy_at_base(file));
        let Some(old) = old else { return Some(wanted.unwrap_or(0)) };
        let (hunks, lines) =
            (hunks(&old, &new), Vec::from_iter(new.split_inclusive(|&byte| byte == b'\n')));
        let added = || hunks.iter().flat_map(|hunk| hunk.after.clone());
        let beside = hunks.first()?.after.start.min(lines.len().saturating_sub(1) as u32);
        let has_text = |line: &u32| !lines[*line as usize].trim_ascii().is_empty();
        added()
            .find(|line| Some(*line) == wanted)
            .or_else(|| added().find(has_text))
            .or(Some(beside))
    }

    /// Through a rename.
    fn copy_at_base(&self, file: &RelPath) -> Option<Vec<u8>> {
        let (current, repo) = (self.snapshot.current().ok()?, self.snapshot.repo().ok()?);
        let Ok(at) = current.files.binary_search(file) else {
            return self.copy_at(self.snapshot.position().ok()?.base.as_ref()?.commit, file);
        };
        let old = current.versions[at].old?;
        repo.with_blobs(|blobs| Ok(blobs.text(old).ok().map(|text| text.as_ref().to_vec()))).ok()?
    }

    fn copy_at(&self, commit: Id, file: &RelPath) -> Option<Vec<u8>> {
        self.snapshot.repo().ok()?.with_blobs(|blobs| blobs.at(commit, file)).ok()?
    }
}

/// A span that ended on the next line would reach outside the diff.
fn start_of(line: u32) -> Span {
    let start = Span::line(line).start;
    Span { start, end: start }
}

/// Line ends are left out, since a checkout may have converted them.
fn hunks(before: &[u8], after: &[u8]) -> Vec<Hunk> {
    let [before, after] =
        [before, after].map(|text| String::from_utf8_lossy(text).replace("\r\n", "\n"));
    let input = InternedInput::new(&*before, &*after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}
