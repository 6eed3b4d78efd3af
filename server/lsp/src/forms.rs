//! Forms: how an editor that cannot prompt supplies what a command lacks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Command, Position};
use serde_json::{Value, json};
use tornado_base::{Context as _, Error, Result, store, text};
use tornado_workspace::{Arguments, Context, Entry, Features, FieldKind, outside};

use crate::projects::Project;
use crate::{ask, call, show};

const FORMS: &str = "forms";
const FORMS_KEPT: usize = 50;
const CHOICES_SHOWN: usize = 12;
const SIZE_LIMIT: u64 = 1 << 20;

/// Writes a form with what is known filled in. Returns it, and the inside of its first blank.
pub(crate) async fn write(
    project: &Project,
    entry: &'static Entry,
    known: &Arguments,
    context: &Arc<Context>,
) -> Result<(PathBuf, Position)> {
    let comment = |text: &str| format!("# {}\n", text::printable(text));
    let mut form = comment(&format!("tornado {} · {}", entry.words, project.name()));
    form += &comment(
        "Fill in the blanks, then run the code action \"Submit this form\". There is no need to save.",
    );
    let (missing, mut first_blank) = (entry.missing(known), None);
    for field in entry.fields() {
        let is_missing = missing.iter().any(|missing| missing.name == field.name);
        form += &format!("\n{}", comment(&field.help));
        if let Some(value) = known.get(&field.name).filter(|value| !value.is_null()) {
            form += &format!(
                "{} = {}\n",
                field.name,
                toml::Value::try_from(value).context("cannot write a form")?
            );
            continue;
        }
        if is_missing && entry.picks_several == Some(&field.name) {
            form += &comment("Remove the first # from each line that you choose.");
            form += &format!("{} = [\n", field.name);
            first_blank.get_or_insert(Position::new(form.lines().count() as u32, 0));
            for choice in ask::choices(entry, &field, known, context).await {
                form += &comment(&format!("{}, # {}", json!(choice.value), choice.detail));
            }
            form += "]\n";
            continue;
        }
        let blank = match field.kind {
            FieldKind::Flag => "false",
            _ if field.repeats => "[\"\"]",
            _ => "\"\"",
        };
        let line = format!("{} = {blank}", field.name);
        if is_missing {
            for choice in
                ask::choices(entry, &field, known, context).await.iter().take(CHOICES_SHOWN)
            {
                form += &comment(format!("  {}  {}", choice.value, choice.detail).trim_end());
            }
            let inside = line.rfind('"').unwrap_or(line.len() - blank.len());
            first_blank.get_or_insert(Position::new(form.lines().count() as u32, inside as u32));
        }
        form += &format!("{}{line}\n", if is_missing { "" } else { "# " });
    }
    let folder = outside::folder(&project.root)?.join(FORMS);
    show::discard_old(&folder, FORMS_KEPT);
    // A new name each time, or Helix would show what was typed into the last one.
    let file =
        folder.join(format!("{}.{:04x}.toml", entry.words.replace(' ', "-"), fastrand::u16(..)));
    store::replace(&file, form.as_bytes())?;
    Ok((file, first_blank.unwrap_or_default()))
}

fn entry_of(features: Features, file: &Path) -> Option<&'static Entry> {
    file.parent().filter(|folder| folder.ends_with(FORMS))?;
    let (words, _) = file.file_name()?.to_str()?.split_once('.')?;
    features.editor_commands().find(|entry| entry.words.replace(' ', "-") == words)
}

/// None if `file` is not a form.
pub(crate) fn submit_command(features: Features, file: &Path) -> Option<Command> {
    entry_of(features, file)?;
    Some(Command::new(
        "Submit this form".into(),
        call::SUBMIT.into(),
        Some(vec![json!({"form": file})]),
    ))
}

/// The command that a filled form stands for. `typed` is the editor's text, if it has the form open.
pub(crate) fn read(
    features: Features,
    file: &Path,
    typed: Option<&str>,
) -> Result<(&'static Entry, Arguments)> {
    let entry = entry_of(features, file)
        .ok_or_else(|| Error::new(format!("{} is not a form", file.display())))?;
    let text = typed.map_or_else(
        || store::read_text(file, SIZE_LIMIT).map(Option::unwrap_or_default),
        |typed| Ok(typed.into()),
    )?;
    let mut arguments: Arguments = toml::from_str(&text).map_err(|error| {
        let line =
            tornado_base::Position::at(&text, error.span().map_or(0, |span| span.start)).line + 1;
        Error::new(format!("line {line} of the form: {}", error.message()))
    })?;
    let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
    for values in arguments.values_mut().filter_map(Value::as_array_mut) {
        values.retain(|value| !is_blank(value));
    }
    arguments.retain(|_, value| !is_blank(value) && *value != json!([]));
    match entry.missing(&arguments).first() {
        Some(field) => Err(Error::new(format!("{} is still blank", field.name))
            .next("Fill it in, and submit again")),
        None => Ok((entry, arguments)),
    }
}
