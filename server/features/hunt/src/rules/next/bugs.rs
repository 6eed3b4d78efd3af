//! Open bugs exported from a tracker, placed by the paths that they mention.

use anstream::adapter::strip_str;
use serde_json::Value;
use tornado_base::{Context, Error, RelPath, Result, text};

use crate::rules::Tree;

const FORMATS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];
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
    /// The extension says what `text` is: JSON, JSON Lines, CSV or TSV, else one bug a line.
    pub fn parse(text: &str, extension: &str, tree: &Tree) -> Result<Self> {
        let plain = strip_str(text).to_string();
        let (text, language) = unfenced(&plain, extension);
        let mut formats = [extension, language].map(str::to_ascii_lowercase).into_iter();
        let entries = match formats.find(|it| FORMATS.contains(&&**it)).unwrap_or_default().as_str()
        {
            // Even with no bug there would be brackets, or a header.
            "json" | "csv" | "tsv" if text.trim().is_empty() => {
                return Err(Error::new("it is empty").next("Export the open bugs again"));
            }
            "json" | "jsonl" | "ndjson" => from_json(&text)?,
            "csv" | "tsv" => from_table(&text)?,
            _ => text
                .split(['\n', '\r'])
                .map(|line| Entry { text: line.into(), is_closed: false })
                .collect(),
        };
        let (closed, open): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .filter(|entry| !entry.text.trim().is_empty())
            .partition(|entry| entry.is_closed);
        let open = open.iter().map(|entry| mentions(&entry.text, tree)).collect();
        Ok(Self { open, closed: closed.len() })
    }

    /// How many open bugs mention no path of the project.
    pub fn unplaced(&self) -> usize {
        self.open.iter().filter(|paths| paths.is_empty()).count()
    }
}

/// The text without the code fence that a chat or a page puts around an export, and the language
/// that the fence names. A fence in a bug's own description names no path, and is not missed.
fn unfenced<'t>(text: &'t str, extension: &str) -> (String, &'t str) {
    let lines: Vec<_> = text.split_inclusive(['\n', '\r']).collect();
    let is_fence = |line: &&str| language_of_fence(line).is_some();
    let Some(open) = lines.iter().position(is_fence) else { return (text.into(), "") };
    let (before, language) = (lines[..open].concat(), language_of_fence(lines[open]).unwrap_or(""));
    // After an odd number of quotes, the fence is in a table's cell.
    let names_the_file = !language.is_empty()
        && language.eq_ignore_ascii_case(extension)
        && before.matches('"').count() % 2 == 0;
    // What is said around such a fence is no part of the export.
    let close = lines.iter().rposition(is_fence).filter(|&close| close > open);
    let export = if names_the_file { &lines[open..close.unwrap_or(lines.len())] } else { &lines };
    let export = export.iter().copied().filter(|line| !is_fence(line)).collect();
    (export, if before.trim().is_empty() { language } else { "" })
}

fn language_of_fence(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix("```").or(line.trim().strip_prefix("~~~"))?;
    let language = rest.trim_start_matches(['`', '~', ' ']);
    language.chars().all(char::is_alphanumeric).then_some(language)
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
fn mentions(text: &str, tree: &Tree) -> Vec<RelPath> {
    // JSON holds its colour codes escaped, so they show only now.
    let words = words(&strip_str(text).to_string());
    let words = words.iter().filter(|word| word.contains(['/', '.']));
    let mut paths: Vec<_> = words.filter_map(|word| mentioned(word, tree)).collect();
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
