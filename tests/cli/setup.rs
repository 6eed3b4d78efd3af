//! `tornado setup helix`, on a home folder of its own. tests/editors/helix has the real Helix read the result.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use tornado_testkit::{Project, Run, binary, checkout};

const FILE: &str = ".config/helix/languages.toml";
const OWN: &str = r#"# My languages
[[language]]
name = "rust"
auto-format = false # too slow

[[language]]
name = "python"
language-servers = ["pyright", { name = "ruff", only-features = ["format"] }]

[[language]]
name = "gleam"
language-servers = ["gleam"]

[language-server.tornado]
command = "/opt/tornado"
args = ["lsp"]
# The end
"#;

fn home() -> Project {
    Project::without_git().at("../home")
}

/// With nothing on `PATH` but the home folder's `bin`.
fn setup(home: &Project, flags: &[&str]) -> Run {
    Run::of(
        home.command(binary()).args(["setup", "helix"]).args(flags).env("PATH", home.path("bin")),
    )
}

#[test]
fn with_no_file_it_writes_the_ready_one_and_print_writes_nothing() {
    let (home, ready) = (home(), checkout("editors/helix/languages.toml"));
    let printed = setup(&home, &["--print"]).exits(0).stdout;
    assert_eq!(printed, fs::read_to_string(ready).unwrap());
    assert!(!home.path(".config").exists());
    setup(&home, &[]).exits(0).says("Added tornado to 34 languages").says("not there yet");
    assert_eq!(home.read(FILE), printed);
}

#[test]
fn the_users_entries_and_comments_stay_and_a_second_run_changes_nothing() {
    let home = home();
    setup(home.write(FILE, OWN), &[]).exits(0);
    let expected = OWN
        .replace("slow\n", "slow\nlanguage-servers = [\"rust-analyzer\", \"tornado\"]\n")
        .replace("}]", "}, \"tornado\"]")
        .replace("[\"gleam\"]", "[\"gleam\", \"tornado\"]");
    let once = home.read(FILE);
    assert!(once.starts_with(&expected), "{once}");
    assert_eq!(once.matches("name = \"rust\"").count(), 1);
    setup(&home, &[]).exits(0).says("already has tornado");
    assert_eq!(home.read(FILE), once);
}

#[test]
fn a_file_saved_on_windows_keeps_its_line_ends_and_its_byte_order_mark() {
    let (clean, windows) = (home(), home());
    setup(clean.write(FILE, OWN), &[]).exits(0);
    setup(windows.write(FILE, format!("\u{feff}{}", OWN.replace('\n', "\r\n"))), &[]).exits(0);
    assert_eq!(windows.read(FILE), format!("\u{feff}{}", clean.read(FILE).replace('\n', "\r\n")));
}

#[test]
fn the_installed_helix_is_asked_for_its_own_servers() {
    let home = home();
    let report = r"Configured language servers:\n  ✘ newer-%s: not found\n";
    home.write("bin/hx", format!("#!/bin/sh\nprintf '{report}' \"$2\"\n"));
    fs::set_permissions(home.path("bin/hx"), Permissions::from_mode(0o755)).unwrap();
    setup(&home, &["--print"])
        .says("name = \"go\"\nlanguage-servers = [\"newer-go\", \"tornado\"]");
}

#[test]
fn a_link_into_dotfiles_stays_a_link_even_before_its_target_exists() {
    for has_target in [true, false] {
        let home = home();
        if has_target {
            home.write("dotfiles/helix.toml", OWN);
        }
        fs::create_dir_all(home.path(".config/helix")).unwrap();
        symlink("../../dotfiles/helix.toml", home.path(FILE)).unwrap();
        setup(&home, &[]).exits(0);
        assert!(home.path(FILE).is_symlink());
        assert!(home.read("dotfiles/helix.toml").contains("\"rust-analyzer\", \"tornado\""));
    }
}

#[test]
fn a_broken_or_read_only_file_is_left_as_it_is() {
    let home = home();
    for (own, cause) in [
        ("[[language]]\nname = rust\n", "languages.toml: line 2"),
        ("[language]\nname = 'rust'\n", "language is not a list of [[language]] tables"),
        ("[[language]]\nname = 'c'\nlanguage-servers = 'a'\n", "servers of c is not a list"),
    ] {
        setup(home.write(FILE, own), &[]).exits(2).says(cause);
        assert_eq!(home.read(FILE), own);
    }
    fs::set_permissions(home.write(FILE, OWN).path(FILE), Permissions::from_mode(0o444)).unwrap();
    setup(&home, &[]).exits(2).says("is read-only").says("--print");
    assert_eq!(home.read(FILE), OWN);
}
