//! JSON and TOML as one tree, in which every value knows its place.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use toml::Spanned;
use toml::de::DeValue;
use tornado_base::Position;
use tornado_base::text::is_conflict_marker;

use crate::rules::SIZE_LIMIT;
use crate::rules::problem::{Place, Problems};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Toml,
}

pub(crate) struct Node {
    pub place: Place,
    pub value: Value,
}

pub(crate) enum Value {
    Text(String),
    Number(f64),
    Flag(bool),
    List(Vec<Node>),
    Table(Vec<Entry>),
    Null,
    /// A date, or a number that cannot be held.
    Other,
}

pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

pub(crate) fn parse(text: &str, syntax: Syntax, problems: &mut Problems) -> Option<Node> {
    if text.len() as u64 > SIZE_LIMIT {
        let message =
            format!("the model is over the limit of {}", tornado_base::text::size(SIZE_LIMIT));
        return problems.fail(&(0..0), message);
    }
    match syntax {
        Syntax::Json => {
            match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
                Ok(parsed) => {
                    let empty = Node { place: 0..0, value: Value::Null };
                    Some(parsed.value.as_ref().map_or(empty, from_json))
                }
                Err(error) => refuse(
                    problems,
                    &(error.range().start..error.range().end),
                    format!("this is not JSON: {}", error.kind()),
                ),
            }
        }
        Syntax::Toml => match toml::de::DeTable::parse(text) {
            Ok(table) => Some(from_toml(&Spanned::new(0..0, DeValue::Table(table.into_inner())))),
            Err(error) => refuse(
                problems,
                &error.span().unwrap_or_default(),
                format!("this is not TOML: {}", error.message().trim().replace('\n', "; ")),
            ),
        },
    }
}

fn refuse(problems: &mut Problems, place: &Place, message: String) -> Option<Node> {
    let line = problems.text.lines().nth(Position::at(problems.text, place.start).line as usize);
    if line.is_some_and(is_conflict_marker) {
        return problems.fail(place, "this is a merge conflict marker. Resolve the conflict");
    }
    problems.fail(place, message)
}

fn from_json(json: &ast::Value) -> Node {
    let entry = |property: &ast::ObjectProp| Entry {
        key: property.name.as_str().into(),
        place: property.name.start()..property.name.end(),
        node: from_json(&property.value),
    };
    let value = match json {
        ast::Value::StringLit(text) => Value::Text(text.value.to_string()),
        ast::Value::NumberLit(number) => number.value.parse().map_or(Value::Other, Value::Number),
        ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
        ast::Value::Array(list) => Value::List(list.elements.iter().map(from_json).collect()),
        ast::Value::Object(table) => Value::Table(table.properties.iter().map(entry).collect()),
        ast::Value::NullKeyword(_) => Value::Null,
    };
    Node { place: json.start()..json.end(), value }
}

fn from_toml(toml: &Spanned<DeValue>) -> Node {
    let value = match toml.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or(Value::Other, |number| Value::Number(number as f64)),
        DeValue::Float(number) => number.as_str().parse().map_or(Value::Other, Value::Number),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Array(list) => Value::List(list.iter().map(from_toml).collect()),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| Entry {
                key: key.get_ref().to_string(),
                place: key.span(),
                node: from_toml(value),
            });
            Value::Table(entries.collect())
        }
        DeValue::Datetime(_) => Value::Other,
    };
    Node { place: toml.span(), value }
}
