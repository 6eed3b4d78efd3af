//! Arguments as editors send them: one JSON object, or one string as the command line would take.
//! Both go through the command's own parser, so they mean the same as in a terminal.

use std::any::TypeId;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};
use serde::Serialize;
use serde_json::Value;
use tornado_base::{Error, Result};

use crate::command::usage_error;
use crate::{Choice, Entry};

/// By name. A null stands for "ask the user".
pub type Arguments = serde_json::Map<String, Value>;

/// A command, as an editor's palette and completion need to know it.
#[derive(Serialize)]
pub struct Description {
    pub id: String,
    pub words: &'static str,
    pub title: Option<&'static str>,
    /// False for one that a palette leaves out, since no project has a use for it yet.
    pub listed: bool,
    pub about: String,
    pub fields: Vec<Field>,
}

/// One argument, as a prompt or a form needs to know it.
#[derive(Clone, Debug, Serialize)]
pub struct Field {
    pub name: String,
    /// `--flag`, or None for one that goes by its place.
    pub flag: Option<String>,
    pub help: String,
    pub kind: FieldKind,
    pub required: bool,
    pub repeats: bool,
    /// If there are any, no other value is accepted.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    Number,
    Flag,
}

impl Field {
    fn of(argument: &Arg) -> Self {
        let numbers = [
            TypeId::of::<f64>(),
            TypeId::of::<usize>(),
            TypeId::of::<std::num::NonZeroUsize>(),
            TypeId::of::<u32>(),
            TypeId::of::<u64>(),
            TypeId::of::<i64>(),
        ];
        let kind = match argument.get_action() {
            ArgAction::SetTrue => FieldKind::Flag,
            _ if numbers.iter().any(|number| argument.get_value_parser().type_id() == *number) => {
                FieldKind::Number
            }
            _ => FieldKind::Text,
        };
        let help = |help: Option<&clap::builder::StyledStr>| {
            help.map(ToString::to_string).unwrap_or_default()
        };
        let choices =
            argument.get_possible_values().into_iter().filter(|value| !value.is_hide_set());
        Self {
            name: argument.get_id().to_string(),
            flag: argument.get_long().map(|long| format!("--{long}")),
            help: help(argument.get_help()),
            kind,
            required: argument.is_required_set(),
            repeats: matches!(argument.get_action(), ArgAction::Append),
            choices: choices
                .map(|value| Choice::new(value.get_name(), help(value.get_help())))
                .collect(),
        }
    }

    fn is_called(&self, key: &str) -> bool {
        let key = key.replace('_', "-");
        self.name.replace('_', "-") == key
            || self.flag.as_ref().is_some_and(|flag| flag[2..] == key)
    }
}

impl Entry {
    pub fn describe(&self) -> Description {
        let about = self.parser().get_about().map(ToString::to_string).unwrap_or_default();
        Description {
            id: self.id(),
            words: self.words,
            title: self.title,
            listed: self.listed_if.is_none(),
            about,
            fields: self.fields(),
        }
    }

    pub fn fields(&self) -> Vec<Field> {
        self.parser().get_arguments().map(Field::of).collect()
    }

    /// Reads what would follow the command's words in a terminal. Some may still be missing.
    pub fn arguments_from_line(&self, line: &str) -> Result<Arguments> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let escaped = if cfg!(windows) { &line.replace('\\', r"\\") } else { line };
        let words = shlex::split(escaped)
            .ok_or_else(|| Error::new(format!("a quotation is not closed in: {line}")))?;
        let matches = self.lenient_parser().try_get_matches_from(words).map_err(usage_error)?;
        let given = self
            .fields()
            .into_iter()
            .filter(|field| matches.value_source(&field.name) == Some(ValueSource::CommandLine));
        let entry = |field: Field| {
            let mut values = matches
                .get_raw(&field.name)
                .into_iter()
                .flatten()
                .map(|value| Value::from(value.to_string_lossy()));
            let value = match field.kind {
                FieldKind::Flag => true.into(),
                _ if field.repeats => values.collect(),
                _ => values.next().unwrap_or_default(),
            };
            (field.name, value)
        };
        Ok(given.map(entry).collect())
    }

    /// The same arguments, each under its field's own name and not its flag's.
    pub fn by_name(&self, arguments: Arguments) -> Arguments {
        let fields = self.fields();
        let renamed = |(key, value): (String, Value)| {
            let field = fields.iter().find(|field| field.is_called(&key));
            (field.map_or(key, |field| field.name.clone()), value)
        };
        arguments.into_iter().map(renamed).collect()
    }

    /// The arguments of a command that was given none: those worth asking for.
    pub fn blank_arguments(&self) -> Arguments {
        self.asks.iter().map(|name| ((*name).into(), Value::Null)).collect()
    }

    /// Finds fault with the arguments that are there, but not with those that are missing.
    pub fn check_so_far(&self, arguments: &Arguments) -> Result<()> {
        self.lenient_parser()
            .try_get_matches_from(self.words_of(arguments)?)
            .map(drop)
            .map_err(usage_error)
    }

    pub fn parse(&self, arguments: &Arguments) -> Result<ArgMatches> {
        self.bare_parser().try_get_matches_from(self.words_of(arguments)?).map_err(usage_error)
    }

    fn bare_parser(&self) -> clap::Command {
        self.parser().no_binary_name(true).disable_help_flag(true)
    }

    fn lenient_parser(&self) -> clap::Command {
        self.bare_parser().mut_args(|argument| argument.required(false))
    }

    fn words_of(&self, arguments: &Arguments) -> Result<Vec<String>> {
        let fields = self.fields();
        if let Some(unknown) =
            arguments.keys().find(|key| !fields.iter().any(|field| field.is_called(key)))
        {
            let known =
                tornado_base::text::list(fields.iter().map(|field| &field.name), usize::MAX);
            let next =
                if known.is_empty() { "It takes none".into() } else { format!("It takes {known}") };
            return Err(
                Error::new(format!("{} has no argument {unknown:?}", self.words)).next(next)
            );
        }
        let (mut flags, mut by_place) = (Vec::new(), vec!["--".to_owned()]);
        for field in &fields {
            let given =
                arguments.iter().filter(|(key, _)| field.is_called(key)).map(|(_, value)| value);
            for value in given.flat_map(|value| {
                value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
            }) {
                let text = match value {
                    Value::Null => continue,
                    Value::String(text) => text.clone(),
                    Value::Bool(_) | Value::Number(_) => value.to_string(),
                    _ => {
                        return Err(Error::new(format!(
                            "{} takes text or a number, not {value}",
                            field.name
                        )));
                    }
                };
                match (&field.flag, field.kind, text.as_str()) {
                    (Some(_), FieldKind::Flag, "false") => {}
                    (Some(flag), FieldKind::Flag, "true") => flags.push(flag.clone()),
                    (Some(flag), ..) => flags.push(format!("{flag}={text}")),
                    (None, ..) => by_place.push(text),
                }
            }
        }
        flags.append(&mut by_place);
        Ok(flags)
    }
}
