//! Where a record names a unit or a move.

use serde_json::Value;
use tornado_base::words;

use super::moved::Name;
use crate::rules::state::MOVE_SCOPE;

words!(Named { Unit = "unit", Move = "move" });

impl Named {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Unit => "work item",
            Self::Move => "step",
        }
    }
}

/// The name to use in place of one, if there is another.
pub(super) type NewName<'a> = &'a dyn Fn(Named, &str) -> Option<String>;

/// A unit's id is the same in any letter case, and a move's key is not.
pub(super) fn key(named: Named, name: &str) -> (Named, String) {
    (named, if named == Named::Unit { name.to_ascii_lowercase() } else { name.into() })
}

/// Prose is left as it was written.
pub(super) fn renamed(payload: &Value, new_name: NewName) -> Value {
    let mut payload = payload.clone();
    rename(&mut payload, new_name);
    payload
}

/// With each of these names changed, one after the other.
pub(super) fn renamed_in_turn(payload: &Value, names: &[Name]) -> Value {
    let mut payload = payload.clone();
    for (kind, from, to) in names {
        rename(&mut payload, &|named, name| {
            (key(named, name) == key(*kind, from)).then(|| to.clone())
        });
    }
    payload
}

fn rename(payload: &mut Value, new_name: NewName) {
    let unit = |id: &str| new_name(Named::Unit, id);
    // The scope of this flag is a metric.
    let has_scope = payload["type"] != "breaking";
    for (key, value) in payload.as_object_mut().into_iter().flatten() {
        let text = value.as_str().unwrap_or_default();
        let renamed = match key.as_str() {
            "node_id" | "unit_id" | "from_node" | "to_node" | "source_dkr" | "linked_ckr"
            | "reducing_dkr" => unit(text),
            "idempotency_key" => new_name(Named::Move, text),
            "conclusion_id" => {
                text.strip_suffix("-checkpoint").and_then(unit).map(|id| id + "-checkpoint")
            }
            "edge_id" => edge_id(text, new_name),
            "scope" if has_scope => scope(text, new_name),
            "flag_id" if has_scope => flag_id(text, new_name),
            "unit" | "request" | "uncertainty_5why" => {
                rename(value, new_name);
                None
            }
            "hypotheses" | "est_overrun_ratio" => {
                if let Value::Object(by_unit) = value {
                    let members = std::mem::take(by_unit).into_iter();
                    by_unit.extend(members.map(|(id, value)| (unit(&id).unwrap_or(id), value)));
                }
                None
            }
            _ => None,
        };
        if let Some(renamed) = renamed {
            *value = renamed.into();
        }
    }
}

/// `FROM:RELATION:TO`.
fn edge_id(id: &str, new_name: NewName) -> Option<String> {
    let (from, rest) = id.split_once(':')?;
    let (relation, to) = rest.split_once(':')?;
    let [from, to] = [from, to].map(|id| new_name(Named::Unit, id).unwrap_or(id.into()));
    Some(format!("{from}:{relation}:{to}"))
}

fn scope(scope: &str, new_name: NewName) -> Option<String> {
    match scope.strip_prefix(MOVE_SCOPE) {
        Some(key) => Some(format!("{MOVE_SCOPE}{}", new_name(Named::Move, key)?)),
        None => new_name(Named::Unit, scope),
    }
}

/// `KIND:SCOPE`, or `KIND:SCOPE:N` for a later one.
fn flag_id(id: &str, new_name: NewName) -> Option<String> {
    let (kind, rest) = id.split_once(':')?;
    let rest = scope(rest, new_name).or_else(|| {
        let (about, ordinal) = rest.rsplit_once(':')?;
        Some(format!("{}:{ordinal}", scope(about, new_name)?))
    })?;
    Some(format!("{kind}:{rest}"))
}
