//! Text on its way in from users' files, and on its way out to them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Decodes a file as editors save it: UTF-8, or UTF-16 behind a byte-order mark, which is dropped.
///
/// # Errors
/// Names the first line that is neither.
pub fn decode(bytes: &[u8]) -> crate::Result<Cow<'_, str>> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    if had_errors {
        let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
        return Err(
            crate::Error::new(format!("line {line} is not UTF-8")).next("Save the file as UTF-8")
        );
    }
    Ok(text)
}

/// `edited` with CRLF line ends, if `original` has any.
pub fn with_line_ends_of(original: &str, edited: String) -> String {
    if original.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }
}

/// A parser for typed text that has to say something.
pub fn prose(text: &str) -> crate::Result<String> {
    let said = Some(text.trim()).filter(|text| !text.is_empty());
    said.map(Into::into).ok_or_else(|| crate::Error::new("it is blank"))
}

/// With each accent joined to its letter (NFC), which keyboards and file systems do not agree on.
pub fn composed<'t>(text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
    let text = text.into();
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// The same for two names that differ only in letter case, or in how an accent is stored.
pub fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

/// How many slips of the keyboard lie between two names, if so few that one was meant for the other.
pub fn slips(typed: &str, name: &str) -> Option<usize> {
    let [typed_length, length] = [typed, name].map(|it| it.chars().count());
    let most = (typed_length.max(length) / 4).clamp(1, 2);
    if typed_length.abs_diff(length) > most {
        return None;
    }
    let slips = strsim::osa_distance(&folded(typed), &folded(name));
    (slips <= most && slips < length).then_some(slips)
}

/// The name that `typed` is most likely a misspelling of.
pub fn meant<'n>(typed: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let near = names.into_iter().filter_map(|name| Some((slips(typed, name)?, name)));
    near.min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// Whether git put this line around a merge conflict.
pub fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// Spells out control characters, so that text stays on its line and cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unsafe(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// With a full stop, unless it ends in one or in a question mark.
pub fn sentence(text: &str) -> String {
    if text.ends_with(['.', '?']) { text.into() } else { format!("{text}.") }
}

/// `1 file`, `2 files`, for nouns that take an `s`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `4 MiB`, or `64 KiB`, for a limit in bytes.
pub fn size(bytes: u64) -> String {
    if bytes < 1 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

/// `a, b and 3 more`.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// Cuts text to `most` characters, ending in an ellipsis if any were lost.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_files_read_like_clean_ones() {
        assert_eq!(decode(b"\xef\xbb\xbfa").unwrap(), "a");
        assert_eq!(decode(b"\xff\xfea\0").unwrap(), "a");
        assert_eq!(decode(b"a\ncaf\xe9").unwrap_err().cause, "line 2 is not UTF-8");
    }

    #[test]
    fn a_slip_is_told_from_another_word() {
        let names = ["logging", "lifetime", "high", "x"];
        let found = ["lifetmie", "HIHG", "locking", "y"].map(|typed| meant(typed, names));
        assert_eq!(found, [Some("lifetime"), Some("high"), None, None]);
    }

    #[test]
    fn escape_sequences_become_visible() {
        assert_eq!(printable("café\x1b[2J\n"), "café\\u{1b}[2J\\n");
    }

    #[test]
    fn lists_say_what_they_leave_out() {
        assert_eq!(list(["a"], 2), "a");
        assert_eq!(list(["a", "b"], 2), "a and b");
        assert_eq!(list(["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(shorten("abcdef", 4), "abc…");
    }
}
