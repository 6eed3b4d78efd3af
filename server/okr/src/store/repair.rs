//! Mends a run, and keeps each file as it was found.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::chain::{Line, lines, seal};
use super::*;
use crate::json::indented;
use crate::rules::{Refusal, Setting};
use crate::state::{FaultKind, Head};
use crate::{Decision, Stop, Turn};

impl Store {
    /// A torn line, a fork, an edited frame and a stale view lose nothing. Giving up records, or
    /// vouching for unchained ones, takes a person.
    pub fn repair(&self, id: &str, setting: &Setting) -> Result<Written<String>> {
        let folder = self.existing(id)?;
        let locks = folder.lock(folder.logs())?;
        let resolve = |_: &str| None;
        let found = Turn::new(folder.load()?, setting, &resolve);
        let faults: Vec<_> = found
            .run
            .faults
            .iter()
            .filter(|fault| fault.kind != FaultKind::Content)
            .cloned()
            .collect();
        let is_forked = faults.iter().any(|fault| fault.kind == FaultKind::Forked);
        let ledger = folder.read(&Log::Ledger.to_string())?.filter(|_| is_forked);
        let clashes = text::list(clashing_units(&ledger.unwrap_or_default()), 10);
        if !clashes.is_empty() {
            let refusal = Refusal::new(
                "units_stay_apart",
                format!("each side of the fork has a different unit called {clashes}"),
                format!(
                    "Keep one side with `git checkout --no-overlay BRANCH -- {}`, then enter the other's work again",
                    Self::path_of(id, "")
                ),
            );
            let decision = Err(Stop::Refused(refusal));
            return Ok(Written { decision, run: found.run, notes: Vec::new() });
        }
        let losses = faults.iter().filter(|fault| {
            matches!(fault.kind, FaultKind::Unchained | FaultKind::Altered | FaultKind::CutShort)
        });
        let losses = text::list(losses, 5);
        let question = format!(
            "Chain the records of {id} anew as they are now, and give up any that are damaged? {losses}"
        );
        let via = match (!losses.is_empty()).then(|| found.confirm(question)).transpose() {
            Ok(via) if !faults.is_empty() => via,
            outcome => {
                return Ok(Written {
                    decision: outcome
                        .and_then(|_| verdict(&found.run, format!("Run {id} needs no repair"))),
                    run: found.run,
                    notes: Vec::new(),
                });
            }
        };

        let mut shelves = (1..).map(|number| format!("repairs/{number}"));
        let shelf = shelves.find(|shelf| !folder.file(shelf).exists()).unwrap_or_default();
        let prefix = folder.path("").as_bytes().len() + 1;
        for file in faults.iter().map(|fault| fault.path.to_text()[prefix..].to_owned()) {
            if let Some(original) = folder.read(&file)? {
                folder.write(&format!("{shelf}/{file}.orig"), original)?;
            }
        }
        for log in locks.keys() {
            let is_faulty =
                |file: String| faults.iter().any(|fault| fault.path == folder.path(&file));
            if is_faulty(log.to_string()) || is_faulty(head_file(log)) {
                let (content, head) =
                    rechain(&folder.read(&log.to_string())?.unwrap_or_default(), found.now);
                folder.write(&log.to_string(), content)?;
                if head.seq > 0 {
                    folder.write_head(log, &head)?
                } else {
                    drop(folder.remove(&head_file(log)))
                }
            }
        }

        let mut turn = Turn::new(folder.load()?, setting, &resolve);
        // The flag for an edited frame goes on record before the edit is undone.
        turn.settle();
        turn.record(
            "store_repair",
            serde_json::json!({"faults": faults, "originals": shelf, "confirmed_via": via}),
        );
        let notes = folder.commit(&locks, &turn)?;
        for (file, copy) in turn.run.copies.iter().filter(|(file, copy)| {
            file.starts_with("frame/") && folder.document(file).as_ref() != Some(copy)
        }) {
            folder.write(file, indented(copy))?;
        }
        let run = folder.load()?;
        let message = format!(
            "Repaired {}. The originals are in {}",
            text::list(faults.iter().map(|fault| &fault.path), 3),
            folder.path(&shelf)
        );
        Ok(Written { decision: verdict(&run, message), run, notes })
    }
}

fn verdict(run: &Run, message: String) -> Decision<String> {
    run.faults.first().map_or(Ok(message), |fault| Err(Stop::Refused(fault.into())))
}

/// The ids that two sides of a fork each gave to a unit of their own. One chain would fuse them.
fn clashing_units(ledger: &[u8]) -> BTreeSet<String> {
    let (mut parents, mut defined, mut clashes) = (HashMap::new(), HashMap::new(), BTreeSet::new());
    for (.., line) in lines(ledger) {
        let Line::Sealed(record) = line else { continue };
        let hash = record.head.record_hash;
        let is_new = parents.insert(hash.clone(), record.prev_hash.into_owned()).is_none();
        let title = record.payload.object(&["unit"]).text(&["decision_target", "statement"]);
        let Some(id) = record.payload.string(&["node_id"]).filter(|_| is_new && title.is_some())
        else {
            continue;
        };
        let unit = record.payload.raw("unit").and_then(canonical_text);
        if let Some((rival, other)) =
            defined.insert(id.to_lowercase(), (hash.clone(), unit.clone()))
            && other != unit
            && !std::iter::successors(Some(&hash), |hash| parents.get(*hash))
                .any(|hash| *hash == rival)
        {
            clashes.insert(id);
        }
    }
    clashes
}

/// Keeps the log as it is up to its first fault, and chains what is whole after that in order of time.
fn rechain(log: &[u8], now: Timestamp) -> (Vec<u8>, Head) {
    let (mut seen, mut records) = (HashSet::new(), Vec::new());
    for (_, bytes, line) in lines(log) {
        match line {
            Line::Sealed(sealed) if seen.insert(sealed.head.record_hash.clone()) => {
                records.push((
                    sealed.at,
                    canonical_text(sealed.raw_payload),
                    Some((sealed.prev_hash, sealed.head, bytes)),
                ));
            }
            Line::Bare(_) => {
                records.push((now, canonical_text(&String::from_utf8_lossy(bytes)), None))
            }
            _ => {}
        }
    }
    let is_in_place = |(index, (.., link)): (usize, &(_, _, Option<(_, Head, _)>))| {
        link.as_ref().is_some_and(|(_, head, _)| head.seq == index as u64 + 1)
    };
    let whole = records.iter().enumerate().take_while(|entry| is_in_place(*entry)).count();
    let first_rival = records[whole..]
        .iter()
        .filter_map(|(.., link)| Some(link.as_ref()?.1.seq.saturating_sub(1) as usize))
        .min();
    records[first_rival.unwrap_or(whole).min(whole)..].sort_by_key(|(at, ..)| *at);

    let (mut content, mut head) = (Vec::new(), Head::default());
    for (at, payload, link) in records {
        match (link, payload) {
            (Some((prev_hash, own, bytes)), _)
                if prev_hash == head.record_hash && own.seq == head.seq + 1 =>
            {
                content.extend([bytes, b"\n"].concat());
                head = own;
            }
            (_, Some(payload)) => content.extend(seal(&mut head, &payload, at).into_bytes()),
            (_, None) => {}
        }
    }
    (content, head)
}
