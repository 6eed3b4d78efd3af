//! A cluster, its level, and the reasons for that level.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use tornado_base::{Diagnostic, Error, RelPath, figure, text};

use crate::diagnostics;
use crate::rules::{Home, Language, Ties};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
pub enum Pattern {
    FlatPrefixCluster,
    PagesRouteMirror,
    SparseFolderPackage,
    TestsByPrefix,
}

impl Pattern {
    pub fn diagnostic(self) -> &'static Diagnostic {
        match self {
            Self::FlatPrefixCluster => diagnostics::FLAT_PREFIX_CLUSTER,
            Self::PagesRouteMirror => diagnostics::PAGES_ROUTE_MIRROR,
            Self::SparseFolderPackage => diagnostics::SPARSE_FOLDER_PACKAGE,
            Self::TestsByPrefix => diagnostics::TESTS_BY_PREFIX,
        }
    }

    pub fn code(self) -> &'static str {
        self.diagnostic().code
    }
}

impl From<Pattern> for &'static str {
    fn from(pattern: Pattern) -> Self {
        pattern.code()
    }
}

/// How likely a cluster is to be a module that deserves its own folder.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Files that work as one module or hold much code, in a folder that holds much else.
    Strong,
    /// Files that share a name and little else, or too few to need a folder.
    #[default]
    Weak,
    /// The names follow a convention.
    Conventional,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Strong, Self::Weak, Self::Conventional];
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let level =
            Self::ALL.into_iter().find(|level| level.to_string().eq_ignore_ascii_case(text.trim()));
        level.ok_or_else(|| {
            Error::new("no such level")
                .next(format!("There are {}", text::list(Self::ALL, usize::MAX)))
        })
    }
}

tornado_base::deserialize_from_text!(Level);

/// Why a cluster has its level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// By names, where contents cannot tell.
    Distinct,
    Joined(Ties),
    /// They hold this many lines of code.
    Large(usize),
    Slight,
    Apart,
    Core,
    /// The prefix starts or ends this name, as `ssh` ends `openssh`.
    OwnSubject(String),
    Helpers,
    /// The prefix repeats this folder's name, or that of one above.
    Echo(String),
    MostOfFolder,
    FewFiles,
    SmallFolder,
    /// A verb, though a file of that name suggests that it is a subject too.
    VerbWithHead,
    NoTestsFolder,
    NotProduct(String),
    Catalogue(String),
    NotAWord,
    Verb,
    Modifier,
    Variants,
    ProjectName,
    TypeFamily,
    Companions,
    OneOfAKind(String),
    NamingScheme,
    ReportedPerRoute,
    Sparse,
}

impl Reason {
    pub fn level(&self) -> Level {
        match self {
            Self::Distinct | Self::Joined(_) | Self::Large(_) => Level::Strong,
            Self::Apart
            | Self::Core
            | Self::Slight
            | Self::OwnSubject(_)
            | Self::Helpers
            | Self::Echo(_)
            | Self::MostOfFolder
            | Self::FewFiles
            | Self::SmallFolder
            | Self::VerbWithHead
            | Self::NoTestsFolder => Level::Weak,
            _ => Level::Conventional,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Distinct => "they share one subject, in a folder that is too large to skim",
            Self::Joined(ties) => {
                let who = if ties.joined == ties.files { "they" } else { "most of them" };
                write!(f, "{who} use each other's names")?;
                return match ties.reached {
                    0 => f.write_str(", and the rest of the folder uses none of them"),
                    few if few * 2 <= ties.files => {
                        write!(f, ", and the rest of the folder uses only {few} of them")
                    }
                    _ => Ok(()),
                };
            }
            Self::Large(lines) => {
                // Rounded, so that the message does not change with every save.
                let lines = figure::exact((lines / 100 * 100) as f64);
                return write!(f, "they hold at least {lines} lines of code");
            }
            Self::Slight => "they hold too little code to need a folder",
            Self::Apart => "too few of them use each other's names",
            Self::Core => "much of the folder is built on them",
            Self::OwnSubject(name) => {
                return write!(f, "the prefix is the subject of all of {name}");
            }
            Self::Helpers => "they are one file and its helpers",
            Self::Echo(name) => return write!(f, "the prefix repeats the folder name {name}"),
            Self::MostOfFolder => "they are most of the folder",
            Self::FewFiles => "there are only a few of them",
            Self::SmallFolder => "the folder is still easy to skim",
            Self::VerbWithHead => "the prefix may be only a verb",
            Self::NoTestsFolder => "there is no tests folder beside them",
            Self::NotProduct(name) => return write!(f, "{name} does not hold product code"),
            Self::Catalogue(name) => {
                return write!(f, "{name} has one file for each thing, by design");
            }
            Self::NotAWord => "the prefix is not a word",
            Self::Verb => "the prefix is a verb",
            Self::Modifier => "the prefix only qualifies the names",
            Self::Variants => "they are variants of one or two files",
            Self::ProjectName => "the prefix is the project's name",
            Self::TypeFamily => {
                "each is named after a type or export, which is read outside its folder"
            }
            Self::Companions => "they are one type and its companions",
            Self::OneOfAKind(kind) => return write!(f, "the folder has one file for each {kind}"),
            Self::NamingScheme => {
                "nearly all of a large folder has the prefix, so it hides nothing"
            }
            Self::ReportedPerRoute => "each file is reported for repeating its route",
            Self::Sparse => "small packages are usually deliberate",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    pub pattern: Pattern,
    pub language: Language,
    pub folder: RelPath,
    /// All the words that its members start with. For a sparse package, its name.
    pub prefix: String,
    /// The start of the prefix, which stays the same whatever files join.
    pub first_word: String,
    /// Sorted, and never empty.
    pub members: Vec<RelPath>,
    /// The sibling named exactly after the prefix, which is no member.
    pub head: Option<RelPath>,
    /// How many files of the language count in the folder.
    pub folder_files: usize,
    /// The subfolder that is named after the prefix, or could be.
    pub home: Home,
    /// Never empty, and all of one level.
    pub reasons: Vec<Reason>,
    /// None unless its contents could change its level, and have been read.
    pub ties: Option<Ties>,
}

impl Cluster {
    pub fn level(&self) -> Level {
        self.reasons[0].level()
    }

    /// Where it is reported: the folder, or for a route mirror the file.
    pub fn place(&self) -> &RelPath {
        if self.pattern == Pattern::PagesRouteMirror { &self.members[0] } else { &self.folder }
    }

    /// Takes a folder as a person would type it, or as a file can hold its name.
    pub fn is_in(&self, typed: &RelPath) -> bool {
        typed.composed() == self.folder.composed()
    }

    /// Takes a prefix as a person would type it: `Billing_*` is `billing`. Its first word will do.
    pub fn has_prefix(&self, typed: &str) -> bool {
        let bare = |prefix: &str| text::folded(prefix.trim().trim_end_matches(['_', '-', '*']));
        bare(typed) == bare(&self.prefix) || bare(typed) == bare(&self.first_word)
    }

    /// Whether a file of this name in its folder would be a member.
    pub(crate) fn could_hold(&self, name: &[u8]) -> bool {
        let (rules, text) = (self.language.rules(), text::composed(String::from_utf8_lossy(name)));
        let stem = text.rsplit_once('.').map_or(&*text, |(stem, _)| stem);
        Language::of_name(name) == Some(self.language)
            && rules.excludes_stem(stem, "").is_none()
            && rules.split.prefix(stem, self.folder_files).is_some_and(|it| it == self.first_word)
    }

    /// The head, then the members.
    pub fn family(&self) -> impl Iterator<Item = &RelPath> + Clone {
        self.head.iter().chain(&self.members)
    }

    /// Wherever they are, and whatever their members.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        (self.pattern, self.language, &self.first_word)
            == (other.pattern, other.language, &other.first_word)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.place() == other.place() && self.is_alike(other)
    }

    /// The order of every list of clusters.
    pub(crate) fn order(&self) -> (Language, Pattern, &RelPath, &str) {
        (self.language, self.pattern, self.place(), &self.prefix)
    }
}
