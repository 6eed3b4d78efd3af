//! The editor as a command's host, and how a person confirms something in it.

use std::sync::{Arc, Weak};

use lsp_types::Command;
use serde_json::json;
use tokio::runtime::Handle;
use tornado_base::{Action, Error, Result};
use tornado_workspace::command::Renamer;
use tornado_workspace::{Confirmed, Effect, Events, Host, Page, Person, Reply, Verdict};

use crate::call::{CONFIRM, Call};
use crate::state::State;
use crate::{ask, publish, show};

const YES: &str = "Confirm";

/// Lives as long as the request that asked for a command.
#[derive(Clone, Default)]
pub(crate) struct Awaited(pub Weak<()>);

impl Awaited {
    pub fn is_cancelled(&self) -> bool {
        self.0.strong_count() == 0
    }
}

pub(crate) struct Editor {
    pub state: Arc<State>,
    pub runtime: Handle,
    pub call: Call,
    pub awaited: Awaited,
}

impl Host for Editor {
    fn confirm(&self, question: &str) -> Result<Confirmed> {
        if self.call.confirmed.iter().any(|confirmed| confirmed == question) {
            return Ok(Confirmed::InEditor);
        }
        match self.runtime.block_on(ask::buttons(
            &self.state,
            lsp_types::MessageType::INFO,
            question,
            &["Cancel".into(), YES.into()],
        )) {
            Ok(answer) if answer.as_deref() == Some(YES) => Ok(Confirmed::InEditor),
            Ok(_) => Err(Error::new("not confirmed, so nothing was changed")),
            Err(_) => Err(self.ask_on_a_page(question).err().unwrap_or_else(|| {
                Error::new("this needs your confirmation")
                    .next("Run the code action Confirm on the page that opened")
            })),
        }
    }

    fn person(&self) -> Person {
        if self.state.abilities().plugin { Person::Present } else { Person::Reachable }
    }

    fn is_trusted(&self) -> bool {
        self.state.is_trusted.get() != Some(&false)
    }

    fn keeps_pages_open(&self) -> bool {
        true
    }

    fn show(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()> {
        self.show_with(reply, warning, None)
    }

    fn conclude(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()> {
        self.show_with(reply, warning, self.call.then.clone())
    }

    fn refresh(&self, events: Events) {
        self.runtime.block_on(async {
            self.call.project.refresh(events).await;
            publish::publish(&self.state).await;
        });
    }

    fn open_text(&self, file: &std::path::Path) -> Option<String> {
        let document = self.state.documents.iter().find(|document| document.file == file)?;
        Some(document.text.to_string())
    }

    fn renamer(&self) -> Option<&dyn Renamer> {
        if self.state.abilities().renames { Some(self) } else { None }
    }

    fn shows(&self, kind: &tornado_base::Diagnostic) -> bool {
        self.state.settings.borrow().shows_diagnostic(kind.code)
    }

    fn input(&self) -> Result<Box<dyn std::io::Read>> {
        Err(Error::new("an editor has no standard input to read").next("Name a file"))
    }
}

impl Editor {
    fn show_with(
        &self,
        reply: &dyn Reply,
        warning: Option<String>,
        then: Option<Action>,
    ) -> Result<()> {
        if self.awaited.is_cancelled() && self.call.entry.effect != Effect::Records {
            return Ok(());
        }
        let is_on_page = self.call.entry.effect == Effect::Records
            && reply.following_page().is_some()
            && reply.outcome() != Verdict::Against;
        let mut steps = if is_on_page { Vec::new() } else { reply.steps() };
        steps.extend(then);
        let shown = (reply.presentation(), reply.outcome(), steps);
        self.runtime.block_on(show::result(&self.state, &self.call, shown, warning))
    }

    /// For an editor with no dialogs. The page's one action runs the command again, once.
    fn ask_on_a_page(&self, question: &str) -> Result<()> {
        let token = format!("{:032x}", fastrand::u128(..));
        let mut call = self.call.clone();
        call.confirmed.push(question.into());
        self.state.awaiting_confirmation.insert(token.clone(), call);
        let mut page = Page::new("Please confirm");
        page.paragraph(question).paragraph("To go ahead, run the code action Confirm here. To leave things as they are, close this page.");
        let confirm = Command::new(YES.into(), CONFIRM.into(), Some(vec![json!({"token": token})]));
        show::page(&self.state, &self.call.project, "confirm", page, &[confirm])
    }
}
