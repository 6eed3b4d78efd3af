//! Carries messages between the standard streams and tower-lsp's service.
//!
//! tower-lsp's own loop outlives `exit`, stops at the first malformed message, leaves `$/` requests
//! unanswered, and dies with any handler that panics. This one does none of those.

use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Response};
use tower_lsp::{ClientSocket, ExitedError, LanguageServer, LspService};

use crate::framing;
use crate::framing::Incoming;

/// How long answers that are ready may take to leave, once the server is ending.
const PARTING: Duration = Duration::from_millis(200);

/// None ends the writing.
#[derive(Clone)]
struct Output(mpsc::Sender<Option<Vec<u8>>>);

impl Output {
    fn send(&self, message: &impl Serialize) {
        drop(serde_json::to_vec(message).map(|body| self.0.send(Some(body))));
    }
}

/// Returns 0 if the editor asked for a shutdown first, and 1 otherwise, as the protocol requires.
pub(crate) async fn run<S: LanguageServer>(mut service: LspService<S>, socket: ClientSocket) -> u8 {
    let mut incoming = read_messages();
    let (output, outgoing) = mpsc::channel();
    let output = Output(output);
    let writer = tokio::task::spawn_blocking(move || {
        let mut stdout = io::stdout().lock();
        outgoing
            .iter()
            .map_while(|body| body)
            .try_for_each(|body| framing::write(&mut stdout, body))
    });
    let (own_requests, mut responses) = socket.split();
    let forwarded = output.clone();
    tokio::spawn(own_requests.map(move |request| forwarded.send(&request)).count());

    let mut is_shut_down = false;
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Request(request) if request.method() == "exit" => break,
            Incoming::Request(request) => {
                let Ok(service) = service.ready().await else { break };
                let (id, method) = (request.id().cloned(), request.method().to_owned());
                let handled = tokio::spawn(answer(id, service.call(request), output.clone()));
                // tower-lsp drops what a hasty editor sends before `initialize` is answered.
                if matches!(method.as_str(), "initialize" | "shutdown") {
                    let is_done = handled.await.unwrap_or_default();
                    is_shut_down |= is_done && method == "shutdown";
                }
            }
            Incoming::Response(response) => drop(responses.send(response).await),
            Incoming::Invalid(id, error) => output.send(&Response::from_error(id, error)),
        }
    }
    tokio::task::yield_now().await;
    drop(output.0.send(None));
    drop(tokio::time::timeout(PARTING, writer).await);
    u8::from(!is_shut_down)
}

/// Sends a request its one response, whatever becomes of its handler. True if that is a success.
async fn answer(
    id: Option<Id>,
    handler: impl Future<Output = Result<Option<Response>, ExitedError>>,
    output: Output,
) -> bool {
    let handled = AssertUnwindSafe(handler).catch_unwind().await;
    let Some(id) = id else { return false };
    let response = match handled {
        Ok(Ok(Some(response))) => response,
        Ok(_) => Response::from_error(id, Error::method_not_found()),
        Err(_) => Response::from_error(id, Error::internal_error()),
    };
    output.send(&response);
    response.is_ok()
}

fn read_messages() -> tokio::sync::mpsc::Receiver<Incoming> {
    let (sender, incoming) = tokio::sync::mpsc::channel(64);
    let next = || framing::read(&mut io::stdin().lock()).inspect_err(|it| tracing::error!("{it}"));
    std::thread::spawn(move || {
        std::iter::from_fn(|| next().ok()?)
            .try_for_each(|message| sender.blocking_send(message).ok())
    });
    incoming
}
