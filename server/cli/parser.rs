//! The command line, built from the command table.

use std::cell::LazyCell;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use tornado_overview::FEATURES;
use tornado_workspace::{Entry, Snapshot};

use crate::output::Format;

pub const FOLDER: &str = "working-folder";
pub const FORMAT: &str = "output-format";

pub enum Chosen<'m> {
    LanguageServer,
    AgentServer(&'m ArgMatches),
    Completions(Shell),
    Command(&'static Entry, &'m ArgMatches),
}

/// Reads the command line. Only help depends on the project, so only help opens it.
pub fn parse(project: impl Fn(&ArgMatches) -> Option<Snapshot>) -> Result<ArgMatches, clap::Error> {
    let shows_help = |usage: &clap::Error| {
        matches!(
            usage.kind(),
            ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        )
    };
    match build(&|_| true).try_get_matches() {
        Err(usage) if shows_help(&usage) => {
            let lenient = build(&|_| true)
                .ignore_errors(true)
                .disable_help_flag(true)
                .disable_help_subcommand(true);
            let snapshot = LazyCell::new(|| project(&lenient.try_get_matches().ok()?));
            let is_listed = |entry: &Entry| {
                entry.listed_if.is_none_or(|holds| snapshot.as_ref().is_some_and(holds))
            };
            // Whoever asks for the help of `okr unit` wants its commands.
            let is_named = |entry: &Entry| {
                let group = entry.words.split(' ').nth(1);
                std::env::args_os().any(|word| word.to_str() == group)
            };
            build(&|entry| is_listed(entry) || is_named(entry)).try_get_matches()
        }
        parsed => parsed,
    }
}

fn build(is_listed: &dyn Fn(&Entry) -> bool) -> Command {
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
    branch(Command::new("tornado"), "", is_listed)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows a codebase's structure decaying while it happens")
        .after_help(
            "Start with: tornado status\nExit status: 0 fine, 1 a check failed, 2 an error or nothing could be judged",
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
fn branch(mut parent: Command, prefix: &str, is_listed: &dyn Fn(&Entry) -> bool) -> Command {
    for entry in FEATURES.commands() {
        let Some(rest) = entry.words.strip_prefix(prefix) else { continue };
        match rest.split_once(' ') {
            None if is_listed(entry) => parent = parent.subcommand(entry.parser()),
            None => parent = parent.subcommand(entry.parser().hide(true)),
            Some((word, _)) if parent.find_subcommand(word).is_none() => {
                let words = format!("{prefix}{word}");
                let about = FEATURES
                    .iter()
                    .flat_map(|feature| feature.command_groups())
                    .find(|(group, _)| *group == words)
                    .map(|(_, about)| *about);
                let group = Command::new(word).about(about.unwrap_or_default());
                let group = branch(group, &format!("{words} "), is_listed);
                let is_hidden = group.get_subcommands().all(Command::is_hide_set);
                parent = parent.subcommand(group.hide(is_hidden));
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
    clap_complete::generate(shell, &mut build(&|_| true), "tornado", &mut script);
    script
}
