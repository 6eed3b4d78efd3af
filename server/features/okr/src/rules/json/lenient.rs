//! Reads JSON as Python writes it, which may hold `NaN`, `Infinity` and half a surrogate pair.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Object, canonical_text};

/// The first holds the second, so their order matters.
const NOT_FINITE: [&str; 3] = ["-Infinity", "Infinity", "NaN"];
/// The name under which an [`Object`] asks for a value's text.
pub(super) const AS_WRITTEN: &str = "as written";

/// A value of any type. A number that is not finite reads as null, and half a surrogate pair as
/// replacement characters.
pub fn read<'a, T: Deserialize<'a>>(raw: &'a str) -> Option<T> {
    serde_json::from_str(raw).ok().or_else(|| {
        // This also bounds the depth.
        canonical_text(raw)?;
        T::deserialize(Lenient(raw.trim_ascii())).ok()
    })
}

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

    if raw.contains('\\') {
        return serde_json::Deserializer::from_str(raw)
            .deserialize_bytes(Bytes)
            .ok()
            .map(Cow::Owned);
    }
    Some(raw.strip_prefix('"')?.strip_suffix('"')?.as_bytes().into())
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

/// The text of a value that is known to be well-formed.
struct Lenient<'a>(&'a str);

impl Lenient<'_> {
    fn is_null(&self) -> bool {
        self.0 == "null" || self.0.parse().is_ok_and(|number: f64| !number.is_finite())
    }
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        match self.0.as_bytes().first() {
            _ if self.is_null() => visitor.visit_unit(),
            Some(b'{') => {
                let object = Object::of(self.0);
                let members = object.members().map(|(key, raw)| (key.to_string(), Self(raw)));
                MapDeserializer::new(members).deserialize_any(visitor)
            }
            Some(b'[') => {
                let items = parts(self.0).into_iter().flatten().map(Self);
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Some(b'"') => {
                let content = string(self.0).ok_or_else(|| Self::Error::custom("not a string"))?;
                visitor.visit_string(String::from_utf8_lossy(&content).into())
            }
            _ => serde_json::Deserializer::from_str(self.0).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        if name == AS_WRITTEN {
            visitor.visit_borrowed_str(self.0)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, serde_json::Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn what_only_python_writes_hides_nothing_beside_it() {
        let text =
            r#"{"walls":[{"id":"NaN","spread":NaN,"\udc00":1}],"top":-Infinity,"n":"a\ud800"}"#;
        let object = Object::of(text);
        let walls: Vec<Object> = object.get(&["walls"]).unwrap();
        assert_eq!(walls[0].string(&["id"]).unwrap(), "NaN");
        assert_eq!((object.raw("top"), object.number(&["top"])), (Some("-Infinity"), None));
        assert!(object.text(&["n"]).unwrap().starts_with("a\u{fffd}"));
        assert_eq!(read::<Value>(text).unwrap()["walls"], json!([{"id": "NaN", "spread": null}]));
    }
}
