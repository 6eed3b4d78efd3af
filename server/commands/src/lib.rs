//! The command table. The command line, `workspace/executeCommand`, the editors' prompts and the
//! reference page all come from it.

mod arguments;
mod changes;
mod check;
mod context;
mod export;
mod hunt;
mod init;
mod okr;
mod open;
mod report;
mod schema;
mod sensitivity;
mod setup;
mod status;
mod table;
mod topology;
mod trend;

pub use arguments::{Arguments, Description, Field, FieldKind};
pub use context::{Confirmed, Context, Host, Place};
pub use export::Export;
pub use table::{Choice, Command, Entry, Reply};
pub use tornado_workspace::okr::exit_with_programs;

/// Every command, in the order that help lists them.
pub fn table() -> impl Iterator<Item = &'static Entry> {
    const FIRST: &[Entry] = &[
        Entry::of::<status::Status>(),
        Entry::of::<check::Check>(),
        Entry::of::<changes::Changes>(),
    ];
    const LAST: &[Entry] =
        &[Entry::of::<init::Init>(), Entry::of::<schema::Schema>(), Entry::of::<open::Open>()];
    [
        FIRST,
        trend::COMMANDS,
        topology::COMMANDS,
        hunt::COMMANDS,
        okr::COMMANDS,
        sensitivity::COMMANDS,
        const { &[Entry::of::<report::Report>()] },
        setup::COMMANDS,
        LAST,
    ]
    .into_iter()
    .flatten()
}

/// Those of them that make sense in an editor.
pub fn editor_table() -> impl Iterator<Item = &'static Entry> {
    table().filter(|entry| entry.in_editors)
}

/// The words that only lead to further commands, and what each is about.
pub fn groups() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    [trend::GROUPS, topology::GROUPS, hunt::GROUPS, okr::GROUPS, setup::GROUPS]
        .into_iter()
        .flatten()
}
