//! The functions that a file defines, told by the look of a line. What is in doubt is none.

use std::collections::BTreeSet;

use tornado_base::Name;

const KEYWORDS: [&str; 7] = ["def", "defp", "fn", "fun", "func", "function", "sub"];
/// After these, a name and a bracket are a call.
const STATEMENTS: [&str; 14] = [
    "if", "else", "for", "foreach", "while", "switch", "match", "case", "catch", "return", "new",
    "await", "go", "defer",
];

/// Only those with a body, so that an interface does not mirror its implementation.
pub fn definitions(text: &str) -> BTreeSet<Name> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let defined = |number: usize| {
        let line = lines[number];
        let is_declaration = line.ends_with(';') || line.ends_with("...");
        let opens_block = line.ends_with(['{', '}']) || lines.get(number + 1) == Some(&"{");
        if is_declaration || !line.starts_with(char::is_alphabetic) {
            return None;
        }
        after_keyword(line).or_else(|| before_parameters(line).filter(|_| opens_block))
    };
    (0..lines.len()).filter_map(defined).filter_map(Name::of).collect()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// As in `pub fn save`, `def self.save` and `func (s *Store) Save`.
fn after_keyword(line: &str) -> Option<&str> {
    let mut rest = line;
    loop {
        let (word, after) = rest.split_once(' ')?;
        rest = after;
        if KEYWORDS.contains(&word) {
            break;
        }
        if !word.starts_with(char::is_lowercase) || word.contains(['"', '\'', '=']) {
            return None;
        }
    }
    if rest.starts_with('(') {
        rest = rest.split_once(") ").filter(|(_, after)| after.contains('('))?.1;
    }
    rest.split(|c| !is_in_word(c) && c != '.').next()?.rsplit('.').next()
}

/// As in `public void save(` and `async save(`.
fn before_parameters(line: &str) -> Option<&str> {
    let (head, parameters) = line.split_once('(')?;
    let is_call = head.contains(['=', '.', '"', '!'])
        || head.split(' ').any(|word| STATEMENTS.contains(&word))
        || !parameters.contains(')')
        || parameters.contains("=>")
        || parameters.contains("function");
    head.rsplit(|c| !is_in_word(c)).next().filter(|_| !is_call)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_with_a_body_is_defined_in_any_language() {
        for text in [
            "func (s *Store) SaveAll(ctx context.Context) error {",
            "pub(crate) async fn save_all<T>(\n    &self,\n) {",
            "    def save_all(self): return 1",
            "def self.save_all",
            "public List<Row> saveAll(int rows) throws Failure {",
            "  async saveAll(rows: Row[]): Promise<void> {",
            "static int *save_all(void)\n{",
        ] {
            assert_eq!(definitions(text), BTreeSet::from_iter(Name::of("saveAll")), "{text}");
        }
    }

    #[test]
    fn calls_declarations_and_comments_define_nothing() {
        for text in [
            "int save_all(void);",
            "fn save_all(&self);",
            "SaveAll(ctx context.Context) error",
            "if save_all(rows) {",
            "rows := saveAll(func() {",
            "useEffect(() => {",
            "// func saveAll() {",
        ] {
            assert_eq!(definitions(text), BTreeSet::new(), "{text}");
        }
    }
}
