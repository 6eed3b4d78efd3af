//! The `id<TAB>files` rows that `scan` reads. A row that vanished could turn an alarm green, so
//! anything doubtful is refused and nothing is mended.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use tornado_base::{Error, Result, text};

const WIDEST: u32 = 1_000_000;
const LONGEST_ID: usize = 64;
const SHORTEST_COMMIT: usize = 7;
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
        let mut labelled = Vec::new();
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
            labelled.push(Row { line: number, id, shape: shape(id), width: width.into() });
            rows.widths.push(width);
        }
        if let Some(Row { line, id, .. }) = summary(&labelled) {
            return Err(Error::new(format!(
                "line {line}: {} looks like a summary of the other rows, not a change",
                quoted(id)
            ))
            .next("Remove the row. If it is a change, give it an id like the others'"));
        }
        Ok(rows)
    }
}

struct Row<'t> {
    line: usize,
    id: &'t str,
    shape: Option<String>,
    width: u64,
}

/// What the ids of one series have in common: `pr-` for `PR-12`. None for a commit's.
fn shape(id: &str) -> Option<String> {
    let is_commit = id.len() >= SHORTEST_COMMIT && id.bytes().all(|it| it.is_ascii_hexdigit());
    (!is_commit).then(|| id.to_ascii_lowercase().replace(|c: char| c.is_ascii_digit(), ""))
}

/// A total is known by its name or, in any language, by being the sum of rows whose ids are
/// unlike its own: all the others, or the series next to it.
fn summary<'r>(rows: &'r [Row]) -> Option<&'r Row<'r>> {
    let sum = |rows: &[Row]| rows.iter().map(|row| row.width).sum::<u64>();
    let is_named_so = |row: &&Row| {
        // A shorter word only says which period is summed, as in `Q1-Total`.
        let words = row.id.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| it.len() > 2);
        SUMMARIES.contains(&words.collect::<String>().to_ascii_lowercase().as_str())
    };
    let all = sum(rows);
    let sums_all = |row: &&Row| {
        rows.len() > FEWEST_SUMMED
            && 2 * row.width == all
            && rows.iter().filter(|other| other.shape == row.shape).count() == 1
    };
    let series: Vec<_> = rows.chunk_by(|one, next| one.shape == next.shape).collect();
    let neighbours = series
        .windows(2)
        .flat_map(|pair| [(&pair[1][0], pair[0]), (&pair[0][pair[0].len() - 1], pair[1])]);
    let subtotals = neighbours
        .filter(|(row, series)| series.len() >= FEWEST_SUMMED && row.width == sum(series))
        .map(|(row, _)| row);
    let totals = rows.iter().filter(|row| is_named_so(row) || sums_all(row));
    totals.chain(subtotals).filter(|row| row.shape.is_some()).min_by_key(|row| row.line)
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
            (format!("Total-2026\t99\n{changes}"), 1),
            (format!("{changes}Q1-Average\t3"), 6),
            (format!("2026\t15\n{changes}"), 1),
            (format!("{changes}Summe-1\t15\na6\t2\nSumme-2\t2"), 6),
        ] {
            let cause = Rows::parse(input.as_bytes()).unwrap_err().cause;
            assert!(cause.starts_with(&format!("line {line}: ")) && cause.contains("summary"));
        }
        for change in ["a6\t15", "4f2a9c1\t15", "fix/total-price\t4"] {
            let rows = Rows::parse(format!("{changes}{change}").as_bytes());
            assert_eq!(rows.unwrap().widths.len(), 6);
        }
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
