//! A JSON object that is read member by member, with no tree built.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members by key, their values still unparsed. Each getter takes the spellings that
/// other tools use for one field, and gives the first that is there and has the right type.
#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// An empty one for text that is no object.
    pub fn of(text: &'a str) -> Self {
        Self::parse(text).unwrap_or_default()
    }

    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| *value)
    }

    /// Whether it is a document that tornado wrote.
    pub fn is_ours(&self) -> bool {
        self.raw("recorded_by") == Some("\"tornado\"")
    }

    pub fn get<T: Deserialize<'a>>(&self, keys: &[&str]) -> Option<T> {
        keys.iter().find_map(|key| serde_json::from_str(self.raw(key)?).ok())
    }

    pub fn text(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        self.get::<Text>(keys).map(|text| text.0)
    }

    pub fn string(&self, keys: &[&str]) -> Option<String> {
        self.get(keys)
    }

    /// A number, also one in quotes.
    pub fn number(&self, keys: &[&str]) -> Option<f64> {
        self.get(keys).or_else(|| crate::words::number(&self.text(keys)?).ok())
    }

    /// The object under a key; an empty one if there is none.
    pub fn object(&self, keys: &[&str]) -> Self {
        self.get(keys).unwrap_or_default()
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().map(|(key, value)| (&**key, *value))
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

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::with_capacity(12);
                while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
                    members.push((key, value.get()));
                }
                if !members.is_sorted_by(|a, b| a.0 < b.0) {
                    // Of two members with one key, the later wins.
                    members.reverse();
                    members.sort_by(|a, b| a.0.cmp(&b.0));
                    members.dedup_by(|a, b| a.0 == b.0);
                }
                Ok(Object(members))
            }
        }

        deserializer.deserialize_map(Members)
    }
}
