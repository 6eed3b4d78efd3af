//! From two versions of a file to its edit.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use tornado_base::{Depth, Detail, Edit, Name, Unread};

use super::lines::{self, Differing};
use super::syntax::{Source, Syntax};

/// git looks this far for a zero byte, too.
const BINARY_WINDOW: usize = 8000;
/// A file is minified if its lines are this long on average, and it is more than one sentence.
const MINIFIED_LINE: usize = 500;
const SMALLEST_MINIFIED: usize = 4096;

/// Two numbers and a dot may be any quantity, so they need a sign that they are a version.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let marked = r"(?:@v?|(?i:version)\W{1,6})\d+(?:\.\d+)*|(?:\bv|[\^~]|[=>~]=)\d+(?:\.\d+)+";
    let dotted = r"(?:^|[^\d.])\d+\.\d+\.\d+";
    let stage = r"[-+][\w.+-]*|\.?(?:a|b|rc|dev|post)\d+";
    let others = r"\d{4}-\d\d-\d\d[T\d:.Z]*|@?\b[0-9a-f]{32,}\b";
    let pattern = format!(r"(?-u){others}|(?:{marked}|{dotted})(?:{stage})?");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A plain count is a version only beside one that is.
static BUILD_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(?:build|revision|version)[_.-]?(?:number|num|no|code|id)?\W{1,6}\d+")
        .expect("the pattern is valid")
});

/// How many lines a file has, if it is one that people write.
pub(super) fn count_lines(text: &[u8]) -> Result<usize, Unread> {
    let is_unfinished = text.last().is_some_and(|&byte| byte != b'\n');
    let lines = memchr::memchr_iter(b'\n', text).count() + usize::from(is_unfinished);
    let is_binary = text[..text.len().min(BINARY_WINDOW)].find_byte(0).is_some();
    let is_minified = text.len() > SMALLEST_MINIFIED.max(lines * MINIFIED_LINE);
    if is_binary || is_minified { Err(Unread::Opaque) } else { Ok(lines) }
}

/// A version that is not there is empty.
pub(super) fn edit(old: &[u8], new: &[u8], syntax: Syntax) -> Result<Edit, Unread> {
    let (_, length) = (count_lines(old)?, count_lines(new)?);
    let texts = [old, new];
    let Differing { lines, spans } = lines::differing(texts);
    let mut sources = [0, 1].map(|side| Source::new(texts[side], syntax, spans[side].end));
    let mut gains: FxHashMap<Name, i32> = FxHashMap::default();
    let (mut code, mut fingerprint) = ([Vec::new(), Vec::new()], 0_i64);
    for (side, sign) in [(0, -1), (1, 1)] {
        for line in &lines[side] {
            fingerprint = fingerprint.wrapping_add((line.hash as i64).wrapping_mul(sign.into()));
            if let (Depth::Code, text) = sources[side].line(line.place.clone()) {
                Name::all_in(&text).for_each(|(name, _)| *gains.entry(name).or_default() += sign);
                code[side].push(text);
            }
        }
    }
    let code = code.each_ref().map(|lines| Vec::from_iter(lines.iter().map(|line| &**line)));
    let names = |sign: i32| {
        let names = gains.iter().filter(|(_, gain)| gain.signum() == sign);
        let mut names: Box<[Name]> = names.map(|(name, _)| *name).collect();
        names.sort_unstable();
        names
    };
    let depth = depth(&code, &mut sources, &spans);
    Ok(Edit {
        added: lines[1].len() as u32,
        removed: lines[0].len() as u32,
        lines: length as u32,
        depth,
        detail: detail(&code, depth),
        came: names(1),
        went: names(-1),
        fingerprint,
    })
}

/// `code` is what the differing lines hold of it.
fn depth(code: &[Vec<&[u8]>; 2], sources: &mut [Source; 2], spans: &[Range<usize>; 2]) -> Depth {
    let size = |lines: &Vec<&[u8]>| lines.iter().copied().flat_map(visible).count();
    if differ_in_versions_alone(code) {
        return Depth::Versions;
    }
    if code[0].is_empty() != code[1].is_empty() || size(&code[0]) != size(&code[1]) {
        return Depth::Code;
    }
    // Bags of lines cannot tell that code was put in another order, or into a comment.
    let [old, new] = [0, 1].map(|side| layers(&mut sources[side], spans[side].clone()));
    let deepest = [Depth::Code, Depth::Imports, Depth::Comments]
        .into_iter()
        .find(|&depth| old[depth as usize] != new[depth as usize]);
    deepest.unwrap_or(Depth::WhiteSpace)
}

/// All that is visible in a stretch of a file, by depth.
fn layers(source: &mut Source, span: Range<usize>) -> [Vec<u8>; Depth::Code as usize + 1] {
    let (mut layers, mut start) = (<[Vec<u8>; _]>::default(), span.start);
    for line in source.text[span].lines_with_terminator() {
        let (depth, part) = source.line(start..start + line.len());
        if depth > Depth::Comments {
            layers[depth as usize].extend(visible(&part));
        }
        // Where the deeper layers agree, only comments can make the whole differ.
        layers[Depth::Comments as usize].extend(visible(line));
        start += line.len();
    }
    layers
}

fn visible(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace())
}

fn differ_in_versions_alone([old, new]: &[Vec<&[u8]>; 2]) -> bool {
    let has_digit = |line: &[u8]| line.iter().any(u8::is_ascii_digit);
    let differing = || old.iter().zip(new).filter(|(old, new)| old != new);
    let is_in = |pattern: &Regex, (old, new): (&&[u8], &&[u8])| {
        has_digit(old) && pattern.split(old).eq(pattern.split(new))
    };
    old.len() == new.len()
        && differing().all(|lines| is_in(&VERSION, lines) || is_in(&BUILD_NUMBER, lines))
        && differing().any(|lines| is_in(&VERSION, lines))
}

fn detail([old, new]: &[Vec<&[u8]>; 2], depth: Depth) -> Detail {
    let says_version = |line: &&[u8]| line.to_ascii_lowercase().contains_str("version");
    match depth {
        Depth::Versions if new.iter().any(says_version) => Detail::DeclaredVersion,
        Depth::Code if old != new && unpunctuated(old).eq(unpunctuated(new)) => Detail::Punctuation,
        _ => Detail::Plain,
    }
}

/// Operators stay, since another one is another decision. Only `===` and `!==` lose a sign.
fn unpunctuated(lines: &[&[u8]]) -> impl Iterator<Item = u8> {
    let mut before = [0; 2];
    lines.iter().copied().flat_map(visible).filter(move |&byte| {
        let is_strict = byte == b'=' && matches!(before, [b'=' | b'!', b'=']);
        before = [before[1], byte];
        !is_strict && !b"'\"`;,(){}".contains(&byte)
    })
}

#[cfg(test)]
mod tests {
    use tornado_base::Depth::*;
    use tornado_base::RelPath;
    use tornado_testkit::mutations;

    use super::*;

    fn edit_of(path: &str, old: &str, new: &str) -> Edit {
        edit(old.as_bytes(), new.as_bytes(), Syntax::of(&RelPath::new(path))).unwrap()
    }

    #[test]
    fn the_depth_is_that_of_the_weightiest_difference() {
        for (path, old, new, depth) in [
            ("a.rs", "f(a, b);\n", "f(\n    a,\n    b\n);\n", WhiteSpace),
            ("a.rs", "f();\ng();\n", "f();\r\n\r\ng();", WhiteSpace),
            ("a.rs", "f();\n", "// Why.\nf(); // And how.\n", Comments),
            ("a.c", "/*\n one\n*/\nf();\n", "/*\n two\n*/\nf(); /* x */\n", Comments),
            (
                "a.py",
                "def f():\n  \"\"\"\n  One.\n  \"\"\"\n",
                "def f():\n  \"\"\"\n  Two.\n  \"\"\"\n",
                Comments,
            ),
            ("a.ts", "f();\nx = 1\n", "f();// Why.\nx = 1//How.\n", Comments),
            ("a.ts", "f(a);\n", "/* One. */ f(/* Two. */a);\n{/* Three. */}\n", Comments),
            ("a.ts", "f();\ng();\n", "f(); /* One\n two. */ g();\n", Comments),
            ("a.ts", "f('a // b');\n", "f('a // b'); // Why.\n", Comments),
            ("a.rs", "fn f(a: &'a A) {\n", "fn f(a: &'a A) { // Why.\n", Comments),
            ("a.py", "x = 1\n", "x = 1#Why.\n", Comments),
            ("a.css", "a: url(http://a/b);\n", "a: url(http://a/c);\n", Code),
            ("a.sh", "echo $# a\n", "echo $# b\n", Code),
            ("a.c", "/* x */ f(1);\n", "/* x */ f(2);\n", Code),
            ("a.lua", "f()\n", "-- Why.\nf()\n", Comments),
            ("a.unheard", "f\n", "# Why.\nf\n", Comments),
            ("a.xml", "<a/>\n", "<!-- Why. -->\n<a/>\n", Comments),
            (
                "a.ts",
                "import {\n  a,\n} from 'x';\nf();\n",
                "import {\n  a,\n  b,\n} from 'y';\nf();\n",
                Imports,
            ),
            ("a.go", "import (\n\t\"a\"\n)\n", "import (\n\t\"a\"\n\n\tb \"x/b\"\n)\n", Imports),
            ("a.rs", "use a::b;\nuse c::d;\n", "use c::d;\n// Why.\nuse a::b;\n", Imports),
            ("a.c", "f();\n", "#include <a.h>\nf();\n", Imports),
            ("a.json", "\"version\": \"1.2.0\",\n", "\"version\": \"1.10.0-beta.1\",\n", Versions),
            ("pom.xml", "<version>1.2-SNAPSHOT</version>\n", "<version>1.2</version>\n", Versions),
            ("a.yml", "- uses: a/b@v3\n", "- uses: a/b@v4\n", Versions),
            ("a.yml", "version: 1.0.0\nbuild: 9\n", "version: 1.1.0\nbuild: 12\n", Versions),
            (
                "a.kts",
                "v = '1.0.0'\nversionCode = 9\n",
                "v = '1.0.1'\nversionCode = 10\n",
                Versions,
            ),
            ("a.yml", "version: 1.0.0\ntries: 9\n", "version: 1.1.0\ntries: 10\n", Code),
            ("a.ts", "build(3);\n", "build(4);\n", Code),
            ("a.yml", "ratio: 0.5\n", "ratio: 0.7\n", Code),
            ("a.yml", "host: 10.0.0.1\n", "host: 10.0.0.2\n", Code),
            ("a.ts", "if (tries <=3) f();\n", "if (tries <=4) f();\n", Code),
            ("a.rs", "f();\ng();\n", "g();\nf();\n", Code),
            ("a.rs", "a - b\n", "b - a\n", Code),
            ("a.c", "f();\n", "/*\nf();\n*/\n", Code),
            ("a.c", "f();\n", "#define A 1\nf();\n", Code),
            ("a.c", "g(\"a/*\");\nf(1);\n/* x */\n", "g(\"a/*\");\nf(2);\n/* x */\n", Code),
            ("a.ts", "f('a // b');\n", "f('a // c');\n", Code),
            ("a.py", "x = a // 2\n", "x = a // 3\n", Code),
            ("a.py", "q = \"\"\"\nSELECT a\n\"\"\"\n", "q = \"\"\"\nSELECT b\n\"\"\"\n", Code),
            (
                "a.ts",
                "import {\n  a,\n} from 'x';\nenum E {\n  A,\n}\n",
                "import {\n  a,\n} from 'x';\nenum E {\n  A,\n  B,\n}\n",
                Code,
            ),
        ] {
            assert_eq!(edit_of(path, old, new).depth, depth, "{path}: {old:?} to {new:?}");
        }
    }

    #[test]
    fn punctuation_and_declared_versions_are_told_from_other_edits() {
        for (old, new, detail) in [
            ("say('a')", "say(\"a\");", Detail::Punctuation),
            ("a == b || c != d", "a === b || c !== d", Detail::Punctuation),
            ("map(x => [x, 1])", "map((x) => [x, 1,])", Detail::Punctuation),
            ("a < b", "a <= b", Detail::Plain),
            ("a = b", "a == b", Detail::Plain),
            ("wait(30)", "wait(60);", Detail::Plain),
            ("f();\ng();\n", "g();\nf();\n", Detail::Plain),
            ("appVersion: 1.0.0", "appVersion: 1.1.0", Detail::DeclaredVersion),
            ("image: shop:1.0.0", "image: shop:1.1.0", Detail::Plain),
        ] {
            assert_eq!(edit_of("a.ts", old, new).detail, detail, "{old:?} to {new:?}");
        }
    }

    #[test]
    fn names_come_and_go_in_code_alone() {
        let old = "use pool::max_open;\nconnect(max_open);\nclose();\n";
        let new = "use pool::other;\n// unrelated\nclose();\nconnect(maxIdle);\n";
        let edit = edit_of("a.rs", old, new);
        assert_eq!((edit.added, edit.removed, edit.lines), (3, 2, 4));
        assert_eq!(*edit.came, [Name::of("MAX_IDLE").unwrap()]);
        assert_eq!(*edit.went, [Name::of("max_open").unwrap()]);
        assert_eq!(edit_of("a.rs", new, old).fingerprint, -edit.fingerprint);
    }

    #[test]
    fn binary_and_minified_files_are_not_compared() {
        for content in [b"a\0b".to_vec(), b"f(1);".repeat(2000)] {
            assert_eq!(edit(b"", &content, Syntax::Slashes), Err(Unread::Opaque));
        }
    }

    #[test]
    fn any_bytes_can_be_compared() {
        let text =
            b"/* a\n*/\nimport {\n  a,\n} from 'x';\n\"\"\"\n<!-- b -->\nf('v1.2.3'); // c\n";
        for other in mutations(text) {
            for syntax in [Syntax::Markup, Syntax::Python] {
                if let Ok(edit) = edit(text, &other, syntax) {
                    assert_eq!(8 + edit.added - edit.removed, edit.lines);
                }
            }
        }
    }
}
