//! `tornado.toml`, and the answers that are read together with it.

mod added;
mod answers;
pub mod diagnostics;
mod tables;

use std::sync::Arc;

pub use added::holds_rules;
pub use answers::push_table;
pub use tables::{Config, Settings};
use tornado_base::kind::ANSWERS;
use tornado_base::{Error, Finding, RelPath, Result};

use crate::page::with_names;
use crate::{Events, Part, Snapshot, keep_if_equal};

pub const FILE: &str = tornado_base::kind::CONFIG;
const SIZE_LIMIT: u64 = 4 << 20;

/// Empty if there is no file.
pub fn read(snapshot: &Snapshot) -> Result<String> {
    let is_link = || snapshot.root().join(FILE).is_symlink() && !snapshot.view().is_staged;
    match snapshot.text(&RelPath::new(FILE), SIZE_LIMIT)? {
        None if is_link() => Err(Error::new("it is a symbolic link that leads nowhere")),
        text => Ok(text.unwrap_or_default()),
    }
}

pub fn mistake(message: String) -> Finding {
    with_names(Finding::new(diagnostics::MISTAKE, RelPath::new(FILE), message))
}

fn refusal(mistake: &Finding) -> Error {
    Error::new(format!("{}: {}", mistake.place(), mistake.message))
        .next(format!("Correct {} and try again", mistake.path))
}

/// The settings, with each answer's entries after those that they hold themselves.
fn load(snapshot: &Snapshot) -> Result<Config, Box<Finding>> {
    let unreadable = |path: &str, cause: String| {
        Box::new(Finding { path: RelPath::new(path), ..mistake(cause) })
    };
    let text = read(snapshot).map_err(|error| unreadable(FILE, error.to_string()))?;
    let settings = Config::parse(&text, snapshot.features())?;
    let answers =
        answers::read(snapshot).map_err(|error| unreadable(ANSWERS, error.to_string()))?;
    if answers.is_empty() {
        return Ok(settings);
    }
    let mut all: toml::Table =
        text.parse().map_err(|error| unreadable(FILE, format!("{error}")))?;
    for answer in answers {
        add_answer(&mut all, &answer.text, snapshot)
            .map_err(|mistake| Finding { path: answer.file, ..*mistake })?;
    }
    Config::parse(&all.to_string(), snapshot.features())
}

fn add_answer(all: &mut toml::Table, text: &str, snapshot: &Snapshot) -> Result<(), Box<Finding>> {
    Config::parse(text, snapshot.features())?;
    let answer: toml::Table = text.parse().map_err(|error| mistake(format!("{error}")))?;
    let setting = |key: &str| mistake(format!("`{key}` is a setting, and belongs in {FILE}"));
    for (section, lists) in answer {
        let known = all.entry(&section).or_insert(toml::Table::new().into()).as_table_mut();
        let (known, lists) = known.zip(lists.as_table()).ok_or_else(|| setting(&section))?;
        for (key, entries) in lists {
            let entries = entries.as_array().filter(|it| it.iter().all(toml::Value::is_table));
            let list = known.entry(key).or_insert(toml::Value::Array(Vec::new())).as_array_mut();
            let (list, entries) =
                list.zip(entries).ok_or_else(|| setting(&format!("{section}.{key}")))?;
            list.extend_from_slice(entries);
        }
    }
    Ok(())
}

fn defaults(snapshot: &Snapshot) -> Arc<Config> {
    Arc::new(Config::parse("", snapshot.features()).expect("every key is optional"))
}

#[derive(PartialEq)]
struct Loaded {
    last_good: Arc<Config>,
    mistake: Option<Finding>,
}

impl Part for Loaded {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let last_good = earlier.as_ref().map(|earlier| earlier.last_good.clone());
        let loaded = match load(snapshot) {
            Ok(config) => Self { last_good: keep_if_equal(config, last_good), mistake: None },
            Err(mistake) => Self {
                last_good: last_good.unwrap_or_else(|| defaults(snapshot)),
                mistake: Some(*mistake),
            },
        };
        Ok(keep_if_equal(loaded, earlier))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(FILE) || events.touch_within(ANSWERS)
    }
}

impl Snapshot {
    /// The last configuration that had no mistake.
    pub fn config(&self) -> Arc<Config> {
        self.get::<Loaded>().map_or_else(|_| defaults(self), |loaded| loaded.last_good.clone())
    }

    /// Refuses to go on past a mistake, as the command line does.
    pub fn require_valid_config(&self) -> Result<()> {
        self.config_mistake().map_or(Ok(()), |mistake| Err(refusal(&mistake)))
    }

    /// What is wrong with the files on disk.
    pub fn config_mistake(&self) -> Option<Finding> {
        self.get::<Loaded>().ok()?.mistake.clone()
    }
}
