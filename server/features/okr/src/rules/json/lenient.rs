//! Reads JSON as Python writes it, which may hold `NaN`, `Infinity` and half a surrogate pair.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The first holds the second, so their order matters.
const NOT_FINITE: [&str; 3] = ["-Infinity", "Infinity", "NaN"];

/// The text of an array's items, or of an object's keys and values in turn.
pub(super) fn parts(text: &str) -> Option<Vec<&str>> {
    if let Ok(Parts(parts)) = serde_json::from_str(text) {
        return Some(parts);
    }
    // With an empty array of the same length in each word's place, every part keeps its position.
    let mask =
        |text: String, word: &&str| text.replace(word, &format!("[{:1$}]", "", word.len() - 2));
    let masked = NOT_FINITE.iter().fold(text.into(), mask);
    let Parts(parts) = serde_json::from_str(&masked).ok()?;
    let unmasked =
        |part: &str| &text[part.as_ptr().addr() - masked.as_ptr().addr()..][..part.len()];
    Some(parts.into_iter().map(unmasked).collect())
}

/// A string's content as UTF-8, in which half a surrogate pair is encoded like any character.
pub(super) fn string(raw: &str) -> Option<Cow<'_, [u8]>> {
    struct Bytes;

    impl Visitor<'_> for Bytes {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.into())
        }
    }

    let content = raw.strip_prefix('"')?.strip_suffix('"')?;
    if !content.contains('\\') {
        return Some(content.as_bytes().into());
    }
    serde_json::Deserializer::from_str(raw).deserialize_bytes(Bytes).ok().map(Cow::Owned)
}

struct Parts<'a>(Vec<&'a str>);

impl<'de> Deserialize<'de> for Parts<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::with_capacity(24)))
    }
}

impl<'de> Visitor<'de> for Parts<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.extend([key.get(), value.get()]);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0.push(item.get());
        }
        Ok(self)
    }
}
