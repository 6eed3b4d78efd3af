//! Lets git merge the entries that two clones each add to `tornado.toml`.
//!
//! Both add at the end, which git calls a conflict unless it is told to keep both sides. It then
//! still folds the lines that the sides share, which would run two entries into one. So no two
//! entries share a line.

use toml_edit::{Array, ArrayOfTables, InlineTable, Key, RawString, Table, Value};
use tornado_base::{RelPath, Result, store};

use super::{FILE, SIZE_LIMIT};
use crate::{Snapshot, outside};

const ATTRIBUTES: &str = ".gitattributes";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const MARK_DIGITS: usize = 6;

impl Snapshot {
    /// Tells git to keep both sides, unless the project has its own rule for merging the file.
    pub(super) fn let_git_merge_config(&self) -> Result<()> {
        let file = RelPath::new(ATTRIBUTES).on_disk(self.root());
        // Git reads no attributes through a link, and a file that is not checked out would be lost.
        if self.repo().is_err()
            || file.is_symlink()
            || self.require_checked_out(ATTRIBUTES).is_err()
        {
            return Ok(());
        }
        let content = store::read(&file, SIZE_LIMIT)?.unwrap_or_default();
        let rules = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&content);
        let text = String::from_utf8_lossy(rules);
        let is_merge_rule =
            |line: &str| !line.starts_with('#') && line.contains(FILE) && line.contains("merge");
        if text.lines().any(is_merge_rule) {
            return Ok(());
        }
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        // At the top, the project's own rules overrule it, and do not collide with it as they grow.
        store::replace(&file, &[format!("/{FILE} merge=union{end}").as_bytes(), rules].concat())
    }
}

/// With a comment on every line that is made from the whole entry.
pub(super) fn marked(mut entry: Table) -> Table {
    let mark = format!(" # {}", &outside::fingerprint(entry.to_string().as_bytes())[..MARK_DIGITS]);
    for value in entry.iter_mut().filter_map(|(_, item)| item.as_value_mut()) {
        value.decor_mut().set_suffix(&mark);
    }
    entry.decor_mut().set_suffix(mark);
    entry
}

/// A list in brackets as `[[section.key]]` entries, each below its comments. Two sides that both
/// add inside the brackets and after them would each keep a closing bracket.
pub(super) fn spelled_out(key: &Key, list: &Array) -> ArrayOfTables {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
    let mut comments = vec![text(key.leaf_decor().prefix())];
    for (index, item) in list.iter().enumerate() {
        let before = text(item.decor().prefix());
        // What follows a comma on its line is about the entry before.
        let (beside, above) = before.split_once('\n').unwrap_or((&before, ""));
        comments[index.saturating_sub(1)] += &format!("\n{beside}");
        comments[index] += &format!("\n{above}\n{}", text(item.decor().suffix()));
        comments.push(String::new());
    }
    comments[list.len().saturating_sub(1)] +=
        &format!("\n{}\n{}", text(Some(list.trailing())), text(list.decor().suffix()));
    let entry = |(item, comments): (&InlineTable, String)| {
        let lines = comments.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut entry = marked(item.clone().into_table());
        entry.decor_mut().set_prefix(lines.fold("\n".to_owned(), |all, line| all + line + "\n"));
        entry
    };
    list.iter().filter_map(Value::as_inline_table).zip(comments).map(entry).collect()
}
