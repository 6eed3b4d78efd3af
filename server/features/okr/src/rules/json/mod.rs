//! JSON as the store needs it: read lazily, written canonically, and hashed.

mod canonical;
mod lenient;
mod object;
mod resaved;

pub use canonical::{canonical, canonical_text, document_text, indented, write_value};
pub use lenient::read;
pub use object::Object;
pub use resaved::{as_hashed, has_same_values};
use serde::Serialize;
use serde_json::{Value, json};

/// `base` with the members of `more` added, but not those that are null.
pub fn merged(mut base: Value, more: impl Serialize) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, json!(more)) {
        base.extend(more.into_iter().filter(|(_, value)| !value.is_null()));
    }
    base
}
