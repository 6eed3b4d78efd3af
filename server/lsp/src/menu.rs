//! What a click on a lens, or on the one code action of an ordinary line, leads to.

use lsp_types::{Command, MessageType, Url};
use serde::Deserialize;
use tornado_base::Result;
use tornado_workspace::Place;

use crate::lenses::Shown;
use crate::state::{Located, State};
use crate::steps::NextSteps;
use crate::{actions, ask, lenses, show, target};

#[derive(Deserialize)]
pub(crate) struct Clicked {
    uri: Url,
    line: u32,
    /// A lens's. None for the line itself.
    kind: Option<String>,
}

/// The command that the user chooses, if they can do so now.
pub(crate) async fn choose(state: &State, clicked: Clicked) -> Option<Command> {
    let located = state.locate(&clicked.uri)?;
    let (title, mut commands) = match clicked.kind {
        Some(_) => lens(state, &located, &clicked).await.map(|it| (it.title, it.commands))?,
        None => (actions::MENU_TITLE.into(), actions::in_menu(state, &located, clicked.line)),
    };
    if commands.is_empty() {
        show::message(state, MessageType::INFO, "There is nothing to do in this file").await;
        return None;
    }
    let titles: Vec<_> = commands.iter().map(|command| command.title.clone()).collect();
    if let Ok(chosen) = ask::pick(state, &title, &titles).await {
        return Some(commands.swap_remove(chosen?));
    }
    // The only list that this editor can show is that of the code actions.
    let only_at = Some(Place { file: located.file, line: clicked.line });
    state.next_steps.send_replace(NextSteps { commands, only_at });
    let said = "Open the code actions again: all of tornado's are there now";
    show::message(state, MessageType::INFO, said).await;
    None
}

/// Opens a lens's card as a page, with its actions.
pub(crate) async fn explain(state: &State, clicked: Clicked) -> Result<()> {
    let Some(located) = state.locate(&clicked.uri) else { return Ok(()) };
    match lens(state, &located, &clicked).await {
        Some(Shown { kind, card: Some(card), commands, .. }) => {
            show::page(state, &located.project, kind, card, &commands)
        }
        _ => Ok(()),
    }
}

async fn lens(state: &State, located: &Located, clicked: &Clicked) -> Option<Shown> {
    let cursor = target::cursor(state).await.filter(|place| place.file == located.file);
    let mut lenses = lenses::shown(state, located, cursor.map(|place| place.line)).into_iter();
    lenses.find(|lens| Some(lens.kind) == clicked.kind.as_deref() && lens.line == clicked.line)
}
