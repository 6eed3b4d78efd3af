//! Import statements, followed over their lines.

/// What the lines so far have left open.
#[derive(Default)]
pub(super) struct Imports<'t> {
    open_brackets: usize,
    first_line: &'t str,
}

/// One line of an import statement.
#[derive(Clone, Copy)]
pub(super) struct Import<'t> {
    pub first_line: &'t str,
    /// Python's `from shop.tax import`, if it is of that kind.
    pub source: Option<Source<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct Source<'t> {
    /// As written, such as `..shop.tax`.
    pub module: &'t str,
    /// The part of this line that lists what is taken from it.
    pub names: &'t str,
}

impl<'t> Imports<'t> {
    /// None if the next line is no part of an import.
    pub fn take(&mut self, line: &'t str) -> Option<Import<'t>> {
        let is_first = self.open_brackets == 0;
        if is_first {
            self.first_line = Some(line).filter(|line| starts_import(line))?;
        }
        let opened = self.open_brackets + line.matches(['(', '{']).count();
        self.open_brackets = opened.saturating_sub(line.matches([')', '}']).count());
        let statement = self.first_line.trim_start().strip_prefix("from ");
        let source = statement.and_then(|it| it.split_once(" import")).map(|(module, names)| {
            Source { module: module.trim(), names: if is_first { names } else { line } }
        });
        Some(Import { first_line: self.first_line, source })
    }
}

fn starts_import(line: &str) -> bool {
    line.split_whitespace().find(|word| !word.starts_with("pub")).is_some_and(|first| {
        matches!(first, "import" | "from" | "use" | "autoload")
            || first.starts_with("require")
            || (first == "mod" && line.contains(';'))
    })
}

impl<'t> Source<'t> {
    /// `..shop.tax` is `./../shop/tax`, and `.` is `./`. None if it has no leading dot.
    pub fn relative_path(&self) -> Option<String> {
        let bare = self.module.trim_start_matches('.');
        let levels_up = (self.module.len() - bare.len()).checked_sub(1)?;
        Some(format!("./{}{}", "../".repeat(levels_up), bare.replace('.', "/")))
    }

    /// Without their aliases.
    pub fn taken(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let code = self.names.split('#').next().unwrap_or_default();
        code.split([',', '(', ')', '\\']).filter_map(|name| name.split_whitespace().next())
    }
}
