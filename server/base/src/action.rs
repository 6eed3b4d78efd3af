//! A command on offer: a button in an editor, a command line anywhere else.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

/// A command to offer, with the arguments already known. Editors ask for any that it lacks.
///
/// Make one with `tornado_workspace::action!`, which checks both against the command's type.
/// It is cheap to copy, since each file of a finding offers it again.
#[derive(Clone, Debug, Serialize)]
pub struct Action {
    pub title: String,
    /// The command's words, such as `hunt probe`.
    pub command: &'static str,
    /// By name. A null is asked for, even if the command could do without it.
    pub arguments: Arc<Map<String, Value>>,
    /// The same with a usual answer filled in, for an editor that cannot ask.
    #[serde(skip)]
    pub shortcuts: Arc<[Action]>,
    /// Adds the command's arguments to a parser.
    #[serde(skip)]
    pub define: fn(clap::Command) -> clap::Command,
}

impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        (&self.title, self.command, &self.arguments)
            == (&other.title, other.command, &other.arguments)
    }
}

impl Eq for Action {}

impl Action {
    /// The argument that [`Self::then`] adds, which is the editor's and not the command's.
    pub const THEN: &str = "then";

    /// For a command with no arguments, whose type cannot be named from where it is offered.
    pub fn bare(title: impl Into<String>, command: &'static str) -> Self {
        let (arguments, shortcuts) = Default::default();
        Self { title: title.into(), command, arguments, shortcuts, define: |parser| parser }
    }

    /// Has an editor offer `next` with this one's result, which knows nothing of why it was run.
    #[must_use]
    pub fn then(mut self, next: &Self) -> Self {
        Arc::make_mut(&mut self.arguments).insert(Self::THEN.into(), serde_json::json!(next));
        self
    }

    /// Its title, without the dots that promise a question.
    pub fn label(&self) -> &str {
        self.title.trim_end_matches('…')
    }

    /// What to type in a shell. A word in capitals stands for what an editor would ask for.
    pub fn command_line(&self) -> String {
        let (mut by_place, mut flags) = (Vec::new(), Vec::new());
        for argument in (self.define)(clap::Command::new("")).get_arguments() {
            let name = argument.get_id().as_str();
            let values = match self.arguments.get(name) {
                Some(Value::Array(values)) => values.as_slice(),
                Some(value) => std::slice::from_ref(value),
                None if argument.is_required_set() => &[Value::Null],
                None => &[],
            };
            for value in values {
                let word = match value {
                    Value::Null => {
                        let shown = argument.get_value_names().and_then(<[_]>::first);
                        shown.map_or(name, |it| it.as_str()).to_uppercase()
                    }
                    Value::String(text) => shlex::try_quote(text).unwrap_or_default().into(),
                    other => other.to_string(),
                };
                match argument.get_long() {
                    None => by_place.push(word),
                    Some(_) if *value == false => {}
                    Some(long) if !argument.get_action().takes_values() => {
                        flags.push(format!("--{long}"))
                    }
                    Some(long) if word.starts_with('-') => flags.push(format!("--{long}={word}")),
                    Some(long) => flags.push(format!("--{long} {word}")),
                }
            }
        }
        let rest = match by_place.iter().any(|word| word.starts_with('-')) {
            true => [flags, vec!["--".into()], by_place].concat(),
            false => [by_place, flags].concat(),
        };
        format!("tornado {} {}", self.command, rest.join(" ")).trim_end().into()
    }
}

#[cfg(test)]
mod tests {
    use clap::Args;
    use serde_json::json;

    use super::*;

    #[derive(Args)]
    struct Sample {
        area: String,
        #[arg(long, value_name = "TEXT")]
        find: Vec<String>,
        #[arg(long)]
        all: bool,
    }

    #[test]
    fn a_command_line_can_be_pasted_into_a_shell() {
        for (arguments, rest) in [
            (json!({}), "AREA"),
            (json!({"area": "a b", "find": null, "all": true}), "'a b' --find TEXT --all"),
            (
                json!({"area": "-a", "find": ["-1", "$x"], "all": false}),
                "--find=-1 --find '$x' -- -a",
            ),
        ] {
            let arguments = serde_json::from_value(arguments).unwrap();
            let action =
                Action { arguments, define: Sample::augment_args, ..Action::bare("", "go") };
            assert_eq!(action.command_line(), format!("tornado go {rest}"));
        }
    }
}
