//! A message with its next steps as buttons.

use std::pin::Pin;
use std::sync::Arc;

use lsp_types::{Command, MessageType};
use tornado_base::{Action, text};

use crate::host::Awaited;
use crate::projects::Project;
use crate::state::State;
use crate::{ask, convert, execute, show};

/// Does not wait for a click, which may never come. Until the next command, the steps are also
/// code actions, which is all that an editor with no buttons has.
pub(crate) async fn offer(
    state: &Arc<State>,
    project: &Project,
    kind: MessageType,
    said: &str,
    steps: &[Action],
) {
    let commands: Vec<_> = steps.iter().map(|step| convert::command(project, step)).collect();
    state.next_steps.send_replace(commands.clone());
    match commands.first() {
        None => show::message(state, kind, said).await,
        Some(first) if !state.abilities().plugin => {
            let said = format!("{} Code action: {}", text::sentence(said), first.title);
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
            show::message(&state, MessageType::ERROR, &error.without_command()).await;
        }
    })
}
