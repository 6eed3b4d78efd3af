//! Printing results and errors. A result that does not arrive is no verdict.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use tornado_base::{Context, Error, Result, text};
use tornado_overview::annotations;
use tornado_workspace::page::Flavour;
use tornado_workspace::{Page, Presentation, Reply};

use crate::{NO_VERDICT, streams};

/// Longer lines are hard to read, however wide the terminal.
const WIDEST: usize = 120;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Sarif,
    Github,
}

pub fn render(reply: &dyn Reply, format: Format) -> Result<Vec<u8>> {
    let no_findings = || {
        Error::new("this command has no findings to put in that format")
            .next("Use it with check or status")
    };
    match format {
        Format::Text => Ok(written(reply.with_command_lines(), for_terminal).into()),
        Format::Markdown => {
            Ok(written(reply.with_command_lines(), |page| page.to_markdown(Flavour::default()))
                .into())
        }
        Format::Sarif => {
            let findings = reply.findings().ok_or_else(no_findings)?;
            Ok(format!("{:#}\n", annotations::sarif(&findings, reply.outcome())).into())
        }
        Format::Github => {
            Ok(annotations::github(&reply.findings_on_diff().ok_or_else(no_findings)?).into())
        }
        Format::Json => {
            let mut json = Vec::new();
            reply.write_json(&mut json).context("cannot write the result")?;
            json.push(b'\n');
            Ok(json)
        }
    }
}

fn written(presentation: Presentation, write: impl Fn(&Page) -> String) -> String {
    match presentation {
        Presentation::Verbatim(lines) => lines,
        Presentation::Page(page) => write(&page),
        Presentation::Message(message)
        | Presentation::Open { message, .. }
        | Presentation::External { message, .. } => write(Page::default().paragraph(message)),
    }
}

fn for_terminal(page: &Page) -> String {
    let width = terminal_size::terminal_size_of(io::stdout())
        .map(|(width, _)| usize::from(width.0).min(WIDEST));
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    if has_colour { page.to_terminal(width) } else { page.to_plain_text(width) }
}

pub fn deliver(output: &[u8], awaits_reader: bool) -> Result<()> {
    // On Windows this also turns on the console's colours.
    let mut stdout = AutoStream::always(io::stdout().lock());
    let written = stdout.write_all(output).and_then(|()| stdout.flush());
    written
        .and_then(|()| if awaits_reader { streams::await_reader(output.len()) } else { Ok(()) })
        .context("the output was not delivered")
}

pub fn warn(warning: &str) {
    let yellow = anstyle::AnsiColor::Yellow.on_default().bold();
    _ = writeln!(anstream::stderr(), "{yellow}warning:{yellow:#} {}", text::printable(warning));
}

/// Prints an error, and returns the exit status for it.
pub fn complain(error: &Error) -> u8 {
    let red = anstyle::AnsiColor::Red.on_default().bold();
    let mut next = error
        .next_step
        .as_ref()
        .map(|step| format!("{}\n", text::printable(&text::sentence(step))))
        .unwrap_or_default();
    if let Some(line) = &error.in_terminal {
        next += &format!("  {}\n", text::printable(line));
    }
    if let Some(action) = &error.action {
        next += &Page::default().offer((**action).clone()).to_plain_text(None);
    }
    // With standard error gone too, the exit status is all that is left.
    _ = write!(anstream::stderr(), "{red}error:{red:#} {}\n{next}", text::printable(&error.cause));
    NO_VERDICT
}
