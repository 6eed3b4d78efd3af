//! A message with its next steps as buttons.

use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;

use lsp_types::{Command, MessageType};
use tornado_base::{Action, text};
use tornado_workspace::Place;

use crate::host::Awaited;
use crate::projects::Project;
use crate::state::State;
use crate::{ask, convert, execute, show};

/// Code actions that stand in for buttons, until the next command.
#[derive(Default)]
pub(crate) struct NextSteps {
    pub commands: Vec<Command>,
    /// None if they hold wherever the cursor is.
    pub only_at: Option<Place>,
}

impl NextSteps {
    pub fn at(&self, file: &Path, line: u32) -> Vec<Command> {
        let is_here = self.only_at.as_ref().is_none_or(|it| it.file == file && it.line == line);
        if is_here { self.commands.clone() } else { Vec::new() }
    }
}

/// Does not wait for a click, which may never come.
pub(crate) async fn offer(
    state: &Arc<State>,
    project: &Project,
    kind: MessageType,
    said: &str,
    steps: &[Action],
) {
    let commands: Vec<_> = steps.iter().map(|step| convert::command(project, step)).collect();
    match commands.first() {
        None => show::message(state, kind, said).await,
        Some(first) if !state.abilities().toasts => {
            let said =
                format!("{} Next, in the code actions: {}", text::sentence(said), first.title);
            state.next_steps.send_replace(NextSteps { commands, only_at: None });
            show::message(state, kind, &said).await;
        }
        Some(_) => _ = tokio::spawn(await_click(state.clone(), kind, said.into(), commands)),
    }
}

/// Boxed, because the command that it runs may offer steps in turn.
fn await_click(
    state: Arc<State>,
    kind: MessageType,
    said: String,
    commands: Vec<Command>,
) -> Pin<Box<dyn Future<Output = ()> + Send>> {
    Box::pin(async move {
        let titles: Vec<_> = commands.iter().map(|command| command.title.clone()).collect();
        let Ok(clicked) = ask::buttons(&state, kind, &said, &titles).await else {
            return show::message(&state, kind, &said).await;
        };
        let Some(chosen) = commands.into_iter().find(|it| Some(&it.title) == clicked.as_ref())
        else {
            return;
        };
        let (arguments, waiting) = (chosen.arguments.unwrap_or_default(), Arc::new(()));
        let awaited = Awaited(Arc::downgrade(&waiting));
        if let Err(error) = execute::execute(&state, &chosen.command, arguments, &awaited).await {
            show::message(&state, MessageType::ERROR, &show::complaint(&error)).await;
        }
    })
}
