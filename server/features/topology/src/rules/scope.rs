//! What a scan covers: the configuration, the descriptors and a command's arguments, together.

use std::collections::BTreeMap;

use tornado_base::{Context, Error, PathPattern, PathSet, RelPath, Result};

use crate::rules::{Config, Descriptors, Language, Level, MinSize};

/// What a command asks for beyond the configuration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// These replace all configured roots.
    pub roots: Vec<RelPath>,
    /// With none, every language.
    pub languages: Vec<Language>,
    /// These add to the configured ones.
    pub exclude: Vec<PathPattern>,
    pub min_size: Option<MinSize>,
    /// Lists every level.
    pub all: bool,
}

/// A folder's scan keeps for as long as its listing and this stay the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    /// The project's name, which is no subject within it.
    pub(crate) project: String,
    roots: Roots,
    language_roots: BTreeMap<Language, Roots>,
    languages: Vec<Language>,
    exclude: PathSet,
    pub(crate) min_size: usize,
    pub(crate) lists_conventional: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Roots {
    /// Typed for this run, so never globs.
    Folders(Vec<RelPath>),
    Patterns(PathSet),
}

impl Roots {
    fn described(roots: &[String]) -> Result<Self> {
        let patterns = roots.iter().map(|root| root.parse()).collect::<Result<Vec<_>>>();
        patterns
            .and_then(PathSet::new)
            .map(Self::Patterns)
            .context(format_args!("a root in {}", Descriptors::SCOPE))
    }

    fn check<'a>(&self, folders: &(impl Iterator<Item = &'a RelPath> + Clone)) -> Result<()> {
        let mut roots = self.each().into_iter();
        match roots.find(|(_, root)| !folders.clone().any(|folder| root.cover(folder))) {
            Some((name, _)) => Err(Error::new(format!(
                "the root {name} is not a folder of the project, or is ignored"
            ))
            .next("Correct the root, or give none to scan everything")),
            None => Ok(()),
        }
    }

    fn cover(&self, folder: &RelPath) -> bool {
        match self {
            Self::Folders(roots) => roots.iter().any(|root| root.contains(folder)),
            Self::Patterns(roots) => roots.is_empty() || roots.matches(folder),
        }
    }

    fn each(&self) -> Vec<(String, Self)> {
        match self {
            Self::Folders(roots) => roots
                .iter()
                .map(|root| (root.to_string(), Self::Folders(vec![root.clone()])))
                .collect(),
            Self::Patterns(roots) => (roots.patterns().iter().cloned())
                .filter_map(|root| {
                    Some((root.clone().into(), Self::Patterns(PathSet::new([root]).ok()?)))
                })
                .collect(),
        }
    }
}

impl Scope {
    pub fn new(
        project: &str,
        config: &Config,
        descriptors: &Descriptors,
        request: &Request,
    ) -> Result<Self> {
        let mut language_roots = BTreeMap::new();
        let roots = if request.roots.is_empty() {
            if !descriptors.roots.is_empty() && config.roots.is_empty() {
                let roots = Roots::described(&descriptors.roots)?;
                language_roots.insert(Language::Python, roots);
            }
            for (language, roots) in &config.language_roots {
                language_roots.insert(*language, Roots::Patterns(roots.clone()));
            }
            Roots::Patterns(config.roots.clone())
        } else {
            Roots::Folders(request.roots.clone())
        };
        let mut exclude = [config.exclude.patterns(), &request.exclude].concat();
        for ignore in &descriptors.ignores {
            exclude.push(ignore.parse().context("an ignore in .engineering/docs")?);
        }
        Ok(Self {
            project: project.into(),
            roots,
            language_roots,
            languages: request.languages.clone(),
            exclude: PathSet::new(exclude)?,
            min_size: request.min_size.unwrap_or(config.min_cluster_size).0 as usize,
            lists_conventional: request.all || config.show == Level::Conventional,
        })
    }

    /// Refuses a root that matches none of the project's `folders`: scanning less, or more, than
    /// was asked would pass for an answer.
    pub fn check_roots<'a>(
        &self,
        folders: impl Iterator<Item = &'a RelPath> + Clone,
    ) -> Result<()> {
        let in_use = self.language_roots.iter().filter(|(language, _)| self.asks_for(**language));
        in_use.map(|(_, roots)| roots).chain([&self.roots]).try_for_each(|it| it.check(&folders))
    }

    /// [`Self::check_roots`], for one configured root.
    pub fn check_root<'a>(
        root: PathPattern,
        folders: impl Iterator<Item = &'a RelPath> + Clone,
    ) -> Result<()> {
        Roots::Patterns(PathSet::new([root])?).check(&folders)
    }

    /// This scope without what narrows it: roots, exclusions, and a size above the usual one.
    /// It lists the usual levels, whichever the user has asked to see.
    #[must_use]
    pub fn widened(&self) -> Self {
        Self {
            roots: Roots::Patterns(PathSet::default()),
            language_roots: BTreeMap::new(),
            exclude: PathSet::default(),
            min_size: self.min_size.min(MinSize::default().0 as usize),
            lists_conventional: false,
            ..self.clone()
        }
    }

    /// Whether anything in `folder` is asked for.
    pub fn reaches(&self, folder: &RelPath) -> bool {
        !self.exclude.matches(folder)
            && self.language_roots.values().chain([&self.roots]).any(|roots| roots.cover(folder))
    }

    /// The roots, for a report's heading.
    pub fn target(&self) -> String {
        let names = |roots: &Roots| match roots.each() {
            each if each.is_empty() => ".".into(),
            each => each.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", "),
        };
        let own = self.language_roots.iter().map(|(of, roots)| format!("{of}: {}", names(roots)));
        [names(&self.roots)].into_iter().chain(own).collect::<Vec<_>>().join("; ")
    }

    fn asks_for(&self, language: Language) -> bool {
        self.languages.is_empty() || self.languages.contains(&language)
    }

    pub(crate) fn covers(&self, folder: &RelPath, language: Language) -> bool {
        self.asks_for(language)
            && self.language_roots.get(&language).unwrap_or(&self.roots).cover(folder)
    }

    /// The same for the languages that have no rules.
    pub(crate) fn covers_others(&self, folder: &RelPath) -> bool {
        self.languages.is_empty() && self.roots.cover(folder)
    }

    pub(crate) fn excludes(&self, folder: &RelPath, name: &[u8]) -> bool {
        !self.exclude.is_empty() && self.exclude.matches(&folder.join(name))
    }
}
