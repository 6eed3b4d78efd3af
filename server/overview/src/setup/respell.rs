//! Writing an edited TOML file with every other line as its owner had it.
//!
//! toml_edit gathers dotted keys that start alike, and spells their common start in one way.

use imara_diff::{Algorithm, Diff, InternedInput};
use toml_edit::DocumentMut;
use tornado_base::text;

/// `edited` is `own`, parsed and changed.
pub fn with_edits(own: &str, edited: &DocumentMut) -> String {
    let (plain, edited) = (own.replace("\r\n", "\n"), edited.to_string().replace("\r\n", "\n"));
    let untouched = plain.parse::<DocumentMut>().map(|it| it.to_string()).unwrap_or_default();
    if untouched == edited {
        return own.into();
    }
    let meaning = |text: &str| toml::from_str::<toml::Table>(text).ok();
    let carried = carried_over(&plain, &untouched, &edited);
    let carried = carried.filter(|it| meaning(it).is_some() && meaning(it) == meaning(&edited));
    text::with_line_ends_of(own, carried.unwrap_or(edited))
}

/// Does to `own` what made `edited` of `untouched`, which has the same lines in another order.
fn carried_over(own: &str, untouched: &str, edited: &str) -> Option<String> {
    let [own, untouched, edited] = [own, untouched, edited].map(|it| Vec::from_iter(it.lines()));
    let mut input = InternedInput::default();
    input.update_before(untouched.iter().copied());
    input.update_after(edited.iter().copied());
    let place_in_own = |line: usize| {
        let Some(text) = untouched.get(line) else { return Some(own.len()) };
        let earlier = untouched[..line].iter().filter(|it| *it == text).count();
        (0..own.len()).filter(|&at| own[at] == *text).nth(earlier)
    };
    // What goes before each line, and the line itself if it stays.
    let mut slots: Vec<(Vec<&str>, Option<&str>)> =
        own.iter().map(|line| (Vec::new(), Some(*line))).chain([Default::default()]).collect();
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let mut added = edited[hunk.after.start as usize..hunk.after.end as usize].iter().copied();
        for line in hunk.before.clone() {
            slots[place_in_own(line as usize)?].1 = added.next();
        }
        if added.len() > 0 {
            slots[place_in_own(hunk.before.end as usize)?].0.extend(added);
        }
    }
    let lines = slots.into_iter().flat_map(|(added, kept)| added.into_iter().chain(kept));
    Some(lines.flat_map(|line| [line, "\n"]).collect())
}
