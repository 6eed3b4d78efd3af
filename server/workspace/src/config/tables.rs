//! The keys of `tornado.toml`: those that every feature shares, and a table for each that has one.

use std::any::Any;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};
use tornado_base::text::is_conflict_marker;
use tornado_base::{Finding, Span};

use super::mistake;
use crate::Features;

type Table = Box<dyn Any + Send + Sync>;

/// A feature's table in `tornado.toml`.
pub struct Settings {
    key: &'static str,
    parse: fn(Spanned<DeValue>) -> Result<Table, toml::de::Error>,
    schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Settings {
    /// Every key of `T` has to be optional.
    pub const fn at<T: Any + DeserializeOwned + JsonSchema + Send + Sync>(
        key: &'static str,
    ) -> Self {
        Self {
            key,
            parse: |table| Ok(Box::new(T::deserialize(ValueDeserializer::from(table))?)),
            schema: SchemaGenerator::subschema_for::<T>,
        }
    }
}

/// tornado's configuration. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "tornado.toml")]
pub struct Config {
    /// The branch that work is measured against. By default, the nearest of `origin/HEAD`, main, master, trunk and develop.
    pub base: Option<String>,

    pub history: tornado_history::config::Config,

    #[serde(skip)]
    tables: Vec<Table>,
    #[serde(skip)]
    text: String,
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Config {
    /// A feature's own table.
    pub fn of<T: Any>(&self) -> &T {
        let table = self.tables.iter().find_map(|table| table.downcast_ref());
        table.expect("a feature declares its settings")
    }

    /// # Errors
    /// The first mistake, at its place.
    pub fn parse(text: &str, features: Features) -> Result<Self, Box<Finding>> {
        let placed = |bytes: Option<_>, message: &str| {
            let span = bytes.map(|bytes| Span::of(text, bytes));
            let line = span.and_then(|span| text.lines().nth(span.start.line as usize));
            let message = if line.is_some_and(is_conflict_marker) {
                "this is a merge conflict marker".into()
            } else {
                message.trim().replace('\n', "; ")
            };
            Box::new(Finding { span, ..mistake(message) })
        };
        let refusal = |error: toml::de::Error| placed(error.span(), error.message());
        let mut root = DeTable::parse(text).map_err(refusal)?;
        let (mut tables, mut keys) = (Vec::new(), vec!["base", "history"]);
        for settings in features.settings() {
            let table = root.get_mut().remove(settings.key);
            let empty = || Spanned::new(0..0, DeValue::Table(DeTable::new()));
            tables.push((settings.parse)(table.unwrap_or_else(empty)).map_err(refusal)?);
            keys.push(settings.key);
        }
        if let Some(key) = root.get_ref().keys().find(|key| !keys.contains(&&**key.get_ref())) {
            let message = format!("unknown field `{key}`, expected one of `{}`", keys.join("`, `"));
            return Err(placed(Some(key.span()), &message));
        }
        let shared = Self::deserialize(Deserializer::from(root)).map_err(refusal)?;
        Ok(Self { tables, text: text.into(), ..shared })
    }

    pub fn schema(features: Features) -> serde_json::Value {
        let mut generator = schemars::generate::SchemaSettings::draft07().into_generator();
        let table = |settings: Settings| (settings.key, (settings.schema)(&mut generator));
        let tables: Vec<_> = features.settings().map(table).collect();
        let mut schema = generator.into_root_schema_for::<Self>().to_value();
        for (key, table) in tables {
            schema["properties"][key] = table.into();
        }
        schema
    }
}
