//! The MCP server, as a coding agent feels it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::copies::Scratch;
use crate::measure::{command, percentile, rounds, time};
use crate::work::Work;

pub fn run(clone: &Path) {
    let Scratch { root, .. } = &Scratch::of(clone);
    let work = Work::start(root);
    let mut server = command(root, "tornado mcp");
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        input.write_all(format!("{message}\n").as_bytes()).unwrap();
        if message.get("id").is_some() {
            let answer: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
            assert!(
                answer["result"].is_object() && answer["result"]["isError"] != true,
                "{answer}"
            );
        }
    };
    let client = json!({"name": "bench", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    send(json!({"id": 0, "method": "initialize", "params": hello}));
    send(json!({"method": "notifications/initialized"}));
    let context = json!({"files": [work.file]});
    for (tool, arguments) in [("context", context), ("review", json!({})), ("status", json!({}))] {
        let params = json!({"name": tool, "arguments": arguments});
        let mut call = || time(|| send(json!({"id": 1, "method": "tools/call", "params": params})));
        let at_rest = percentile((0..=rounds()).map(|_| call()), 50);
        let after_saving = (0..=rounds()).map(|_| {
            work.save();
            call()
        });
        let after_saving = percentile(after_saving, 50);
        println!("  {tool}: {at_rest:.1} ms, and {after_saving:.1} the moment after a save");
    }
    drop(input);
    server.wait().unwrap();
}
