use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Serialize;
use tornado_base::{Context as _, Error, Result, store, text};
use tornado_workspace::{Command, Context, Effect, Present, Presentation};

use super::{SIZE_LIMIT, installed, languages, write};

/// As many as Linux follows.
const LINK_LIMIT: usize = 40;

/// Add tornado to Helix's languages.toml, after each language's own servers
#[derive(clap::Args)]
pub struct SetupHelix {
    /// Print the file as it would be, and change nothing
    #[arg(long)]
    print: bool,
}

#[derive(Serialize)]
pub struct HelixSetup {
    file: PathBuf,
    /// The languages that did not have tornado before.
    languages: Vec<String>,
    written: bool,
    /// With `--print`, the whole file.
    toml: Option<String>,
    /// Whether Helix will find the `tornado` command.
    on_path: bool,
}

impl Command for SetupHelix {
    const WORDS: &str = "setup helix";
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["", "--print"];
    const IN_EDITORS: bool = false;
    const EFFECT: Effect = Effect::Writes;
    type Output = HelixSetup;

    fn run(self, _: &Context) -> Result<HelixSetup> {
        let folders = etcetera::choose_base_strategy().context("cannot find the home folder")?;
        let file = behind_links(&folders.config_dir().join("helix").join("languages.toml"));
        let before = store::read_text(&file, SIZE_LIMIT)?.unwrap_or_default();
        let merged = languages::with_tornado(&before, installed::servers).map_err(|error| {
            Error::new(format!("{}: {error}", file.display()))
                .next("Nothing was changed. Correct the file and try again")
        })?;
        let written = !self.print && merged.text != before;
        if written {
            write(&file, &merged.text).map_err(|error| {
                error.next("`tornado setup helix --print` shows what to put there")
            })?;
        }
        Ok(HelixSetup {
            file,
            languages: merged.languages,
            written,
            toml: self.print.then_some(merged.text),
            on_path: installed::program("tornado").is_some(),
        })
    }
}

/// The file is often a link into someone's dotfiles, which replacing it would cut. Its target need
/// not exist yet.
fn behind_links(file: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(file.to_owned()), target).take(LINK_LIMIT);
    tornado_workspace::real_path(&chain.last().unwrap_or_default())
}

impl Present for HelixSetup {
    fn present(&self) -> Presentation {
        if let Some(toml) = &self.toml {
            return Presentation::Verbatim(toml.clone());
        }
        let file = self.file.display();
        let done = match self.languages.len() {
            _ if !self.written => format!("{file} already has tornado."),
            0 => format!("Brought tornado's entries in {file} up to date. Restart Helix."),
            added => format!(
                "Added tornado to {} in {file}. Restart Helix.",
                text::count(added, "language")
            ),
        };
        let missing = " Helix looks for tornado on PATH, and it is not there yet.";
        Presentation::Message(done + if self.on_path { "" } else { missing })
    }
}
