//! The command line, built from the command table.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use tornado_overview::FEATURES;
use tornado_workspace::Entry;

use crate::output::Format;

pub const FOLDER: &str = "working-folder";
pub const FORMAT: &str = "output-format";

pub enum Chosen<'m> {
    LanguageServer,
    AgentServer(&'m ArgMatches),
    Completions(Shell),
    Command(&'static Entry, &'m ArgMatches),
}

pub fn build() -> Command {
    let folder = Arg::new(FOLDER)
        .short('C')
        .value_name("DIR")
        .value_parser(value_parser!(PathBuf))
        .help("Run as if started in this folder");
    let format = Arg::new(FORMAT)
        .long("format")
        .value_name("FORMAT")
        .value_parser(value_parser!(Format))
        .help("How to print the result");
    let stdio = Arg::new("stdio")
        .long("stdio")
        .action(ArgAction::SetTrue)
        .help("Talk over standard input and output, as it always does");
    let shell = Arg::new("shell").required(true).value_parser(value_parser!(Shell));
    branch(Command::new("tornado"), "")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows a codebase's structure decaying while it happens")
        .after_help(
            "Start with: tornado status\nExit status: 0 fine, 1 a verdict against, 2 no verdict",
        )
        .args(
            [folder, format]
                .map(|argument| argument.global(true).help_heading("For every command")),
        )
        .subcommand(Command::new("lsp").about("Run the language server").arg(stdio))
        .subcommand(Command::new("mcp").about("Run the MCP server, for coding agents"))
        .subcommand(
            Command::new("completions")
                .about("Print a shell's completion script")
                .arg(shell)
                .after_help("Examples:\n  source <(tornado completions bash)"),
        )
}

/// Adds the commands whose words start with `prefix`.
fn branch(mut parent: Command, prefix: &str) -> Command {
    for entry in FEATURES.commands() {
        let Some(rest) = entry.words.strip_prefix(prefix) else { continue };
        match rest.split_once(' ') {
            None => parent = parent.subcommand(entry.parser()),
            Some((word, _)) if parent.find_subcommand(word).is_none() => {
                let words = format!("{prefix}{word}");
                let about = FEATURES
                    .iter()
                    .flat_map(|feature| feature.command_groups())
                    .find(|(group, _)| *group == words)
                    .map(|(_, about)| *about);
                parent = parent.subcommand(branch(
                    Command::new(word).about(about.unwrap_or_default()),
                    &format!("{words} "),
                ));
            }
            Some(_) => {}
        }
    }
    parent
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(!prefix.is_empty())
}

pub fn chosen(mut matches: &ArgMatches) -> Chosen<'_> {
    let mut words = Vec::new();
    while let Some((word, rest)) = matches.subcommand() {
        words.push(word);
        matches = rest;
    }
    match FEATURES.commands().find(|entry| entry.words == words.join(" ")) {
        Some(entry) => Chosen::Command(entry, matches),
        None if words == ["mcp"] => Chosen::AgentServer(matches),
        None => matches
            .try_get_one("shell")
            .ok()
            .flatten()
            .copied()
            .map_or(Chosen::LanguageServer, Chosen::Completions),
    }
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut build(), "tornado", &mut script);
    script
}
