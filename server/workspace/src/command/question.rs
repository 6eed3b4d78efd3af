//! What a command asks a person for, in its own words. Prompts and forms both come from this.

use serde::Serialize;
use serde_json::Value;
use tornado_base::Result;

use crate::{Arguments, Context, Entry, Field};

/// ```text
/// Question::new("value", format!("What does {source} show for {metric}?")).needed()
/// ```
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The name of the command's field. A question for one that it lacks is passed over.
    pub argument: String,
    /// Empty for the words of the argument's help.
    pub words: String,
    /// Best first.
    pub choices: Vec<Choice>,
    /// Whether nothing but a choice will do.
    pub is_closed: bool,
    pub need: Need,
    pub count: Count,
    /// What the box holds at first.
    pub initial: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    pub value: String,
    pub detail: String,
}

/// When an argument that has no value is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Need {
    /// If the parser requires it, or the action or [`Command::ASKS`](crate::Command::ASKS) names it.
    #[default]
    Usual,
    /// Always, and an empty answer will not do.
    Needed,
    /// Whenever anything else is, and an empty answer will do.
    Optional,
    Never,
}

/// How many values a question gives its argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Count {
    #[default]
    One,
    /// Any of the choices, by ticking them.
    Ticked,
    /// One after another, until an answer is empty.
    Repeated,
    /// One among others of a repeating argument: this text, with the answer after it.
    After(String),
}

impl Choice {
    pub fn new(value: impl ToString, detail: impl Into<String>) -> Self {
        Self { value: value.to_string(), detail: detail.into() }
    }
}

impl Question {
    pub fn new(argument: &str, words: impl Into<String>) -> Self {
        Self { argument: argument.into(), words: words.into(), ..Self::default() }
    }

    /// Anything else may be typed too.
    pub fn suggesting(self, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self { choices: choices.into_iter().collect(), ..self }
    }

    /// Nothing else may be typed.
    pub fn among(self, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self { is_closed: true, ..self.suggesting(choices) }
    }

    /// For an argument that may be left out when there is only one: needed among several, and
    /// otherwise not asked.
    pub fn which(self, choices: impl IntoIterator<Item = Choice>) -> Self {
        let question = self.among(choices);
        if question.choices.len() > 1 { question.needed() } else { question.never() }
    }

    pub fn needed(self) -> Self {
        Self { need: Need::Needed, ..self }
    }

    pub fn optional(self) -> Self {
        Self { need: Need::Optional, ..self }
    }

    pub fn never(self) -> Self {
        Self { need: Need::Never, ..self }
    }

    pub fn ticked(self) -> Self {
        Self { count: Count::Ticked, ..self }
    }

    pub fn repeated(self) -> Self {
        Self { count: Count::Repeated, ..self }
    }

    /// With `after("bugs=")`, the answer 3 adds `bugs=3`. Give one such question for each value.
    pub fn after(self, start: impl Into<String>) -> Self {
        Self { count: Count::After(start.into()), ..self }
    }

    pub fn starting_as(self, initial: impl ToString) -> Self {
        Self { initial: initial.to_string(), ..self }
    }

    pub fn is_answered(&self, arguments: &Arguments) -> bool {
        let values = Answers(arguments).all(&self.argument);
        match &self.count {
            Count::After(start) => values.iter().any(|value| value.starts_with(start)),
            _ => arguments.get(&self.argument).is_some_and(|value| !value.is_null()),
        }
    }

    pub fn record(&self, answer: &str, arguments: &mut Arguments) {
        let mut values = Answers(arguments).all(&self.argument);
        let value = match &self.count {
            Count::One => answer.into(),
            Count::Ticked | Count::Repeated => {
                values.push(answer.into());
                values.into()
            }
            Count::After(start) => {
                values.push(format!("{start}{}", answer.trim()));
                values.into()
            }
        };
        arguments.insert(self.argument.clone(), value);
    }

    /// Fills in what the command left to its parser.
    fn completed(mut self, field: &Field) -> Self {
        if self.words.is_empty() {
            self.words = field.help.clone();
        }
        if !self.is_closed {
            let is_new = |it: &&Choice| self.choices.iter().all(|own| own.value != it.value);
            let others: Vec<_> = field.choices.iter().filter(is_new).cloned().collect();
            self.choices.extend(others);
            self.is_closed = !field.choices.is_empty();
        }
        if field.required && self.need == Need::Usual {
            self.need = Need::Needed;
        }
        self
    }
}

/// The arguments so far, by the names of the command's fields.
#[derive(Clone, Copy)]
pub struct Answers<'a>(pub &'a Arguments);

impl Answers<'_> {
    pub fn text(&self, argument: &str) -> Option<&str> {
        self.0.get(argument)?.as_str()
    }

    /// Each value as it would be typed, whether the argument repeats or not.
    pub fn all(&self, argument: &str) -> Vec<String> {
        let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        match self.0.get(argument) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(values)) => values.iter().map(typed).collect(),
            Some(value) => vec![typed(value)],
        }
    }

    pub fn has(&self, argument: &str) -> bool {
        !self.all(argument).is_empty()
    }
}

impl Entry {
    /// A question for every argument, answered or not, in the order of asking.
    pub fn questions(&self, known: &Arguments, context: &Context) -> Result<Vec<Question>> {
        self.check_so_far(known)?;
        Ok(self.with_the_rest((self.questions)(&Answers(known), context)?))
    }

    /// Adds a question for each argument that has none among `own`.
    pub fn with_the_rest(&self, mut own: Vec<Question>) -> Vec<Question> {
        let fields = self.fields();
        for field in &fields {
            if own.iter().all(|question| question.argument != field.name) {
                own.push(Question::new(&field.name, ""));
            }
        }
        let completed = |question: Question| {
            let field = fields.iter().find(|field| field.name == question.argument)?;
            Some(question.completed(field))
        };
        own.into_iter().filter_map(completed).collect()
    }
}
