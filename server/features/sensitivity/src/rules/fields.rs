//! Taking values out of a table, with messages in the model's terms.

use tornado_base::text;

use crate::diagnostics;
use crate::rules::document::{Node, Value};
use crate::rules::problem::{Place, Problems, quoted};

/// A table's known keys, however they were capitalised or padded. A null is no value.
pub(crate) struct Fields<'n> {
    /// What messages call it, such as `the driver cac`.
    pub owner: String,
    place: Place,
    given: Vec<(&'static str, &'n Node)>,
}

impl<'n> Fields<'n> {
    pub fn of(
        node: &'n Node,
        owner: &str,
        keys: &[&'static str],
        problems: &mut Problems,
    ) -> Option<Self> {
        let known = || text::list(keys.iter().filter(|key| !key.starts_with('$')), usize::MAX);
        let Value::Table(entries) = &node.value else {
            let message = format!("{owner} has to be a table with the keys {}", known());
            return problems.fail(&node.place, message);
        };
        let mut given: Vec<(_, &Node)> = Vec::new();
        for entry in entries {
            match keys.iter().find(|key| key.eq_ignore_ascii_case(entry.key.trim())) {
                None => {
                    let ignored = quoted(&entry.key);
                    let message =
                        format!("{ignored} is ignored: the keys of {owner} are {}", known());
                    problems.warn(diagnostics::UNUSED, &entry.place, message);
                    let is_free = |key: &&str| entries.iter().all(|other| other.key != *key);
                    if let Some(key) = text::meant(&entry.key, keys.iter().copied().filter(is_free))
                    {
                        problems.mend(&entry.place, &entry.key, key);
                    }
                }
                Some(key) if given.iter().any(|(earlier, _)| earlier == key) => {
                    problems.error(&entry.place, format!("{key} is given twice. Remove one"));
                }
                Some(key) => given.push((*key, &entry.node)),
            }
        }
        given.retain(|(_, node)| !matches!(node.value, Value::Null));
        // The opening bracket, rather than all that it holds.
        let place = node.place.start..node.place.end.min(node.place.start + 1);
        Some(Self { owner: owner.into(), place, given })
    }

    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.given.iter().find(|(given, _)| *given == key).map(|(_, node)| *node)
    }

    pub fn require(&self, key: &str, problems: &mut Problems) -> Option<&'n Node> {
        self.get(key)
            .or_else(|| problems.fail(&self.place, format!("{} has no {key}. Add it", self.owner)))
    }

    /// Trimmed. None if it is missing or blank.
    pub fn text(&self, key: &str, problems: &mut Problems) -> Option<(String, Place)> {
        let node = self.get(key)?;
        match &node.value {
            Value::Text(text) if text.trim().is_empty() => None,
            Value::Text(text) => Some((text.trim().into(), node.place.clone())),
            _ => self.wrong(key, node, "text in quotes", problems),
        }
    }

    pub fn required_text(&self, key: &str, problems: &mut Problems) -> Option<(String, Place)> {
        let node = self.require(key, problems)?;
        if matches!(&node.value, Value::Text(text) if text.trim().is_empty()) {
            return problems.fail(&node.place, format!("the {key} of {} is empty", self.owner));
        }
        self.text(key, problems)
    }

    pub fn number(&self, key: &str, problems: &mut Problems) -> Option<(f64, Place)> {
        let node = self.require(key, problems)?;
        let number = match &node.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        match number.filter(|number| number.is_finite()) {
            Some(number) => Some((number, node.place.clone())),
            None => self.wrong(key, node, "a finite number, such as 1200 or 0.72", problems),
        }
    }

    pub fn flag(&self, key: &str, problems: &mut Problems) -> bool {
        let flag = self.get(key).and_then(|node| match node.value {
            Value::Flag(flag) => Some(flag),
            _ => self.wrong(key, node, "true or false", problems),
        });
        flag.unwrap_or(false)
    }

    fn wrong<T>(&self, key: &str, node: &Node, wanted: &str, problems: &mut Problems) -> Option<T> {
        problems.fail(&node.place, format!("the {key} of {} has to be {wanted}", self.owner))
    }
}
