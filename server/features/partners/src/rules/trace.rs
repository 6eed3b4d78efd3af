//! What one file's edit points to in other files.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::Name;

use super::marks::{Mark, Marks};
use super::words::{Role, words};

/// So many lines on each side of an edit are its neighbours.
const NEAR: usize = 3;

/// What an edit did with a name or a line, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// It removed the name's definition.
    Undefined,
    /// It changed the line that defines the name.
    Redefined,
    /// It removed the last mention of the name.
    Gone,
    Added,
    RemovedLine,
    Removed,
    AddedLine,
    Near,
    NearLine,
}

impl Link {
    pub const COUNT: usize = Self::NearLine as usize + 1;
}

/// It points to the files that have `mark`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clue {
    pub link: Link,
    pub mark: Mark,
    /// None if the mark is a whole line.
    pub name: Option<Name>,
}

#[derive(Default)]
pub struct Trace {
    pub clues: Vec<Clue>,
    /// The names of each added line.
    pub added: Vec<Vec<(Name, Role)>>,
    /// The names on the lines that it added or removed.
    pub touched: FxHashSet<Name>,
    /// What the file has afterwards.
    pub marks: Arc<Marks>,
}

impl Trace {
    /// From the lines of code of two versions.
    pub fn between(old: &[&[u8]], new: &[&[u8]]) -> Self {
        let mut trace = Self { marks: Marks::of(new).into(), ..Self::default() };
        let (removed, added) = (lacking(old, new), lacking(new, old));
        for &number in &added {
            trace.added.push(words(new[number]).collect());
            trace.note_line(new[number], Link::AddedLine, Link::Added);
        }
        let on_added: FxHashSet<_> = trace.added.iter().flatten().map(|(name, _)| *name).collect();
        for &number in &removed {
            trace.note_line(old[number], Link::RemovedLine, Link::Removed);
            for (name, role) in words(old[number]) {
                trace.touched.insert(name);
                if !trace.marks.has(Mark::mention(name)) {
                    trace.note(Link::Gone, name);
                }
                if role == Role::Defined && !trace.marks.has(Mark::definition(name)) {
                    trace.note(Link::Undefined, name);
                } else if role == Role::Defined && on_added.contains(&name) {
                    trace.note(Link::Redefined, name);
                }
            }
        }
        trace.touched.extend(on_added);
        for (code, edited) in [(old, &removed), (new, &added)] {
            let near = edited.iter().flat_map(|&it| it.saturating_sub(NEAR)..=it + NEAR);
            for number in near.filter(|it| *it < code.len() && edited.binary_search(it).is_err()) {
                trace.note_line(code[number], Link::NearLine, Link::Near);
            }
        }
        trace.clues.sort_unstable_by_key(|clue| (clue.link, clue.mark));
        trace.clues.dedup();
        trace
    }

    /// The marks whose holders have to be known.
    pub fn wanted(&self) -> impl Iterator<Item = Mark> {
        let undefined = self.clues.iter().filter(|clue| clue.link == Link::Undefined);
        let definitions = undefined.filter_map(|clue| clue.name).map(Mark::definition);
        self.clues.iter().map(|clue| clue.mark).chain(definitions)
    }

    fn note(&mut self, link: Link, name: Name) {
        self.clues.push(Clue { link, mark: Mark::mention(name), name: Some(name) });
    }

    fn note_line(&mut self, code: &[u8], whole: Link, of_names: Link) {
        self.clues.extend(Mark::line(code).map(|mark| Clue { link: whole, mark, name: None }));
        Name::all_in(code).for_each(|(name, _)| self.note(of_names, name));
    }
}

/// The numbers of the lines of `one` that `other` lacks, in order.
fn lacking(one: &[&[u8]], other: &[&[u8]]) -> Vec<usize> {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let ends = one[start..].iter().rev().zip(other[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let mut unmatched: FxHashMap<&[u8], usize> = FxHashMap::default();
    for line in &other[start..other.len() - end] {
        *unmatched.entry(line).or_default() += 1;
    }
    let is_lacking = |number: &usize| match unmatched.get_mut(one[*number]) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    };
    (start..one.len() - end).filter(is_lacking).collect()
}

#[cfg(test)]
mod tests {
    use super::Link::*;
    use super::*;

    #[test]
    fn an_edit_is_linked_to_a_name_by_what_it_did_with_it() {
        for (old, new, links) in [
            ("", "drain(pool);", &[Added][..]),
            ("fn drain() {", "", &[Undefined, Gone, Removed]),
            ("fn drain() {", "fn drain(pool) {", &[Redefined, Added, Removed]),
            ("drain(a);|b|c|d|e|drain(f);", "b|c|d|e|drain(f);", &[Removed]),
            ("drain(a);", "drain(a);|b", &[Near]),
            ("drain(a);|b", "b|drain(a);", &[]),
        ] {
            let code = |text: &'static str| Vec::from_iter(text.split('|').map(str::as_bytes));
            let clues = Trace::between(&code(old), &code(new)).clues;
            let found = clues.iter().filter(|clue| clue.name == Name::of("drain"));
            assert_eq!(Vec::from_iter(found.map(|clue| clue.link)), links, "{old} to {new}");
        }
    }
}
