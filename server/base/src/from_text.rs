//! Values that users write as a string, and that can be wrong.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de;

/// Implements `Deserialize` through `FromStr`. Unlike serde's `try_from`, it fails while the
/// string is still being read, so that TOML marks that string and not the list around it.
#[macro_export]
macro_rules! deserialize_from_text {
    ($($type:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str($crate::FromText(std::marker::PhantomData))
            }
        }
    )+};
}

#[doc(hidden)]
pub struct FromText<T>(pub PhantomData<T>);

impl<T: FromStr<Err: Display>> de::Visitor<'_> for FromText<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
