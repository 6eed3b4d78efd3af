//! Adding the MCP server and the stop hook to the files that a coding agent reads in a project.

use std::path::Path;

use serde::Serialize;
use serde_json::json;
use tornado_base::{Error, RelPath, Result, store, text};
use tornado_workspace::{Command, Context, Effect, Present, Presentation, find_root};

use super::{SIZE_LIMIT, installed, merge, require_writable, write};

/// A file's text with tornado in it.
type Merge = fn(&str) -> Result<String>;

struct Agent {
    files: [(&'static str, Merge); 2],
    next_step: &'static str,
}

const CLAUDE: Agent = Agent {
    files: [
        (".mcp.json", |text| {
            merge::json_server(
                text,
                json!({"type": "stdio", "command": "tornado", "args": ["mcp"]}),
            )
        }),
        (".claude/settings.json", with_stop_group),
    ],
    next_step: "Restart Claude Code, and approve the server when it asks.",
};

const CODEX: Agent = Agent {
    files: [(".codex/config.toml", merge::codex_server), (".codex/hooks.json", with_stop_group)],
    next_step: "Restart Codex, and trust the project and the hook when it asks.",
};

const CURSOR: Agent = Agent {
    files: [
        (".cursor/mcp.json", |text| {
            // Cursor does not promise to start a server in the project.
            let args = ["mcp", "-C", "${workspaceFolder}"];
            merge::json_server(text, json!({"type": "stdio", "command": "tornado", "args": args}))
        }),
        (".cursor/hooks.json", |text| {
            let text = merge::json_default(text, "version", json!(1))?;
            merge::json_hook(&text, "stop", json!({"command": "tornado stop-hook"}))
        }),
    ],
    next_step: "Restart Cursor, and switch the server on in its MCP settings.",
};

/// Claude Code and Codex go back to work whenever a hook exits 2, as an older tornado would each
/// time, since it has no such command.
fn with_stop_group(text: &str) -> Result<String> {
    let hook = json!({"type": "command", "command": "tornado stop-hook || exit 1"});
    merge::json_hook(text, "Stop", json!({"hooks": [hook]}))
}

macro_rules! commands {
    ($($(#[$about:meta])* $name:ident: $words:literal => $agent:expr;)+) => {$(
        $(#[$about])*
        #[derive(clap::Args)]
        pub struct $name {
            /// Print the files as they would be, and change nothing
            #[arg(long)]
            print: bool,
        }

        impl Command for $name {
            const WORDS: &str = $words;
            const TITLE: Option<&str> = None;
            const EXAMPLES: &[&str] = &["", "--print"];
            const IN_EDITORS: bool = false;
            const EFFECT: Effect = Effect::Writes;
            type Output = AgentSetup;

            fn run(self, context: &Context) -> Result<AgentSetup> {
                let root = find_root(&context.file(Path::new(".")))?;
                let setup = $agent.plan(&root)?;
                if self.print { Ok(setup) } else { setup.apply(&root, $words) }
            }
        }
    )+};
}

commands! {
    /// Give Claude Code tornado's tools and stop hook, in this project
    SetupClaude: "setup claude" => CLAUDE;
    /// Give Codex tornado's tools and stop hook, in this project
    SetupCodex: "setup codex" => CODEX;
    /// Give Cursor's agent tornado's tools and stop hook, in this project
    SetupCursor: "setup cursor" => CURSOR;
}

#[derive(Serialize)]
pub struct AgentSetup {
    files: Vec<File>,
    /// False with `--print`.
    applied: bool,
    /// Whether the agent will find the `tornado` command.
    on_path: bool,
    #[serde(skip)]
    next_step: &'static str,
}

#[derive(Serialize)]
struct File {
    path: RelPath,
    /// Whether it lacked tornado.
    changed: bool,
    /// The whole file, with tornado in it.
    text: String,
}

impl Agent {
    /// Every file is merged before any is written, so that a mistake in one leaves all as they were.
    fn plan(&self, root: &Path) -> Result<AgentSetup> {
        let mut files = Vec::new();
        for (name, merge) in self.files {
            let path = RelPath::new(name);
            let file = store::confine(root, &path)?;
            let before = store::read_text(&file, SIZE_LIMIT)?.unwrap_or_default();
            let text = merge(&before).map_err(|error| {
                Error::new(format!("{name}: {error}"))
                    .next("Nothing was changed. Correct the file and try again")
            })?;
            files.push(File { path, changed: text != before, text });
        }
        let on_path = installed::program("tornado").is_some();
        Ok(AgentSetup { files, applied: false, on_path, next_step: self.next_step })
    }
}

impl AgentSetup {
    fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.changed)
    }

    fn apply(self, root: &Path, words: &str) -> Result<Self> {
        let by_hand =
            |error: Error| error.next(format!("`tornado {words} --print` shows what to put there"));
        for file in self.changed() {
            require_writable(&file.path.on_disk(root)).map_err(by_hand)?;
        }
        for file in self.changed() {
            write(&file.path.on_disk(root), &file.text).map_err(by_hand)?;
        }
        Ok(Self { applied: true, ..self })
    }
}

impl Present for AgentSetup {
    fn present(&self) -> Presentation {
        if !self.applied {
            let shown = |file: &File| {
                let lines = file.text.lines().map(|line| {
                    let pieces: Vec<_> = line.split('\t').map(text::printable).collect();
                    pieces.join("\t") + "\n"
                });
                format!("# {}\n{}", file.path, lines.collect::<String>())
            };
            let files: Vec<_> = self.files.iter().map(shown).collect();
            return Presentation::Verbatim(files.join("\n"));
        }
        let changed = text::list(self.changed().map(|file| &file.path), usize::MAX);
        let mut message = if changed.is_empty() {
            let all = text::list(self.files.iter().map(|file| &file.path), usize::MAX);
            format!("{all} already have tornado.")
        } else {
            format!("Added tornado to {changed}. {}", self.next_step)
        };
        if !self.on_path {
            message += " The agent looks for tornado on PATH, and it is not there yet.";
        }
        Presentation::Message(message)
    }
}
