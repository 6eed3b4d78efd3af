//! Which sweep a commit's subject describes, if all of it describes one.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use tornado_base::SetAside;

static FORMATTERS: Vocabulary = Vocabulary::of(
    "fmt rustfmt gofmt gofumpt goimports prettier black isort yapf autopep8 clang-format \
    ktlint ktfmt spotless spotlessapply swiftformat swift-format dartfmt dprint stylua shfmt \
    format formatter formatting reformat re-format reformatted reformatting autoformat auto-format \
    whitespace whitespaces reindent indentation",
);
static AROUND_FORMATTERS: Vocabulary = Vocabulary::of(
    "cargo go dart dotnet ruff biome npm pnpm yarn make trailing remove strip style \
    crates packages modules config settings rules edition only nightly stable consistent",
);
static LICENCE_SUBJECTS: Vocabulary =
    Vocabulary::of("license licence licensing copyright copyrights spdx");
static LICENCE_PARTS: Vocabulary = Vocabulary::of(
    "header headers year years notice notices identifier identifiers banner boilerplate copyright spdx",
);
static AROUND_LICENCES: Vocabulary = Vocabulary::of(
    "add missing remove bump change replace mit apache gpl bsd date dates range ranges",
);
static RELEASE_WORDS: Vocabulary = Vocabulary::of(
    "release releases released releasing version versions bump bumped bumping prepare preparing \
    publish start next development dev iteration snapshot cut tag packages number",
);
static DEPENDENCY_WORDS: Vocabulary =
    Vocabulary::of("deps dependency dependencies dev-dependencies devdependencies lockfile");
static AROUND_DEPENDENCIES: Vocabulary = Vocabulary::of("version group directory non-major");
static BUMP_VERBS: Vocabulary =
    Vocabulary::of("bump bumps bumped update updates updated upgrade upgraded pin");
static FILLER: Vocabulary = Vocabulary::of(
    "a all and across applied apply again code codebase entire every everything file files fix fixes for from \
    in latest new of on project ran re-run repo repository rerun run some source sources the to tree update updated use using whole with",
);

/// Words, separated by spaces.
struct Vocabulary(&'static str, OnceLock<FxHashSet<&'static str>>);

impl Vocabulary {
    const fn of(words: &'static str) -> Self {
        Self(words, OnceLock::new())
    }

    fn has(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.0.split(' ').collect()).contains(word)
    }
}

/// A subject without the ` (#123)` that squashing a pull request adds.
pub(super) fn without_request_number(subject: &str) -> &str {
    let split = subject
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" (#").or_else(|| rest.rsplit_once(" (!")));
    split.filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(subject, |(title, _)| title)
}

/// A subject in lower case: its `label:` if it has one, and its other words.
pub(super) struct Phrase<'s> {
    label: &'s str,
    words: Vec<&'s str>,
}

impl<'s> Phrase<'s> {
    pub fn of(subject: &'s str) -> Self {
        let labelled = subject.split_once(": ").filter(|(label, _)| !label.contains(' '));
        let (label, rest) = labelled.unwrap_or(("", subject));
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '/' | '@' | '_');
        let words = rest.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', '-']));
        Self { label, words: words.filter(|word| !word.is_empty()).collect() }
    }

    /// The sweep that all of it describes.
    pub fn sweep(&self) -> Option<SetAside> {
        let has_version = self.words.iter().any(|word| is_version(word));
        let is_feature = self.label.starts_with("feat");
        if is_feature || self.words.is_empty() {
            None
        } else if self.is_within(&[&FORMATTERS, &AROUND_FORMATTERS], 0)
            && self.uses(&FORMATTERS)
            && !self.may_mean_a_data_format()
        {
            Some(SetAside::Formatting)
        } else if self.is_within(&[&LICENCE_SUBJECTS, &LICENCE_PARTS, &AROUND_LICENCES], 0)
            && self.uses(&LICENCE_SUBJECTS)
            && self.uses(&LICENCE_PARTS)
        {
            Some(SetAside::LicenceHeaders)
        } else if self.is_release(has_version) {
            Some(SetAside::VersionBump)
        } else if self.is_dependency_bump(has_version) {
            Some(SetAside::DependencyBump)
        } else {
            None
        }
    }

    /// As in "Use the new config format", or "billing: fix formatting".
    fn may_mean_a_data_format(&self) -> bool {
        let names_a_tool = self.has("cargo ruff biome dart")
            || self.words.iter().any(|word| FORMATTERS.has(word) && !word.starts_with("format"));
        let is_about_upkeep = matches!(
            self.label.split('(').next(),
            Some("chore" | "style" | "ci" | "build" | "lint" | "fmt" | "misc")
        ) || self.label.is_empty();
        let is_a_noun = self.words[0] != "format"
            && self.has("new use config settings source rules update updated");
        !names_a_tool && (!is_about_upkeep || is_a_noun)
    }

    pub fn names_dependencies(&self) -> bool {
        self.uses(&DEPENDENCY_WORDS)
            || self.label.contains("deps")
            || self.words == ["cargo", "update"]
    }

    /// Unlike "Release billing 2.0", which may be a feature.
    pub fn is_plainly_a_release(&self) -> bool {
        self.has("bump bumped") || self.is_within(&[&RELEASE_WORDS], 0)
    }

    fn is_release(&self, has_version: bool) -> bool {
        let says_release = self.has("release prepare publish") || self.label.contains("release");
        // One word may be the project's name.
        self.is_within(&[&RELEASE_WORDS], usize::from(has_version && says_release))
            && (has_version
                || (self.has("version versions") && self.has("bump bumped next packages")))
    }

    fn is_dependency_bump(&self, has_version: bool) -> bool {
        // The rest is the name of the package, its group or its folder.
        self.uses(&BUMP_VERBS)
            && (has_version || self.names_dependencies())
            && self.is_within(
                &[&BUMP_VERBS, &DEPENDENCY_WORDS, &AROUND_DEPENDENCIES],
                if self.label.contains("deps") { 4 } else { 2 },
            )
    }

    fn uses(&self, vocabulary: &Vocabulary) -> bool {
        self.words.iter().any(|word| vocabulary.has(word))
    }

    pub fn has(&self, choices: &str) -> bool {
        choices.split(' ').any(|choice| self.words.contains(&choice))
    }

    /// Whether at most `allowed` words are outside the vocabularies, filler and numbers.
    fn is_within(&self, vocabularies: &[&Vocabulary], allowed: usize) -> bool {
        let is_known = |word: &str| {
            is_version(word)
                || word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
                || FILLER.has(word)
                || vocabularies.iter().any(|vocabulary| vocabulary.has(word))
        };
        self.words.iter().filter(|word| !is_known(word)).nth(allowed).is_none()
    }
}

fn is_version(word: &str) -> bool {
    let digits = word.strip_prefix('v').unwrap_or(word);
    digits.split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}
