use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use tornado_base::{Context as _, Error, Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question};

use crate::rules::Rows;
use crate::rules::config::{Config, Positive};
use crate::rules::rule::Rule;
use crate::view::ScanReport;

const INPUT_LIMIT: u64 = 256 << 20;

/// Say whether changes are getting wider, from a list with an id, a tab and a number of files on each line
#[derive(clap::Args)]
pub struct Scan {
    /// Which end of the rows is older. There is no default, since a rise read backwards is a fall
    #[arg(long, value_enum, ignore_case = true)]
    pub order: Order,
    /// How many recent changes the fixed rule judges [default: 5]
    #[arg(long, value_name = "N")]
    pub window: Option<NonZeroUsize>,
    /// How many earlier changes it compares them with [default: 10]
    #[arg(long, value_name = "N")]
    pub baseline: Option<NonZeroUsize>,
    /// How many times as wide recent changes may be [default: 1.5]
    #[arg(long, value_name = "X")]
    pub climb: Option<Positive>,
    /// How many files recent changes may touch [default: 8]
    #[arg(long, value_name = "X")]
    pub ceiling: Option<Positive>,
    /// How to judge
    #[arg(long, ignore_case = true, default_value = "fixed")]
    pub rule: Rule,
    /// The rows [default: standard input]
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    /// As tornado changes and git log --reverse give them
    OldestFirst,
    /// As git log gives them
    NewestFirst,
}

impl Command for Scan {
    const WORDS: &str = "scan";
    const TITLE: Option<&str> = Some("Check a List of Changes for a Rise");
    const EXAMPLES: &[&str] =
        &["--order oldest-first changes.tsv", "--order newest-first --rule calibrated < log.tsv"];
    const ASKS: &[&str] = &["file"];
    const AWAITS_READER: bool = true;
    const EFFECT: Effect = Effect::Reads;
    type Output = ScanReport;

    fn run(self, context: &Context) -> Result<ScanReport> {
        let Self { order, window, baseline, climb, ceiling, rule, file } = self;
        if rule == Rule::Calibrated && window.or(baseline).is_some() {
            return Err(Error::new("the calibrated rule has its own windows")
                .next("Leave out --window and --baseline, or use --rule fixed"));
        }
        let mut rows = Rows::parse(&read(context, file)?)?;
        if order == Order::NewestFirst {
            rows.widths.reverse();
        }
        Ok(ScanReport::of(
            &rows,
            Config { rule, window, baseline, climb, ceiling, ..Config::default() }.thresholds(),
        ))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let file = known.text("file");
        if let Some(file) = file.filter(|file| *file != "-") {
            // Opening a pipe would wait for its writer, and then hang up on it.
            context.file(file.as_ref()).metadata().context(format_args!("cannot read {file}"))?;
        }
        let words =
            "Which file lists the changes? Each line has an id, a tab and a number of files";
        Ok(vec![
            Question::new("file", words).needed(),
            Question::new(
                "order",
                format!("Which changes come first in {}?", file.unwrap_or("it")),
            ),
        ])
    }
}

/// The file may be a pipe, as `<(…)` makes one.
fn read(context: &Context, file: Option<PathBuf>) -> Result<Vec<u8>> {
    let (input, doing): (Box<dyn Read>, _) = match file.filter(|file| file.as_os_str() != "-") {
        Some(file) => {
            let doing = format!("cannot read {}", file.display());
            (Box::new(File::open(context.file(&file)).context(&doing)?), doing)
        }
        None => (context.host.input()?, "cannot read standard input".into()),
    };
    let mut bytes = Vec::new();
    input.take(INPUT_LIMIT + 1).read_to_end(&mut bytes).context(&doing)?;
    if bytes.len() as u64 > INPUT_LIMIT {
        let cause = format!("{doing}: it is over the limit of {}", text::size(INPUT_LIMIT));
        return Err(Error::new(cause).next("Pass only the newest rows"));
    }
    Ok(bytes)
}
