//! Whether a line defines a name or uses it, told by its look. This is a guess, in any language.

use bstr::ByteSlice;
use tornado_base::Name;

/// A name that follows any other word is being declared, as in `fn save` and `int count`.
const BEFORE_A_USE: [&str; 32] = [
    "return",
    "new",
    "await",
    "else",
    "in",
    "if",
    "elif",
    "unless",
    "case",
    "when",
    "throw",
    "raise",
    "yield",
    "not",
    "and",
    "or",
    "extends",
    "implements",
    "is",
    "of",
    "match",
    "switch",
    "while",
    "with",
    "assert",
    "typeof",
    "instanceof",
    "impl",
    "dyn",
    "defer",
    "go",
    "range",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Defined,
    /// Called, reached as a member, or named as a type or constant: it is defined somewhere else.
    Used,
    /// A variable, a keyword, or part of a string.
    Other,
}

/// Each name in a line of code that has no indentation.
pub fn words(line: &[u8]) -> impl Iterator<Item = (Name, Role)> {
    let (mut is_quoted, mut read) = (false, 0);
    Name::all_in(line).map(move |(name, spelling)| {
        let start = offset_in(line, spelling);
        is_quoted ^= line[read..start].iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        read = start + spelling.len();
        (name, if is_quoted { Role::Other } else { role(&line[..start], spelling, &line[read..]) })
    })
}

/// Where `part`, which is a slice of `whole`, starts.
fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

fn role(before: &[u8], spelling: &[u8], after: &[u8]) -> Role {
    let is_member = before.ends_with(b".") || before.ends_with(b"::") || before.ends_with(b"->");
    let is_called = after.starts_with(b"(");
    let is_defined = match before {
        [] => is_assigned(after) || opens_body(after) || is_field(after),
        b"self." | b"this." | b"@" => is_assigned(after),
        [.., b')', b' '] => is_called && before.starts_with(b"func "),
        [rest @ .., b' '] | [rest @ .., b' ', b'*'] => declares(rest),
        _ => false,
    };
    if is_defined {
        Role::Defined
    } else if is_member || is_called || spelling[0].is_ascii_uppercase() {
        Role::Used
    } else {
        Role::Other
    }
}

/// Whether it ends in a type or a keyword such as `class`.
fn declares(before: &[u8]) -> bool {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match before.rsplit(|byte| !is_in_word(byte)).next().unwrap_or_default() {
        [] => matches!(before, [.., byte, b'>' | b']'] if is_in_word(byte) || *byte == b'['),
        word => !BEFORE_A_USE.iter().any(|other| other.as_bytes() == word),
    }
}

fn is_assigned(after: &[u8]) -> bool {
    let after = after.trim_ascii_start();
    matches!(after, [b'=' | b':', ..] | [b'?', b':', ..]) && !matches!(after, [b':', b':', ..])
}

fn opens_body(after: &[u8]) -> bool {
    after.starts_with(b"(") && after.ends_with(b"{") && !after.contains_str("=>")
}

/// A variant of an enum, or a field that is followed by its type.
fn is_field(after: &[u8]) -> bool {
    match after {
        [] | [b','] => true,
        [b' ' | b'\t', rest @ ..] => rest
            .trim_ascii_start()
            .first()
            .is_some_and(|it| it.is_ascii_alphabetic() || b"*[{".contains(it)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    #[test]
    fn a_name_is_defined_or_used_by_the_look_of_its_line() {
        for (line, expected) in [
            ("pub fn max_idle(&self) -> u32 {", Defined),
            ("func (s *Server) MaxIdle() int {", Defined),
            ("static char *max_idle;", Defined),
            ("public List<String> maxIdle() {", Defined),
            ("maxIdle(limit: number) {", Defined),
            ("maxIdle?: number;", Defined),
            ("MaxIdle  time.Duration", Defined),
            ("self.max_idle = 3", Defined),
            ("return max_idle(pool)", Used),
            ("if (server->max_idle > 3) {", Used),
            ("wait(MAX_IDLE);", Used),
            ("total = max_idle + 1", Other),
            ("log(\"the max_idle limit\")", Other),
        ] {
            let found = words(line.as_bytes()).find(|it| Some(it.0) == Name::of("max_idle"));
            assert_eq!(found.unwrap().1, expected, "{line}");
        }
    }
}
