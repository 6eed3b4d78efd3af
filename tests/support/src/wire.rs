//! The server's process and its pipes, with no opinion on what is said.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only ever waited out by a test that is about to fail.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Wire {
    pub process: Child,
    messages: Receiver<Value>,
}

impl Wire {
    pub fn spawn(tornado: &mut Command) -> Self {
        let mut process =
            tornado.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0
                && output.read_line(&mut header).unwrap() > 0
            {
                let mut body =
                    vec![
                        0;
                        header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()
                    ];
                if output.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    break;
                }
                header.clear();
            }
        });
        Self { process, messages }
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let framed = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.process.stdin.as_mut().unwrap().write_all(&framed).unwrap();
    }

    pub fn receive_within(&self, time: Duration) -> Option<Value> {
        self.messages.recv_timeout(time).ok()
    }

    #[track_caller]
    pub fn receive(&self) -> Value {
        self.receive_within(TIMEOUT).expect("the server has gone quiet")
    }

    /// The server's heap and stacks. Linux alone tells this.
    pub fn megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let size = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
        Some(size.split_whitespace().next()?.parse::<f64>().ok()? / 1e3)
    }

    /// Waits for the server to end by itself.
    #[track_caller]
    pub fn exit_status(&mut self) -> Option<i32> {
        let deadline = Instant::now() + TIMEOUT;
        // Its output closes as it ends.
        loop {
            match self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => panic!("the server is still running"),
                Err(RecvTimeoutError::Disconnected) => return self.process.wait().unwrap().code(),
            }
        }
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
