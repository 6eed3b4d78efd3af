//! The names that a folder or a file cannot have, or that would change what it means.

use tornado_base::kind::is_device;

use crate::rules::Language;
use crate::rules::name::is_listed;
use crate::rules::words::PLATFORMS;

impl Language {
    /// Where a folder is a package or a module, the words that cannot name one.
    fn keywords(self) -> Option<&'static str> {
        Some(match self {
            Self::Go => {
                "break case chan const continue default defer else fallthrough for func go goto if \
                import interface map package range return select struct switch type var init \
                internal main"
            }
            Self::Java => {
                "abstract assert boolean break byte case catch char class const continue default do \
                double else enum extends false final finally float for goto if implements import \
                instanceof int interface long native new null package private protected public \
                return short static strictfp super switch synchronized this throw throws transient \
                true try void volatile while"
            }
            Self::Kotlin => {
                "as break class continue do else false for fun if in interface is null object \
                package return super this throw true try typealias typeof val var when while"
            }
            Self::Python => {
                "False None True and as assert async await break class continue def del elif else \
                except finally for from global if import in is lambda nonlocal not or pass raise \
                return try while with yield"
            }
            Self::Rust => {
                "Self abstract as async await become box break const continue crate do dyn else \
                enum extern false final fn for gen if impl in let lib loop macro main match mod move \
                mut override priv pub ref return self static struct super trait true try type typeof \
                unsafe unsized use virtual where while yield"
            }
            Self::Scala => {
                "abstract case catch class def do else enum export extends false final finally for \
                given if implicit import lazy macro match new null object override package private \
                protected return sealed super then this throw trait true try type val var while \
                with yield"
            }
            _ => return None,
        })
    }

    /// Whether a folder's name is written in the code, so that it has to be an identifier.
    pub(crate) fn names_packages(self) -> bool {
        self.keywords().is_some()
    }

    /// A folder such as `build` or `vendor` would pass for what it is not.
    pub(crate) fn allows_folder(self, name: &str) -> bool {
        let path = format!("{}/{name}", self.rules().only_below.unwrap_or("src"));
        !is_device(name)
            && !self.keywords().is_some_and(|keywords| holds(keywords, name))
            && self.rules().excludes_folder(&path).is_none()
    }

    /// Whether an ordinary source file can take this stem and stay one.
    pub(crate) fn allows_stem(self, stem: &str) -> bool {
        let name = stem.split('.').next().unwrap_or(stem);
        let is_forbidden = match self {
            // `tax_linux.go` is built for Linux alone, and `linux.go` everywhere.
            Self::Go => {
                name == "test" || is_listed(PLATFORMS, name.split('_').next().unwrap_or(name))
            }
            Self::Python if name.starts_with("test_") => true,
            _ => self.keywords().is_some_and(|keywords| holds(keywords, name)),
        };
        !is_forbidden && !is_device(name) && self.rules().excludes_stem(stem, "").is_none()
    }
}

fn holds(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
