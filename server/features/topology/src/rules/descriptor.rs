//! The Markdown files in `.engineering/docs/` that give roots and ignores.

const IGNORE_HEADINGS: [&str; 5] = ["ignore", "ignores", "skip", "path skip", "paths to skip"];
const ROOT_HEADINGS: [&str; 5] = ["roots", "root", "scan", "scan roots", "include"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptors {
    /// Where Python is scanned.
    pub(crate) roots: Vec<String>,
    pub(crate) ignores: Vec<String>,
}

impl Descriptors {
    /// Gives roots and ignores.
    pub const SCOPE: &str = ".engineering/docs/find-folder-topology-drift-scope.md";
    /// Gives ignores alone.
    pub const IGNORE: &str = ".engineering/docs/ignore.md";

    pub fn parse(scope: &str, ignore: &str) -> Self {
        let ignores = [scope, ignore].into_iter().flat_map(|text| entries(text, &IGNORE_HEADINGS));
        Self { roots: entries(scope, &ROOT_HEADINGS).collect(), ignores: ignores.collect() }
    }
}

/// The items of the lists under any of `headings`.
fn entries(text: &str, headings: &[&str]) -> impl Iterator<Item = String> {
    let mut is_open = false;
    text.lines().map(str::trim).filter_map(move |line| {
        if let Some(heading) = line.strip_prefix("## ") {
            is_open = crate::rules::name::is_listed(headings, heading.trim().trim_end_matches(':'));
        }
        // Without the space it is a rule or emphasis.
        let item = line.strip_prefix(['-', '*', '+'])?.strip_prefix([' ', '\t'])?;
        let value = match item.splitn(3, '`').collect::<Vec<_>>()[..] {
            [_, quoted, _] => quoted,
            _ => item.split(" — ").next()?,
        };
        Some(value.trim().to_owned()).filter(|value| is_open && !value.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCOPE: &str = "- stray\r\n## Scan Roots \r\n- `app/` — the code\r\n* lib — more\r\n\
        ---\r\n## Notes\r\n- prose\r\n## IGNORE\r\n  + see `app/*_old.py`\r\n";

    #[test]
    fn lists_are_read_under_their_headings() {
        let read = Descriptors::parse(SCOPE, "## Roots\n- no\n## Paths to skip\n- legacy\n");
        assert_eq!(read.roots, ["app/", "lib"]);
        assert_eq!(read.ignores, ["app/*_old.py", "legacy"]);
    }

    #[test]
    fn mutated_text_gives_only_entries_that_it_holds() {
        for bytes in tornado_testkit::mutations(SCOPE.as_bytes()) {
            let text = String::from_utf8_lossy(&bytes);
            let read = Descriptors::parse(&text, &text);
            for entry in read.roots.iter().chain(&read.ignores) {
                assert!(!entry.is_empty() && text.contains(entry), "{text:?}");
            }
        }
    }
}
