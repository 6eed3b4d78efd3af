//! A JSON object that is read member by member, with no tree built.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, Unexpected, Visitor};
use serde_json::value::RawValue;

use super::lenient;
use super::lenient::AS_WRITTEN;

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members by key, their values still unparsed. Each getter takes the spellings that
/// other tools use for one field, and gives the first that is there and has the right type.
#[derive(Default)]
pub struct Object<'a>(pub(super) Vec<(Cow<'a, [u8]>, &'a str)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        if !text.trim_ascii_start().starts_with('{') {
            return None;
        }
        let parts = lenient::parts(text)?;
        let mut members = Vec::with_capacity(parts.len() / 2);
        for member in parts.chunks_exact(2) {
            members.push((lenient::string(member[0])?, member[1]));
        }
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            // Of two members with one key, the later wins.
            members.reverse();
            members.sort_by(|a, b| a.0.cmp(&b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Some(Self(members))
    }

    /// An empty one for text that is no object.
    pub fn of(text: &'a str) -> Self {
        Self::parse(text).unwrap_or_default()
    }

    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| **name == *key.as_bytes()).map(|(_, value)| *value)
    }

    /// Whether it is a document that tornado wrote.
    pub fn is_ours(&self) -> bool {
        self.raw("recorded_by") == Some("\"tornado\"")
    }

    pub fn get<T: Deserialize<'a>>(&self, keys: &[&str]) -> Option<T> {
        keys.iter().find_map(|key| lenient::read(self.raw(key)?))
    }

    pub fn text(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        self.get::<Text>(keys).map(|text| text.0)
    }

    pub fn string(&self, keys: &[&str]) -> Option<String> {
        self.get(keys)
    }

    /// A number, also one in quotes.
    pub fn number(&self, keys: &[&str]) -> Option<f64> {
        self.get(keys).or_else(|| crate::rules::words::number(&self.text(keys)?).ok())
    }

    /// The object under a key; an empty one if there is none.
    pub fn object(&self, keys: &[&str]) -> Self {
        self.get(keys).unwrap_or_default()
    }

    /// All but those whose key holds half a surrogate pair.
    pub fn members(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().filter_map(|(key, value)| Some((str::from_utf8(key).ok()?, *value)))
    }
}

impl<'a, 'de: 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;

        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_borrowed_str<E: Error>(self, raw: &'de str) -> Result<Self::Value, E> {
                Object::parse(raw).ok_or_else(|| E::invalid_type(Unexpected::Other(raw), &self))
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(
                self,
                deserializer: D,
            ) -> Result<Self::Value, D::Error> {
                self.visit_borrowed_str(<&RawValue>::deserialize(deserializer)?.get())
            }
        }

        deserializer.deserialize_newtype_struct(AS_WRITTEN, Members)
    }
}
