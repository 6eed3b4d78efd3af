//! The closed vocabularies: lenses, verdicts and the states of a find.

use tornado_base::{Error, Result, text};

pub trait Word: Copy + Send + Sync + 'static {
    const ALL: &[Self];

    /// As ledgers spell it.
    fn name(self) -> &'static str;

    /// Reads a name as typed: `Error paths` and `error_paths` are `error-paths`.
    fn named(typed: &str) -> Result<Self> {
        let tidy = |byte: u8| match byte {
            b' ' | b'_' => b'-',
            _ => byte.to_ascii_lowercase(),
        };
        let mut all = Self::ALL.iter().copied();
        all.find(|word| word.name().bytes().eq(typed.trim().bytes().map(tidy))).ok_or_else(|| {
            let names = Self::ALL.iter().map(|word| word.name());
            Error::new(format!("{typed} is not one of {}", text::list(names, usize::MAX)))
        })
    }
}
