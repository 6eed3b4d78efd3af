//! A formula's words and signs.

use super::{Mistake, Operator};
use crate::rules::problem::{Place, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'s> {
    Number(f64),
    Name(&'s str),
    Operator(Operator),
    Open,
    Close,
    Comma,
    End,
}

/// The last is always [`Token::End`].
pub(super) fn tokens(source: &str) -> Result<Vec<(Token<'_>, Place)>, Mistake> {
    let mut tokens = Vec::new();
    // As it is when pasted from a spreadsheet.
    let mut rest = source.strip_prefix('=').unwrap_or(source).trim_start();
    while let Some(first) = rest.chars().next() {
        let start = source.len() - rest.len();
        let (token, length) = token(rest, first);
        let place = start..start + length;
        tokens.push((token.map_err(|message| Mistake::new(place.clone(), message))?, place));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, source.len()..source.len()));
    Ok(tokens)
}

/// What `rest` starts with, and its length.
fn token(rest: &str, first: char) -> (Result<Token<'_>, String>, usize) {
    let sign = match first {
        '*' if rest.starts_with("**") => return (Ok(Token::Operator(Operator::Power)), 2),
        '+' => Ok(Token::Operator(Operator::Add)),
        '-' | '−' | '–' => Ok(Token::Operator(Operator::Subtract)),
        '*' | '×' => Ok(Token::Operator(Operator::Multiply)),
        '/' | '÷' => Ok(Token::Operator(Operator::Divide)),
        '^' => Ok(Token::Operator(Operator::Power)),
        '(' => Ok(Token::Open),
        ')' => Ok(Token::Close),
        ',' => Ok(Token::Comma),
        '`' => match rest[1..].split_once('`') {
            Some((name, _)) => return (Ok(Token::Name(name.trim())), name.len() + 2),
            None => Err("this backtick is never closed".into()),
        },
        '0'..='9' | '.' => return number(rest),
        _ if is_in_name(first) => {
            let length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            return (Ok(Token::Name(&rest[..length])), length);
        }
        '%' => Err("a formula has no %. Write 15% as 0.15".into()),
        _ => Err(format!(
            "a formula has no {first:?}. It takes numbers, drivers, + - * / ^ and min, max, abs, sqrt, log and exp"
        )),
    };
    (sign, first.len_utf8())
}

/// With the accents that some keyboards type as characters of their own.
fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '\u{300}'..='\u{36f}')
}

fn number(rest: &str) -> (Result<Token<'_>, String>, usize) {
    let continues = |&(place, c): &(usize, char)| {
        is_in_name(c) || c == '.' || (matches!(c, '+' | '-') && rest[..place].ends_with(['e', 'E']))
    };
    let length = rest.char_indices().find(|at| !continues(at)).map_or(rest.len(), |(end, _)| end);
    let text = &rest[..length];
    let number = text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    (
        number.map(Token::Number).ok_or_else(|| format!("{} is not a finite number", quoted(text))),
        length,
    )
}
