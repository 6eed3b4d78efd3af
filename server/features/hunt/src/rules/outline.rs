//! The text that a find was recorded in, as hashes, so that the ledger holds no source.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use imara_diff::{Algorithm, Diff, InternedInput};
use serde::{Deserialize, Serialize};

use crate::rules::id::stable_hash;

/// How many lines are kept on each side of the find's.
const REACH: usize = 1000;
const MOST_WORDS: usize = 24;

type Tag = [u8; 2];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// A tag for each line, in base64.
    lines: String,
    /// Which of them is the find's, from 0.
    at: usize,
    /// A tag for each word of that line, to know it once it is edited.
    words: String,
}

impl Outline {
    /// None if `text` has no line `index`.
    pub fn of(text: &str, index: usize) -> Option<Self> {
        let (line, start) = (text.lines().nth(index)?, index.saturating_sub(REACH));
        let lines = text.lines().take(index + REACH + 1).skip(start).map(tag);
        Some(Self {
            lines: encode(lines),
            at: index - start,
            words: encode(words(line).take(MOST_WORDS)),
        })
    }

    /// Whether `text` has at least half of its different lines.
    pub fn resembles(&self, text: &str) -> bool {
        let then: BTreeSet<_> = decode(&self.lines).into_iter().flatten().collect();
        let now: BTreeSet<_> = text.lines().map(tag).collect();
        2 * then.intersection(&now).count() >= then.len()
    }

    /// Whether `text` resembles it, and has the find's own line.
    pub fn is_in(&self, text: &str) -> bool {
        let own = decode(&self.lines).and_then(|lines| lines.get(self.at).copied());
        text.lines().any(|line| Some(tag(line)) == own) && self.resembles(text)
    }

    /// Where the find's line is in `text`, from 0. None if the outline is damaged.
    pub(crate) fn follow(&self, text: &str) -> Option<usize> {
        let (then, lines) = (decode(&self.lines)?, text.lines().collect::<Vec<_>>());
        let own = *then.get(self.at)?;
        let now: Vec<_> = lines.iter().copied().map(tag).collect();
        let mut input = InternedInput::default();
        input.update_before(then.iter().copied());
        input.update_after(now.iter().copied());
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_no_heuristic(&input);

        let above = diff.hunks().take_while(|hunk| hunk.before.start as usize <= self.at).last();
        let Some(hunk) = above else { return Some(self.at) };
        if let Some(past) = self.at.checked_sub(hunk.before.end as usize) {
            return Some(hunk.after.end as usize + past);
        }

        let shared_context = |&line: &usize| {
            let same = |(then, now): &(&Tag, &Tag)| then == now;
            let up = then[..self.at].iter().rev().zip(now[..line].iter().rev());
            let down = then[self.at + 1..].iter().zip(&now[line + 1..]);
            up.take_while(same).count() + down.take_while(same).count()
        };
        let added = (0..now.len()).filter(|&line| now[line] == own && diff.is_added(line as u32));
        let moved = added.max_by_key(shared_context);

        let own_words = decode(&self.words)?;
        let shared_words = |line: usize| {
            let words: Vec<_> = words(lines[line]).collect();
            own_words.iter().filter(|word| words.contains(word)).count()
        };
        let level = hunk.after.start as usize + (self.at - hunk.before.start as usize);
        let edited = (hunk.after.start as usize..hunk.after.end as usize)
            .min_by_key(|&line| (std::cmp::Reverse(shared_words(line)), line.abs_diff(level)));

        // A line that was rewritten where it stood has not moved, though a copy turns up elsewhere.
        let is_rewritten = |&line: &usize| {
            hunk.before.len() == 1 || 2 * shared_words(line) >= own_words.len().max(1)
        };
        let took_neighbours = |line: &usize| hunk.before.len() > 1 && shared_context(line) > 0;
        let found = moved.filter(took_neighbours).or(edited.filter(is_rewritten)).or(moved);
        Some(found.or(edited).unwrap_or(hunk.after.start as usize))
    }
}

fn words(line: &str) -> impl Iterator<Item = Tag> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(tag)
}

/// White space is left out, so that a formatter loses no line.
fn tag(text: &str) -> Tag {
    let text = text.trim_start_matches('\u{feff}');
    let hash = stable_hash(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
    ((hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) as u16).to_be_bytes()
}

fn encode(tags: impl Iterator<Item = Tag>) -> String {
    BASE64.encode(tags.flatten().collect::<Vec<_>>())
}

fn decode(tags: &str) -> Option<Vec<Tag>> {
    Some(BASE64.decode(tags).ok()?.as_chunks().0.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines are parted by `|`, and the find's starts with `>`.
    fn marked(text: &str) -> (String, usize) {
        let line = text.split('|').position(|line| line.starts_with('>')).unwrap();
        (text.replace('|', "\n").replace('>', ""), line)
    }

    #[test]
    fn a_find_stays_on_its_code() {
        let then = "fn a|send(x)|end a|fn b|>send(x)|end b|fn c|one|two|three|four|end c";
        let (text, line) = marked(then);
        let outline = Outline::of(&text, line).unwrap();
        for now in [
            then,
            "1|2|3|fn a|send(x)|end a|fn b|>send(x)|end b|fn c|one|two|three|four|end c",
            "fn b|>    send( x )|end b|fn c|one|two|three|four|end c",
            "1|fn a|send(x)|end a|fn b|>retry()|end b|fn c|one|two|three|four|end c",
            "fn a|send(x)|end a|fn b|// why|check(y)|>send(x)?|log()|end b|fn c|one|two|end c",
            "fn a|send(x)|end a|fn b|>end b|fn c|one|two|three|four|end c",
            "fn a|send(x)|end a|fn c|one|two|three|four|end c|fn b|>send(x)|end b",
            "fn a|send(x)|end a|fn b|>send(y)|end b|fn c|one|two|three|four|end c|send(x)",
        ] {
            let (text, line) = marked(now);
            assert_eq!(outline.follow(&text), Some(line), "{now}");
        }
    }

    #[test]
    fn a_long_file_keeps_a_short_outline() {
        let text: String = (0..50_000).map(|number| format!("line {number}\n")).collect();
        let outline = Outline::of(&text, 30_000).unwrap();
        assert!(outline.lines.len() < 5400);
        let edited = format!("new\n{}", text.replace("line 30000\n", "// why\nline 30000?\n"));
        assert_eq!(outline.follow(&edited), Some(30_002));
    }
}
