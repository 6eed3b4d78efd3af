//! Every word list that grading uses, in lower case. None holds a project's name.

type Words = &'static [&'static str];

/// A folder with one of these among the words of its name holds no product code.
#[rustfmt::skip]
pub const SUPPORT_WORDS: Words = &[
    "bench", "benches", "benchmark", "benchmarks", "demo", "demos", "e2e", "example", "examples",
    "fixture", "fixtures", "fuzz", "microbench", "mock", "mocks", "playground", "sample", "samples",
    "snapshots", "stories", "stress", "test", "testdata", "tester", "testing", "tests", "testsuite",
    "testutil", "testutils", "tutorial", "tutorials", "unittests",
];

/// The same, as a folder's whole name.
#[rustfmt::skip]
pub const SUPPORT_FOLDERS: Words = &[
    "3rdparty", "corpus", "deps", "doc", "docs", "external", "i18n", "l10n", "locale", "locales",
    "migrate", "migrations", "resources", "script", "scripts", "spec", "specs", "t", "third-party",
    "third_party", "thirdparty", "vendor", "vendored",
];

/// The same, only at the project's root.
pub const TOP_SUPPORT_FOLDERS: Words = &["contrib", "hack", "tools"];

/// Pairs of folders that frameworks fill with product code, though one is listed above.
pub const PRODUCT_FOLDERS: &[[&str; 2]] = &[
    ["assets", "scripts"],
    ["resources", "js"],
    ["resources", "ts"],
    ["com", "example"],
    ["org", "example"],
    ["example", "demo"],
];

/// What ends the name of a folder with one file for each command, rule or route.
#[rustfmt::skip]
pub const CATALOGUES: Words = &[
    "bin", "builtin", "builtins", "checks", "cmd", "commands", "cop", "cops", "handlers", "icons",
    "jobs", "lints", "pages", "plugin", "plugins", "routes", "rules", "tasks",
];

/// Catalogues that are sorted into one level of subfolders.
pub const NESTED_CATALOGUES: Words = &["checks", "cop", "lints", "rules"];

#[rustfmt::skip]
pub const VERBS: Words = &[
    "add", "apply", "build", "can", "check", "convert", "create", "delete", "did", "do",
    "ensure",
    "extract", "fetch", "find", "fix", "flip", "generate", "get", "handle", "has", "inline", "is",
    "list", "load", "make", "merge", "move", "new", "parse", "prepare", "print",
    "read", "remove", "replace", "returns",
    "run", "set", "should", "show", "toggle", "unwrap", "update", "use", "validate", "verify",
    "write",
];

/// Words that qualify a name without saying what it is about.
#[rustfmt::skip]
pub const MODIFIERS: Words = &[
    "abstract", "async", "base", "basic", "cannot", "common", "custom", "default", "direct",
    "double", "empty", "fake", "fast", "generic", "incorrect", "internal", "invalid", "lazy", "local",
    "long", "missing", "mock", "multi", "my", "no", "non", "not", "on", "primary", "quick", "real",
    "safe", "secondary", "short", "simple", "single", "test", "to", "unknown", "with",
];

/// Endings that make a long word an adjective: `owned`, `unresolved`, `configurable`.
pub const ADJECTIVE_ENDINGS: Words = &["ed", "able"];

/// Nouns that end like adjectives.
#[rustfmt::skip]
pub const NOUNS_LIKE_ADJECTIVES: Words = &[
    "breed", "cable", "embed", "newsfeed", "observable", "payable", "receivable", "speed", "table",
    "timetable", "variable",
];

/// Operating systems, processors and build variants, which end the names of one file's variants.
#[rustfmt::skip]
pub const PLATFORMS: Words = &[
    "386", "aarch64", "aix", "amd64", "android", "arm", "arm64", "bsd", "darwin", "default",
    "dragonfly", "fallback", "freebsd", "generic", "illumos", "ios", "js", "linux", "loong64", "mac",
    "macos", "mips", "mips64", "mips64le", "mipsle", "netbsd", "nonwindows", "notunix", "notwin",
    "openbsd", "osx", "other", "others", "plan9", "posix", "ppc", "ppc64", "ppc64le", "riscv64",
    "s390x", "solaris", "stub", "unix", "unsupported", "wasi", "wasip1", "wasm", "win", "win32",
    "win64", "windows", "x86", "zos",
];

/// Python folders whose layout a framework dictates.
pub const PYTHON_FRAMEWORK_FOLDERS: Words =
    &["commands", "fixtures", "management", "migrations", "templatetags", "tests"];

/// Python prefixes that a framework dictates.
#[rustfmt::skip]
pub const PYTHON_FRAMEWORK_PREFIXES: Words = &[
    "admin", "apps", "asgi", "conftest", "manage", "models", "settings", "tests", "urls", "views",
    "wsgi",
];
