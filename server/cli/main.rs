//! The `tornado` binary.

mod output;
mod parser;
mod streams;
mod terminal;

use std::path::PathBuf;

use clap::ArgMatches;
use tornado_base::{Context as _, Result};
use tornado_overview::FEATURES;
use tornado_workspace::process::exit_with_programs;
use tornado_workspace::{
    Context, Entry, Snapshot, Verdict, find_root, heap, locate_for_command, locate_for_server,
};

use crate::output::Format;

/// No error, panic or interrupt ever exits 1, which means a verdict against.
const NO_VERDICT: u8 = Verdict::Unjudged as u8;

fn main() {
    start_logging();
    let status =
        std::panic::catch_unwind(|| run().unwrap_or_else(|error| output::complain(&error)));
    exit_with_programs(status.unwrap_or(NO_VERDICT))
}

fn run() -> Result<u8> {
    streams::require_output()?;
    streams::survive_file_size_limit();
    let project = |arguments: &ArgMatches| {
        locate_for_command(&folder(arguments));
        Some(Snapshot::new(find_root(&folder(arguments)).ok()?, FEATURES))
    };
    let matches = match parser::parse(project) {
        Ok(matches) => matches,
        Err(usage) => {
            return Ok(if usage.print().is_ok() && !usage.use_stderr() { 0 } else { NO_VERDICT });
        }
    };
    ctrlc::set_handler(|| {
        exit_with_programs(output::complain(&tornado_base::Error::new("interrupted")))
    })
    .context("cannot catch interrupts")?;
    match parser::chosen(&matches) {
        parser::Chosen::LanguageServer => {
            heap::tune_for_server();
            locate_for_server(".".as_ref());
            tornado_protocol::serve(FEATURES).context("cannot start the server")
        }
        parser::Chosen::AgentServer(arguments) => {
            heap::tune_for_server();
            locate_for_server(&folder(arguments));
            tornado_mcp::serve(&folder(arguments), FEATURES).map(|()| 0)
        }
        parser::Chosen::Completions(shell) => {
            output::deliver(&parser::completions(shell), false).map(|()| 0)
        }
        parser::Chosen::Command(entry, arguments) => run_command(entry, arguments),
    }
}

fn folder(arguments: &ArgMatches) -> PathBuf {
    arguments.get_one::<PathBuf>(parser::FOLDER).cloned().unwrap_or_else(|| ".".into())
}

fn run_command(entry: &Entry, arguments: &ArgMatches) -> Result<u8> {
    heap::tune_for_command();
    let format = arguments.get_one::<Format>(parser::FORMAT).copied().unwrap_or_default();
    let host = terminal::Terminal { format, awaits_reader: entry.awaits_reader };
    locate_for_command(&folder(arguments));
    let context = Context::in_folder(folder(arguments), FEATURES, Box::new(host));
    let reply = terminal::with_progress(entry.words, || entry.perform(arguments, &context))?;
    let status = reply.outcome() as u8;
    // Freeing a whole history takes longer than exiting does.
    std::mem::forget((reply, context));
    Ok(status)
}

fn start_logging() {
    let level = std::env::var("TORNADO_LOG").ok().and_then(|level| level.parse().ok());
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level.unwrap_or(tracing::Level::WARN))
        .init();
}
