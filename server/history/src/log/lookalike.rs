//! Changes that are wide by construction and carry no design decision.
//!
//! A subject sets a change aside only if all of it describes the sweep and the files agree, so
//! "Format dates in invoices" and "Run prettier and add retries" both still count.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use tornado_base::{FileKind, SetAside};

use crate::renames::{Edit, Touch};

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
/// A subject such as "Update billing to 2.0" may be a feature, so it takes this few other source files.
const SOURCES_IN_A_BUMP: usize = 5;
const BOTS: [&str; 4] = ["dependabot", "renovate", "greenkeeper", "pyup-bot"];
static MANIFESTS: Vocabulary = Vocabulary::of(
    "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg Pipfile Gemfile composer.json pom.xml \
    build.gradle build.gradle.kts gradle.properties libs.versions.toml pubspec.yaml Package.swift Directory.Packages.props \
    pnpm-workspace.yaml .pre-commit-config.yaml rust-toolchain.toml VERSION",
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

pub(super) fn judge(author: &str, subject: &str, touches: &[Touch]) -> Option<SetAside> {
    if !touches.is_empty()
        && touches.iter().all(|touch| matches!(touch.edit, Edit::Renamed { edited: false, .. }))
    {
        return Some(SetAside::Renames);
    }
    if BOTS.iter().any(|bot| author.starts_with(bot)) {
        return Some(SetAside::DependencyBump);
    }
    let lower = without_request_number(subject).to_lowercase();
    let (label, rest) =
        lower.split_once(": ").filter(|(label, _)| !label.contains(' ')).unwrap_or(("", &lower));
    let words =
        rest.split(|c: char| !(c.is_alphanumeric() || matches!(c, '.' | '-' | '/' | '@' | '_')));
    let words: Vec<_> =
        words.map(|word| word.trim_matches(['.', '-'])).filter(|word| !word.is_empty()).collect();
    let phrase = Phrase { label, words: &words };
    let reason = phrase.sweep()?;
    let is_kind = |touch: &Touch, kind| FileKind::of(&touch.path) == kind;
    // A sweep edits what is there, beside perhaps the formatter's own settings.
    let only_edits = touches.iter().all(|touch| {
        touch.edit == Edit::Modified
            || touch.path.folder().is_root()
            || !is_kind(touch, FileKind::Source)
    });
    let manifests =
        touches.iter().filter(|touch| is_manifest(touch) || is_kind(touch, FileKind::Lock)).count();
    let sources = touches
        .iter()
        .filter(|touch| !is_manifest(touch) && is_kind(touch, FileKind::Source))
        .count();
    let is_mostly_manifests = sources <= manifests.max(SOURCES_IN_A_BUMP);
    let files_agree = match reason {
        SetAside::DependencyBump => {
            manifests > 0
                && (is_mostly_manifests || phrase.names_dependencies() || phrase.has("from"))
        }
        SetAside::VersionBump => {
            only_edits
                && (is_mostly_manifests
                    || phrase.has("bump bumped")
                    || phrase.is_within(&[&RELEASE_WORDS], 0))
        }
        _ => only_edits,
    };
    files_agree.then_some(reason)
}

/// A subject without the ` (#123)` that squashing a pull request adds.
pub(super) fn without_request_number(subject: &str) -> &str {
    let split = subject
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" (#").or_else(|| rest.rsplit_once(" (!")));
    split.filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(subject, |(title, _)| title)
}

/// A subject in lower case: its `label:` if it has one, and its other words.
struct Phrase<'s> {
    label: &'s str,
    words: &'s [&'s str],
}

impl Phrase<'_> {
    fn sweep(&self) -> Option<SetAside> {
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
        let names_a_tool = self.words.iter().any(|word| {
            FORMATTERS.has(word) && !word.starts_with("format")
                || is_in("cargo ruff biome dart", word)
        });
        let is_about_upkeep = is_in(
            "chore style ci build lint fmt misc",
            self.label.split('(').next().unwrap_or_default(),
        ) || self.label.is_empty();
        let is_a_noun = self.words[0] != "format"
            && self.has("new use config settings source rules update updated");
        !names_a_tool && (!is_about_upkeep || is_a_noun)
    }

    fn names_dependencies(&self) -> bool {
        self.uses(&DEPENDENCY_WORDS)
            || self.label.contains("deps")
            || self.words == ["cargo", "update"]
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

    fn has(&self, choices: &str) -> bool {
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

fn is_in(vocabulary: &str, word: &str) -> bool {
    vocabulary.split(' ').any(|known| known == word)
}

fn is_version(word: &str) -> bool {
    let digits = word.strip_prefix('v').unwrap_or(word);
    digits.split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}

fn is_manifest(touch: &Touch) -> bool {
    let name = String::from_utf8_lossy(touch.path.name());
    MANIFESTS.has(&name)
        || name.starts_with("requirements")
        || name.ends_with(".csproj")
        || name.ends_with(".gemspec")
        || touch.path.as_bytes().starts_with(b".github/workflows/")
}

#[cfg(test)]
mod tests {
    use tornado_base::RelPath;
    use tornado_base::SetAside::*;

    use super::*;

    fn touch(path: &str, edit: Edit) -> Touch {
        Touch { path: RelPath::new(path), edit }
    }

    #[test]
    fn the_whole_subject_has_to_describe_the_sweep() {
        let touches = [touch("src/a.ts", Edit::Modified), touch("package.json", Edit::Modified)];
        for (subject, expected) in [
            ("cargo fmt", Some(Formatting)),
            ("style: run prettier on all files (#12)", Some(Formatting)),
            ("Reformat the codebase with black 24.1", Some(Formatting)),
            ("Update copyright years to 2027", Some(LicenceHeaders)),
            ("Add license headers", Some(LicenceHeaders)),
            ("release: v3.4.1", Some(VersionBump)),
            ("chore: prepare Acme v1.40.0 (#6806)", Some(VersionBump)),
            ("Bump version", Some(VersionBump)),
            ("Bump serde from 1.0.1 to 1.0.2", Some(DependencyBump)),
            ("chore(deps): update all non-major dependencies", Some(DependencyBump)),
            ("Format dates in invoices", None),
            ("Run prettier and add retries", None),
            ("feat: add formatter", None),
            ("Add license", None),
            ("Use new config format", None),
            ("billing: fix formatting", None),
            ("Format code", Some(Formatting)),
            ("Release the lock before retrying", None),
            ("Update invoice totals for the 2.0 pricing model", None),
            ("Inject dependencies into billing", None),
            ("", None),
        ] {
            assert_eq!(judge("A <a@example.com>", subject, &touches), expected, "{subject}");
        }
    }

    #[test]
    fn the_files_have_to_agree() {
        let wide: Vec<_> = (0..20)
            .map(|file| format!("src/{file}.ts"))
            .chain(["package.json".into()])
            .map(|path| touch(&path, Edit::Modified))
            .collect();
        assert_eq!(judge("", "Update billing API to v2.0", &wide), None);
        assert_eq!(judge("", "Release billing 2.0", &wide), None);
        assert_eq!(judge("", "Bump react from 18.2.0 to 19.0.0", &wide), Some(DependencyBump));
        assert_eq!(judge("", "Apply formatting", &[touch("src/format.ts", Edit::Added)]), None);
        assert_eq!(judge("", "Update billing to 2.0", &[touch("src/a.ts", Edit::Modified)]), None);
    }
}
