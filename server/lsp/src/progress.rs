//! Work-done progress, for work that turns out to be long.

use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use lsp_types::notification::Progress;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    NumberOrString, ProgressParams, ProgressParamsValue, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd,
};
use tokio::sync::watch;
use tower_lsp::Client;

/// Anything quicker would only flicker.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Reporter {
    pub client: Client,
    /// Whether the editor can show progress.
    pub is_wanted: bool,
}

impl Reporter {
    /// Awaits `work`, showing progress if it takes long.
    pub async fn during<T>(&self, doing: String, work: impl Future<Output = T>) -> T {
        static TOKENS: AtomicU32 = AtomicU32::new(0);
        let mut work = pin!(work);
        if let Ok(done) = tokio::time::timeout(PATIENCE, &mut work).await {
            return done;
        }
        let token =
            NumberOrString::String(format!("tornado/{}", TOKENS.fetch_add(1, Ordering::Relaxed)));
        if !self.is_wanted {
            return work.await;
        }
        // In a task of its own: tower-lsp panics on the answer to a request that was given up on.
        let (client, request) =
            (self.client.clone(), WorkDoneProgressCreateParams { token: token.clone() });
        let created =
            tokio::spawn(
                async move { client.send_request::<WorkDoneProgressCreate>(request).await },
            );
        if !matches!(tokio::time::timeout(PATIENCE, created).await, Ok(Ok(Ok(())))) {
            return work.await;
        }
        let report = |step| {
            self.client.send_notification::<Progress>(ProgressParams {
                token: token.clone(),
                value: ProgressParamsValue::WorkDone(step),
            })
        };
        report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: "tornado".into(),
            message: Some(doing),
            ..Default::default()
        }))
        .await;
        let done = work.await;
        // At an end with no message Helix clears its status line, and a command's answer with it.
        report(WorkDoneProgress::End(WorkDoneProgressEnd { message: Some("done".into()) })).await;
        done
    }

    /// Shows each long refresh of a project, until the project stops.
    pub async fn follow(&self, doing: String, mut is_busy: watch::Receiver<bool>) {
        while is_busy.wait_for(|is_busy| *is_busy).await.is_ok() {
            let finished = async { is_busy.wait_for(|is_busy| !is_busy).await.is_ok() };
            if !self.during(doing.clone(), finished).await {
                break;
            }
        }
    }
}
