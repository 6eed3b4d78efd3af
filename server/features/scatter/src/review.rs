//! The decisions that the current change scatters further, or gathers.

use tornado_base::{Error, FileId, Finding, Name, RelPath, Related, Result, Severity, Span, text};
use tornado_workspace::page::with_names;
use tornado_workspace::{Review, Snapshot, mentions};

use crate::diagnostics::SCATTERED;
use crate::view::words;
use crate::{Decision, Form, Standing, rules, scatter};

const FILES_NAMED: usize = 4;

/// New names, and the files that the current change put them into.
type Thread = (Vec<Name>, Vec<RelPath>);

pub(crate) fn add(review: &mut Review, snapshot: &Snapshot) -> Result<()> {
    let scatter = scatter(snapshot)?;
    let mut threads = if scatter.open().next().is_some() { threads(snapshot)? } else { Vec::new() };
    for decision in &scatter.decisions {
        let Decision { example, spread, spread_before, standing, .. } = decision;
        let shift = words::spread(example, *spread_before, *spread);
        // With a spread of none, the names may only have been renamed.
        if *standing == Standing::Gathered || (1..*spread_before).contains(spread) {
            review.better.push(format!("It brings a scattered decision together: {shift}."));
        } else if *standing != Standing::Open {
            continue;
        } else if spread > spread_before {
            let said = format!("This change scatters a decision further: {shift}");
            let finding = finding(decision, &said, gains(decision, snapshot)?);
            review.findings.push(finding.graded(Severity::Warning));
        } else if let Some(thread) = take_thread(&mut threads, decision) {
            review.findings.extend(threaded_again(decision, &thread, snapshot));
        }
    }
    words::gap(&scatter)
        .map_or(Ok(()), |gap| Err(Error::new(format!("scattered decisions, since {gap}"))))
}

fn threads(snapshot: &Snapshot) -> Result<Vec<Thread>> {
    let (current, edits) = (snapshot.current()?, snapshot.current_edits()?);
    let files = (0..).map(FileId).zip(edits.iter().map(|(_, edit)| edit)).zip(&current.versions);
    let path = |file: FileId| &current.files[file.index()];
    let (moment, vocabulary) = (snapshot.history()?.changes.len(), snapshot.vocabulary()?);
    let threads = rules::threads_of_change(moment, files, path, &vocabulary);
    Ok(threads.iter().map(|it| (it.names.clone(), it.ids().map(path).cloned().collect())).collect())
}

/// The one that runs most exactly through the decision's files. Any other through them goes with
/// it, so that a decision which overlaps this one does not tell of the same edit.
fn take_thread(threads: &mut Vec<Thread>, decision: &Decision) -> Option<Thread> {
    let inside = |files: &[RelPath]| files.iter().filter(|it| decision.files.contains(it)).count();
    let follows = |(_, files): &mut Thread| {
        let reaches = |side: &RelPath| files.iter().any(|file| side.contains(file));
        inside(files) >= decision.form.fewest_files()
            && match &decision.form {
                Form::Threaded => true,
                Form::Mirrored { sides, .. } => sides.iter().all(reaches),
            }
    };
    threads
        .extract_if(.., follows)
        .max_by_key(|(_, files)| (inside(files), usize::MAX - files.len()))
}

fn threaded_again(
    decision: &Decision,
    (names, files): &Thread,
    snapshot: &Snapshot,
) -> Option<Finding> {
    let first = &files[0];
    let example = mentions(first, &snapshot.source(first)?, |name| names.contains(&name))
        .into_iter()
        .next()?;
    let said = format!(
        "This change scatters a decision further: `{}` goes into {}, as names like `{}` did {} times before",
        example.spelling,
        text::list(words::short_names(files), FILES_NAMED),
        decision.example,
        decision.changes.len(),
    );
    let places = files.iter().filter_map(|file| place(snapshot, file, &[example.name]));
    Some(finding(decision, &said, places.collect()))
}

/// Where the change writes the decision's names outside its files.
fn gains(decision: &Decision, snapshot: &Snapshot) -> Result<Vec<Related>> {
    let names = decision.changes.iter().flat_map(|change| &change.names);
    let names: Vec<_> = names.filter_map(|name| Name::of(name)).collect();
    let mut places = Vec::new();
    for (file, edit) in
        snapshot.current_edits()?.iter().filter(|it| !decision.files.contains(&it.0))
    {
        let came = edit.iter().flat_map(|edit| &edit.came).filter(|name| names.contains(name));
        places.extend(place(snapshot, file, &Vec::from_iter(came.copied())));
    }
    Ok(places)
}

fn place(snapshot: &Snapshot, file: &RelPath, names: &[Name]) -> Option<Related> {
    let mention =
        mentions(file, &snapshot.source(file)?, |name| names.contains(&name)).into_iter().next()?;
    let message = format!("`{}` is added here", mention.spelling);
    Some(Related { path: file.clone(), message, span: Some(Span::line(mention.line - 1)) })
}

fn finding(decision: &Decision, said: &str, related: Vec<Related>) -> Finding {
    let key = &decision.key;
    let message = format!("{said}. Consider declaring such names in one file only");
    with_names(Finding {
        span: related.iter().find(|place| place.path == *key).and_then(|place| place.span),
        related,
        actions: decision.actions(),
        ..Finding::new(SCATTERED, key.clone(), message)
    })
}
