//! The code fence that a chat or a page puts around an export.

use tornado_base::{Error, Result};

pub(super) struct Fenced<'t> {
    /// The whole text, if there is no fence.
    pub inside: String,
    pub language: &'t str,
    pub around: String,
}

impl<'t> Fenced<'t> {
    pub fn find(text: &'t str, is_table: bool) -> Result<Self> {
        let lines: Vec<_> = text.split_inclusive(['\n', '\r']).collect();
        let first = if is_table {
            fences_outside_cells(&lines).first().copied()
        } else {
            lines.iter().position(|line| language(line).is_some())
        };
        let Some(open) = first else {
            return Ok(Self { inside: text.into(), language: "", around: String::new() });
        };
        let rest = &lines[open + 1..];
        let close = rest.iter().rposition(|line| language(line).is_some()).unwrap_or(rest.len());
        let (inside, after) = (&rest[..close], rest.get(close + 1..).unwrap_or_default());
        if !fences_outside_cells(inside).is_empty() {
            return Err(Error::new("it has several code fences")
                .next("Keep only the bugs, one a line, or export them as JSON or CSV"));
        }
        Ok(Self {
            inside: inside.concat(),
            language: language(lines[open]).unwrap_or_default(),
            around: [&lines[..open], after].concat().concat(),
        })
    }
}

/// After an odd number of quotes, a fence is in a table's cell.
fn fences_outside_cells(lines: &[&str]) -> Vec<usize> {
    let (mut fences, mut quotes) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if quotes % 2 == 0 && language(line).is_some() {
            fences.push(index);
        }
        quotes += line.matches('"').count();
    }
    fences
}

/// None if the line is no fence.
fn language(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix("```").or(line.trim().strip_prefix("~~~"))?;
    let info = rest.trim_start_matches(['`', '~']);
    (!info.contains('`')).then(|| info.split_whitespace().next().unwrap_or_default())
}
