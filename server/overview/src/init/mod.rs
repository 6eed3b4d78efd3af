use serde::Serialize;
use tornado_base::{Error, Result, store};
use tornado_workspace::{Command, Context, Effect, Present, Presentation, config};

/// Write a short, commented tornado.toml
#[derive(clap::Args)]
pub struct Init {
    /// Write nothing, and print a few lines for the project's AGENTS.md
    #[arg(long)]
    agents: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Started {
    Written(std::path::PathBuf),
    Agents(&'static str),
}

impl Command for Init {
    const WORDS: &str = "init";
    const TITLE: Option<&str> = Some("Create tornado.toml");
    const EXAMPLES: &[&str] = &["", "--agents"];
    const EFFECT: Effect = Effect::Records;
    type Output = Started;

    fn run(self, context: &Context) -> Result<Started> {
        if self.agents {
            return Ok(Started::Agents(include_str!("agents.md")));
        }
        context.snapshot()?.require_checked_out(config::FILE)?;
        let file = context.snapshot()?.root().join(config::FILE);
        if store::create_once(&file, include_bytes!("starter.toml"))? {
            Ok(Started::Written(file))
        } else {
            Err(Error::new(format!("{} already exists, and was left as it is", config::FILE))
                .next("Edit it, or remove it first"))
        }
    }
}

impl Present for Started {
    fn present(&self) -> Presentation {
        match self {
            Self::Agents(lines) => Presentation::Verbatim((*lines).into()),
            Self::Written(file) => {
                let message = format!(
                    "Wrote {}. Commit it, so that everyone sees the same findings.",
                    file.display()
                );
                Presentation::Open { file: file.clone(), line: 0, message }
            }
        }
    }
}
