//! A JSON object that is read member by member, with no tree built.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use super::lenient;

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

    pub fn get<T: DeserializeOwned>(&self, keys: &[&str]) -> Option<T> {
        keys.iter().find_map(|key| super::read(self.raw(key)?))
    }

    pub fn text(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        match keys.iter().find_map(|key| lenient::string(self.raw(key)?))? {
            Cow::Borrowed(bytes) => Some(String::from_utf8_lossy(bytes)),
            Cow::Owned(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned().into()),
        }
    }

    pub fn string(&self, keys: &[&str]) -> Option<String> {
        self.text(keys).map(Cow::into_owned)
    }

    /// The object under a key; an empty one if there is none.
    pub fn object(&self, keys: &[&str]) -> Self {
        keys.iter().find_map(|key| Self::parse(self.raw(key)?)).unwrap_or_default()
    }

    /// The objects in the list under a key.
    pub fn objects(&self, key: &str) -> Vec<Self> {
        let items = self.raw(key).filter(|raw| raw.starts_with('[')).and_then(lenient::parts);
        items.into_iter().flatten().filter_map(Self::parse).collect()
    }

    /// All but those whose key holds half a surrogate pair.
    pub fn members(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().filter_map(|(key, value)| Some((str::from_utf8(key).ok()?, *value)))
    }
}
