//! Merging the ready `languages.toml` into someone's own, keeping their entries and comments.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};
use tornado_base::{Error, Position, Result};

use super::{precedence, respell};

const READY: &str = include_str!("../../../../editors/helix/languages.toml");
const TORNADO: &str = "tornado";
const DEFINITIONS: &str = "language-server";
const LANGUAGES: &str = "language";
pub const SERVERS: &str = "language-servers";
const WHY_AGAIN: &str =
    "\n# Where two languages claim a file, the last one named gets it. These keep theirs.\n";

pub struct Merged {
    pub text: String,
    /// Those that gained tornado.
    pub languages: Vec<String>,
}

/// `defaults` gives Helix's own servers for a language, if it knows better than the ready file.
pub fn with_tornado(own: &str, defaults: impl Fn(&str) -> Option<Vec<String>>) -> Result<Merged> {
    let (ready, mut document) = (parse(READY)?, parse(own)?);
    let mut end = End::of(&document);
    define_server(&mut document, &ready, &mut end)?;
    let mut languages = extend_own_lists(&mut document)?;
    let all_ready = || ready[LANGUAGES].as_array_of_tables().into_iter().flatten();
    let served = || all_ready().filter(|entry| entry.contains_key(SERVERS));
    for entry in served() {
        let name = name_of(entry);
        let mut namesakes = entries(&mut document)?;
        namesakes.retain(|own| name_of(*own) == name);
        if namesakes.iter().any(|own| own.contains_key(SERVERS)) {
            continue;
        }
        let mut entry = entry.clone();
        if let Some(servers) = defaults(&name) {
            let servers = servers.iter().map(String::as_str).chain([TORNADO]);
            entry[SERVERS] = Array::from_iter(servers).into();
        }
        match namesakes.pop() {
            Some(own) => _ = own.insert(SERVERS, entry[SERVERS].clone()),
            None => match document.entry(LANGUAGES).or_insert(ArrayOfTables::new().into()) {
                Item::Value(Value::Array(inline)) => push(inline, entry.into_inline_table().into()),
                Item::ArrayOfTables(tables) => tables.push(end.place(entry)),
                _ => unreachable!("`entries` refuses any other shape"),
            },
        }
        languages.push(name);
    }
    // Helix refuses a file that names a language which it does not have.
    let has_helix = defaults("toml").is_some();
    let is_known = |name: &str| match has_helix {
        true => defaults(name).is_some(),
        false => all_ready().any(|entry| name_of(entry) == name),
    };
    let names: Vec<_> = served().map(|entry| name_of(entry)).collect();
    if let Some((after, again)) =
        precedence::to_name_again(&entries(&mut document)?, &names, is_known)
    {
        name_again(&mut document[LANGUAGES], after, &again);
    }
    document.set_trailing(end.comments);
    Ok(Merged { text: respell::with_edits(own, &document), languages })
}

fn name_again(entries: &mut Item, after: usize, names: &[String]) {
    for (number, name) in names.iter().enumerate() {
        let mut entry = Table::from_iter([("name", name.as_str())]);
        match entries {
            Item::ArrayOfTables(tables) => {
                entry.decor_mut().set_prefix(if number == 0 { WHY_AGAIN } else { "\n" });
                entry.set_position(tables.get(after).and_then(Table::position));
                tables.insert(after + 1 + number, entry);
            }
            Item::Value(Value::Array(inline)) => {
                inline.insert(after + 1 + number, entry.into_inline_table())
            }
            _ => unreachable!("`entries` refuses any other shape"),
        }
    }
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = Position::at(text, error.span().map_or(0, |span| span.start)).line + 1;
        Error::new(format!("line {line}: {}", error.message()))
    })
}

/// Puts new tables after all that the file holds, its closing comments too.
struct End {
    comments: String,
    is_start_of_file: bool,
}

impl End {
    fn of(document: &DocumentMut) -> Self {
        let comments = document.trailing().as_str().unwrap_or_default().to_owned();
        Self { is_start_of_file: document.is_empty() && comments.is_empty(), comments }
    }

    fn place(&mut self, mut table: Table) -> Table {
        let mut prefix = std::mem::take(&mut self.comments).trim_end().to_owned();
        prefix += if prefix.is_empty() { "" } else { "\n" };
        prefix += if std::mem::take(&mut self.is_start_of_file) { "" } else { "\n" };
        let own = table.decor().prefix().and_then(|own| own.as_str()).unwrap_or_default();
        prefix += own.trim_start();
        table.decor_mut().set_prefix(prefix);
        table.set_position(Some(isize::MAX));
        table
    }
}

/// A command that the user has chosen stays.
fn define_server(document: &mut DocumentMut, ready: &DocumentMut, end: &mut End) -> Result<()> {
    let ready = ready[DEFINITIONS][TORNADO].clone().into_table().unwrap_or_default();
    let mut none = Table::new();
    none.set_implicit(true);
    let definitions = document.entry(DEFINITIONS).or_insert(none.into());
    let is_inline = definitions.is_inline_table();
    let definitions =
        definitions.as_table_like_mut().ok_or_else(|| misshapen(DEFINITIONS, "table"))?;
    match definitions.get_mut(TORNADO) {
        Some(own) => {
            let own = own.as_table_like_mut().ok_or_else(|| misshapen(TORNADO, "table"))?;
            if !own.contains_key("command") {
                ready.into_iter().for_each(|(key, value)| _ = own.entry(&key).or_insert(value));
            }
        }
        None if is_inline => _ = definitions.insert(TORNADO, ready.into_inline_table().into()),
        None => _ = definitions.insert(TORNADO, end.place(ready).into()),
    }
    Ok(())
}

/// Adds tornado to every list that the user wrote, and returns the languages that lacked it.
fn extend_own_lists(document: &mut DocumentMut) -> Result<Vec<String>> {
    let mut extended = Vec::new();
    for entry in entries(document)? {
        let name = name_of(entry);
        let Some(servers) = entry.get_mut(SERVERS) else { continue };
        if let Item::ArrayOfTables(tables) = servers {
            if tables.iter().all(|table| name_of(table) != TORNADO) {
                tables.push(Table::from_iter([("name", TORNADO)]));
                extended.push(name);
            }
            continue;
        }
        let servers = servers
            .as_array_mut()
            .ok_or_else(|| misshapen(&format!("{SERVERS} of {name}"), "list"))?;
        let is_tornado = |server: &Value| match server {
            Value::InlineTable(with_features) => name_of(with_features) == TORNADO,
            plain => plain.as_str() == Some(TORNADO),
        };
        if !servers.iter().any(is_tornado) {
            push(servers, TORNADO.into());
            extended.push(name);
        }
    }
    Ok(extended)
}

/// The `[[language]]` entries, in either of TOML's spellings.
fn entries(document: &mut DocumentMut) -> Result<Vec<&mut dyn TableLike>> {
    let entries = match document.get_mut(LANGUAGES) {
        None => Some(Vec::new()),
        Some(Item::ArrayOfTables(tables)) => Some(tables.iter_mut().map(|t| t as _).collect()),
        Some(other) => other.as_array_mut().and_then(|inline| {
            inline.iter_mut().map(|entry| Some(entry.as_inline_table_mut()? as _)).collect()
        }),
    };
    entries.ok_or_else(|| misshapen(LANGUAGES, "list of [[language]] tables"))
}

pub fn name_of(entry: &dyn TableLike) -> String {
    entry.get("name").and_then(Item::as_str).unwrap_or_default().into()
}

/// In a list with an item on each line, the new one gets a line too, and the comment on the last
/// line stays with its own item.
fn push(list: &mut Array, value: Value) {
    let text = |raw: Option<&toml_edit::RawString>| {
        raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned()
    };
    let mut closing = text(Some(list.trailing()));
    let mut lead = String::new();
    if let Some(last) = list.iter_mut().last() {
        lead = text(last.decor().prefix());
        closing.insert_str(0, &text(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    let (comment, closing) = closing.split_at(closing.rfind('\n').unwrap_or(0));
    let indent = match lead.rfind('\n') {
        Some(line_start) => &lead[line_start..],
        None if closing.contains('\n') => "\n  ",
        None if list.is_empty() => "",
        None => " ",
    };
    list.push_formatted(value.decorated(format!("{comment}{indent}"), ""));
    list.set_trailing(closing);
}

fn misshapen(key: &str, shape: &str) -> Error {
    Error::new(format!("{key} is not a {shape}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(own: &str) -> String {
        with_tornado(own, |_| None).unwrap().text
    }

    #[test]
    fn an_empty_file_becomes_the_ready_one() {
        assert_eq!(merged(""), READY);
    }

    fn names(text: &str) -> Vec<String> {
        entries(&mut parse(text).unwrap()).unwrap().iter().map(|it| name_of(*it)).collect()
    }

    #[test]
    fn whoever_had_an_extension_is_named_last() {
        let entry = |name, rest| format!("[[language]]\nname = '{name}'\n{rest}\n");
        for (own, last) in [
            (entry("rust", "auto-format = false"), &["zig", "sourcepawn", "supercollider"][..]),
            (entry("scala", "language-servers = ['metals']"), &["zig", "sourcepawn", "scala"]),
            (entry("objc", "file-types = ['h']"), &["sourcepawn", "supercollider", "objc"]),
        ] {
            let once = merged(&own);
            assert!(
                names(&once).ends_with(&last.iter().map(|it| it.to_string()).collect::<Vec<_>>()),
                "{once}"
            );
            assert_eq!(merged(&once), once);
        }
    }

    #[test]
    fn a_file_that_an_earlier_version_wrote_is_mended() {
        let (earlier, _) = READY.split_once(WHY_AGAIN).unwrap();
        let since = "\n[[language]]\nname = 'mine'\nfile-types = ['sc']\n";
        assert_eq!(merged(&format!("{earlier}{since}")), format!("{READY}{since}"));
    }

    #[test]
    fn dotted_keys_keep_their_order_and_their_spelling() {
        let own = "language-server.a.command = 'a'\nuse-grammars.only = []\n\
                   language-server . 'b'.command = 'b'\nlanguage-server.a.args = []\n\n\
                   [[language]]\nname = 'x'\nindent.unit = ' '\nlanguage-servers = ['a']\nindent.tab-width = 1\n";
        let text = merged(own);
        assert!(text.starts_with(&own.replace("['a']", "['a', \"tornado\"]")), "{text}");
    }

    #[test]
    fn a_list_keeps_its_layout_and_its_comments() {
        for (before, after) in [
            ("[]", r#"["tornado"]"#),
            (r#"[ "a" ] # mine"#, r#"[ "a", "tornado" ] # mine"#),
            ("[\n    'a', # why\n]", "[\n    'a', # why\n    \"tornado\",\n]"),
            ("[\n  'a' # why\n]", "[\n  'a', # why\n  \"tornado\"\n]"),
            ("[\n  # 'a',\n]", "[\n  # 'a',\n  \"tornado\"\n]"),
            ("[{ name = 'tornado' }, 'a']", "[{ name = 'tornado' }, 'a']"),
        ] {
            let entry = |list| format!("[[language]]\nname = 'x'\nlanguage-servers = {list}\n");
            let text = merged(&entry(before));
            assert!(text.starts_with(&entry(after)), "{text}");
        }
    }

    #[test]
    fn any_file_is_refused_or_comes_out_valid_with_its_comments_and_settled() {
        let samples = [
            "# one\n[language-server.a]\ncommand = 'a'\n[[language]]\nname = 'rust' # two\n\
             [language.auto-pairs]\n'(' = ')'\n[[language]]\nname = 'x'\n\
             language-servers = [\n  'a', # three\n  { name = 'b' }\n]\n\
             [[language]]\nname = 'c'\n[[language.language-servers]]\nname = 'a'\n# four",
            "language-server = { a.command = 'a' } # one\n\
             language = [\n  { name = 'go' }, # two\n  { name = 'c', language-servers = [] },\n]",
            "language-server.tornado.config.lenses.hazard = false # one\n",
            "[language-server.tornado.config]\nlenses.hazard = false\n",
        ];
        for sample in samples {
            let mutated = tornado_testkit::mutations(sample.as_bytes()).step_by(8);
            assert!(merged(sample).contains("command = \"tornado\""));
            for own in mutated.flat_map(String::from_utf8).chain([sample.into()]) {
                let Ok(once) = with_tornado(&own, |_| None) else { continue };
                assert_eq!(merged(&once.text), once.text, "{own}");
                for comment in ["# one", "# two", "# three", "# four"] {
                    assert_eq!(once.text.contains(comment), own.contains(comment), "{own}");
                }
            }
        }
    }
}
