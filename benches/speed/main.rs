//! Times tornado beside git, on any clone. It changes nothing in that clone.
//!
//! ```text
//! cargo bench -- history CLONE...     reading history
//! cargo bench -- equality CLONE...    that every commit's paths are git's
//! cargo bench -- commands CLONE...    every reading command, in a terminal and in an editor
//! cargo bench -- server CLONE...      start-up, requests, changes, idling
//! cargo bench -- hunt                 replaying 100,000 probes
//! cargo bench -- okr SCRIPT           a goal of 100,000 records, beside okra-store.sh
//! cargo bench -- generate DIR FILES COMMITS
//! ```

mod commands;
mod generate;
mod history;
mod hunt;
mod measure;
mod okr;
mod server;

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (suite, clones): (fn(&Path), _) = match arguments[..] {
        ["history", ref clones @ ..] => (history::run, clones),
        ["equality", ref clones @ ..] => (history::check_equality, clones),
        ["commands", ref clones @ ..] => (commands::run, clones),
        ["server", ref clones @ ..] => (server::run, clones),
        ["okr", script] => {
            okr::run(script);

            return ExitCode::SUCCESS;
        }
        ["hunt"] => {
            hunt::run();
            return ExitCode::SUCCESS;
        }
        ["generate", folder, files, commits] => {
            generate::run(
                Path::new(folder),
                files.parse().expect("FILES"),
                commits.parse().expect("COMMITS"),
            );
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!(
                "usage: cargo bench -- history|equality|commands|server CLONE...\n       cargo bench -- hunt\n       cargo bench -- okr SCRIPT\n       cargo bench -- generate DIR FILES COMMITS"
            );
            return ExitCode::from(2);
        }
    };
    for clone in clones {
        println!("\n{clone}");
        suite(&Path::new(clone).canonicalize().expect("a clone"));
    }
    ExitCode::SUCCESS
}
