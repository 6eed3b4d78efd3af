//! JSON as the store needs it: read lazily, written canonically, and hashed.

mod canonical;
mod lenient;
mod object;
mod resaved;
mod typed;

pub use canonical::{canonical, canonical_text, document_text, indented, write_value};
pub use object::Object;
pub use resaved::{as_hashed, has_same_values};
use serde::Serialize;
use serde_json::{Map, Value};
pub use typed::{AsWritten, read};

pub fn value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("our own types have only text as keys")
}

/// The members that are not null.
pub fn members(object: impl Serialize) -> Map<String, Value> {
    let Value::Object(mut members) = value(object) else { return Map::new() };
    members.retain(|_, value| !value.is_null());
    members
}

/// `base` with the members of `more` added, but not those that are null.
pub fn merged(base: impl Serialize, more: impl Serialize) -> Value {
    let mut base = value(base);
    if let Value::Object(base) = &mut base {
        base.extend(members(more));
    }
    base
}
