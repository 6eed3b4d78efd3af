//! Finds the names and lines behind each partner's rank, so that a person can check its reason.

use bstr::ByteSlice;
use tornado_base::{Name, RelPath};
use tornado_scatter::Decision;
use tornado_workspace::{Snapshot, mentions, numbered_code_lines};

use crate::Partner;
use crate::rules::{Cause, Given, Mark, Ranked, Setting};
use crate::view::Reason;

/// The `most` likeliest partners, and all the hints.
pub fn all(
    snapshot: &Snapshot,
    setting: &Setting,
    given: &[Given],
    decisions: &[&Decision],
    most: usize,
) -> Vec<Partner> {
    let explain = |ranked: Ranked| {
        let (path, of) = (&setting.past.habits.history.file(ranked.file).path, &given[ranked.of]);
        let record = setting.past.record(of.id.as_slice(), ranked.file);
        let (mut line, mut line_of_edit) = (None, None);
        let mut in_edit = |name| {
            let found = find(snapshot, &of.path, name);
            line_of_edit = found.as_ref().map(|(line, _)| *line);
            found.map(|(_, spelling)| spelling)
        };
        let reason = match ranked.cause {
            Cause::Third(third) => in_edit(third.name).map(|name| {
                let place = decisions[third.decision].place_in(path);
                line = place.map(|place| place.line);
                let holders = third.holders.iter().map(|of| &given[*of].path).collect();
                Reason::Third { name, holders, sibling: place.map(|place| place.name.clone()) }
            }),
            Cause::UndefinedUse(name) => in_edit(name).map(Reason::UndefinedUse),
            Cause::Shares(clue) => {
                let found = match clue.name {
                    Some(name) => find(snapshot, path, name),
                    None => find_line(snapshot, path, clue.mark),
                };
                clue.name.and_then(in_edit);
                line = found.as_ref().map(|(line, _)| *line);
                found.map(|(_, text)| Reason::Shares(clue.link, text))
            }
            Cause::Habit => Some(Reason::History),
            Cause::Beside => Some(Reason::Beside),
        };
        // The name may be in a file that cannot be read now, or have been edited out of it.
        let reason = reason.or((record.together > 0).then_some(Reason::History))?;
        Some(Partner {
            path: path.clone(),
            confidence: (ranked.confidence * 1e4).round() / 1e4,
            is_hint: ranked.is_hint,
            of: of.path.clone(),
            record,
            reason: reason.in_list(&of.path, record),
            reason_at_edit: reason.at_edit(path, record),
            line,
            line_of_edit,
        })
    };
    setting.rank(given, most).into_iter().filter_map(explain).collect()
}

/// Its first line in a file, counted from one, and its spelling there.
fn find(snapshot: &Snapshot, path: &RelPath, name: Name) -> Option<(u32, String)> {
    let mention = mentions(path, &snapshot.source(path)?, |other| other == name).pop()?;
    Some((mention.line, mention.spelling))
}

fn find_line(snapshot: &Snapshot, path: &RelPath, mark: Mark) -> Option<(u32, String)> {
    let text = snapshot.source(path)?;
    let mut lines = numbered_code_lines(path, &text).into_iter();
    let (number, code) = lines.find(|(_, code)| Mark::line(code) == Some(mark))?;
    Some((number, code.to_str_lossy().into()))
}
