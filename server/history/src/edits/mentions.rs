//! Where names are written in a file's code.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use tornado_base::{Depth, Name, RelPath};

use super::compare;
use super::syntax::{Source, Syntax};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub name: Name,
    /// As it is written there.
    pub spelling: String,
    /// Counted from one.
    pub line: u32,
    /// That line, without its indentation or comments.
    pub code: String,
    /// The same of each later line that holds the name.
    pub later: Vec<String>,
}

impl Mention {
    /// The code of every line that holds the name.
    pub fn lines(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.code).chain(&self.later)
    }
}

/// The first mention of each wanted name. As for an edit, comments, imports, and binary or minified
/// files hold none.
pub fn mentions(path: &RelPath, text: &[u8], is_wanted: impl Fn(Name) -> bool) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    if compare::count_lines(text).is_err() {
        return found;
    }
    let (mut source, mut end) = (None, 0);
    for (line, whole) in (1..).zip(text.lines_with_terminator()) {
        end += whole.len();
        if !Name::all_in(whole).any(|(name, _)| is_wanted(name)) {
            continue;
        }
        let source = source.get_or_insert_with(|| Source::new(text, Syntax::of(path), text.len()));
        let (Depth::Code, code) = source.line(end - whole.len()..end) else { continue };
        let mut on_line = Vec::new();
        for (name, spelling) in Name::all_in(&code) {
            if !is_wanted(name) || on_line.contains(&name) {
                continue;
            }
            on_line.push(name);
            let (spelling, code) = (spelling.to_str_lossy().into(), code.to_str_lossy().into());
            match found.iter_mut().find(|earlier| earlier.name == name) {
                Some(earlier) => earlier.later.push(code),
                None => found.push(Mention { name, spelling, line, code, later: Vec::new() }),
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mentions_in_code_count() {
        let text = b"use a::max_idle;\n// max_idle\n  f(MaxIdle); // Why.\ng(max_idle);\n";
        let name = Name::of("max_idle").unwrap();
        assert_eq!(
            mentions(&RelPath::new("a.rs"), text, |other| other == name),
            [Mention {
                name,
                spelling: "MaxIdle".into(),
                line: 3,
                code: "f(MaxIdle);".into(),
                later: vec!["g(max_idle);".into()]
            }]
        );
    }
}
