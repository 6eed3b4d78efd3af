//! Messages to and from bytes.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, from_value};
use tornado_base::text;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use crate::leniency;

const MESSAGE_LIMIT: u64 = 64 << 20;
const HEADER_LIMIT: u64 = 4 << 10;

pub(crate) enum Incoming {
    /// A notification too.
    Request(Request),
    Response(Response),
    Invalid(Id, Error),
}

/// None at the end of input.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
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
        let message =
            format!("a message is over the limit of {}", text::size(MESSAGE_LIMIT)).into();
        return Ok(Some(Incoming::Invalid(
            Id::Null,
            Error { message, ..Error::invalid_request() },
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    body.read_to_end(&mut bytes)?;
    // Neovim sends a buffer's bytes as they are, UTF-8 or not.
    Ok(Some(
        serde_json::from_str(&leniency::without_lone_surrogates(&String::from_utf8_lossy(&bytes)))
            .map_or_else(|_| Incoming::Invalid(Id::Null, Error::parse_error()), classify),
    ))
}

fn classify(mut message: Value) -> Incoming {
    let id: Option<Id> = message.get("id").and_then(|id| from_value(id.clone()).ok());
    if let Some(fields) = message.as_object_mut() {
        leniency::mend(fields);
    }
    match id {
        // An error sent back for this would be taken to answer the editor's own request of that id.
        Some(id) if message.get("method").is_none() => Incoming::Response(
            from_value(message).unwrap_or_else(|_| Response::from_error(id, Error::parse_error())),
        ),
        _ => from_value(message).map_or_else(
            |_| Incoming::Invalid(id.unwrap_or(Id::Null), Error::invalid_request()),
            Incoming::Request,
        ),
    }
}

pub(crate) fn write(output: &mut impl Write, body: Vec<u8>) -> io::Result<()> {
    let header = format!("Content-Length: {}\r\n\r\n", body.len());
    output.write_all(&[header.into_bytes(), body].concat())?;
    output.flush()
}
