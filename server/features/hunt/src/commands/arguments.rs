//! Arguments that several hunt commands take.

use std::ffi::OsStr;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use tornado_base::{RelPath, Result};
use tornado_workspace::{Choice, Context};

use crate::part;
use crate::rules::{HuntConfig, Lens, Word};
use crate::view::standing;

/// A parser for a word of a vocabulary, each shown with its `help`.
pub(super) fn one_of<W: Word>(help: fn(W) -> String) -> impl TypedValueParser<Value = W> {
    let values = W::ALL.iter().map(move |&word| {
        let spellings = ["_", " "].map(|gap| word.name().replace('-', gap));
        PossibleValue::new(word.name()).aliases(spellings).help(help(word))
    });
    PossibleValuesParser::new(values).try_map(|typed| W::named(&typed))
}

/// Lists each focus by its name, and takes its other names too.
#[derive(Clone)]
pub(super) struct Focus;

impl TypedValueParser for Focus {
    type Value = Lens;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        typed: &OsStr,
    ) -> Result<Lens, clap::Error> {
        StringValueParser::new().try_map(|it| Lens::typed(&it)).parse_ref(command, argument, typed)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Lens::ALL.iter().map(|it| PossibleValue::new(it.name()).help(it.look_for()))))
    }
}

/// A typed area: a configured name, else a path from the working folder, else as it is.
pub(super) fn area_name(typed: &str, context: &Context) -> Result<String> {
    let is_configured = context.snapshot()?.config().of::<HuntConfig>().areas.contains_key(typed);
    let own_files_of = typed.strip_suffix("/*").or((typed == "*").then_some("."));
    if let Some(folder) = own_files_of.filter(|_| !is_configured) {
        return Ok(format!("{}/*", area_name(folder, context)?));
    }
    let file = context.file(Path::new(typed));
    if is_configured || !(Path::new(typed).is_absolute() || file.exists()) {
        return Ok(typed.into());
    }
    // A link stays the same when what it leads to changes, so its silence would last for ever.
    let target = file.is_symlink().then(|| file.canonicalize().ok()).flatten();
    Ok(context.path(target.unwrap_or_else(|| typed.into()))?.to_string())
}

/// The cursor's area, then the known ones.
pub(super) fn area_choices(context: &Context) -> Result<Vec<Choice>> {
    let snapshot = context.snapshot()?;
    let hunt = part::hunt(snapshot)?;
    let file = context.cursor.as_ref().and_then(|it| RelPath::within(snapshot.root(), &it.file));
    let here = file.map(|file| hunt.area_to_probe(&file).1);
    let others = hunt.areas().map(|it| it.1).filter(|&it| Some(it) != here.as_deref());
    let areas = here.as_deref().into_iter().chain(others);
    Ok(areas.map(|status| Choice::new(&status.area, standing(status))).collect())
}

/// Newest first.
pub(super) fn find_choices(context: &Context) -> Result<Vec<Choice>> {
    let hunt = part::hunt(context.snapshot()?)?;
    let finds = hunt.open_finds.iter().rev();
    Ok(finds
        .map(|open| Choice::new(open.id, format!("{}: {}", open.area, open.find.text)))
        .collect())
}
