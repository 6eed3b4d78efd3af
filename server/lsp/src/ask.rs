//! Asking the user for what a command lacks, in an editor that can prompt.

use std::sync::Arc;

use lsp_types::{MessageActionItem, MessageType};
use serde_json::json;
use tornado_base::{Context as _, Result};
use tornado_workspace::command::{Count, Need};
use tornado_workspace::{Arguments, Choice, Context, Entry, FieldKind, Question};

use crate::extensions::{Prompt, Prompted};
use crate::state::State;
use crate::{interview, show};

const DONE: &str = "Done";
const ALL: &str = "All";

/// Asks the open questions one by one. False if the user gave up.
pub(crate) async fn complete(
    state: &State,
    entry: &'static Entry,
    mut questions: Vec<Question>,
    arguments: &mut Arguments,
    context: &Arc<Context>,
) -> Result<bool> {
    let key = |question: &Question| (question.argument.clone(), question.count.clone());
    let (mut left_empty, mut repeating) = (Vec::new(), None);
    loop {
        let is_next = |question: &&Question| {
            let is_again = repeating == Some(key(question)) && question.need != Need::Never;
            (is_again || interview::is_open(question, arguments))
                && (question.need == Need::Needed && !question.is_answered(arguments)
                    || !left_empty.contains(&key(question)))
        };
        let Some(question) = questions.iter().find(is_next).cloned() else { return Ok(true) };
        let mut shown = prompted(entry, &question, arguments);
        loop {
            let Some(answers) = answers(state, &question, &shown).await? else { return Ok(false) };
            if answers.is_empty() && shown.optional {
                left_empty.push(key(&question));
                break;
            }
            let mut tried = arguments.clone();
            answers.iter().for_each(|answer| question.record(answer, &mut tried));
            shown.value = answers.concat();
            shown.error = match interview::questions(entry, &tried, context).await {
                _ if answers.is_empty() => Some("This is needed".into()),
                Err(refusal) => Some(without_the_flag(&show::complaint(&refusal))),
                Ok(next) => {
                    (questions, *arguments) = (next, tried);
                    repeating = Some(key(&question)).filter(|_| question.count == Count::Repeated);
                    break;
                }
            };
        }
    }
}

/// The parser's complaint names a flag, which someone who was asked a question has never seen.
fn without_the_flag(complaint: &str) -> String {
    let reworded = || {
        let (value, rest) = complaint.strip_prefix("invalid value ")?.rsplit_once(" for '")?;
        Some(format!("{value} will not do{}", rest.split_once('\'')?.1))
    };
    reworded().unwrap_or_else(|| complaint.into())
}

fn prompted(entry: &Entry, question: &Question, known: &Arguments) -> Prompted {
    let field = entry.fields().into_iter().find(|field| field.name == question.argument);
    Prompted {
        title: entry.title.map_or_else(|| format!("tornado {}", entry.words), Into::into),
        prompt: question.words.clone(),
        kind: field.map_or(FieldKind::Text, |field| field.kind),
        choices: question.choices.clone(),
        free: !question.is_closed,
        optional: question.need != Need::Needed || question.is_answered(known),
        error: None,
        value: question.initial.clone(),
    }
}

/// None if the user gave up, and empty for an empty answer.
async fn answers(
    state: &State,
    question: &Question,
    shown: &Prompted,
) -> Result<Option<Vec<String>>> {
    if question.count == Count::Ticked && !shown.choices.is_empty() {
        return pick_several(state, shown.clone()).await;
    }
    let answer = prompt(state, shown).await?;
    Ok(answer.map(|answer| if answer.trim().is_empty() { Vec::new() } else { vec![answer] }))
}

/// Asks the same question until the user is done, each answer ticking or unticking a choice, so
/// that any editor's plain picker will do. None if the user gave up.
async fn pick_several(state: &State, question: Prompted) -> Result<Option<Vec<String>>> {
    let offered = question.choices.clone();
    let mut question = Prompted { free: false, optional: false, ..question };
    let mut ticked: Vec<String> = Vec::new();
    loop {
        question.choices.clear();
        if !ticked.is_empty() {
            let count = format!("Go on with {} of {}", ticked.len(), offered.len());
            question.choices.push(Choice::new(DONE, count));
        }
        for Choice { value, detail } in &offered {
            let tick = if ticked.contains(value) { "[x]" } else { "[ ]" };
            question.choices.push(Choice::new(value, format!("{tick} {detail}")));
        }
        question.choices.push(Choice::new(ALL, "Go on with every one of them"));
        match prompt(state, &question).await? {
            None => return Ok(None),
            Some(answer) if answer == ALL => {
                return Ok(Some(offered.into_iter().map(|choice| choice.value).collect()));
            }
            Some(answer) if answer == DONE && !ticked.is_empty() => return Ok(Some(ticked)),
            Some(answer) if ticked.contains(&answer) => ticked.retain(|value| *value != answer),
            Some(answer) if offered.iter().any(|choice| choice.value == answer) => {
                ticked.push(answer)
            }
            Some(_) => question.error = Some("Choose from the list".into()),
        }
    }
}

async fn prompt(state: &State, question: &Prompted) -> Result<Option<String>> {
    state.client.send_request::<Prompt>(json!(question)).await.context("the editor could not ask")
}

/// Lets the user choose among `options`, and returns the place of their choice.
///
/// # Errors
/// If the editor has no way to ask.
pub(crate) async fn pick(state: &State, title: &str, options: &[String]) -> Result<Option<usize>> {
    let answer = if state.abilities().plugin {
        let choices = options.iter().map(|option| Choice::new(option, "")).collect();
        let question = Prompted {
            title: title.into(),
            prompt: String::new(),
            kind: FieldKind::Text,
            choices,
            free: false,
            optional: false,
            error: None,
            value: String::new(),
        };
        prompt(state, &question).await?
    } else {
        buttons(state, MessageType::INFO, title, options).await?
    };
    Ok(answer.and_then(|answer| options.iter().position(|option| *option == answer)))
}

/// The protocol's own way to ask.
pub(crate) async fn buttons(
    state: &State,
    kind: MessageType,
    question: &str,
    options: &[String],
) -> Result<Option<String>> {
    let items = options
        .iter()
        .map(|option| MessageActionItem { title: option.clone(), properties: Default::default() });
    let asked =
        state.client.show_message_request(kind, show::one_line(question), Some(items.collect()));
    Ok(asked.await.context("the editor could not ask")?.map(|item| item.title))
}
