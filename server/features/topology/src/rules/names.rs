//! The names that one file declares and uses. Nothing is parsed, so a name that could be anybody's
//! is not taken for a use.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use tornado_base::{Depth, Name};

use crate::rules::Language;

const FUNCTIONS: [&str; 5] = ["def", "fn", "fun", "func", "function"];
#[rustfmt::skip]
const OTHER_DECLARATIONS: [&str; 18] = [
    "class", "const", "defmodule", "enum", "interface", "let", "module", "namespace", "object",
    "protocol", "record", "static", "struct", "trait", "type", "typealias", "val", "var",
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Names {
    /// The file's own, by which others import it or the type that it holds.
    pub(crate) own: Option<Name>,
    /// At the top level.
    pub(crate) declared: Vec<Name>,
    pub(crate) used: Vec<Name>,
    /// Of code, without imports and comments.
    pub(crate) lines: usize,
    /// Whether there is enough in it to say that it does not use some file.
    pub(crate) has_substance: bool,
}

/// A line of code or an import, less its comments.
pub struct CodeLine<'t> {
    pub depth: Depth,
    pub is_indented: bool,
    pub text: &'t [u8],
}

impl Names {
    pub fn of<'t>(file_name: &[u8], lines: impl Iterator<Item = CodeLine<'t>>) -> Self {
        let is_c = matches!(Language::of_name(file_name), Some(Language::C | Language::Cpp));
        let stem = file_name.rsplit_once_str(".").map_or(file_name, |(stem, _)| stem);
        let own = Some(stem).filter(|stem| !stem.contains(&b'.')).and_then(unhyphenated);
        let mut names = Self { own, ..Self::default() };
        for line in lines {
            names.has_substance |= line.depth == Depth::Imports;
            names.lines += usize::from(line.depth == Depth::Code);
            if line.depth == Depth::Code && !line.is_indented {
                let name = if is_c { c_function(line.text) } else { declaration(line.text) };
                names.declared.extend(name.and_then(unhyphenated));
            }
            names.add_uses(&line);
        }
        names.has_substance |= !names.declared.is_empty();
        // `tax-form.component.ts` is imported as `./tax-form.component`, but others may share the name.
        names.declared.extend(stem.split_once_str(".").and_then(|(name, _)| unhyphenated(name)));
        for list in [&mut names.declared, &mut names.used] {
            list.sort_unstable();
            list.dedup();
        }
        names.used.retain(|name| names.declared.binary_search(name).is_err());
        names
    }

    fn add_uses(&mut self, line: &CodeLine) {
        for (name, spelling) in Name::all_in(line.text) {
            let (before, rest) =
                line.text.split_at(spelling.as_ptr().addr() - line.text.as_ptr().addr());
            let after = &rest[spelling.len()..];
            let is_import = line.depth == Depth::Imports;
            if after.starts_with(b"-") && (is_import || before.ends_with(b"<")) {
                // `./tax-rate`, or `<tax-rate>` in a template.
                let end = rest.iter().position(|byte| !is_in_name(*byte) && *byte != b'-');
                self.used.extend(unhyphenated(&rest[..end.unwrap_or(rest.len())]));
            } else if is_compound(spelling) || is_plain_use(before, spelling, after, is_import) {
                self.used.push(name);
            }
        }
    }
}

/// Of two words or more, and so unlikely to be chosen twice.
fn is_compound(name: &[u8]) -> bool {
    name.windows(2).any(|pair| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair[0].is_ascii_alphanumeric() && pair[1] == b'_')
    }) || (name.iter().skip(1).any(u8::is_ascii_uppercase)
        && name.iter().any(u8::is_ascii_lowercase))
}

/// One word is most often a local variable or a method. It counts as a type, a call or an import.
fn is_plain_use(before: &[u8], word: &[u8], after: &[u8], is_import: bool) -> bool {
    let is_member = before.ends_with(b"->")
        || before.ends_with(b"-")
        || (before.ends_with(b".") && !(is_import && before.ends_with(b" .")));
    if is_member {
        return false;
    }
    if is_import {
        return !after.starts_with(b"/");
    }
    let word_before = before.fields().last().unwrap_or_default();
    let is_type = word[0].is_ascii_uppercase() && word[1].is_ascii_lowercase();
    (is_type || after.starts_with(b"(") || after.starts_with(b"::"))
        && !is_among(&FUNCTIONS, word_before)
}

/// `Tax` in `export default class Tax {`, and `rate` in `func (t *Tax) rate()`.
fn declaration(line: &[u8]) -> Option<&[u8]> {
    let (mut rest, mut is_declaring) = (line, false);
    loop {
        // What stands in `pub(crate)`, a receiver or a list of type parameters.
        rest = match rest.first()? {
            b'(' => rest.split_once_str(")")?.1.trim_ascii_start(),
            b'<' if is_declaring => rest.split_once_str(">")?.1.trim_ascii_start(),
            _ => rest,
        };
        let end = rest.iter().position(|byte| !is_in_name(*byte) && *byte != b'.');
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        if is_among(&FUNCTIONS, word) || is_among(&OTHER_DECLARATIONS, word) {
            is_declaring = true;
        } else if is_declaring {
            return word.rsplit_str(".").next();
        } else if word.is_empty() || !word.iter().all(u8::is_ascii_lowercase) {
            return None;
        }
        rest = after.trim_ascii_start();
    }
}

/// C has no word for it: a function that other files can call starts a line and has a body.
fn c_function(line: &[u8]) -> Option<&[u8]> {
    if line.starts_with(b"static") || line.starts_with(b"#") || line.ends_with(b";") {
        return None;
    }
    line.split_once_str("(")?.0.trim_ascii_end().rsplit(|byte| !is_in_name(*byte)).next()
}

fn unhyphenated(name: &[u8]) -> Option<Name> {
    Name::all_in(&name.replace("-", "_")).next().map(|(name, _)| name)
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_among(list: &[&str], word: &[u8]) -> bool {
    list.iter().any(|listed| listed.as_bytes() == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str, depth: Depth, line: &str) -> Names {
        let line = CodeLine { depth, is_indented: false, text: line.as_bytes() };
        Names::of(file.as_bytes(), [line].into_iter())
    }

    #[test]
    fn each_language_declares_in_its_own_way() {
        for (file, line, name) in [
            ("a.ts", "export default async function pay(card) {", Some("pay")),
            ("a.ts", "export type { Card };", None),
            ("a.rs", "pub(crate) const fn tax_rate() -> u8 {", Some("tax_rate")),
            ("a.rs", "impl Tax for Card {", None),
            ("a.go", "func (t *Tax) Rate() int {", Some("Rate")),
            ("a.kt", "internal fun <T> Card.charge(sum: T) {", Some("charge")),
            ("a.java", "public final class Tax {", Some("Tax")),
            ("a.ex", "defmodule Shop.TaxRate do", Some("TaxRate")),
            ("a.c", "struct card *find_card(int id,", Some("find_card")),
            ("a.c", "static int round_up(int sum)", None),
            ("a.c", "int find_card(int id);", None),
        ] {
            let expected = Vec::from_iter(name.and_then(Name::of));
            assert_eq!(read(file, Depth::Code, line).declared, expected, "{line}");
        }
    }

    #[test]
    fn a_common_word_is_a_use_only_as_a_type_a_call_or_an_import() {
        for (depth, line, name, is_used) in [
            (Depth::Code, "card.taxRate + 1", "tax_rate", true),
            (Depth::Code, "total = tax + 1", "tax", false),
            (Depth::Code, "card.tax()", "tax", false),
            (Depth::Code, "total = tax(card)", "tax", true),
            (Depth::Code, "owed: Tax", "tax", true),
            (Depth::Code, "<tax-rate />", "tax_rate", true),
            (Depth::Imports, "import * as r from './tax-rate';", "tax_rate", true),
            (Depth::Imports, "from .tax import *", "tax", true),
            (Depth::Imports, "import shop.tax.Card;", "tax", false),
        ] {
            let used = read("a.ts", depth, line).used;
            assert_eq!(used.contains(&Name::of(name).unwrap()), is_used, "{line}");
        }
    }
}
