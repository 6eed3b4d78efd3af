//! Commas that may be part of a number, as in `1,000` or `0,5`, where a formula would take them to
//! separate two arguments.

use super::Mistake;
use super::tokens::Token;
use crate::rules::problem::{Place, quoted};

/// Two numbers around a comma, which could also be read as one.
pub(super) struct Joined<'s> {
    before: &'s str,
    after: &'s str,
    place: Place,
}

impl<'s> Joined<'s> {
    /// None unless `tokens[comma]` is such a comma.
    pub fn at(source: &'s str, tokens: &[(Token, Place)], comma: usize) -> Option<Self> {
        let [(Token::Number(_), left), (Token::Comma, _), (Token::Number(_), right)] =
            tokens.get(comma.checked_sub(1)?..comma + 2)?
        else {
            return None;
        };
        let (before, after) = (&source[left.clone()], &source[right.clone()]);
        let joined = Self { before, after, place: left.start..right.end };
        // Beside a comma, a point makes sense only with a group of thousands: 1.000,5 or 1,000.5.
        let could_be_one = before.split_once('.').is_none_or(|(_, group)| group.len() == 3)
            && after.split_once('.').is_none_or(|(group, _)| group.len() == 3);
        let is_tight = right.start == left.end + 1;
        ((is_tight && could_be_one) || joined.is_padded()).then_some(joined)
    }

    /// Nobody writes `000` or `05` as a number of its own.
    pub fn is_padded(&self) -> bool {
        matches!(self.after.as_bytes(), [b'0', b'0'..=b'9', ..])
    }

    pub fn mistake(self, source: &str) -> Mistake {
        let Self { before, after, place } = self;
        let message = format!(
            "the comma in {} could be part of a number. Write one number with no comma, as 1000 or 0.5, and two with a space, as {before}, {}",
            quoted(&source[place.clone()]),
            after.parse::<f64>().map_or(after.into(), |number| number.to_string())
        );
        Mistake::new(place, message)
    }
}
