//! `workspace/executeCommand`.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{MessageType, Url};
use serde::Deserialize;
use serde_json::Value;
use tokio::task::JoinHandle;
use tornado_base::{Action, Context as _, Error, Result};
use tornado_workspace::command::Need;
use tornado_workspace::{Arguments, Context, Effect, Entry, Place, Presentation, Question, Reply};

use crate::call::{CONFIRM, Call, EXPLAIN, MENU, SUBMIT};
use crate::convert::REPOSITORY;
use crate::documents::file_of;
use crate::host::{Awaited, Editor};
use crate::state::State;
use crate::steps::NextSteps;
use crate::{ask, forms, interview, menu, show, steps, target};

pub(crate) const BUG: &str = "a bug in tornado stopped the command";

pub(crate) fn ids(state: &State) -> Vec<String> {
    state
        .features
        .editor_commands()
        .map(Entry::id)
        .chain([MENU, EXPLAIN, SUBMIT, CONFIRM].map(Into::into))
        .collect()
}

/// The command's JSON, or null if the user gave up on it. Once cancelled it starts no work, and
/// shows no result unless it has written something.
pub(crate) async fn execute(
    state: &Arc<State>,
    id: &str,
    arguments: Vec<Value>,
    awaited: &Awaited,
) -> Result<Value> {
    let mut project = None;
    let outcome = async {
        let call = match id {
            MENU => match menu::choose(state, own_arguments(arguments)?).await {
                Some(it) => {
                    from_table(state, &it.command, it.arguments.unwrap_or_default()).await?
                }
                None => None,
            },
            EXPLAIN => menu::explain(state, own_arguments(arguments)?).await.map(|()| None)?,
            SUBMIT => Some(from_form(state, own_arguments(arguments)?)?),
            CONFIRM => Some(from_confirmation(state, own_arguments(arguments)?)?),
            _ => from_table(state, id, arguments).await?,
        };
        let Some(call) = call else { return Ok(Value::Null) };
        project = Some(call.project.clone());
        state.next_steps.send_replace(NextSteps::default());
        run(state, call, awaited).await
    };
    let outcome = outcome.await;
    let Err(error) = &outcome else { return outcome };
    let (said, has_plugin) = (show::complaint(error), state.abilities().plugin);
    match (&error.action, project) {
        _ if awaited.is_cancelled() => {}
        (Some(action), Some(project)) => {
            steps::offer(state, &project, MessageType::ERROR, &said, &[(**action).clone()]).await;
            // A plugin would show the error a second time, without its button.
            if has_plugin {
                return Ok(Value::Null);
            }
        }
        // Helix only logs a command's error.
        _ if !has_plugin => show::message(state, MessageType::ERROR, &said).await,
        _ => {}
    }
    outcome
}

fn own_arguments<T: serde::de::DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    serde_json::from_value(arguments.into_iter().next().unwrap_or_default())
        .context("this command is for tornado's own actions")
}

#[derive(Deserialize)]
struct Submission {
    form: PathBuf,
}

fn from_form(state: &State, Submission { form }: Submission) -> Result<Call> {
    let project =
        state.project_of(&form).ok_or_else(|| Error::new("that form is for no open project"))?;
    let typed = state
        .documents
        .iter()
        .find(|document| document.file == form)
        .map(|document| document.text.clone());
    let (entry, arguments) =
        forms::read(state.features, &form, typed.as_deref().map(String::as_str))?;
    Ok(Call::new(entry, arguments, project))
}

#[derive(Deserialize)]
struct Confirmation {
    token: String,
}

fn from_confirmation(state: &State, Confirmation { token }: Confirmation) -> Result<Call> {
    let pending = state.awaiting_confirmation.remove(&token).map(|(_, call)| call);
    pending
        .ok_or_else(|| Error::new("that question is no longer open").next("Run the command again"))
}

async fn from_table(state: &Arc<State>, id: &str, given: Vec<Value>) -> Result<Option<Call>> {
    let entry = state
        .features
        .editor_commands()
        .find(|entry| entry.id() == id)
        .ok_or_else(|| Error::new(format!("there is no command {id}")))?;
    let mut arguments = match &given[..] {
        [] | [Value::Null] => entry.blank_arguments(),
        [Value::String(line)] if line.trim().is_empty() => entry.blank_arguments(),
        [Value::String(line)] => entry.arguments_from_line(line)?,
        [Value::Object(arguments)] => entry.by_name(arguments.clone()),
        // Lua's empty table.
        [Value::Array(none)] if none.is_empty() => Arguments::new(),
        _ => {
            return Err(Error::new(format!("{id} takes one JSON object, or one string"))
                .next("Put all the arguments in one pair of double quotes"));
        }
    };
    let project = match arguments.remove(REPOSITORY) {
        Some(named) => Some(target::named_project(state, named.as_str().unwrap_or_default())?),
        None => target::likely_project(state).await?,
    };
    let then = arguments.remove(Action::THEN).and_then(|next| action_of(state, &next));
    Ok(project.map(|project| Call { then, ..Call::new(entry, arguments, project) }))
}

fn action_of(state: &State, written: &Value) -> Option<Action> {
    let entry = state.features.editor_commands().find(|it| written["command"] == it.words)?;
    let arguments = Arc::new(written["arguments"].as_object()?.clone());
    Some(Action { arguments, ..Action::bare(written["title"].as_str()?, entry.words) })
}

async fn context(
    state: &Arc<State>,
    call: &Call,
    cursor: Option<Place>,
    awaited: &Awaited,
) -> Result<Arc<Context>> {
    let snapshot =
        call.project.current().await.ok_or_else(|| Error::new("the project has been closed"))?;
    let host = Editor {
        state: state.clone(),
        runtime: tokio::runtime::Handle::current(),
        call: call.clone(),
        awaited: awaited.clone(),
    };
    Ok(Arc::new(Context::from_snapshot(&snapshot, Box::new(host), cursor)))
}

async fn run(state: &Arc<State>, mut call: Call, awaited: &Awaited) -> Result<Value> {
    if !complete(state, &mut call, awaited).await? || awaited.is_cancelled() {
        return Ok(Value::Null);
    }
    let started = work(state, &call, awaited).await?;
    let doing = call.entry.title.unwrap_or(call.entry.words);
    let reply = state.progress().during(doing.into(), started).await.context(BUG)??;
    let (json, page) = (reply.to_json(), reply.following_page());
    if let Some(page) = page.filter(|_| call.entry.effect == Effect::Records)
        && let Some(entry) = state.features.commands().find(|entry| entry.words == page.command)
    {
        let arguments = Arc::unwrap_or_clone(page.arguments);
        let call = Call { entry, arguments, then: None, ..call };
        work(state, &call, awaited).await?.await.context(BUG)??;
    }
    json.context("cannot write the result")
}

/// Gets the arguments that are missing, by prompts or else by a form. False if the user gave up.
async fn complete(state: &Arc<State>, call: &mut Call, awaited: &Awaited) -> Result<bool> {
    let entry = call.entry;
    let is_awaited = |question: &&Question| interview::is_awaited(question, &call.arguments);
    let lacks_any = entry.with_the_rest(Vec::new()).iter().any(|it| is_awaited(&it));
    if !lacks_any {
        // With nothing to type there is nothing to spare the user, so a refusal is left to the
        // command itself.
        let context = context(state, call, None, awaited).await?;
        let questions = interview::questions(entry, &call.arguments, &context).await;
        if !questions.iter().flatten().any(|it| is_awaited(&it)) {
            return Ok(true);
        }
    }
    let context = context(state, call, target::cursor(state).await, awaited).await?;
    let questions = interview::questions(entry, &call.arguments, &context).await?;
    let awaited: Vec<_> = questions.iter().filter(is_awaited).collect();
    let Some(first) = awaited.iter().find(|it| it.need == Need::Needed).or(awaited.first()) else {
        return Ok(true);
    };
    if state.abilities().plugin {
        return ask::complete(state, entry, questions, &mut call.arguments, &context).await;
    }
    let (form, blank) = forms::write(&call.project, entry, &call.arguments, &questions)?;
    show::open(state, &call.project, &form, show::Viewer::Editor(blank));
    Err(Error::new(format!("{} needs {}", entry.words, first.argument))
        .next("Fill in the form, then run its code action"))
}

/// Starts a command that has all its arguments.
async fn work(
    state: &Arc<State>,
    call: &Call,
    awaited: &Awaited,
) -> Result<JoinHandle<Result<Box<dyn Reply>>>> {
    let (entry, matches) = (call.entry, call.entry.parse(&call.arguments)?);
    let context = context(state, call, None, awaited).await?;
    Ok(tokio::task::spawn_blocking(move || entry.perform(&matches, &context)))
}

/// Runs a page's command again, and gives the address of what it says now.
pub(crate) async fn refresh_page(state: &Arc<State>, page: &Url) -> Result<Option<Url>> {
    let source = |file: PathBuf| {
        let (entry, arguments) = state.page_sources.get(&file)?.clone();
        Some(Call::new(entry, arguments, state.project_of(&file)?))
    };
    let Some(call) = file_of(page).and_then(source) else { return Ok(None) };
    // Nobody is waiting to be shown it, so it opens nothing.
    let reply = work(state, &call, &Awaited::default()).await?.await.context(BUG)??;
    let page = match reply.presentation() {
        Presentation::Page(page) => page,
        Presentation::Message(said) => return Err(Error::new(said)),
        _ => return Ok(None),
    };
    Ok(call.project.uri_of_file(&show::write_result(state, &call, page)?))
}
