//! The answers that tornado saves, such as a dismissal: one file each in `.tornado/`.
//!
//! No file there is ever edited or removed by tornado. Git would take a removed file and a similar
//! new one for a rename, and two teammates' renames conflict.

use std::collections::BTreeMap;

use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};
use tornado_base::kind::{ANSWERS, is_answer};
use tornado_base::store::Lock;
use tornado_base::{Context, Error, RelPath, Result, records, store, text};

use super::{Config, SIZE_LIMIT, load, refusal};
use crate::{LeftOut, Snapshot, outside};

pub(super) struct Answer {
    pub file: RelPath,
    pub text: String,
}

impl Answer {
    /// What its name starts with: one more than any that its author could see.
    fn number(&self) -> u32 {
        let name = String::from_utf8_lossy(self.file.name());
        name.split('-').next().and_then(|digits| digits.parse().ok()).unwrap_or(0)
    }
}

/// Oldest first. Those that a bare or sparse clone keeps off the disk are read from HEAD.
pub(super) fn read(snapshot: &Snapshot) -> Result<Vec<Answer>> {
    let (folder, mut contents) = (RelPath::new(ANSWERS), BTreeMap::new());
    let left_out = snapshot.get::<LeftOut>()?;
    if left_out.0.iter().any(|path| path.overlaps(&folder)) {
        let repo = snapshot.repo()?;
        if let Some(head) = repo.head()?.commit {
            contents.extend(repo.with_blobs(|blobs| blobs.answers_at(head))?);
            contents.retain(|file, _| left_out.0.iter().any(|path| path.contains(file)));
        }
    }
    let on_disk = store::confine(snapshot.root(), &folder)?;
    if snapshot.view().is_staged {
        let repo = snapshot.repo()?;
        for file in snapshot.contents()?.tracked_below(&folder).filter(is_answer) {
            let content = repo.file_now(&file, SIZE_LIMIT)?.unwrap_or_default();
            contents.insert(file, content);
        }
    } else if on_disk.is_dir() {
        for entry in on_disk.read_dir().context("cannot list it")? {
            let file = folder.join(entry.context("cannot list it")?.file_name().as_encoded_bytes());
            if is_answer(&file)
                && let Some(content) =
                    store::read(&store::confine(snapshot.root(), &file)?, SIZE_LIMIT)?
            {
                contents.insert(file, content);
            }
        }
    }
    let mut answers = Vec::new();
    for (file, content) in contents {
        let text = text::decode(&content).context(format_args!("cannot read {file}"))?.into();
        answers.push(Answer { file, text });
    }
    answers.sort_by_key(Answer::number);
    Ok(answers)
}

impl Snapshot {
    /// Saves `entry` as a new answer, in the list `[[section.key]]`.
    pub fn save_answer(&self, section: &str, key: &str, entry: &impl Serialize) -> Result<()> {
        let text = toml::to_string(entry).context("cannot save that")?;
        let entry = text.parse::<DocumentMut>().context("cannot save that")?.into_table();
        self.edit_config(|document, _| push_table(document, section, key, entry))
    }

    /// Locks, reads the configuration as it is now, and lets `edit` fill an empty document with
    /// [`push_table`]. That is saved as a new answer, if it holds anything.
    pub fn edit_config<T>(
        &self,
        edit: impl FnOnce(&mut DocumentMut, &Config) -> Result<T>,
    ) -> Result<T> {
        self.require_checked_out(ANSWERS)?;
        let lock_folder =
            self.repo().map(|repo| repo.git_dir()).or_else(|_| outside::folder(self.root()))?;
        let _lock = Lock::acquire(&lock_folder.join("tornado-config-lock"))?;
        let config = load(self).map_err(|mistake| refusal(&mistake))?;
        let mut document = DocumentMut::new();
        let outcome = edit(&mut document, &config)?;
        let Some((section, lists)) = document.iter().next() else { return Ok(outcome) };
        let list = lists.as_table().and_then(|it| it.iter().next()).map_or("", |(key, _)| key);

        let text = document.to_string();
        let unfit = |cause: String| Error::new(format!("cannot save that: {cause}"));
        Config::parse(&text, self.features()).map_err(|it| unfit(it.message))?;
        if text.len() as u64 > SIZE_LIMIT {
            return Err(unfit(store::over(SIZE_LIMIT)));
        }
        let number = read(self)?.last().map_or(0, Answer::number).saturating_add(1);
        // Two clones pick the same name only for the same content, which git merges.
        let digest = outside::fingerprint(text.as_bytes());
        let file = RelPath::new(format!("{ANSWERS}/{number:04}-{section}-{list}-{digest}.toml"));
        records::ANSWERS.keep_in_git(self.root())?;
        store::create_once(&store::confine(self.root(), &file)?, text.as_bytes())?;
        Ok(outcome)
    }
}

/// Adds a `[[section.key]]` entry.
pub fn push_table(
    document: &mut DocumentMut,
    section: &str,
    key: &str,
    entry: Table,
) -> Result<()> {
    let not_a_list = || Error::new(format!("{section}.{key} is not a list of tables"));
    let lists = document.entry(section).or_insert(toml_edit::table());
    let lists = lists.as_table_mut().ok_or_else(not_a_list)?;
    lists.set_implicit(true);
    let entries = lists.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    entries.as_array_of_tables_mut().ok_or_else(not_a_list)?.push(entry);
    Ok(())
}
