//! Showing a command's result, since no editor does: as a message, or as a file that it opens.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Command, MessageType, Position, Range, ShowDocumentParams};
use tornado_base::{Action, Context, Error, RelPath, Result, store, text};
use tornado_workspace::page::{Flavour, prose};
use tornado_workspace::{Page, Presentation, Verdict, outside};

use crate::call::Call;
use crate::convert;
use crate::projects::Project;
use crate::state::State;

const PAGES: &str = "pages";
const PAGES_KEPT: usize = 100;
const COMMANDS_LIMIT: u64 = 16 << 20;
const TOP: Position = Position { line: 0, character: 0 };

/// What a file is opened in.
pub(crate) enum Viewer {
    Editor(Position),
    External,
}

pub(crate) async fn result(
    state: &Arc<State>,
    call: &Call,
    (presentation, verdict, mut steps): (Presentation, Verdict, Vec<Action>),
    warning: Option<String>,
) -> Result<()> {
    let (project, words) = (&*call.project, call.entry.words);
    let needs_saying = verdict == Verdict::Against;
    let said = match presentation {
        Presentation::Message(said) => Some(said),
        Presentation::Page(mut shown) => {
            let lead = shown.lead().filter(|_| needs_saying);
            steps.drain(..).for_each(|step| _ = shown.offer(step));
            open(state, project, &write_result(state, call, shown)?, Viewer::Editor(TOP));
            lead
        }
        Presentation::Verbatim(lines) => {
            open(state, project, &keep(project, words, "txt", &lines, &[])?, Viewer::Editor(TOP));
            None
        }
        Presentation::Open { file, line, message } => {
            open(state, project, &file, Viewer::Editor(Position::new(line, 0)));
            Some(message).filter(|_| needs_saying || !steps.is_empty())
        }
        Presentation::External { file, message } => {
            open(state, project, &file, Viewer::External);
            Some(message)
        }
    };
    let kind = match verdict {
        Verdict::Against => MessageType::ERROR,
        Verdict::Fine if warning.is_none() => MessageType::INFO,
        Verdict::Fine | Verdict::Unjudged => MessageType::WARNING,
    };
    // Some editors show only their last message, so the two go as one.
    let said = match (said, warning) {
        (Some(said), Some(warning)) => format!("{} {warning}", text::sentence(&said)),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => return Ok(()),
    };
    crate::steps::offer(state, project, kind, &said, &steps).await;
    Ok(())
}

pub(crate) async fn message(state: &State, kind: MessageType, said: &str) {
    state.client.show_message(kind, one_line(said)).await;
}

/// An error as an editor says it. Parsers put names in backticks, which it would show as they are.
pub(crate) fn complaint(error: &Error) -> String {
    prose(error.without_command()).quoted()
}

/// Each editor garbles several lines in its own way, and VS Code makes a link of `[text](address)`
/// with no way to escape it.
pub(crate) fn one_line(said: &str) -> String {
    text::printable(said).replace("](", "] (")
}

/// Opens a page, on which `commands` are lenses and code actions.
pub(crate) fn page(
    state: &State,
    project: &Project,
    name: &str,
    page: Page,
    commands: &[Command],
) -> Result<()> {
    open(state, project, &write_page(state, project, name, page, commands)?, Viewer::Editor(TOP));
    Ok(())
}

/// Writes a command's page, and remembers how to make it again.
pub(crate) fn write_result(state: &State, call: &Call, page: Page) -> Result<PathBuf> {
    let commands: Vec<_> =
        page.actions.iter().map(|action| convert::command(&call.project, action)).collect();
    let file = write_page(state, &call.project, call.entry.words, page, &commands)?;
    if call.entry.parse(&call.arguments).is_ok_and(|parsed| (call.entry.only_reads)(&parsed)) {
        state.page_sources.retain(|page, _| page.exists());
        state.page_sources.insert(file.clone(), (call.entry, call.arguments.clone()));
    }
    Ok(file)
}

pub(crate) fn write_page(
    state: &State,
    project: &Project,
    name: &str,
    mut page: Page,
    commands: &[Command],
) -> Result<PathBuf> {
    page.title = format!("{} · {}", page.title, project.name());
    let link =
        |path: &RelPath| project.uri(path).filter(|_| state.abilities().links).map(String::from);
    let markdown =
        page.to_markdown(Flavour { is_card: false, has_buttons: true, link: Some(&link) });
    let file = keep(project, name, "md", &markdown, commands)?;
    if state.abilities().html {
        let drawn = file.with_extension("html");
        std::fs::write(&drawn, page.to_html(&link))
            .context(format_args!("cannot write {}", drawn.display()))?;
    }
    Ok(file)
}

/// Asks the editor to open a file, without waiting: it may be waiting for this very command.
pub(crate) fn open(state: &State, project: &Project, file: &Path, viewer: Viewer) {
    let Some(uri) = project.uri_of_file(file) else { return };
    let (external, selection) = match viewer {
        Viewer::External => (Some(true), None),
        Viewer::Editor(TOP) => (None, None),
        Viewer::Editor(start) => (None, Some(Range::new(start, start))),
    };
    let request = ShowDocumentParams { uri, external, take_focus: Some(true), selection };
    let (client, file) = (state.client.clone(), file.to_owned());
    let can_show = state.abilities().show_document;
    tokio::spawn(async move {
        if !can_show || client.show_document(request).await != Ok(true) {
            client
                .show_message(MessageType::INFO, one_line(&format!("See {}", file.display())))
                .await;
        }
    });
}

/// Other content gets another name, because Helix does not reload a file that it has open.
fn keep(
    project: &Project,
    name: &str,
    extension: &str,
    content: &str,
    commands: &[Command],
) -> Result<PathBuf> {
    let folder = outside::folder(&project.root)?.join(PAGES);
    let commands = serde_json::to_string(commands).context("cannot keep a page's actions")?;
    let fingerprint = outside::fingerprint([content, &commands].concat().as_bytes());
    let file = folder.join(format!("{}-{}.{extension}", name.replace(' ', "-"), &fingerprint[..6]));
    // A folder's page is asked for with each publication.
    if store::read(&file, COMMANDS_LIMIT).is_ok_and(|it| it.as_deref() == Some(content.as_bytes()))
        && file.with_extension("json").exists()
    {
        return Ok(file);
    }
    discard_old(&folder, 3 * PAGES_KEPT);
    // Pages can be made again, so they are not worth syncing.
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(file.with_extension("json"), commands))
        .and_then(|()| std::fs::write(&file, content))
        .context(format_args!("cannot write {}", file.display()))?;
    Ok(file)
}

pub(crate) fn discard_old(folder: &Path, kept: usize) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    files.sort();
    files.iter().rev().skip(kept).for_each(|(_, file)| _ = std::fs::remove_file(file));
}

/// What a page offers, or None if `file` is not a page.
pub(crate) fn commands_of_page(file: &Path) -> Option<Vec<Command>> {
    file.parent().filter(|folder| folder.ends_with(PAGES))?;
    let commands = store::read(&file.with_extension("json"), COMMANDS_LIMIT).ok().flatten();
    Some(commands.and_then(|commands| serde_json::from_slice(&commands).ok()).unwrap_or_default())
}
