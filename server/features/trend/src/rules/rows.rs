//! The `id<TAB>files` rows that `scan` reads. A row that vanished could turn an alarm green, so
//! anything doubtful is refused and nothing is mended.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use tornado_base::{Error, Result, text};

const WIDEST: u32 = 1_000_000;
const LONGEST_ID: usize = 64;
/// What spreadsheets call a row that sums the others up.
const SUMMARIES: [&str; 8] =
    ["total", "totals", "subtotal", "grandtotal", "sum", "average", "mean", "median"];
/// Among fewer, one row is often the sum of the rest by chance.
const FEWEST_SUMMED: usize = 5;
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    /// In the order of the input.
    pub widths: Vec<u32>,
    /// Comments and blank lines.
    pub skipped: usize,
}

impl Rows {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if BYTE_ORDER_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            return Err(Error::new("the input starts with a byte-order mark (BOM, U+FEFF)")
                .next("Save it as UTF-8 without the mark, and keep line 1"));
        }
        let input = text::decode(bytes)?;
        let mut rows = Self::default();
        let mut words = Vec::new();
        let mut first_lines = FxHashMap::default();
        for (number, line) in (1_usize..).zip(input.lines()) {
            if is_skipped(line) {
                rows.skipped += 1;
                continue;
            }
            let (id, width) = parse_row(line).map_err(|error| Error {
                cause: format!("line {number}: {}", error.cause),
                ..error
            })?;
            match first_lines.entry(id.to_ascii_lowercase()) {
                Entry::Vacant(entry) => entry.insert(number),
                Entry::Occupied(first) => {
                    let first = first.get();
                    return Err(Error::new(format!(
                        "line {number}: duplicate id {id}, first on line {first}"
                    ))
                    .next(
                        "List each change once; ids that differ only in letter case are the same",
                    ));
                }
            };
            // A change's id has a digit, nearly always.
            if !id.contains(|c: char| c.is_ascii_digit()) {
                words.push((number, id, width));
            }
            rows.widths.push(width);
        }
        rows.refuse_summaries(&words)?;
        Ok(rows)
    }

    /// A total is known by its name or, in any language, by being the sum of all other rows.
    fn refuse_summaries(&self, words: &[(usize, &str, u32)]) -> Result<()> {
        let all: u64 = self.widths.iter().copied().map(u64::from).sum();
        for &(line, id, width) in words {
            let name = id.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
            let is_sum = self.widths.len() > FEWEST_SUMMED && 2 * u64::from(width) == all;
            if is_sum || SUMMARIES.contains(&name.as_str()) {
                return Err(Error::new(format!(
                    "line {line}: {} looks like a summary of the other rows, not a change",
                    quoted(id)
                ))
                .next("Remove the row. If it is a change, put a digit in its id"));
            }
        }
        Ok(())
    }
}

/// A line with a tab is always a row, so the pull request `#12` is never taken for a comment.
fn is_skipped(line: &str) -> bool {
    !line.contains('\t') && line.trim_start().chars().next().is_none_or(|first| first == '#')
}

fn parse_row(line: &str) -> Result<(&str, u32)> {
    let Some((id, count)) = line.split_once('\t').filter(|(_, count)| !count.contains('\t')) else {
        let fields = line.split('\t').count();
        return Err(Error::new(format!("expected 2 fields, got {fields}")).next(
            "Write an id, one tab and a number of files; a comment starts with # and has no tab",
        ));
    };
    let (id, count) = (id.trim_ascii(), count.trim_ascii());
    let is_id_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"._@/:+#-".contains(&byte);
    if !(1..=LONGEST_ID).contains(&id.len()) || !id.bytes().all(is_id_byte) {
        return Err(Error::new(format!("{} is not an id", quoted(id)))
            .next(format!("Use 1 to {LONGEST_ID} ASCII letters, digits or . _ @ / : + # -")));
    }
    let width =
        count.parse().ok().filter(|width| (1..=WIDEST).contains(width) && !count.starts_with('+'));
    let width = width.ok_or_else(|| {
        Error::new(format!("{} is not a number of files", quoted(count)))
            .next(format!("Write a whole number from 1 to {WIDEST}"))
    })?;
    Ok((id, width))
}

fn quoted(field: &str) -> String {
    format!("{:?}", text::shorten(field, 30))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_blank_lines_are_skipped() {
        let rows = Rows::parse(b"# log\r\n\r\n#12\t7\r\n  # note\n a1 \t 1000000 ").unwrap();
        assert_eq!(rows, Rows { widths: vec![7, 1_000_000], skipped: 3 });
    }

    #[test]
    fn a_doubtful_line_is_refused_by_number() {
        for (input, cause) in [
            ("a\t1\nb 2", "line 2: expected 2 fields, got 1"),
            ("a\t1\t2", "line 1: expected 2 fields, got 3"),
            ("\t", "line 1: \"\" is not an id"),
            ("# id\tfiles", "line 1: \"# id\" is not an id"),
            ("é\t1", "line 1: \"é\" is not an id"),
            ("a\t0", "line 1: \"0\" is not a number of files"),
            ("a\t+1", "line 1: \"+1\" is not a number of files"),
            ("a\t1000001", "line 1: \"1000001\" is not a number of files"),
            ("aB\t1\nAb\t1", "line 2: duplicate id Ab, first on line 1"),
        ] {
            assert_eq!(Rows::parse(input.as_bytes()).unwrap_err().cause, cause);
        }
    }

    #[test]
    fn a_spreadsheets_total_is_no_change() {
        let changes = "a1\t1\na2\t2\na3\t3\na4\t4\na5\t5\n";
        for (input, line) in [
            (format!("{changes}Total\t15"), 6),
            (format!("{changes}Grand_Total:\t99\nAverage\t3"), 6),
            (format!("Gesamt\t15\n{changes}"), 1),
        ] {
            let cause = Rows::parse(input.as_bytes()).unwrap_err().cause;
            assert!(cause.starts_with(&format!("line {line}: ")) && cause.contains("summary"));
        }
        assert_eq!(Rows::parse(format!("{changes}a6\t15").as_bytes()).unwrap().widths.len(), 6);
    }

    #[test]
    fn no_mutation_makes_a_line_vanish() {
        let mut accepted = 0;
        for input in tornado_testkit::mutations(b"# rows\n#1\t2\nabc\t30\n\ndef\t4\r\n") {
            let Ok(rows) = Rows::parse(&input) else { continue };
            let lines: Vec<_> = input.split_inclusive(|&byte| byte == b'\n').collect();
            assert_eq!(
                rows.widths.len(),
                lines.iter().filter(|line| line.contains(&b'\t')).count()
            );
            assert_eq!(rows.widths.len() + rows.skipped, lines.len());
            accepted += 1;
        }
        assert!(accepted > 100);
    }
}
