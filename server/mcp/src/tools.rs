//! The command table as tools.

use std::sync::Arc;

use clap::ArgMatches;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};
use tornado_base::{Error, Result, text};
use tornado_workspace::{Arguments, Effect, Entry, Features, Field, FieldKind, Tool};

use crate::answer;

/// A command that declares itself a tool.
#[derive(Clone, Copy)]
pub struct Offer {
    pub entry: &'static Entry,
    pub tool: Tool,
}

pub fn all(features: Features) -> impl Iterator<Item = Offer> {
    features.commands().filter_map(|entry| Some(Offer { entry, tool: entry.tool? }))
}

impl Offer {
    pub fn describe(&self) -> model::Tool {
        let command = self.entry.describe();
        let (mut properties, mut required) = (JsonObject::new(), Vec::new());
        for field in command.fields.iter().filter(|field| self.takes(&field.name)) {
            properties.insert(field.name.clone(), schema_of(field));
            if field.required {
                required.push(&field.name);
            }
        }
        let input = json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        });
        // Records are only ever added to, but reading a goal's metrics may run a program.
        let marks = match self.entry.effect {
            Effect::Reads => ToolAnnotations::new().read_only(true).open_world(false),
            _ => ToolAnnotations::new().read_only(false).destructive(false),
        };
        let about = format!("{}. {}", command.about.trim_end_matches('.'), self.tool.when);
        model::Tool::new(self.tool.name, about, object(input))
            .with_raw_output_schema(object(answer::schema()))
            .with_annotations(marks)
    }

    /// Through the command's own parser, so that arguments mean the same as in a terminal.
    pub fn parse(&self, arguments: &Arguments) -> Result<ArgMatches> {
        let Tool { name, arguments: known, .. } = self.tool;
        match arguments.keys().find(|key| !self.takes(key)) {
            Some(key) => Err(Error::new(format!("{name} has no argument {key:?}"))
                .next(format!("It takes {}", text::list(known, usize::MAX)))),
            None => self.entry.parse(arguments),
        }
    }

    fn takes(&self, argument: &str) -> bool {
        self.tool.arguments.contains(&argument)
    }
}

fn schema_of(field: &Field) -> Value {
    let choices: Vec<_> = field.choices.iter().map(|choice| &choice.value).collect();
    let one = match field.kind {
        FieldKind::Flag => json!({"type": "boolean"}),
        FieldKind::Number => json!({"type": "number"}),
        FieldKind::Text if choices.is_empty() => json!({"type": "string"}),
        FieldKind::Text => json!({"type": "string", "enum": choices}),
    };
    let mut schema = if field.repeats { json!({"type": "array", "items": one}) } else { one };
    schema["description"] = field.help.as_str().into();
    schema
}

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(model::object(schema))
}
