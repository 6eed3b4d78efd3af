//! What a coding agent runs when it is about to stop.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tornado_base::{Context as _, Error, Finding, Result, store, text};
use tornado_workspace::page::finding_line;
use tornado_workspace::{Command, Context, Effect, Present, Presentation, Review, outside};

const INPUT_LIMIT: u64 = 16 << 20;
const FINDINGS_SENT: usize = 10;
/// In the user's own folder for the project: a fingerprint of each thing said, one a line.
const TOLD_FILE: &str = "told-to-agents";
const TOLD_KEPT: usize = 2000;

/// Send a coding agent back, once, with what its change makes worse or may have forgotten
#[derive(clap::Args)]
pub struct StopHook {}

/// What the agent writes to the hook's standard input.
#[derive(Deserialize)]
#[serde(untagged)]
enum Stop {
    /// Tried first, because Cursor also runs the hooks that it finds in Claude Code's settings.
    Cursor {
        status: String,
        loop_count: u64,
        conversation_id: Option<String>,
    },
    ClaudeOrCodex {
        stop_hook_active: bool,
        session_id: Option<String>,
    },
}

/// With nothing in it, the agent stops.
#[derive(Default, Serialize)]
pub struct Response {
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    followup_message: Option<String>,
    /// For the person, not the model.
    #[serde(rename = "systemMessage", skip_serializing_if = "Option::is_none")]
    notice: Option<String>,
}

impl Command for StopHook {
    const WORDS: &str = "stop-hook";
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["< stop-event.json"];
    const IN_EDITORS: bool = false;
    const EFFECT: Effect = Effect::Writes;
    type Output = Response;

    /// An error would exit 2, which an agent takes for an order to go on, every time.
    fn run(self, context: &Context) -> Result<Response> {
        Ok(respond(context).unwrap_or_else(|error| Response {
            notice: Some(format!("tornado did not review this change: {error}")),
            ..Response::default()
        }))
    }
}

fn respond(context: &Context) -> Result<Response> {
    let (stop, mut response) = (Stop::read(context)?, Response::default());
    if !stop.may_send_back() {
        return Ok(response);
    }
    let snapshot = context.snapshot()?;
    let review = Review::of(snapshot);
    let mut told = Told::read(snapshot.root(), stop.conversation());

    let key =
        |it: &Finding| format!("{} {:?} {} {}", it.kind.code, it.severity, it.path, it.subject);
    let findings: Vec<_> = review.findings.iter().filter(|it| told.is_news(&key(it))).collect();
    if !findings.is_empty() {
        let message = Some(message(&findings));
        match stop {
            Stop::Cursor { .. } => response.followup_message = message,
            Stop::ClaudeOrCodex { .. } => {
                (response.decision, response.reason) = (Some("block"), message);
            }
        }
    }
    let mut unknown: Vec<_> = review.unknown.iter().map(Error::to_string).collect();
    unknown.retain(|why| told.is_news(why));
    if !unknown.is_empty() {
        let causes = unknown.join("; ");
        response.notice = Some(format!("tornado could not review all of this change: {causes}"));
    }
    // Failing to remember costs a repeat on a later turn, and is no reason to say nothing now.
    _ = told.save(snapshot.root());
    Ok(response)
}

fn message(findings: &[&Finding]) -> String {
    let mut message = String::from("tornado reviewed the current change, and found this:\n");
    for finding in findings.iter().take(FINDINGS_SENT) {
        message += &format!("- {}\n", text::printable(&finding_line(finding).text()));
    }
    if findings.len() > FINDINGS_SENT {
        message += &format!("`tornado check` lists {} more.\n", findings.len() - FINDINGS_SENT);
    }
    message
        + "Fix what your work caused, or tell the user why it should stay. \
           Do not dismiss a finding or change tornado's settings to silence it."
}

impl Stop {
    fn read(context: &Context) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut input = context.host.input()?.take(INPUT_LIMIT);
        input.read_to_end(&mut bytes).context("cannot read standard input")?;
        serde_json::from_str(&text::decode(&bytes)?).map_err(|_| {
            Error::new("standard input is not a stop event of Claude Code, Codex or Cursor")
                .next("`tornado setup` adds this hook where it belongs")
        })
    }

    /// Not if a hook has just done so, or if the user stopped the agent.
    fn may_send_back(&self) -> bool {
        match self {
            Self::Cursor { status, loop_count, .. } => status == "completed" && *loop_count == 0,
            Self::ClaudeOrCodex { stop_hook_active, .. } => !stop_hook_active,
        }
    }

    fn conversation(&self) -> Option<&str> {
        let (Self::Cursor { conversation_id: id, .. } | Self::ClaudeOrCodex { session_id: id, .. }) =
            self;
        id.as_deref()
    }
}

impl Present for Response {
    fn present(&self) -> Presentation {
        Presentation::Verbatim(format!("{}\n", serde_json::json!(self)))
    }
}

/// What has been said, so that a finding which the user chose to keep does not end every turn.
struct Told<'c> {
    conversation: Option<&'c str>,
    earlier: Vec<String>,
    now: Vec<String>,
}

impl<'c> Told<'c> {
    fn read(root: &Path, conversation: Option<&'c str>) -> Self {
        let file = outside::location(root).map(|folder| folder.join(TOLD_FILE));
        let text = file.and_then(|file| store::read_text(&file, INPUT_LIMIT)).ok().flatten();
        let earlier = text.unwrap_or_default().lines().map(String::from).collect();
        Self { conversation, earlier, now: Vec::new() }
    }

    /// From here on, it counts as said.
    fn is_news(&mut self, thing: &str) -> bool {
        let Some(conversation) = self.conversation else { return true };
        let fingerprint = outside::fingerprint(format!("{conversation}\n{thing}").as_bytes());
        let is_news = !self.earlier.contains(&fingerprint);
        if is_news {
            self.now.push(fingerprint);
        }
        is_news
    }

    fn save(self, root: &Path) -> Result<()> {
        if self.now.is_empty() {
            return Ok(());
        }
        let all = [self.earlier, self.now].concat();
        let kept = all[all.len().saturating_sub(TOLD_KEPT)..].join("\n");
        store::replace(&outside::folder(root)?.join(TOLD_FILE), kept.as_bytes())
    }
}
