//! A file's lines, as the metric of a goal.

use tornado_base::{BlobId, Error, FileKind, RelPath, Result, kind, text};
use tornado_workspace::metric::{Builtin, Gauge, Mark, Measure};
use tornado_workspace::{Id, Snapshot, action, code_lines};

use crate::commands::Show;
use crate::rules::length::{Length, Other, Sight, Text, length};
use crate::view::lines;

pub const GAUGES: &[Gauge] = &[Gauge::new(Builtin::Lines, measure)];

fn measure(snapshot: &Snapshot, path: &RelPath, since: &Mark) -> Result<Measure> {
    if path.on_disk(snapshot.root()).is_dir() {
        let mistake = if path.is_root() {
            "name the file that the goal should make shorter".into()
        } else {
            format!("lines are counted in one file, and {path} is a folder")
        };
        return Err(Error::new(mistake)
            .offer(action!("Show the files worth splitting", Show { path: path })));
    }
    let now = snapshot.source(path).map(|bytes| text_of(path, &bytes));
    let gone = || {
        Error::new(format!("there is no {path} in the project, and no file has its code"))
            .next("Correct the metric's path")
    };
    let Some(start) = &since.start else { return Ok(now.ok_or_else(gone)?.lines.into()) };

    let commit = start.find_commit(snapshot)?;
    let Some(then) = snapshot.repo()?.with_blobs(|blobs| blobs.at(commit, path))? else {
        let note =
            "it was not committed when the goal began, so code that leaves it cannot be followed"
                .into();
        let lines = now.ok_or_else(gone)?.lines;
        return Ok(Measure { note: Some(note), provisional: true, ..lines.into() });
    };
    let then = text_of(path, &then);
    let has_shrunk = now.as_ref().is_none_or(|now| now.lines < then.lines);
    let others = if has_shrunk { others(snapshot, commit, path)? } else { Vec::new() };
    let length = length(&then, now.as_ref(), &others).ok_or_else(gone)?;
    Ok(Measure { note: note(&length), ..length.lines.into() })
}

fn text_of(path: &RelPath, bytes: &[u8]) -> Text {
    Text::new(bytes, code_lines(path, bytes).iter().map(|line| &**line))
}

/// The files that its code could have gone to: those changed since `commit`, and ignored ones.
fn others(snapshot: &Snapshot, commit: Id, path: &RelPath) -> Result<Vec<Other>> {
    snapshot.require_every_folder_listed()?;
    let (repo, landed, mut changed) = (snapshot.repo()?, snapshot.landed()?, None);
    repo.changed_since(&[&commit.to_string()], &*snapshot.contents()?, |_, files| {
        changed = Some(files.clone());
    })?;
    let mut changed = changed.ok_or_else(|| {
        Error::new("this clone lacks the files as they were when the goal began")
            .next("Fetch the rest of its history")
    })?;
    for ignored in snapshot.ignored_files_like(std::slice::from_ref(path))? {
        if snapshot.contents()?.id(&ignored).is_none() {
            changed.insert(ignored, None);
        }
    }
    changed.retain(|file, _| file != path && !kind::is_state(file));
    repo.with_blobs(|blobs| {
        let mut others = Vec::new();
        for (file, then) in changed {
            let Some(now) = snapshot.source(&file).filter(|bytes| !bytes.contains(&0)) else {
                continue;
            };
            let kind = landed.find(&file).map(|id| landed.file(id).kind);
            let kind = kind.unwrap_or_else(|| FileKind::with_head(&file, &now));
            let is_seen = kind.counts() && !kind::is_data(&file) && !snapshot.is_ignored(&file);
            let then = then.and_then(|id| blobs.text(BlobId::new(id.as_bytes())).ok());
            let sight = if is_seen {
                Sight::Source
            } else if snapshot.is_ignored(&file) && Snapshot::may_be_output(&file, path) {
                Sight::Output
            } else {
                Sight::Hidden
            };
            others.push(Other {
                sight,
                then: then.map(|then| text_of(&file, then.as_ref())),
                now: text_of(&file, &now),
                path: file,
            });
        }
        Ok(others)
    })
}

fn note(length: &Length) -> Option<String> {
    let mut notes = Vec::new();
    if let Some(heir) = &length.heir {
        notes.push(format!("the largest piece of its code is now in {heir}"));
    }
    if let Some(packed) = length.packed_into {
        let packed = lines(packed as i64);
        notes.push(format!("it has {packed}, but joined lines and dropped comments still count"));
    }
    if !length.hiding.is_empty() {
        notes.push(format!("lines that moved to {} still count", text::list(&length.hiding, 3)));
    }
    (!notes.is_empty()).then(|| notes.join("; "))
}
