//! Asking the user for what a command lacks, in an editor that can prompt.

use std::sync::Arc;

use lsp_types::{MessageActionItem, MessageType};
use serde_json::{Value, json};
use tornado_base::{Context as _, Result};
use tornado_workspace::{Arguments, Choice, Context, Entry, Field, FieldKind};

use crate::extensions::{Prompt, Question};
use crate::state::State;

const DONE: &str = "Done";
const ALL: &str = "All";

/// Fills in the missing arguments one by one. False if the user gave up.
pub(crate) async fn complete(
    state: &State,
    entry: &'static Entry,
    arguments: &mut Arguments,
    context: &Arc<Context>,
) -> Result<bool> {
    let mut missing = entry.missing(arguments);
    // The other suggestions depend on this answer.
    missing.sort_by_key(|field| Some(field.name.as_str()) != entry.asks_which);
    for field in missing {
        let mut question = Question {
            title: entry.title.map_or_else(|| format!("tornado {}", entry.words), Into::into),
            prompt: field.help.clone(),
            kind: field.kind,
            choices: choices(entry, &field, arguments, context).await,
            free: field.choices.is_empty(),
            optional: !field.required,
            error: None,
            value: String::new(),
        };
        if entry.picks_several == Some(&field.name) && !question.choices.is_empty() {
            let Some(picked) = pick_several(state, question).await? else { return Ok(false) };
            arguments.insert(field.name, picked.into());
            continue;
        }
        loop {
            let Some(answer) = prompt(state, &question).await? else { return Ok(false) };
            let is_blank = answer.trim().is_empty();
            arguments.insert(
                field.name.clone(),
                if is_blank { Value::Null } else { answer.as_str().into() },
            );
            question.error = match entry.check_so_far(arguments) {
                Err(error) => Some(error.to_string()),
                Ok(()) if is_blank && field.required => Some("This is needed".into()),
                Ok(()) => break,
            };
            question.value = answer;
        }
    }
    Ok(true)
}

/// Asks the same question until the user is done, each answer ticking or unticking a choice, so
/// that any editor's plain picker will do. None if the user gave up.
async fn pick_several(state: &State, question: Question) -> Result<Option<Vec<String>>> {
    let offered = question.choices.clone();
    let mut question = Question { free: false, optional: false, ..question };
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

/// The command's own suggestions first, then any other value that the argument allows.
pub(crate) async fn choices(
    entry: &'static Entry,
    field: &Field,
    known: &Arguments,
    context: &Arc<Context>,
) -> Vec<Choice> {
    let (name, known, context) = (field.name.clone(), known.clone(), context.clone());
    let suggested =
        tokio::task::spawn_blocking(move || (entry.suggest)(&name, &known, &context)).await;
    let mut choices = suggested.ok().and_then(Result::ok).unwrap_or_default();
    for choice in &field.choices {
        if choices.iter().all(|suggested| suggested.value != choice.value) {
            choices.push(choice.clone());
        }
    }
    choices
}

async fn prompt(state: &State, question: &Question) -> Result<Option<String>> {
    state.client.send_request::<Prompt>(json!(question)).await.context("the editor could not ask")
}

/// Lets the user choose among `options`, and returns the place of their choice.
///
/// # Errors
/// If the editor has no way to ask.
pub(crate) async fn pick(state: &State, title: &str, options: &[String]) -> Result<Option<usize>> {
    let answer = if state.abilities().plugin {
        let choices = options.iter().map(|option| Choice::new(option, "")).collect();
        let question = Question {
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
        buttons(state, title, options).await?
    };
    Ok(answer.and_then(|answer| options.iter().position(|option| *option == answer)))
}

/// The protocol's own way to ask.
pub(crate) async fn buttons(
    state: &State,
    question: &str,
    options: &[String],
) -> Result<Option<String>> {
    let items = options
        .iter()
        .map(|option| MessageActionItem { title: option.clone(), properties: Default::default() });
    let asked = state.client.show_message_request(
        MessageType::INFO,
        crate::show::one_line(question),
        Some(items.collect()),
    );
    Ok(asked.await.context("the editor could not ask")?.map(|item| item.title))
}
