//! Forms: how an editor that cannot prompt supplies what a command lacks.

use std::path::{Path, PathBuf};

use lsp_types::{Command, Position};
use serde_json::{Value, json};
use tornado_base::{Context as _, Error, Result, store, text};
use tornado_workspace::command::Count;
use tornado_workspace::{Answers, Arguments, Entry, Features, Field, FieldKind, Question, outside};

use crate::projects::Project;
use crate::{call, interview, show};

const FORMS: &str = "forms";
const FORMS_KEPT: usize = 50;
const CHOICES_SHOWN: usize = 12;
const SIZE_LIMIT: u64 = 1 << 20;

/// Writes a form with what is known filled in. Returns it, and the inside of its first blank.
pub(crate) fn write(
    project: &Project,
    entry: &Entry,
    known: &Arguments,
    questions: &[Question],
) -> Result<(PathBuf, Position)> {
    let mut form = Form::default();
    form.comment(&format!("{} · {}", entry.title.unwrap_or(entry.words), project.name()));
    form.comment(
        "Fill in the blanks, then run the code action \"Submit this form\". There is no need to save.",
    );
    let mut fields = entry.fields();
    fields.sort_by_key(|field| questions.iter().position(|it| it.argument == field.name));
    for field in fields {
        let own: Vec<_> = questions.iter().filter(|it| it.argument == field.name).collect();
        form.field(&field, &own, known)?;
    }
    let Form { text: form, first_blank } = form;
    let folder = outside::folder(&project.root)?.join(FORMS);
    show::discard_old(&folder, FORMS_KEPT);
    // A new name each time, or Helix would show what was typed into the last one.
    let file =
        folder.join(format!("{}.{:04x}.toml", entry.words.replace(' ', "-"), fastrand::u16(..)));
    store::replace(&file, form.as_bytes())?;
    Ok((file, first_blank.unwrap_or_default()))
}

#[derive(Default)]
struct Form {
    text: String,
    first_blank: Option<Position>,
}

impl Form {
    fn comment(&mut self, words: &str) {
        self.text += &format!("# {}\n", text::printable(words.trim_end()));
    }

    /// A line to fill in, at its last quotation mark.
    fn blank(&mut self, line: &str) {
        let inside = line.rfind('"').or(line.rfind(' ').map(|space| space + 1)).unwrap_or(0);
        let column = line[..inside].encode_utf16().count() as u32;
        self.first_blank.get_or_insert(Position::new(self.text.lines().count() as u32, column));
        self.text += &format!("{line}\n");
    }

    fn field(&mut self, field: &Field, questions: &[&Question], known: &Arguments) -> Result<()> {
        let (name, question) = (&field.name, questions[0]);
        let open: Vec<_> = questions.iter().filter(|it| interview::is_open(it, known)).collect();
        self.text.push('\n');
        if matches!(question.count, Count::After(_)) && !open.is_empty() {
            self.text += &format!("{name} = [\n");
            for value in Answers(known).all(name) {
                self.text += &format!("{},\n", json!(value));
            }
            for question in open {
                if let Count::After(start) = &question.count {
                    self.comment(&question.words);
                    self.blank(&format!("{},", json!(format!("{start}{}", question.initial))));
                }
            }
            self.text += "]\n";
            return Ok(());
        }
        self.comment(&question.words);
        let blank = match field.kind {
            FieldKind::Flag => json!(false),
            _ if field.repeats => json!([question.initial]),
            _ => json!(question.initial),
        };
        if let Some(value) = known.get(name).filter(|value| !value.is_null()) {
            let value = toml::Value::try_from(value).context("cannot write a form")?;
            self.text += &format!("{name} = {value}\n");
        } else if open.is_empty() {
            self.comment(&format!("{name} = {blank}"));
        } else if question.count == Count::Ticked {
            self.comment("Remove the first # from each line that you choose.");
            self.text += &format!("{name} = [\n");
            self.first_blank.get_or_insert(Position::new(self.text.lines().count() as u32, 0));
            for choice in &question.choices {
                self.comment(&format!("{}, # {}", json!(choice.value), choice.detail));
            }
            self.text += "]\n";
        } else {
            for choice in question.choices.iter().take(CHOICES_SHOWN) {
                self.comment(&format!("  {}  {}", choice.value, choice.detail));
            }
            self.blank(&format!("{name} = {blank}"));
        }
        Ok(())
    }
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
        // Such a line of a list starts as `name=`.
        values.retain(|value| !is_blank(value) && !value.as_str().is_some_and(is_only_a_name));
    }
    arguments.retain(|_, value| !is_blank(value) && *value != json!([]));
    let questions = entry.with_the_rest(Vec::new());
    let arguments = entry.by_name(arguments);
    match questions.iter().find(|question| interview::is_awaited(question, &arguments)) {
        Some(question) => Err(Error::new(format!("{} is still blank", question.argument))
            .next("Fill it in, and submit again")),
        None => Ok((entry, arguments)),
    }
}

fn is_only_a_name(line: &str) -> bool {
    line.trim_end().strip_suffix('=').is_some_and(|name| !name.contains([' ', '=']))
}
