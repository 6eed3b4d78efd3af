//! What kind of file a path is, and so whether it counts toward a change's width.

mod contents;
mod folders;
mod languages;

use std::sync::LazyLock;

use bstr::ByteSlice;
pub use contents::{MARKER_WINDOW, has_generated_marker};
use folders::Reading;
pub use languages::{is_code, language_of_extension, language_of_name};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::RelPath;

/// What tornado keeps at the root of a project.
pub const STATE: [&str; 4] = [CONFIG, ANSWERS, ".forward", ".okra"];
pub const CONFIG: &str = "tornado.toml";
/// The folder of saved answers, such as dismissals.
pub const ANSWERS: &str = ".tornado";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    Source,
    Test,
    Prose,
    Image,
    Lock,
    Generated,
    Vendored,
    Built,
    /// tornado's own files.
    State,
    /// Left out by `tornado.toml`.
    Excluded,
}

impl FileKind {
    /// Judges by name alone; attributes, contents and config are the caller's to add.
    pub fn of(path: &RelPath) -> Self {
        match Self::by_name(path) {
            Reading::Is(kind) => kind,
            Reading::MayBe(_) => Self::Source,
        }
    }

    /// Judges by name and by the top of the file.
    pub fn with_head(path: &RelPath, head: &[u8]) -> Self {
        let head = &head[..head.len().min(MARKER_WINDOW)];
        match Self::by_name(path) {
            Reading::Is(kind) if kind != Self::Source => kind,
            _ if has_generated_marker(head) => Self::Generated,
            Reading::MayBe(Self::Test) if contents::has_tests(head) => Self::Test,
            Reading::MayBe(Self::Vendored) if contents::has_library_notice(head) => Self::Vendored,
            _ => Self::Source,
        }
    }

    fn by_name(path: &RelPath) -> Reading {
        if is_state(path) {
            return Reading::Is(Self::State);
        }
        let text = path.to_text();
        let (folders, written) = text.rsplit_once('/').unwrap_or(("", &text));
        let name = written.to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let by_folders = folders::read(folders, extension);
        Reading::Is(if is_lock(&name, extension) {
            Self::Lock
        } else if let Some(Reading::Is(kind)) = by_folders {
            kind
        } else if is_generated(&name, stem, extension) {
            Self::Generated
        } else if is_prose(&name, stem, extension) {
            Self::Prose
        } else if is_image(extension) {
            Self::Image
        } else if is_test(&written[..stem.len()], stem, extension) && !is_in_main_set(folders) {
            Self::Test
        } else {
            return by_folders.unwrap_or(Reading::Is(Self::Source));
        })
    }

    pub fn counts(self) -> bool {
        self == Self::Source
    }

    /// For sentences: "this file is …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Test => "a test",
            Self::Prose => "prose",
            Self::Image => "an image",
            Self::Lock => "a lock file",
            Self::Generated => "generated",
            Self::Vendored => "vendored",
            Self::Built => "build output",
            Self::State => "tornado's own state",
            Self::Excluded => "excluded in tornado.toml",
        }
    }
}

/// Whether tornado itself keeps this path.
pub fn is_state(path: &RelPath) -> bool {
    let top = path.as_bytes().split(|&byte| byte == b'/').next().unwrap_or_default();
    STATE.iter().any(|name| name.as_bytes() == top)
}

/// Whether Windows keeps this name for a device. It does with an extension too, as in `nul.txt`.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_port = stem.starts_with("com") || stem.starts_with("lpt");
    matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || (is_port && matches!(stem.as_bytes(), [_, _, _, b'0'..=b'9']))
}

/// An editor's hidden lock file beside an answer is none.
pub fn is_answer(path: &RelPath) -> bool {
    path.folders().next() == Some(ANSWERS.as_bytes())
        && path.name().ends_with(b".toml")
        && !path.name().starts_with(b".")
}

/// Whether it is `tornado.toml` or a saved answer.
pub fn is_config(path: &RelPath) -> bool {
    path.as_bytes() == CONFIG.as_bytes() || is_answer(path)
}

/// Whether a file that counts is a manifest, a catalogue or other data, rather than code.
pub fn is_data(path: &RelPath) -> bool {
    is_data_extension(path.name().rsplit_str(".").next().unwrap_or_default())
}

fn is_data_extension(extension: &[u8]) -> bool {
    const EXTENSIONS: &str = "arb cfg csproj csv ftl gemspec gradle ini json json5 jsonl mod plist \
        properties props resx strings toml tsv xlf xliff xml yaml yml";
    EXTENSIONS.split(' ').any(|data| data.as_bytes().eq_ignore_ascii_case(extension))
}

/// Whether it is where a package or a build says which versions it has and needs.
pub fn is_manifest(path: &RelPath) -> bool {
    const NAMES: &str = "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg Pipfile \
        Gemfile composer.json pom.xml build.gradle build.gradle.kts gradle.properties \
        libs.versions.toml pubspec.yaml Package.swift Directory.Packages.props pnpm-workspace.yaml \
        .pre-commit-config.yaml rust-toolchain.toml VERSION";
    static KNOWN: LazyLock<FxHashSet<&[u8]>> =
        LazyLock::new(|| NAMES.split(' ').map(str::as_bytes).collect());
    let name = path.name();
    KNOWN.contains(name)
        || name.starts_with(b"requirements")
        || name.ends_with(b".csproj")
        || name.ends_with(b".gemspec")
        || path.as_bytes().starts_with(b".github/workflows/")
}

/// Whether it is data that holds one language's messages.
pub fn is_catalogue(path: &RelPath) -> bool {
    const WORDS: &str = "arb ftl i18n l10n lang langs locale locales lproj messages resx strings \
        translation translations xlf xliff";
    let lower = path.to_text().to_ascii_lowercase();
    let mut words = lower.split(|letter: char| !letter.is_ascii_alphanumeric());
    is_data(path) && words.any(|word| WORDS.split(' ').any(|known| known == word))
}

/// Maven and Gradle keep no tests there, so `LabTest.java` is the product's.
fn is_in_main_set(folders: &str) -> bool {
    folders.contains("src/main/java") || folders.contains("src/main/kotlin")
}

fn ends_with_word(text: &str, words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| text.strip_suffix(word).is_some_and(|rest| rest.ends_with(['_', '-', '.'])))
}

fn is_lock(name: &str, extension: &str) -> bool {
    matches!(extension, "lock" | "lockb" | "lockfile")
        || matches!(
            name,
            "package-lock.json"
                | "npm-shrinkwrap.json"
                | "pnpm-lock.yaml"
                | "go.sum"
                | "go.work.sum"
                | "packages.lock.json"
                | "package.resolved"
                | "pylock.toml"
                | "gems.locked"
                | ".terraform.lock.hcl"
        )
}

fn is_generated(name: &str, stem: &str, extension: &str) -> bool {
    const ENDINGS: [&str; 9] =
        [".min", ".pb", ".pb.gw", "_pb2", "_pb2_grpc", ".g", ".gen", ".freezed", ".designer"];
    matches!(extension, "pbxproj" | "pyc")
        || name.ends_with(".js.map")
        || name.ends_with(".css.map")
        || stem == "generated"
        || stem.starts_with("zz_generated")
        || ends_with_word(stem, &["generated"])
        || ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

fn is_prose(name: &str, stem: &str, extension: &str) -> bool {
    match extension {
        "txt" => !(stem == "cmakelists" || stem.starts_with("requirements")),
        "md" | "mdx" | "markdown" | "rst" | "adoc" | "asciidoc" | "rdoc" | "org" | "pdf" | "po"
        | "pot" | "mailmap" => true,
        "" => ["readme", "license", "licence", "copying", "notice", "authors", "contributors"]
            .iter()
            .chain(&["changelog", "changes", "news", "thanks", "todo", "release-notes", "relnotes"])
            .any(|known| name.starts_with(known)),
        _ => false,
    }
}

fn is_image(extension: &str) -> bool {
    matches!(
        extension,
        "png" | "jpg" | "jpeg" | "gif" | "svg" | "ico" | "icns" | "webp" | "avif" | "bmp" | "tiff"
    ) || matches!(extension, "woff" | "woff2" | "ttf" | "otf" | "mp4" | "webm" | "mp3" | "wav")
}

fn is_test(stem_as_written: &str, stem: &str, extension: &str) -> bool {
    let by_class_name =
        matches!(extension, "java" | "kt" | "cs" | "swift" | "php" | "scala" | "groovy")
            && ["Test", "Tests"].iter().any(|ending| stem_as_written.ends_with(ending));
    let is_script = matches!(extension, "js" | "jsx" | "ts" | "tsx" | "mjs" | "cjs");
    let is_test_label = |label: &str| matches!(label, "cy" | "e2e") || label.ends_with("-spec");
    by_class_name
        || (is_script && stem.rsplit_once('.').is_some_and(|(_, label)| is_test_label(label)))
        || matches!(extension, "snap" | "golden")
        || matches!(stem, "test" | "tests" | "conftest")
        || stem.starts_with("test_")
        || stem.starts_with("tests_")
        || ends_with_word(stem, &["test", "tests", "unittest", "test-d"])
        || stem.ends_with(".spec")
        || (stem.ends_with("_spec") && matches!(extension, "rb" | "lua" | "js"))
}

#[cfg(test)]
mod tests {
    use super::FileKind::*;
    use super::*;

    #[test]
    fn names_decide_the_kind() {
        for (path, kind) in [
            ("src/main.rs", Source),
            ("src/build/plan.ts", Source),
            ("src/spec/parser.rs", Source),
            ("src/latest.rs", Source),
            ("src/Contest.java", Source),
            ("app/docs/views.py", Source),
            ("CMakeLists.txt", Source),
            ("Cargo.toml", Source),
            ("Cargo.lock", Lock),
            ("web/package-lock.json", Lock),
            ("vendor/x/y.go", Vendored),
            ("packages/web/dist/app.js", Built),
            ("api/user.pb.go", Generated),
            ("README", Prose),
            ("docs/conf.py", Prose),
            ("src/notes.MD", Prose),
            ("assets/logo.svg", Image),
            ("t/t0001-init.sh", Test),
            ("pkg/a_test.go", Test),
            ("src/a.spec.ts", Test),
            ("src/FooTest.java", Test),
            ("Acme.Tests/Foo.cs", Test),
            ("app/src/androidTestFree/java/Upload.java", Test),
            ("shared/src/iosTest/kotlin/Fakes.kt", Test),
            ("core/src/jvmTest/resources/reply.json", Test),
            ("ShopTests/Mocks.swift", Test),
            ("src/Shop.UnitTests/Builder.cs", Test),
            ("src/Button.cy.tsx", Test),
            ("src/app.e2e-spec.ts", Test),
            ("playground/css/main.js", Test),
            ("pkg/view/fixtures/reply.json", Test),
            ("src/vendor/zip.rs", Vendored),
            ("app/static/vendors/chart.js", Vendored),
            ("src/features/fixtures/list.tsx", Source),
            ("src/playground/editor.ts", Source),
            ("src/abTest/split.ts", Source),
            ("src/main/java/clinic/LabTest.java", Source),
            ("locales/messages.cy.json", Source),
            ("vendors/models.py", Source),
            (".forward/hunt.jsonl", State),
            ("tornado.toml", State),
        ] {
            assert_eq!(FileKind::of(&RelPath::new(path)), kind, "{path}");
        }
    }

    #[test]
    fn among_the_products_code_a_file_has_to_bear_its_folders_name_out() {
        for (path, head, kind) in [
            ("src/features/vendors/list.tsx", "export {}", Source),
            ("src/features/vendors/chart.js", "/*! chart 1.0 | MIT */", Vendored),
            ("src/features/ab-test/split.ts", "export {}", Source),
            ("src/expansion_tests/macros.rs", "#[test]\nfn expands() {}", Test),
            ("src/fixtures/season.ts", "// Generated by a tool. Do not edit.", Generated),
        ] {
            assert_eq!(FileKind::with_head(&RelPath::new(path), head.as_bytes()), kind, "{path}");
        }
    }
}
