//! Carries messages between the standard streams and tower-lsp's service.
//!
//! tower-lsp's own loop outlives `exit`, stops at the first malformed message, refuses `shutdown`
//! with null parameters, and dies with any handler that panics. This one does none of those.

use std::io::{self, BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

const MESSAGE_LIMIT: u64 = 64 << 20;
const HEADER_LIMIT: u64 = 4 << 10;
/// How long answers that are ready may take to leave, once the server is ending.
const PARTING: Duration = Duration::from_millis(200);

enum Incoming {
    Request(Request),
    Response(Response),
    Invalid(Id, Error),
}

#[derive(Clone)]
struct Output(mpsc::Sender<Option<Vec<u8>>>);

impl Output {
    fn send(&self, message: &impl Serialize) {
        drop(serde_json::to_vec(message).map(|body| self.0.send(Some(body))));
    }
}

/// Returns 0 if the editor asked for a shutdown first, and 1 otherwise, as the protocol requires.
pub(crate) async fn run<S: LanguageServer>(mut service: LspService<S>, socket: ClientSocket) -> u8 {
    let (input, mut incoming) = tokio::sync::mpsc::channel(64);
    std::thread::spawn(move || {
        while let Ok(Some(message)) =
            read_message(&mut io::stdin().lock()).inspect_err(|error| tracing::error!("{error}"))
        {
            if input.blocking_send(message).is_err() {
                break;
            }
        }
    });
    let (output, outgoing) = mpsc::channel();
    let (output, writer) =
        (Output(output), tokio::task::spawn_blocking(move || write_messages(&outgoing)));
    let (own_requests, mut responses) = socket.split();
    let forwarded = output.clone();
    tokio::spawn(own_requests.map(move |request| forwarded.send(&request)).count());

    let mut status = 1;
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Request(request) if request.method() == "exit" => break,
            Incoming::Request(request) => {
                if request.method() == "shutdown" {
                    status = 0;
                }
                let Ok(service) = service.ready().await else { break };
                let (id, output) = (request.id().cloned(), output.clone());
                let is_first = request.method() == "initialize";
                let answer = AssertUnwindSafe(service.call(request)).catch_unwind();
                let handled = tokio::spawn(async move {
                    let failed =
                        |_| Ok(id.map(|id| Response::from_error(id, Error::internal_error())));
                    answer
                        .await
                        .unwrap_or_else(failed)
                        .into_iter()
                        .flatten()
                        .for_each(|response| output.send(&response));
                });
                // tower-lsp drops what a hasty editor sends before this is answered.
                if is_first {
                    _ = handled.await;
                }
            }
            Incoming::Response(response) => drop(responses.send(response).await),
            Incoming::Invalid(id, error) => output.send(&Response::from_error(id, error)),
        }
    }
    tokio::task::yield_now().await;
    drop(output.0.send(None));
    drop(tokio::time::timeout(PARTING, writer).await);
    status
}

/// None at the end of input.
fn read_message(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = None;
    loop {
        let mut header = Vec::new();
        if input.take(HEADER_LIMIT).read_until(b'\n', &mut header)? == 0 {
            return Ok(None);
        }
        match String::from_utf8_lossy(&header).trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok()
            }
            _ if header.trim_ascii().is_empty() => break,
            _ => {}
        }
    }
    // Without a length there is no telling where the next message starts.
    let length = length.ok_or_else(|| io::Error::other("a message has no valid Content-Length"))?;
    let mut body = input.take(length);
    if length > MESSAGE_LIMIT {
        io::copy(&mut body, &mut io::sink())?;
        let message = format!("a message is over the limit of {} MiB", MESSAGE_LIMIT >> 20).into();
        return Ok(Some(Incoming::Invalid(
            Id::Null,
            Error { message, ..Error::invalid_request() },
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    body.read_to_end(&mut bytes)?;
    Ok(Some(
        serde_json::from_slice(&bytes)
            .map_or_else(|_| Incoming::Invalid(Id::Null, Error::parse_error()), classify),
    ))
}

fn classify(mut message: Value) -> Incoming {
    let id = message
        .get("id")
        .and_then(|id| serde_json::from_value(id.clone()).ok())
        .unwrap_or(Id::Null);
    let Some(fields) = message.as_object_mut() else {
        return Incoming::Invalid(id, Error::invalid_request());
    };
    if fields.get("method").is_some_and(|method| method == "shutdown")
        || fields.get("params").is_some_and(Value::is_null)
    {
        fields.remove("params");
    }
    let parsed = if fields.contains_key("method") {
        serde_json::from_value(message).map(Incoming::Request)
    } else {
        // Some editors leave a null result out.
        if !fields.contains_key("error") && id != Id::Null {
            fields.entry("result").or_insert(Value::Null);
        }
        serde_json::from_value(message).map(Incoming::Response)
    };
    parsed.unwrap_or_else(|_| Incoming::Invalid(id, Error::invalid_request()))
}

fn write_messages(outgoing: &mpsc::Receiver<Option<Vec<u8>>>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    while let Ok(Some(body)) = outgoing.recv() {
        stdout.write_all(
            &[format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat(),
        )?;
        stdout.flush()?;
    }
    Ok(())
}

/// Ends the server if the editor dies while some other process keeps the pipes open.
#[cfg(unix)]
pub(crate) fn end_with_process(id: u32) {
    use rustix::process::{Pid, test_kill_process};
    const INTERVAL: Duration = Duration::from_secs(2);
    let is_gone = |process| test_kill_process(process) == Err(rustix::io::Errno::SRCH);
    // An editor outside this container was never visible, and has not died.
    let Some(process) =
        i32::try_from(id).ok().and_then(Pid::from_raw).filter(|&process| !is_gone(process))
    else {
        return;
    };
    std::thread::spawn(move || {
        while !is_gone(process) {
            std::thread::sleep(INTERVAL);
        }
        std::process::exit(1);
    });
}

/// Elsewhere, the end of input has to do.
#[cfg(not(unix))]
pub(crate) fn end_with_process(_: u32) {}
