//! What a move changes in a language, beyond the lines that name a path.

use std::collections::BTreeSet;

use tornado_base::RelPath;
use tornado_base::text::list;

use super::names::{declarations, names_in};
use super::{Text, split_extension};
use crate::rules::{Cluster, Home, Language};

const MOST_NAMES: usize = 8;

/// Whole sentences. `moving` and `staying` are the files of the cluster's language in its folder.
pub fn consequences(cluster: &Cluster, moving: &[Text], staying: &[Text]) -> Vec<String> {
    let folder = cluster.new_folder();
    if folder == cluster.folder || !cluster.folder.contains(&folder) {
        return Vec::new();
    }
    let name = String::from_utf8_lossy(folder.name());
    let parts =
        Parts { moving, staying, folder: &folder, is_new: matches!(cluster.home, Home::New(_)) };
    let has = |text: &str| moving.iter().any(|file| file.now.contains(text));
    let mut said = Vec::new();
    match cluster.language {
        Language::Go => parts.go(&mut said),
        Language::Java => parts.java(&mut said),
        Language::Rust => {
            let (module, parent) = (folder.join("mod.rs"), format!("{folder}.rs"));
            said.push(match (&cluster.head, parts.is_new) {
                (Some(head), _) => format!("The files' mod lines move into {head}."),
                (None, true) => format!(
                    "The files' mod lines move into a new {parent}, and \"mod {name};\" takes their \
                     place."
                ),
                (None, false) => format!("The files' mod lines move into {parent} or {module}."),
            });
            said.push(format!("Those that are used from outside {name} must become pub."));
            if has("super::") || has("pub(super)") {
                said.push(format!(
                    "At the top level of a moved file, super then means {name}, so super:: and \
                     pub(super) reach one module less far."
                ));
            }
        }
        Language::Python => {
            said.push("Each module gets a new name, so imports from other projects break.".into());
            let is_package = staying.iter().any(|file| file.path.name() == b"__init__.py");
            if is_package && cluster.head.is_none() && parts.is_new {
                said.push(format!("{folder}/ needs an __init__.py, like the folder above it."));
            }
        }
        Language::C | Language::Cpp => said.push(format!(
            "The build must compile the files in {folder}/. They find the headers that stay only if \
             their old folder is on the include path."
        )),
        Language::Csharp => said.push(format!(
            "The namespace can stay, but by convention it would end in {name}, which changes the \
             full name of each type."
        )),
        Language::Php => said.push(format!(
            "With PSR-4 autoloading, the namespace must end in {name}, which changes the full name \
             of each class. Classes on either side then need use lines for those on the other."
        )),
        Language::Ruby => said.push(
            "Where constants are loaded by path, as in Rails, each class must go into a module that is \
             named after the new folder."
                .into(),
        ),
        Language::Elixir => said.push("No module's name changes, so no code has to.".into()),
        Language::Swift => {
            said.push("No import changes. An Xcode project may list the files by path.".into());
        }
        Language::Kotlin | Language::Scala => said.push(format!(
            "The package can stay, but by convention it would end in {name}. That changes the full \
             name of each type, and files on either side then need imports of those on the other."
        )),
        _ => {}
    }
    said
}

struct Parts<'p> {
    moving: &'p [Text<'p>],
    staying: &'p [Text<'p>],
    folder: &'p RelPath,
    is_new: bool,
}

/// The names that `owners` declare and `users` use, each with its file.
fn crossing<'t>(owners: &'t [Text], users: &[Text]) -> Vec<(String, &'t Text<'t>)> {
    let names = users.iter().flat_map(|file| file.now.lines()).flat_map(names_in);
    let used: BTreeSet<_> = names.filter(|(owner, _)| owner.is_none()).map(|it| it.1).collect();
    let declared = owners.iter().flat_map(|file| {
        declarations(file.path, file.now).into_iter().map(move |name| (name, file))
    });
    let mut found: Vec<_> = declared.filter(|(name, _)| used.contains(name.as_str())).collect();
    found.sort_by(|one, other| one.0.cmp(&other.0));
    found.dedup_by(|one, other| one.0 == other.0);
    found
}

/// The types that a Go file adds methods to.
fn receivers(text: &str) -> impl Iterator<Item = &str> {
    let receivers =
        text.lines().filter_map(|it| it.strip_prefix("func (")?.split([')', '[']).next());
    receivers.filter_map(|receiver| receiver.rsplit([' ', '*']).next())
}

impl Parts<'_> {
    fn new_package(&self) -> String {
        let folder = self.folder;
        if self.is_new {
            format!("{folder}/ is a new package, so each file's package line changes.")
        } else {
            format!("The files join the package in {folder}/, so their package lines change.")
        }
    }

    fn go(&self, said: &mut Vec<String>) {
        said.push(self.new_package());
        let (outward, inward) =
            (crossing(self.moving, self.staying), crossing(self.staying, self.moving));
        let private =
            outward.iter().map(|it| &it.0).filter(|it| !it.starts_with(char::is_uppercase));
        let private: Vec<_> = private.collect();
        if !private.is_empty() {
            let names = list(private, MOST_NAMES);
            said.push(format!("The files that stay use {names}, which must become public."));
        }
        if !inward.is_empty() {
            let names = list(inward.iter().map(|it| &it.0), MOST_NAMES);
            let is_program =
                self.staying.iter().any(|it| it.now.lines().any(|it| it == "package main"));
            said.push(format!(
                "The moved files use {names} from the old package. {}",
                match (is_program, outward.is_empty()) {
                    (true, _) => "Nothing can import package main, so those must move too.",
                    (_, false) => "Go forbids two packages to import each other, so one side's names must move.",
                    (_, true) => "They must import it, and those names must be public.",
                }
            ));
        }
        let mut parted = BTreeSet::new();
        for (owners, users) in [(self.moving, self.staying), (self.staying, self.moving)] {
            let types: BTreeSet<_> =
                owners.iter().flat_map(|it| declarations(it.path, it.now)).collect();
            let extended = users.iter().flat_map(|file| receivers(file.now));
            parted.extend(extended.filter(|name| types.contains(*name)));
        }
        if !parted.is_empty() {
            let types = list(parted, MOST_NAMES);
            said.push(format!(
                "The move parts {types} from some methods, and Go keeps a type's methods in its package."
            ));
        }
    }

    fn java(&self, said: &mut Vec<String>) {
        said.push(self.new_package());
        said.push("The full name of each class changes, for other projects too.".into());
        let is_public = |file: &Text| {
            let path = file.path.to_text();
            let name = split_extension(super::split_name(&path).1).0;
            file.now.lines().any(|line| {
                let words: Vec<_> = line.split(|it| !super::is_word_letter(it)).collect();
                let declares = |it: &[&str]| {
                    matches!(it[0], "class" | "interface" | "enum" | "record") && it[1] == name
                };
                words.contains(&"public") && words.windows(2).any(declares)
            })
        };
        let mut used = crossing(self.moving, self.staying);
        used.extend(crossing(self.staying, self.moving));
        let hidden: Vec<_> = used.iter().filter(|it| !is_public(it.1)).map(|it| &it.0).collect();
        if !hidden.is_empty() {
            said.push(format!("{} must become public.", list(hidden, MOST_NAMES)));
        }
        if !used.is_empty() {
            said.push(
                "Classes on either side need imports of those on the other, and any field or method \
                 that they share must be public."
                    .into(),
            );
        }
    }
}
