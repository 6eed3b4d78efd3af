//! Keeping each file in the language that it had.
//!
//! Helix moves every language that `languages.toml` names to the end of its list, and gives an
//! extension to the last that claims it. So naming `scala` would take `.sc` from SuperCollider.
//! Naming the other language again afterwards, and no more, gives it back.

use toml_edit::TableLike;

use super::languages::{SERVERS, name_of};

/// Languages that share an extension or a `#!` line. Left alone, the last of each gets it.
const RIVALS: [&[&str]; 3] = [
    &["haskell", "haskell-literate"],
    &["php", "pascal", "sourcepawn"],
    &["scala", "supercollider"],
];

/// The languages to name again, and the entry to put them after. `ready` is those that setup
/// adds, in its order.
pub fn to_name_again(
    entries: &[&mut dyn TableLike],
    ready: &[String],
    is_known: impl Fn(&str) -> bool,
) -> Option<(usize, Vec<String>)> {
    let added = added_by_setup(entries, ready)?;
    let names: Vec<_> = entries.iter().map(|entry| name_of(*entry)).collect();
    let mut again: Vec<String> = Vec::new();
    for rivals in RIVALS {
        let winner = rivals[rivals.len() - 1];
        if names[added.clone()].iter().any(|name| name == rivals[0]) && is_known(winner) {
            again.push(winner.into());
        }
    }
    // The user's own entries had the last word before.
    for (entry, name) in entries.iter().zip(&names).take(added.start) {
        let has_rivals = RIVALS.concat().contains(&name.as_str());
        if has_rivals || entry.contains_key("file-types") || entry.contains_key("shebangs") {
            again.retain(|other| other != name);
            again.push(name.clone());
        }
    }
    again.retain(|name| !names[added.end..].contains(name));
    Some((added.end - 1, again))
}

/// The longest run of entries that hold only servers and are in the ready file's order.
fn added_by_setup(
    entries: &[&mut dyn TableLike],
    ready: &[String],
) -> Option<std::ops::Range<usize>> {
    let place = |entry: &&mut dyn TableLike| {
        let is_plain = entry.len() == 2 && entry.contains_key(SERVERS);
        ready.iter().position(|name| is_plain && *name == name_of(*entry))
    };
    let places: Vec<_> = entries.iter().map(place).enumerate().collect();
    let runs = places.chunk_by(|(_, one), (_, next)| one.is_some() && one < next);
    let run = runs.filter(|run| run[0].1.is_some()).max_by_key(|run| run.len())?;
    Some(run[0].0..run[0].0 + run.len())
}
