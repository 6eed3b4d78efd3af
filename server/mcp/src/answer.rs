//! A command's result as a model reads it: the page, which is far shorter than the JSON.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use tornado_base::{Result, text};
use tornado_workspace::{Entry, Presentation, Reply, Verdict};

/// In bytes, which is about 2,000 tokens.
const LONGEST: usize = 8000;

#[derive(Clone)]
pub struct Answer {
    verdict: Verdict,
    text: String,
}

impl Answer {
    pub fn of(reply: &dyn Reply, warning: Option<String>) -> Self {
        let mut text = match reply.with_command_lines() {
            Presentation::Page(page) => page.to_plain_text(None),
            Presentation::Verbatim(lines) => lines,
            Presentation::Message(message)
            | Presentation::Open { message, .. }
            | Presentation::External { message, .. } => text::printable(&message).into(),
        };
        if let Some(warning) = warning {
            text = format!("Warning: {}\n\n{text}", text::printable(&warning));
        }
        Self { verdict: reply.outcome(), text }
    }
}

pub fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "verdict": {
                "type": "string",
                "enum": ([Verdict::Fine, Verdict::Against, Verdict::Unjudged].map(name)),
                "description": "against is an alarm or a veto; unjudged is not a pass",
            },
            "text": {"type": "string"},
        },
        "required": ["verdict", "text"],
    })
}

fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Fine => "fine",
        Verdict::Against => "against",
        Verdict::Unjudged => "unjudged",
    }
}

/// A verdict against is a result. An error is one too, marked so that the model can correct its call.
pub fn result(outcome: Result<Answer>, entry: &Entry) -> CallToolResult {
    match outcome {
        Ok(Answer { verdict, text }) => {
            let text = shortened(text.trim_end(), entry.words);
            // Some agents show their model only the one form, and some only the other.
            let mut result = CallToolResult::success(vec![ContentBlock::text(&text)]);
            result.structured_content = Some(json!({"verdict": name(verdict), "text": text}));
            result
        }
        Err(error) => {
            let text = shortened(&text::printable(&error.to_string()), entry.words);
            CallToolResult::error(vec![ContentBlock::text(text)])
        }
    }
}

fn shortened(text: &str, words: &str) -> String {
    if text.len() <= LONGEST {
        return text.into();
    }
    let room = &text[..text.floor_char_boundary(LONGEST)];
    let kept = room.rsplit_once('\n').map_or(room, |(whole_lines, _)| whole_lines);
    let rest = text::count(text[kept.len()..].trim_start().lines().count(), "more line");
    format!("{kept}\n\nThis leaves out {rest}. In a terminal, `tornado {words}` prints everything.")
}
