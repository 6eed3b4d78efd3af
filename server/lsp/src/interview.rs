//! Which of a command's questions are still open.

use std::sync::Arc;

use tornado_base::{Context as _, Result};
use tornado_workspace::command::Need;
use tornado_workspace::{Arguments, Context, Entry, Question};

/// All of a command's questions, given the answers so far. An error is its refusal.
pub(crate) async fn questions(
    entry: &'static Entry,
    known: &Arguments,
    context: &Arc<Context>,
) -> Result<Vec<Question>> {
    let (known, context) = (known.clone(), context.clone());
    let asking = tokio::task::spawn_blocking(move || entry.questions(&known, &context));
    asking.await.context(crate::execute::BUG)?
}

/// Whether the command cannot start until this has been asked.
pub(crate) fn is_awaited(question: &Question, known: &Arguments) -> bool {
    let is_named = known.contains_key(&question.argument);
    !question.is_answered(known)
        && match question.need {
            Need::Needed => true,
            Need::Usual | Need::Optional => is_named && known[&question.argument].is_null(),
            Need::Never => false,
        }
}

/// Whether to ask this, now that the user is being asked.
pub(crate) fn is_open(question: &Question, known: &Arguments) -> bool {
    is_awaited(question, known) || (question.need == Need::Optional && !question.is_answered(known))
}
