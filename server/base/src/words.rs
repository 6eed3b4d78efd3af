//! Closed sets of words.

use crate::{Error, Result, text};

/// Any enum that derives strum's `VariantArray` and `IntoStaticStr`.
pub trait Word: Copy + Send + Sync + strum::VariantArray + Into<&'static str> {
    const ALL: &[Self] = Self::VARIANTS;

    /// As records spell it.
    fn name(self) -> &'static str {
        self.into()
    }

    /// Reads a name as typed: `Error paths`, `error_paths` and `error-paths` are the same.
    fn named(typed: &str) -> Result<Self> {
        let tidy = |byte: u8| match byte {
            b' ' | b'_' => b'-',
            _ => byte.to_ascii_lowercase(),
        };
        let mut all = Self::ALL.iter().copied();
        let found = all.find(|it| it.name().bytes().map(tidy).eq(typed.trim().bytes().map(tidy)));
        found.ok_or_else(|| {
            let names = Self::ALL.iter().map(|word| word.name());
            Error::new(format!("{typed} is not one of {}", text::list(names, usize::MAX)))
        })
    }
}

impl<T: Copy + Send + Sync + strum::VariantArray + Into<&'static str>> Word for T {}

/// Declares a [`Word`] with one spelling in records, drafts and arguments.
#[macro_export]
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(clap::ValueEnum, serde::Serialize, serde::Deserialize)]
        #[derive($crate::strum::Display, $crate::strum::IntoStaticStr, $crate::strum::VariantArray)]
        #[strum(crate = "tornado_base::strum")]
        #[serde(try_from = "String")]
        pub enum $name {
            $($(#[$about])* #[value(name = $word)] #[serde(rename = $word)] #[strum(serialize = $word)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = <Self as $crate::Word>::ALL;

            pub fn word(self) -> &'static str {
                self.into()
            }

            pub fn parse(text: &str) -> Option<Self> {
                <Self as $crate::Word>::named(text).ok()
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                Self::parse(&text).ok_or_else(|| format!("{text:?} is none of: {}", [$($word),+].join(", ")))
            }
        }
    };
}
