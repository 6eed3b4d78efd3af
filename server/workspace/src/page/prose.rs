//! tornado's own sentences, which put names between backticks.

use super::{Line, code};

/// Draws each name as code. Not for what a user wrote, in which a backtick is only a backtick.
pub fn prose(sentence: impl AsRef<str>) -> Line {
    let (mut rest, mut pieces) = (sentence.as_ref(), Vec::new());
    while let Some((before, name, after)) = first_name(rest) {
        pieces.extend([before.into(), code(name)]);
        rest = after;
    }
    pieces.push(rest.into());
    pieces.into_iter().collect()
}

/// Only a backtick at the edge of a word counts, since a path or a quoted line may hold others.
fn first_name(text: &str) -> Option<(&str, &str, &str)> {
    let backticks = || text.match_indices('`').map(|(at, _)| at);
    let opens = |at: &usize| *at == 0 || text[..*at].ends_with([' ', '(']);
    let closes = |at: &usize| {
        let after = text[at + 1..].trim_start_matches([',', '.', ':', ';', ')']);
        after.is_empty() || after.starts_with(' ')
    };
    let start = backticks().find(opens)?;
    let end = backticks().filter(|at| *at > start + 1).find(closes)?;
    Some((&text[..start], &text[start + 1..end], &text[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_code_and_other_backticks_stay() {
        assert_eq!(
            prose("a`b.ts has `f(`<i>`);`, like `g`. A lone ` stays").to_html(),
            "a`b.ts has <code>f(`&#60;i&#62;`);</code>, like <code>g</code>. A lone ` stays"
        );
    }
}
