//! Times tornado beside git, on any clone. It changes nothing in that clone.

mod agent;
mod commands;
mod copies;
mod edits;
mod generate;
mod history;
mod hunt;
mod measure;
mod okr;
mod server;
mod status;
mod work;

use std::path::Path;
use std::process::ExitCode;

use copies::Scratch;

const USAGE: &str = "usage:
  cargo bench -- history CLONE...     reading history
  cargo bench -- edits CLONE...       reading what changes did
  cargo bench -- equality CLONE...    that every commit's paths are git's
  cargo bench -- status CLONE...      status, check and context, with and without the cache
  cargo bench -- agent CLONE...       calls over MCP
  cargo bench -- commands CLONE...    every feature's commands, in a terminal and in an editor
  cargo bench -- server CLONE...      start-up, requests, changes, typing, idling
  cargo bench -- shapes CLONE...      history, status and server, in 50 packs and all loose
  cargo bench -- hunt                 replaying 100,000 probes
  cargo bench -- okr SCRIPT           a goal of 100,000 records, beside okra-store.sh
  cargo bench -- generate DIR FILES COMMITS";

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["history", ref clones @ ..] => on_each(clones, history::run),
        ["edits", ref clones @ ..] => on_each(clones, edits::run),
        ["equality", ref clones @ ..] => on_each(clones, history::check_equality),
        ["status", ref clones @ ..] => on_each(clones, status::run),
        ["agent", ref clones @ ..] => on_each(clones, agent::run),
        ["commands", ref clones @ ..] => on_each(clones, commands::run),
        ["server", ref clones @ ..] => on_each(clones, server::run),
        ["shapes", ref clones @ ..] => on_each(clones, shapes),
        ["hunt"] => hunt::run(),
        ["okr", script] => okr::run(script),
        ["generate", folder, files, commits] => generate::run(
            Path::new(folder),
            files.parse().expect("FILES"),
            commits.parse().expect("COMMITS"),
        ),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    measure::empty_the_cache();
    ExitCode::SUCCESS
}

fn on_each(clones: &[&str], suite: fn(&Path)) {
    for clone in clones {
        println!("\n{clone}");
        suite(&Path::new(clone).canonicalize().expect("a clone"));
    }
}

fn shapes(clone: &Path) {
    let measure = |shape: &str, copy: Scratch| {
        println!(" {shape}");
        [history::run, status::run, server::run].iter().for_each(|suite| suite(&copy.root));
    };
    measure("in many packs", Scratch::in_many_packs(clone));
    measure("all loose", Scratch::all_loose(clone));
}
