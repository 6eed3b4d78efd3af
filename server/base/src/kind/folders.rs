//! What the folders above a file say about it.
//!
//! `tests` means one thing anywhere. `vendors`, `fixtures` and `ab-test` may be what the product is
//! about, so among its code they only raise a suspicion, which the file has to bear out.

use super::{FileKind, ends_with_word, is_data_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Is(FileKind),
    MayBe(FileKind),
}

/// Where a folder is, in relation to the product's own code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    Beside,
    Among,
}

pub(super) fn read(folders: &str, extension: &str) -> Option<Reading> {
    let (mut place, mut parent, mut suspicion) = (Place::Top, String::new(), None);
    let mut folders = folders.split('/').peekable();
    while let Some(written) = folders.next() {
        let folder = written.to_ascii_lowercase();
        let is_source_set = parent == "src"
            && (extension == "xml" || folders.peek().is_some_and(|next| holds_jvm_code(next)));
        if (is_source_set && is_test_set(written)) || is_test_project(written, &parent, extension) {
            return Some(Reading::Is(FileKind::Test));
        }
        match read_one(&folder, &parent, place, extension) {
            Some(Reading::Is(kind)) => return Some(Reading::Is(kind)),
            reading => suspicion = suspicion.or(reading),
        }
        let holds_code = matches!(
            &*folder,
            "src" | "lib" | "pkg" | "internal" | "app" | "features" | "modules" | "components"
        );
        place = if holds_code || place == Place::Among { Place::Among } else { Place::Beside };
        parent = folder;
    }
    suspicion
}

fn read_one(folder: &str, parent: &str, place: Place, extension: &str) -> Option<Reading> {
    use FileKind::*;
    let (is_top, is_apart) = (place == Place::Top, place != Place::Among);
    let is_at_source_root = matches!(parent, "src" | "lib" | "internal");
    let is_served = matches!(parent, "assets" | "static" | "public" | "js" | "javascripts");
    let (kind, is_sure) = match folder {
        "vendored" | "_vendor" | "third_party" | "third-party" | "thirdparty" | "3rdparty"
        | "node_modules" | "bower_components" | "site-packages" | ".yarn" => (Vendored, true),
        "vendor" => (Vendored, is_apart || is_at_source_root || is_served),
        // A Python project keeps its packages at the top.
        "vendors" => (Vendored, (is_top && extension != "py") || is_served),
        "deps" | "pods" if is_top => (Vendored, true),
        "generated" | "__generated__" | "_generated" | "__pycache__" => (Generated, true),
        // `src/build` and `pkg/target` are ordinary modules.
        "dist" if is_apart => (Built, true),
        "target" | "out" | "_build" | ".next" | "coverage" if is_top => (Built, true),
        "t" | "spec" | "specs" | "testing" | "playground" | "playgrounds" if is_apart => {
            (Test, true)
        }
        "test" | "tests" | "__tests__" | "__test__" | "__mocks__" | "testdata" | "test_data"
        | "test-data" | "__fixtures__" | "testfixtures" | "__snapshots__" | "cypress"
        | "unittests" | "testsuite" | "integrationtest" | "androidtest" => (Test, true),
        "e2e" => (Test, is_apart || is_at_source_root),
        "fixtures" | "snapshots" => {
            (Test, is_apart || extension.is_empty() || is_data_extension(extension.as_bytes()))
        }
        "doc" | "docs" | "documentation" | "changelog" | "changelog.d" | ".changeset"
        | "newsfragments"
            if is_top =>
        {
            (Prose, true)
        }
        _ if ends_with_word(folder, &["tests", "test"]) => {
            let names_a_level =
                ["unit", "integration", "e2e"].iter().any(|it| folder.starts_with(it));
            (Test, is_apart || (names_a_level && is_at_source_root))
        }
        _ => return None,
    };
    Some(if is_sure { Reading::Is(kind) } else { Reading::MayBe(kind) })
}

fn holds_jvm_code(folder: &str) -> bool {
    matches!(folder, "java" | "kotlin" | "scala" | "groovy" | "resources" | "res")
}

/// Gradle's `iosTest`, `androidTestFree` or `testDebug`.
fn is_test_set(name: &str) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_lowercase());
    name.strip_prefix("test").is_some_and(ends_word) || name.split("Test").skip(1).any(ends_word)
}

/// .NET's `Shop.UnitTests`, or Xcode's `ShopTests`.
fn is_test_project(folder: &str, parent: &str, extension: &str) -> bool {
    match extension {
        "cs" | "fs" | "vb" | "csproj" | "fsproj" | "vbproj" => {
            let is_test = |part: &str| part.ends_with("Tests") || matches!(part, "Test" | "Specs");
            folder.split('.').skip(1).any(is_test)
                || folder.ends_with("UnitTests")
                || folder.ends_with("IntegrationTests")
        }
        "swift" | "m" | "mm" | "h" | "plist" => {
            folder.ends_with("Tests") && !matches!(parent, "features" | "sources")
        }
        _ => false,
    }
}
