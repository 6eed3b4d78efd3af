//! Where to look after a find: defects cluster.

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use serde::Serialize;
use tornado_base::{Context, FileKind, RelPath, Result, text};

use crate::ledger::Find;
use crate::rules::{Area, FindId, Tree};

const MOST_MATCHES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Neighbourhood {
    pub find: FindId,
    pub text: String,
    /// To be read end to end.
    pub file: Option<RelPath>,
    pub pattern: Option<String>,
    /// Other lines with the same idiom: the first of `match_count`.
    pub matches: Vec<Match>,
    pub match_count: usize,
    /// Files that were too large to search, or unreadable.
    pub unsearched: usize,
    /// The source files and folders beside the file, or beside the area if the find has no place.
    pub siblings: Vec<RelPath>,
    /// Files that usually change with the file.
    pub partners: Vec<RelPath>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Match {
    pub path: RelPath,
    /// From 1.
    pub line: u32,
    pub text: String,
}

/// Matches `pattern` as it is written, and also as a regular expression if it is one.
fn idiom(pattern: &str) -> Result<Regex> {
    let literal = regex::escape(pattern);
    let build = |pattern: &str| RegexBuilder::new(pattern).multi_line(true).crlf(true).build();
    let either = build(pattern).and_then(|_| build(&format!("{literal}|(?:{pattern})")));
    either.or_else(|_| build(&literal)).context("cannot search for the pattern")
}

impl Neighbourhood {
    pub fn of(
        (id, find): (FindId, &Find),
        area: &Area,
        tree: &Tree,
        partners: Vec<RelPath>,
        read: impl Fn(&RelPath) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        let centre = find.path.clone().or(area.path());
        let mut around = Self {
            find: id,
            text: find.text.clone(),
            file: find.path.clone(),
            pattern: find.pattern.clone(),
            matches: Vec::new(),
            match_count: 0,
            unsearched: 0,
            siblings: centre.map(|centre| siblings(&centre, tree)).unwrap_or_default(),
            partners,
        };
        if let Some(pattern) = &find.pattern {
            let idiom = idiom(pattern)?;
            let is_code = |file: &&RelPath| {
                matches!(FileKind::of(file), FileKind::Source | FileKind::Test)
                    || area.contains(file)
            };
            for file in tree.files().iter().filter(is_code) {
                match read(file) {
                    Some(content) => around.search(&idiom, file, &content, find),
                    None => around.unsearched += 1,
                }
            }
        }
        Ok(around)
    }

    fn search(&mut self, idiom: &Regex, file: &RelPath, content: &[u8], find: &Find) {
        if !idiom.is_match(content) || content.contains(&0) {
            return;
        }
        let is_own_file = find.path.as_ref() == Some(file);
        let own_line = is_own_file.then(|| find.line_in(&content.to_str_lossy())).flatten();
        for (index, line) in (0..).zip(content.lines()) {
            if own_line == Some(index) || !idiom.is_match(line) {
                continue;
            }
            self.match_count += 1;
            if self.matches.len() < MOST_MATCHES {
                let text = text::shorten(&line.trim().to_str_lossy(), 80).into_owned();
                self.matches.push(Match { path: file.clone(), line: index + 1, text });
            }
        }
    }
}

fn siblings(centre: &RelPath, tree: &Tree) -> Vec<RelPath> {
    let folder = centre.folder();
    let child = |file: &RelPath| {
        let steps = file.folders().take_while(|step| step.len() > folder.as_bytes().len());
        steps.last().map_or_else(|| file.clone(), RelPath::new)
    };
    let beside = |file: &&RelPath| !centre.contains(file) && FileKind::of(file).counts();
    let mut siblings: Vec<_> = tree.below(&folder).filter(beside).map(child).collect();
    siblings.dedup();
    siblings
}
