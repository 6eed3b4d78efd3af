//! Identifiers, found in any language without a parser.

use serde::{Deserialize, Serialize};

/// Shorter words say nothing about a change.
const SHORTEST: u64 = 3;

/// An identifier without its case and underscores, so `max_idle`, `maxIdle` and `MAX_IDLE` are one.
///
/// It is a hash. To show one, find it in a file that holds it with [`Name::find_in`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(#[serde(with = "postcard::fixint::le")] u64);

impl Name {
    /// The first name in `text`.
    pub fn of(text: &str) -> Option<Self> {
        Self::all_in(text.as_bytes()).next().map(|(name, _)| name)
    }

    /// Each name in `text`, with its spelling there.
    pub fn all_in(text: &[u8]) -> impl Iterator<Item = (Self, &[u8])> {
        let mut rest = text;
        std::iter::from_fn(move || {
            loop {
                rest = &rest[rest.iter().position(|&byte| FOLDED[usize::from(byte)] != 0)?..];
                let (name, length) = Self::at_start_of(rest);
                let spelling = rest.split_off(..length)?;
                if name.0 & 0xff >= SHORTEST && !spelling[0].is_ascii_digit() {
                    return Some((name, spelling));
                }
            }
        })
    }

    /// The first line that holds it, counted from 0, and its spelling there.
    pub fn find_in(self, text: &[u8]) -> Option<(usize, String)> {
        text.split(|&byte| byte == b'\n').enumerate().find_map(|(number, line)| {
            let (_, spelling) = Self::all_in(line).find(|(name, _)| *name == self)?;
            Some((number, String::from_utf8_lossy(spelling).into_owned()))
        })
    }

    /// Its length without underscores, up to 255.
    pub fn letters(self) -> usize {
        usize::from(self.0 as u8)
    }

    fn at_start_of(text: &[u8]) -> (Self, usize) {
        let (mut hash, mut letters, mut length) = (0xcbf2_9ce4_8422_2325_u64, 0, 0);
        for &byte in text {
            match FOLDED[usize::from(byte)] {
                0 => break,
                b'_' => {}
                letter => {
                    hash = (hash.rotate_left(5) ^ u64::from(letter)).wrapping_mul(MIXER);
                    letters += 1;
                }
            }
            length += 1;
        }
        (Self(hash & !0xff | letters.min(0xff)), length)
    }
}

const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Each byte that can be part of a name, in lower case. Zero for the others.
static FOLDED: [u8; 256] = {
    let (mut table, mut place) = ([0; 256], 0);
    while place < 256 {
        let byte = place as u8;
        if byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii() {
            table[place] = byte.to_ascii_lowercase();
        }
        place += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_are_equal_and_can_be_found_again() {
        let name = Name::of("max_idle").unwrap();
        assert_eq!([Name::of("maxIdle"), Name::of("_MAX_IDLE")], [Some(name); 2]);
        assert_ne!(Name::of("idle_max"), Some(name));
        assert_eq!(name.letters(), 7);
        assert_eq!(name.find_in(b"max_idler\nx.MaxIdle = 1"), Some((1, "MaxIdle".into())));
    }

    #[test]
    fn numbers_and_short_words_are_no_names() {
        let found = Name::all_in("if größe > 0xff00 { a_b(utf8) }".as_bytes());
        assert!(found.map(|(_, spelling)| spelling).eq(["größe".as_bytes(), b"utf8"]));
    }
}
