//! The small things that people type.

use tornado_base::{Error, Result, text};

/// The id of a run, a worker or a unit. Some become folder names, so none can lead anywhere else.
pub fn id(text: &str) -> Result<String> {
    let text = text.trim();
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    if is_plain && (1..=100).contains(&text.len()) && !text.starts_with('.') {
        return Ok(text.into());
    }
    Err(Error::new(format!("{text:?} cannot be an id"))
        .next("Use up to 100 letters, digits, dots, dashes and underscores, and no dot first"))
}

/// A metric's name as it is recorded: with no stray spaces, and each accent composed.
pub fn name(text: &str) -> String {
    text::composed(text.trim()).into()
}

/// What the spellings of one name have in common, whatever their letter case.
pub fn name_key(text: &str) -> String {
    text::folded(text.trim())
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    name_key(one) == name_key(other)
}

pub fn number(text: &str) -> Result<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        Error::new(format!("{:?} is not a number", text.trim()))
            .next("Write it like 1250.5, with no unit or separator")
    })
}

pub fn amount(text: &str) -> Result<f64> {
    within(text, 0.0..=1e12)
}

pub fn share(text: &str) -> Result<f64> {
    within(text, 0.0..=1.0)
}

fn within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64> {
    Some(number(text)?).filter(|number| range.contains(number)).ok_or_else(|| {
        Error::new(format!("{text} is not between {} and {}", range.start(), range.end()))
    })
}

/// `NAME=VALUE`.
pub fn pair<T>(text: &str, value: impl Fn(&str) -> Result<T>) -> Result<(String, T)> {
    let (name, rest) = text.split_once('=').ok_or(Error::new("write it as NAME=VALUE"))?;
    Ok((text::prose(name)?, value(rest)?))
}
