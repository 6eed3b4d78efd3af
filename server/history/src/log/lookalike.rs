//! Changes that are wide by construction and carry no design decision.
//!
//! A subject sets a change aside only if all of it describes the sweep and the files agree, so
//! "Format dates in invoices" and "Run prettier and add retries" both still count.

use tornado_base::{Depth, FileKind, SetAside, Unread, kind};

use super::subject::{Phrase, without_request_number};
use crate::edits::{self, Wanted};
use crate::objects::Reader;
use crate::renames::{Edit, Touch};

/// A subject such as "Update billing to 2.0" may be a feature, so it takes this few other source files.
const SOURCES_IN_A_BUMP: usize = 5;
const BOTS: [&str; 4] = ["dependabot", "renovate", "greenkeeper", "pyup-bot"];
/// So many of a change's files are read to check its subject, however many it has.
const SAMPLE: usize = 12;
/// Fewer files than this make no change wide.
const SEVERAL: usize = 3;

pub(super) fn judge(author: &str, subject: &str, touches: &[Touch]) -> Option<SetAside> {
    if !touches.is_empty() && touches.iter().all(Touch::is_only_renamed) {
        return Some(SetAside::Renames);
    }
    if BOTS.iter().any(|bot| author.starts_with(bot)) {
        return Some(SetAside::DependencyBump);
    }
    let lower = without_request_number(subject).to_lowercase();
    let phrase = Phrase::of(&lower);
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
            only_edits && (is_mostly_manifests || phrase.is_plainly_a_release())
        }
        _ => only_edits,
    };
    files_agree.then_some(reason)
}

/// Whether half of a change's files get new names in their code, which no formatter or bump gives them.
/// None if this clone lacks the contents to tell.
pub(super) fn writes_code(reader: &mut Reader, touches: &[Touch]) -> Option<bool> {
    let counted: Vec<_> = touches
        .iter()
        .filter(|touch| FileKind::of(&touch.path).counts() && !touch.is_only_renamed())
        .collect();
    let sample = counted.iter().step_by(counted.len().div_ceil(SAMPLE).max(1));
    let needed = SEVERAL.max(sample.len().div_ceil(2));
    let mut unread: Vec<_> = sample.filter(|touch| !is_manifest(touch)).collect();
    let mut written = 0;
    while written < needed
        && written + unread.len() >= needed
        && let Some(touch) = unread.pop()
    {
        let file = Wanted { path: &touch.path, versions: touch.versions(), commit: "" };
        match edits::read(reader, file, None) {
            Ok(edit) if edit.depth == Depth::Code && !edit.came.is_empty() => written += 1,
            Ok(_) | Err(Unread::Opaque) => {}
            Err(Unread::Absent) => return None,
        }
    }
    Some(written >= needed)
}

/// Whether version numbers in manifests are all that a change edits, whatever its subject says.
/// None if this clone lacks the contents to tell.
pub(super) fn is_release(reader: &mut Reader, touches: &[Touch]) -> Option<bool> {
    let counted = || touches.iter().filter(|touch| FileKind::of(&touch.path).counts());
    let may_be = |touch: &Touch| {
        touch.edit == Edit::Modified && (is_manifest(touch) || kind::is_data(&touch.path))
    };
    // One file makes no change wide, and is not worth reading.
    if touches.len() < 2
        || !touches.iter().any(is_manifest)
        || counted().count() < 2
        || !counted().all(may_be)
    {
        return Some(false);
    }
    let mut deepest = Depth::WhiteSpace;
    for touch in counted() {
        let file = Wanted { path: &touch.path, versions: touch.versions(), commit: "" };
        match edits::read(reader, file, None) {
            Ok(edit) if edit.depth < Depth::Code => deepest = deepest.max(edit.depth),
            Ok(_) | Err(Unread::Opaque) => return Some(false),
            Err(Unread::Absent) => return None,
        }
    }
    Some(deepest == Depth::Versions)
}

fn is_manifest(touch: &Touch) -> bool {
    kind::is_manifest(&touch.path)
}

#[cfg(test)]
mod tests {
    use tornado_base::RelPath;
    use tornado_base::SetAside::*;

    use super::*;

    fn touch(path: &str, edit: Edit) -> Touch {
        Touch { path: RelPath::new(path), edit, old: None, new: None }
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
