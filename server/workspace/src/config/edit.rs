//! Changing `tornado.toml` while keeping its comments and layout.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};
use tornado_base::store::Lock;
use tornado_base::{Context, Error, Finding, RelPath, Result, store, text};

use super::{Config, FILE, merging, read};
use crate::{Snapshot, outside};

impl Snapshot {
    /// Locks, reads the file as it is now, lets `edit` change it, and writes it if it is still valid.
    pub fn edit_config<T>(
        &self,
        edit: impl FnOnce(&mut DocumentMut, &Config) -> Result<T>,
    ) -> Result<T> {
        self.require_checked_out(FILE)?;
        let file = store::confine(self.root(), &RelPath::new(FILE))?;
        let lock_folder =
            self.repo().map(|repo| repo.git_dir()).or_else(|_| outside::folder(self.root()))?;
        let _lock = Lock::acquire(&lock_folder.join("tornado-config-lock"))?;
        let before = read(self)?;
        let config =
            Config::parse(&before, self.features()).map_err(|mistake| refusal(&mistake))?;
        let mut document: DocumentMut = before.parse().context(FILE)?;
        let answer = edit(&mut document, &config)?;
        put_new_tables_last(&mut document);
        let after = text::with_line_ends_of(&before, document.to_string());
        Config::parse(&after, self.features()).map_err(|mistake| {
            Error::new(format!("cannot save that in {FILE}: {}", mistake.message))
        })?;
        if after != before {
            self.let_git_merge_config()?;
            store::replace(&file, after.as_bytes())?;
        }
        Ok(answer)
    }

    /// Refuses to go on past a mistake in the file, as the command line does.
    pub fn require_valid_config(&self) -> Result<()> {
        self.config_mistake().map_or(Ok(()), |mistake| Err(refusal(&mistake)))
    }
}

/// Left alone, a new table comes between an old one and its closing comments, and a line that is
/// uncommented later then lands in the wrong table.
fn put_new_tables_last(document: &mut DocumentMut) {
    struct Mover(String);

    impl VisitMut for Mover {
        fn visit_table_mut(&mut self, table: &mut Table) {
            let has_header =
                !table.is_dotted() && (!table.is_implicit() || !table.get_values().is_empty());
            if has_header && table.position().is_none() {
                table.set_position(Some(isize::MAX));
                if !self.0.is_empty() {
                    let own = table.decor().prefix().and_then(|own| own.as_str()).unwrap_or("");
                    let closing = std::mem::take(&mut self.0);
                    let prefix = format!("{}\n\n{}", closing.trim_end(), own.trim_start());
                    table.decor_mut().set_prefix(prefix);
                }
            }
            visit_mut::visit_table_mut(self, table);
        }
    }

    let mut mover = Mover(document.trailing().as_str().unwrap_or_default().into());
    document.iter_mut().for_each(|(_, item)| mover.visit_item_mut(item));
    document.set_trailing(mover.0);
}

fn refusal(mistake: &Finding) -> Error {
    Error::new(format!("{}: {}", mistake.place(), mistake.message))
        .next(format!("Correct {FILE} and try again"))
}

/// Adds a `[[section.key]]` entry.
pub fn push_table(
    document: &mut DocumentMut,
    section: &str,
    key: &str,
    entry: Table,
) -> Result<()> {
    entries_of(document, section, key)?.push(merging::marked(entry));
    Ok(())
}

/// The `[[section.key]]` entries, however the file spelled them until now.
pub fn entries_of<'d>(
    document: &'d mut DocumentMut,
    section: &str,
    key: &str,
) -> Result<&'d mut ArrayOfTables> {
    let not_a_list = || Error::new(format!("{section}.{key} in {FILE} is not a list of tables"));
    if !document.get(section).is_some_and(Item::is_table) {
        let mut table = Table::new();
        if let Some((name, inline)) = document.remove_entry(section) {
            table = inline.into_table().map_err(|_| not_a_list())?;
            *table.decor_mut() = name.leaf_decor().clone();
            table.decor_mut().set_suffix("");
        }
        table.set_implicit(true);
        document.insert(section, Item::Table(table));
    }
    let table = document[section].as_table_mut().ok_or_else(not_a_list)?;
    if let Some((name, Item::Value(Value::Array(list)))) = table.get_key_value(key) {
        if !list.iter().all(Value::is_inline_table) {
            return Err(not_a_list());
        }
        let entries = merging::spelled_out(name, list);
        table.remove(key);
        table.insert(key, Item::ArrayOfTables(entries));
    }
    let entries = table.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    entries.as_array_of_tables_mut().ok_or_else(not_a_list)
}
