//! Reads a type out of JSON that anyone may have written. A member of the wrong type counts as
//! missing, and hides nothing beside it.

use std::cell::Cell;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Result, Value};

use super::Object;
use super::canonical::DEEPEST;
use super::lenient::{parts, string};

/// The keys to try for a struct's field, in order, where there are more than its own name.
pub type Spellings = fn(&str, &str) -> Option<&'static [&'static str]>;

/// A value's text, with all that a [`Value`] would lose: long integers, and `NaN`.
#[derive(Deserialize)]
pub struct AsWritten(pub String);

impl Default for AsWritten {
    fn default() -> Self {
        Self("null".into())
    }
}

impl Serialize for AsWritten {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        read::<Value>(&self.0).serialize(serializer)
    }
}

/// A number that is not finite reads as null, and half a surrogate pair as replacement characters.
pub fn read<T: DeserializeOwned>(raw: &str) -> Option<T> {
    let lenient = || without_misfits(raw, None, |_, _| None, |value| T::deserialize(value));
    serde_json::from_str(raw).ok().or_else(lenient)
}

impl Object<'_> {
    pub fn read<T: DeserializeOwned>(&self, spellings: Spellings) -> Option<T> {
        without_misfits("{}", Some(self), spellings, |value| T::deserialize(value))
    }

    /// As the fields of an enum's variant.
    pub fn read_variant<T: DeserializeOwned>(&self, name: &str, spellings: Spellings) -> Option<T> {
        without_misfits("{}", Some(self), spellings, |value| {
            let tagged = MapDeserializer::new([(name, value)].into_iter());
            T::deserialize(MapAccessDeserializer::new(tagged))
        })
    }
}

/// Tries again without the member at which `read` failed, until none is left to blame.
fn without_misfits<T>(
    raw: &str,
    parsed: Option<&Object>,
    spellings: Spellings,
    read: impl Fn(Lenient) -> Result<T>,
) -> Option<T> {
    let mut attempt = Attempt { spellings, misfits: Vec::new(), last: Cell::new(None) };
    loop {
        match read(Lenient { raw: raw.trim_ascii(), parsed, depth: 0, attempt: &attempt }) {
            Ok(value) => return Some(value),
            Err(_) => attempt.misfits.push(attempt.last.take()?),
        }
    }
}

/// A member goes by the place of its text.
struct Attempt {
    spellings: Spellings,
    misfits: Vec<*const u8>,
    last: Cell<Option<*const u8>>,
}

/// The text of a value that is known to be well-formed, or an object that is parsed already.
#[derive(Clone, Copy)]
struct Lenient<'a> {
    raw: &'a str,
    parsed: Option<&'a Object<'a>>,
    depth: usize,
    attempt: &'a Attempt,
}

impl<'a> Lenient<'a> {
    fn inner(self, raw: &'a str) -> Self {
        Self { raw, parsed: None, depth: self.depth + 1, ..self }
    }

    fn is_null(self) -> bool {
        self.raw == "null" || self.raw.parse().is_ok_and(|number: f64| !number.is_finite())
    }

    fn with_members<T>(self, read: impl FnOnce(&Object<'a>) -> Result<T>) -> Result<T> {
        match self.parsed {
            Some(object) => read(object),
            None => read(&Object::parse(self.raw).ok_or_else(|| Error::custom("not an object"))?),
        }
    }
}

impl<'de> Deserializer<'de> for Lenient<'_> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.raw.as_bytes().first() {
            _ if self.depth > DEEPEST => Err(Error::custom("nested too deeply")),
            Some(b'{') => self.with_members(|object| {
                let members = object.members().map(|(key, raw)| (key, self.inner(raw)));
                visitor.visit_map(MapDeserializer::new(members))
            }),
            Some(b'[') => {
                let items = parts(self.raw).into_iter().flatten().map(|raw| self.inner(raw));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Some(b'"') => {
                visitor.visit_str(&String::from_utf8_lossy(&string(self.raw).unwrap_or_default()))
            }
            _ if self.is_null() => visitor.visit_unit(),
            _ => serde_json::from_str::<Value>(self.raw)?.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Attempt { spellings, misfits, last } = self.attempt;
        self.with_members(|object| {
            let member = |field: &'static &'static str| {
                let keys = spellings(name, field).unwrap_or(std::slice::from_ref(field));
                let mut values = keys.iter().filter_map(|key| object.raw(key));
                let raw = values.find(|raw| *raw != "null" && !misfits.contains(&raw.as_ptr()))?;
                // Deeper than this the whole list is blamed, since its items may be many.
                if self.depth < 2 {
                    last.set(Some(raw.as_ptr()));
                }
                Some((*field, self.inner(raw)))
            };
            visitor.visit_map(MapDeserializer::new(fields.iter().filter_map(member)))
        })
    }

    /// Also a number in quotes.
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = crate::rules::number(self.raw.trim_matches('"'));
        visitor.visit_f64(number.map_err(Error::custom)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match name {
            "AsWritten" => visitor.visit_newtype_struct(self.raw.into_deserializer()),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, serde_json::Error> for Lenient<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_only_python_writes_hides_nothing_beside_it() {
        let text =
            r#"{"walls":[{"id":"NaN","spread":NaN,"\udc00":1}],"top":-Infinity,"n":"a\ud800"}"#;
        let object = Object::of(text);
        let walls = object.objects("walls");
        assert_eq!(walls[0].string(&["id"]).unwrap(), "NaN");
        assert_eq!((object.raw("top"), object.get::<f64>(&["top"])), (Some("-Infinity"), None));
        assert!(object.text(&["n"]).unwrap().starts_with("a\u{fffd}"));
        assert_eq!(read::<Value>(text).unwrap()["walls"], json!([{"id": "NaN", "spread": null}]));
    }
}
