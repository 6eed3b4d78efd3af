//! Which programming language a file is in, by the end of its name.

use bstr::ByteSlice;

use crate::RelPath;

/// Whether its name ends as source code does, wherever it lies. A log or a report does not.
pub fn is_code(path: &RelPath) -> bool {
    language_of_name(path.name()).is_some()
}

/// As people write it, such as `C#`.
pub fn language_of_name(name: &[u8]) -> Option<&'static str> {
    language_of_extension(name.rsplit_once_str(".")?.1.to_str().ok()?)
}

/// Extensions that data files have too, such as `d` and `v`, are left out.
pub fn language_of_extension(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "adb" | "ads" => "Ada",
        "astro" => "Astro",
        "c" | "i" => "C",
        "h" | "hh" | "hpp" | "hxx" => "C or C++ header",
        "cs" => "C#",
        "cc" | "cpp" | "cxx" => "C++",
        "clj" | "cljc" | "cljs" => "Clojure",
        "cbl" | "cob" => "COBOL",
        "coffee" => "CoffeeScript",
        "cr" => "Crystal",
        "cu" => "CUDA",
        "pyx" => "Cython",
        "dart" => "Dart",
        "ex" | "exs" => "Elixir",
        "elm" => "Elm",
        "erl" | "hrl" => "Erlang",
        "fs" | "fsx" => "F#",
        "f" | "f90" | "f95" => "Fortran",
        "gd" => "GDScript",
        "gleam" => "Gleam",
        "go" => "Go",
        "groovy" => "Groovy",
        "hs" => "Haskell",
        "hx" => "Haxe",
        "java" => "Java",
        "cjs" | "js" | "jsx" | "mjs" => "JavaScript",
        "jl" => "Julia",
        "kt" => "Kotlin",
        "el" | "lisp" => "Lisp",
        "lua" => "Lua",
        "nim" => "Nim",
        "nix" => "Nix",
        "m" | "mm" => "Objective-C or MATLAB",
        "ml" | "mli" => "OCaml",
        "pas" => "Pascal",
        "pl" | "pm" => "Perl",
        "php" => "PHP",
        "ps1" | "psm1" => "PowerShell",
        "purs" => "PureScript",
        "py" => "Python",
        "r" | "R" => "R",
        "rkt" => "Racket",
        "cshtml" | "razor" => "Razor",
        "rb" => "Ruby",
        "rs" => "Rust",
        "scala" => "Scala",
        "bash" | "sh" | "zsh" => "shell",
        "sol" => "Solidity",
        "svelte" => "Svelte",
        "swift" => "Swift",
        "tcl" => "Tcl",
        "tf" => "Terraform",
        "cts" | "mts" | "ts" | "tsx" => "TypeScript",
        "vim" => "Vim script",
        "vb" => "Visual Basic",
        "vue" => "Vue",
        "zig" => "Zig",
        _ => return None,
    })
}
