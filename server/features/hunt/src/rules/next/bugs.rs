//! Open bugs exported from a tracker, placed by the paths that they mention.

use anstream::adapter::strip_str;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tornado_base::{Context, Error, RelPath, Result, text};

use super::fence::Fenced;
use crate::rules::Tree;

const STATE_FIELDS: [&str; 2] = ["state", "status"];
const TITLE_FIELDS: [&str; 4] = ["title", "summary", "subject", "description"];
const CLOSED: [&str; 8] =
    ["closed", "done", "resolved", "fixed", "merged", "completed", "canceled", "cancelled"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bugs {
    /// For each open bug, the files and folders that it mentions.
    pub open: Vec<Vec<RelPath>>,
    pub closed: usize,
}

impl Bugs {
    /// Reads JSON, JSON Lines, CSV or TSV, else one bug a line. A code fence's language, the
    /// extension or the text itself says which.
    pub fn parse(text: &str, extension: &str, tree: &Tree) -> Result<Self> {
        let plain = strip_str(text).to_string();
        let is_table = Format::of(&[extension], &plain) == Format::Table;
        let Fenced { inside: text, language, around } = Fenced::find(&plain, is_table)?;
        let format = Format::of(&[language, extension], &text);
        let mut known = FxHashMap::default();
        // Words around the fence are dropped only where they cannot be bugs themselves.
        if !around.trim().is_empty()
            && (format == Format::Lines || !mentions(&around, tree, &mut known).is_empty())
        {
            return Err(Error::new("it has text both inside and outside a code fence")
                .next("Keep only the bugs, one a line, or export them as JSON or CSV"));
        }
        let entries = match format {
            // Even with no bug there would be brackets, or a header.
            Format::Json | Format::Table if text.trim().is_empty() => {
                return Err(Error::new("it is empty").next("Export the open bugs again"));
            }
            Format::Json | Format::JsonLines => from_json(&text)?,
            Format::Table => from_table(&text)?,
            Format::Lines => text
                .split(['\n', '\r'])
                .map(|line| Entry { text: line.into(), is_closed: false })
                .collect(),
        };
        let (closed, open): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .filter(|entry| !entry.text.trim().is_empty())
            .partition(|entry| entry.is_closed);
        let open = open.iter().map(|entry| mentions(&entry.text, tree, &mut known)).collect();
        Ok(Self { open, closed: closed.len() })
    }

    /// How many open bugs mention no path of the project.
    pub fn unplaced(&self) -> usize {
        self.open.iter().filter(|paths| paths.is_empty()).count()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    JsonLines,
    Table,
    Lines,
}

impl Format {
    /// By the first of `names` that is a format's, or else by how `text` starts.
    fn of(names: &[&str], text: &str) -> Self {
        let named = names.iter().find_map(|name| match name.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "csv" | "tsv" => Some(Self::Table),
            _ => None,
        });
        let start: String = text.chars().filter(|it| !it.is_whitespace()).take(3).collect();
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        let mut cells = first_line.split([',', ';', '\t']).map(|it| it.trim().trim_matches('"'));
        named.unwrap_or_else(|| {
            if start.starts_with("[{") || start.starts_with("{\"") || start == "[]" {
                Self::Json
            } else if cells.any(|it| is_among(&STATE_FIELDS, it) || is_among(&TITLE_FIELDS, it)) {
                Self::Table
            } else {
                Self::Lines
            }
        })
    }
}

struct Entry {
    text: String,
    is_closed: bool,
}

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

fn from_json(text: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let value: Value = value.context("it is not JSON")?;
        let wrapped = ["issues", "items", "bugs"].iter().find_map(|key| value[key].as_array());
        let bugs = value.as_array().or(wrapped).map_or(std::slice::from_ref(&value), Vec::as_slice);
        entries.extend(bugs.iter().map(|bug| {
            // Jira keeps a bug's fields one level down, and its status in an object.
            let fields = bug.get("fields").unwrap_or(bug).as_object().into_iter().flatten();
            let mut states = fields.filter(|(key, _)| is_among(&STATE_FIELDS, key));
            let is_closed = states.any(|(_, state)| {
                state.get("name").unwrap_or(state).as_str().is_some_and(|it| is_among(&CLOSED, it))
            });
            Entry { text: strings(bug).join("\n"), is_closed }
        }));
    }
    Ok(entries)
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn from_table(text: &str) -> Result<Vec<Entry>> {
    let head = || text.lines().take(5).flat_map(str::bytes);
    let delimiter = b"\t;,".iter().max_by_key(|&&mark| head().filter(|&b| b == mark).count());
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.copied().unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows: Vec<_> = reader.into_records().collect::<Result<_, _>>().context("it is not CSV")?;
    let header = rows.iter().enumerate().find_map(|(row, cells)| {
        Some((row, cells.iter().position(|cell| is_among(&STATE_FIELDS, cell))?))
    });
    let has_title = |cells: &csv::StringRecord| cells.iter().any(|it| is_among(&TITLE_FIELDS, it));
    let header_row = header.map(|(row, _)| row).or_else(|| rows.iter().position(has_title));
    let bugs = rows.iter().skip(header_row.map_or(0, |row| row + 1));
    let entry = |cells: &csv::StringRecord| Entry {
        text: cells.iter().collect::<Vec<_>>().join("\n"),
        is_closed: header.and_then(|(_, at)| cells.get(at)).is_some_and(|it| is_among(&CLOSED, it)),
    };
    Ok(bugs.map(entry).collect())
}

/// The runs of characters that a path can be made of.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = text::composed(text).replace('\\', "/");
    let words = text.split(|c: char| !(c.is_alphanumeric() || "/._-+@".contains(c)));
    words.map(|word| word.trim_end_matches('.').to_owned()).collect()
}

/// A bare word is never a path: `core` in a sentence rarely means the folder.
/// `known` has the words that were looked up before: `index.ts` can be thousands of files.
fn mentions(
    text: &str,
    tree: &Tree,
    known: &mut FxHashMap<String, Option<RelPath>>,
) -> Vec<RelPath> {
    // JSON holds its colour codes escaped, so they show only now.
    let words = words(&strip_str(text).to_string());
    let words = words.into_iter().filter(|word| word.contains(['/', '.']));
    let path = |word| known.entry(word).or_insert_with_key(|word| mentioned(word, tree)).clone();
    let mut paths: Vec<_> = words.filter_map(path).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// The word is a path or its unique tail, or it ends in a file's whole path, as a link or a stack
/// trace does.
pub(super) fn mentioned(word: &str, tree: &Tree) -> Option<RelPath> {
    let whole = RelPath::parse(word).ok().filter(|path| !path.is_root());
    if let Some([path]) = whole.map(|path| tree.resolve(&path)).as_deref() {
        return Some(path.clone());
    }
    let mut endings = word.match_indices('/').map(|(slash, _)| RelPath::new(&word[slash + 1..]));
    endings.find(|path| tree.has_file(path))
}
