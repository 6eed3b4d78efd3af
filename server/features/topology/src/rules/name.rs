//! Taking names apart: a file's prefix, and the words of a name.

use std::borrow::Cow;

/// Below this many files, camelCase names in JavaScript and TypeScript are left alone.
const CAMEL_CASE_FOLDER: usize = 12;

/// How a language's file names give their prefix.
#[derive(Clone, Copy)]
pub(crate) enum Split {
    /// Before the first `_`.
    Underscore,
    /// Before the first `_` or `-`.
    Separator,
    /// The same, or else a capitalised word that another follows.
    SeparatorOrCapital,
    /// A capitalised word or an acronym that more follows, in lower case.
    Word,
    /// Before a separator, or else, in a crowded folder, the first camelCase word in lower case.
    Web,
}

impl Split {
    /// The prefix of `stem`, in a folder of `folder_files` files. A name of one word has none.
    pub fn prefix(self, stem: &str, folder_files: usize) -> Option<Cow<'_, str>> {
        let before = |separators: &[u8]| {
            stem.bytes().position(|byte| separators.contains(&byte)).map(|at| stem[..at].into())
        };
        let first_word = || Some(word_at_start(stem)).filter(|word| word.len() < stem.len());
        let before_capital =
            || first_word().filter(|word| stem[word.len()..].starts_with(char::is_uppercase));
        let prefix: Cow<'_, str> = match self {
            Self::Underscore => before(b"_"),
            Self::Separator => before(b"_-"),
            Self::SeparatorOrCapital => before(b"_-")
                .or_else(|| before_capital().filter(|word| is_capitalised(word)).map(Cow::from)),
            Self::Word => first_word()
                .filter(|word| word.starts_with(char::is_uppercase))
                .map(|word| word.to_lowercase().into()),
            Self::Web if folder_files < CAMEL_CASE_FOLDER => before(b"_-"),
            Self::Web => {
                before(b"_-").or_else(|| before_capital().map(|word| word.to_lowercase().into()))
            }
        }?;
        prefix.chars().nth(1).is_some().then_some(prefix)
    }
}

/// All the words that every one of `stems` starts with, spelt as their `first` word is: `openssl`
/// for `open` in `OpenSslEngine` and `OpenSslSession`.
pub(crate) fn whole_prefix(first: &str, stems: &[&str]) -> String {
    let names = || stems.iter().map(|stem| stem.split(['.', '+']).next().unwrap_or(stem));
    let model = names().next().unwrap_or_default();
    let shared_with = |name| {
        words(model).zip(words(name)).take_while(|(one, other)| one.eq_ignore_ascii_case(other))
    };
    let shared = names().map(|name| shared_with(name).count()).min().unwrap_or(0);
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
    let letters = words(model).take(shared).take_while(is_word).flat_map(str::chars).count();
    let whole = split_after(model, letters).0;
    if letters <= letters_in(first) {
        first.into()
    } else if first.contains(char::is_uppercase) {
        whole.into()
    } else {
        whole.to_lowercase()
    }
}

fn letters_in(name: &str) -> usize {
    name.chars().filter(|letter| letter.is_alphanumeric()).count()
}

/// Counts letters and digits alone, since members may join their words differently.
fn split_after(name: &str, letters: usize) -> (&str, &str) {
    let last = name.char_indices().filter(|it| it.1.is_alphanumeric()).take(letters).last();
    name.split_at(last.map_or(0, |(at, letter)| at + letter.len_utf8()))
}

/// `name`'s own spelling of `prefix`, and the rest of it.
pub(crate) fn split_prefix<'n>(name: &'n str, prefix: &str) -> (&'n str, &'n str) {
    split_after(name, letters_in(prefix))
}

/// Whether they are one name, however their words are joined: `OpenSsl` and `open-ssl`.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    same_word(one, other) || same_word(&one.replace(['_', '-'], ""), &other.replace(['_', '-'], ""))
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase) && !letters.any(char::is_uppercase)
}

/// Ends at punctuation or where a new word starts: `HTTP` in `HTTPClient`, `Http2` in `Http2Codec`.
fn word_at_start(text: &str) -> &str {
    let mut after_capital = true;
    for (at, letter) in text.char_indices() {
        let before_lower = || text[at + letter.len_utf8()..].starts_with(char::is_lowercase);
        let starts_word = at > 0 && letter.is_uppercase() && (!after_capital || before_lower());
        if starts_word || !letter.is_alphanumeric() {
            return &text[..at];
        }
        after_capital = letter.is_uppercase();
    }
    text
}

/// The words of a name in any style, as written.
pub(crate) fn words(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        name = name.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let word = word_at_start(name);
        name = &name[word.len()..];
        (!word.is_empty()).then_some(word)
    })
}

pub(crate) fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether two words are the same but for letter case, a plural or an -ing.
pub(crate) fn same_word(one: &str, other: &str) -> bool {
    const INFLECTIONS: [(&str, &str); 6] =
        [("", ""), ("", "s"), ("", "es"), ("y", "ies"), ("", "ing"), ("e", "ing")];
    fn without<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
        let (root, end) = word.split_at_checked(word.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(root)
    }
    let inflects = |plain, inflected| {
        INFLECTIONS.iter().any(|(from, to)| {
            let roots = without(plain, from).zip(without(inflected, to));
            roots.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
        })
    };
    // Nearly every pair is told apart by its first letter.
    let initial = |word: &str| word.bytes().next().map(|byte| byte.to_ascii_lowercase());
    initial(one) == initial(other) && (inflects(one, other) || inflects(other, one))
}

/// `billing_parser.ts` without `billing` is `parser.ts`, and `billingParser.ts` too.
pub(crate) fn without_prefix(name: &str, prefix: &str) -> String {
    let rest = split_prefix(name, prefix).1;
    let bare = rest.trim_start_matches(['_', '-']);
    if !bare.starts_with(char::is_alphabetic) {
        name.into()
    } else if bare.len() == rest.len() && name.starts_with(char::is_lowercase) {
        let word = word_at_start(bare);
        word.to_lowercase() + &bare[word.len()..]
    } else {
        bare.into()
    }
}

#[cfg(test)]
mod tests {
    use super::Split::*;
    use super::*;

    #[test]
    fn each_style_gives_its_prefix() {
        for (split, stem, files, prefix) in [
            (Underscore, "billing_parser", 3, Some("billing")),
            (Underscore, "billing-parser", 3, None),
            (Underscore, "_private_name", 3, None),
            (Separator, "billing-parser_v2", 3, Some("billing")),
            (Separator, "é_parser", 3, None),
            (SeparatorOrCapital, "BillingParser", 3, Some("Billing")),
            (SeparatorOrCapital, "BillingParser_v2", 3, Some("BillingParser")),
            (SeparatorOrCapital, "Http2Codec", 3, Some("Http2")),
            (SeparatorOrCapital, "HTTPClient", 3, None),
            (SeparatorOrCapital, "IFoo", 3, None),
            (Word, "HTTPClient", 3, Some("http")),
            (Word, "ÉtatCivil", 3, Some("état")),
            (Word, "Billing", 3, None),
            (Web, "billingParser", 11, None),
            (Web, "billingParser", 12, Some("billing")),
            (Web, "BillingCard", 12, Some("billing")),
            (Web, "billing.service", 12, None),
        ] {
            assert_eq!(split.prefix(stem, files).as_deref(), prefix, "{stem}");
        }
    }

    #[test]
    fn a_prefix_is_all_the_words_that_are_shared() {
        for (first, stems, whole) in [
            ("open", "OpenSsl OpenSslEngine OpenSSLSession", "openssl"),
            ("Open", "OpenSslKey OpenSslEngine", "OpenSsl"),
            ("open", "OpenSslKey OpenSslEngine OpenFile", "open"),
            ("list", "list-objects list-objects-filter list_objects_options", "list-objects"),
            ("tax", "tax_rate_eu tax_rates_us", "tax"),
            ("tax", "tax_2024_eu tax_2024_us", "tax"),
            ("tax", "tax-form.a tax-form.a.b", "tax-form"),
        ] {
            assert_eq!(whole_prefix(first, &stems.split(' ').collect::<Vec<_>>()), whole);
        }
    }

    #[test]
    fn inflections_are_one_word() {
        assert!(same_word("Route", "routing") && same_word("policies", "policy"));
        assert!(!same_word("route", "router"));
    }

    #[test]
    fn a_dropped_prefix_leaves_a_name_in_the_same_style() {
        let dropped = ["tax_rate.py", "taxURLRate.ts", "TaxRate.kt", "tax_2024.py", "tax.rs"]
            .map(|name| without_prefix(name, "tax"));
        assert_eq!(dropped, ["rate.py", "urlRate.ts", "Rate.kt", "tax_2024.py", "tax.rs"]);
    }
}
