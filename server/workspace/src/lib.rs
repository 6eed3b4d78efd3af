//! A project as it stands, and what a feature is: the findings, lenses, commands, pages and
//! report chapter that it makes of a snapshot. Nothing here knows any one feature.

pub mod chart;
pub mod clock;
pub mod command;
pub mod config;
mod disk_cache;
mod edits;
mod events;
mod feature;
mod files;
mod git;
pub mod heap;
mod ignored;
pub mod outside;
pub mod page;
pub mod process;
mod root;
mod snapshot;
mod watch;
mod worker;

pub use command::{
    Answers, Arguments, Choice, Command, Confirmed, Context, Description, Effect, Entry, Export,
    Field, FieldKind, Host, Person, Place, Present, Presentation, Question, Reply, Tool, Verdict,
};
pub use config::{Config, Settings};
pub use edits::EDITS_READ;
pub use events::Events;
pub use feature::{
    Board, Chapter, Concern, Condition, Document, Feature, Features, FixFirst, Gate, Item, Lens,
    LensRank, Review, Row, Section, Since, Switch, ToEdit, Topic, Unjudged, Urgency,
    briefing_action, metric,
};
pub use files::{LeftOut, SOURCE_LIMIT};
pub use git::Position;
pub use page::{Line, Page, Tone};
pub use root::{find_root, real_path};
pub use snapshot::{Part, Snapshot, keep_if_equal};
pub use tornado_history::{
    Base, Blobs, Branch, Contents, Current, DEFAULT_LIMIT, Difference, Folder, FolderEntry, Head,
    Id, Listing, Log, Mention, Query, RawChange, Repo, code_and_imports, code_lines,
    is_usual_mainline, locate_for_command, locate_for_server, mentions, numbered_code_lines,
    read_raw,
};
pub use worker::Worker;
