//! The languages, and the one table of what counts in each.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use tornado_base::text::list;
use tornado_base::{Error, kind};

use crate::rules::name::Split;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    Cpp,
    Csharp,
    Dart,
    Elixir,
    Go,
    Java,
    Javascript,
    Kotlin,
    Php,
    Python,
    Ruby,
    Rust,
    Scala,
    Svelte,
    Swift,
    Typescript,
    Vue,
}

impl Language {
    pub(crate) fn rules(self) -> &'static Rules {
        &RULES[self as usize]
    }

    /// By the extension of a file's name.
    pub fn of_name(name: &[u8]) -> Option<Self> {
        Self::titled(kind::language_of_name(name)?)
    }

    pub(crate) fn titled(title: &str) -> Option<Self> {
        Self::all().find(|language| language.title() == title)
    }

    fn all() -> impl Iterator<Item = Self> {
        RULES.iter().map(|rules| rules.language)
    }

    /// Whether a file of this name is called after the type or component that it holds.
    pub(crate) fn names_type(self, name: &str) -> bool {
        use Language::*;
        name.starts_with(char::is_uppercase)
            || matches!(
                self,
                Csharp | Elixir | Java | Kotlin | Php | Ruby | Scala | Svelte | Swift | Vue
            )
    }

    /// As people write it, such as `C#`.
    pub(crate) fn title(self) -> &'static str {
        self.rules().title
    }
}

/// As configuration and JSON spell it, such as `csharp`.
impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Language {
    type Err = Error;

    /// Takes a name, a title or an extension, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_lowercase();
        let is_meant = |language: &Self| {
            language.to_string() == text
                || language.title().eq_ignore_ascii_case(&text)
                || kind::language_of_extension(&text) == Some(language.title())
        };
        Self::all().find(is_meant).ok_or_else(|| {
            Error::new("no such language")
                .next(format!("There are {}", list(Self::all(), usize::MAX)))
        })
    }
}

tornado_base::deserialize_from_text!(Language);

type Words = &'static [&'static str];

pub(crate) struct Rules {
    pub language: Language,
    /// As [`kind::language_of_name`] gives it.
    title: &'static str,
    pub split: Split,
    /// Folders whose files never count, at any depth.
    pub folders: &'static [Words],
    /// The same, for paths from the project's root.
    pub top_folders: Words,
    /// Where `Scripts` and `Tools` are ordinary namespaces, only the lower-case names exclude.
    pub folders_match_case: bool,
    /// A folder that must be on the path.
    pub only_below: Option<&'static str>,
    /// Stems, in which one `*` at either end stands for any text.
    pub entry_files: Words,
    pub test_files: Words,
    pub generated_files: Words,
    /// Whether the compiler accepts nothing but UTF-8.
    pub requires_utf8: bool,
}

const TESTS: Words = &["test", "tests", "spec", "specs", "fixtures", "testdata"];
const GO_TESTS: Words = &["test", "tests", "__tests__", "testdata", "fixtures"];
const GENERATED: Words = &["generated", "gen", "__generated__"];
const BUILT: Words = &["build", "dist", "out"];
const VENDORED: Words = &["vendor", "vendors", "third_party", "third-party", "deps"];
const REPORTS: Words = &["report", "reports"];
const JVM_AND_DOTNET: Words =
    &["target", "coverage", ".native-build", "script", "scripts", "tool", "tools"];
const WEB: &[Words] = &[
    &["tests", "test", "__tests__", "specs", "generated", "vendor"],
    &["dist", "build", "coverage", "reports"],
];

/// Excluded in every language: what tools and package managers keep in a project.
#[rustfmt::skip]
pub(crate) const TOOL_FOLDERS: Words = &[
    ".agents", ".cache", ".claude", ".engineering", ".git", ".hg", ".idea", ".mypy_cache", ".next",
    ".nuxt", ".svelte-kit",
    ".pytest_cache", ".ruff_cache", ".svn", ".tox", ".venv", ".vs", ".vscode", "__pycache__",
    "node_modules", "site-packages", "venv",
];

const fn rules(language: Language, title: &'static str, split: Split) -> Rules {
    Rules {
        language,
        title,
        split,
        folders: &[],
        top_folders: &[],
        folders_match_case: false,
        only_below: None,
        entry_files: &[],
        test_files: &[],
        generated_files: &[],
        requires_utf8: false,
    }
}

/// In the order of [`Language`]. Headers have no row: they only repeat their source file's name.
pub(crate) static RULES: [Rules; 18] = [
    Rules {
        folders: &[GO_TESTS, GENERATED, BUILT, REPORTS, &["vendor", ".native-build"]],
        test_files: &["*_test", "*.test"],
        ..rules(Language::C, "C", Split::Separator)
    },
    Rules {
        folders: &[
            TESTS,
            GENERATED,
            VENDORED,
            BUILT,
            &["target", "coverage", ".native-build", "reports"],
        ],
        test_files: &["*_test", "*_tests", "*-test", "*.test", "*_unittest", "*_bench", "*_fuzzer"],
        ..rules(Language::Cpp, "C++", Split::Separator)
    },
    Rules {
        folders: &[TESTS, GENERATED, VENDORED, BUILT, JVM_AND_DOTNET, &["bin", "obj"]],
        folders_match_case: true,
        test_files: &["*Test", "*Tests"],
        ..rules(Language::Csharp, "C#", Split::SeparatorOrCapital)
    },
    Rules {
        folders: &[
            GENERATED,
            BUILT,
            REPORTS,
            &["test", "tests", "integration_test", "example", "examples", "benchmark"],
            &["benchmarks", "vendor", "vendored", ".pub-cache", ".dart_tool", "coverage"],
            &["bin", "tool"],
        ],
        only_below: Some("lib"),
        generated_files: &["*.g", "*.freezed", "*.mocks"],
        requires_utf8: true,
        ..rules(Language::Dart, "Dart", Split::Underscore)
    },
    Rules {
        folders: &[&["test", "deps", "_build", "priv"]],
        entry_files: &["mix"],
        test_files: &["*_test"],
        requires_utf8: true,
        ..rules(Language::Elixir, "Elixir", Split::Underscore)
    },
    Rules {
        folders: &[GO_TESTS, GENERATED, &["vendor"]],
        test_files: &["*_test"],
        generated_files: &["*_generated", "*.generated", "zz_generated*"],
        requires_utf8: true,
        ..rules(Language::Go, "Go", Split::Underscore)
    },
    Rules {
        folders: &[
            GO_TESTS,
            GENERATED,
            &["vendor", "integrationtest", "testfixtures", "target", "build", "out", ".gradle"],
        ],
        entry_files: &["package-info", "module-info"],
        test_files: &["*Test", "*Tests", "*IT"],
        generated_files: &["Generated*", "*_Generated"],
        ..rules(Language::Java, "Java", Split::Word)
    },
    Rules {
        folders: WEB,
        folders_match_case: true,
        entry_files: &["index"],
        test_files: &["*.spec", "*.test", "*.stories"],
        generated_files: &["*.generated", "*.min"],
        ..rules(Language::Javascript, "JavaScript", Split::Web)
    },
    Rules {
        folders: &[TESTS, GENERATED, VENDORED, BUILT, JVM_AND_DOTNET, &[".gradle", ".kotlin"]],
        folders_match_case: true,
        test_files: &["*Test", "*Tests"],
        requires_utf8: true,
        ..rules(Language::Kotlin, "Kotlin", Split::SeparatorOrCapital)
    },
    Rules {
        folders: &[TESTS, GENERATED, BUILT, REPORTS, &["vendor", "cache", "coverage"]],
        ..rules(Language::Php, "PHP", Split::SeparatorOrCapital)
    },
    Rules {
        folders: &[&["env", "dist", "build", "migrations"]],
        folders_match_case: true,
        entry_files: &["__init__", "__main__", "conftest"],
        test_files: &["*_test"],
        ..rules(Language::Python, "Python", Split::Underscore)
    },
    Rules {
        folders: &[TESTS, GENERATED, BUILT, REPORTS, &["vendor", "tmp", "target", ".bundle"]],
        top_folders: &["bin"],
        entry_files: &["gems", "Gemfile", "Rakefile"],
        test_files: &["*_test", "test_*", "*_spec"],
        ..rules(Language::Ruby, "Ruby", Split::Separator)
    },
    Rules {
        folders: &[TESTS, GENERATED, BUILT, &["vendor", "target", "examples", "benches"]],
        entry_files: &["lib", "main", "mod", "build"],
        test_files: &["*_test", "*_tests"],
        requires_utf8: true,
        ..rules(Language::Rust, "Rust", Split::Separator)
    },
    Rules {
        folders: &[GO_TESTS, GENERATED, &["vendor", "target", ".bloop", ".metals"]],
        top_folders: &["project"],
        entry_files: &["package"],
        test_files: &["*Test", "*Tests", "*Spec", "*Suite"],
        ..rules(Language::Scala, "Scala", Split::Word)
    },
    Rules {
        folders: WEB,
        folders_match_case: true,
        entry_files: &["index", "+*"],
        test_files: &["*.spec", "*.test", "*.stories", "*.story"],
        ..rules(Language::Svelte, "Svelte", Split::Web)
    },
    Rules {
        folders: &[
            TESTS,
            GENERATED,
            BUILT,
            REPORTS,
            &["vendor", "derivedsources", ".build", "pods", "carthage"],
        ],
        entry_files: &["main", "Package"],
        test_files: &["*Tests"],
        generated_files: &["*generated", "*Generated"],
        requires_utf8: true,
        ..rules(Language::Swift, "Swift", Split::SeparatorOrCapital)
    },
    Rules {
        folders: WEB,
        folders_match_case: true,
        entry_files: &["index", "*.d"],
        test_files: &["*.spec", "*.test", "*.stories"],
        ..rules(Language::Typescript, "TypeScript", Split::Web)
    },
    Rules {
        folders: WEB,
        folders_match_case: true,
        entry_files: &["index"],
        test_files: &["*.spec", "*.test", "*.stories", "*.story"],
        ..rules(Language::Vue, "Vue", Split::Web)
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_finds_its_own_row() {
        assert!(RULES.iter().all(|rules| rules.language.rules().title == rules.title));
        assert_eq!(Language::Csharp.to_string(), "csharp");
    }
}
