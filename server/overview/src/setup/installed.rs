//! What the Helix on this machine says of itself.

use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Where `name` is on `PATH`.
pub fn program(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|file| file.is_absolute() && file.is_file())
}

/// The servers that Helix has for a language, which differ from one release to the next. None if
/// there is no Helix to ask.
pub fn servers(language: &str) -> Option<Vec<String>> {
    // Arch Linux calls it `helix`.
    let helix = program("hx").or_else(|| program("helix"))?;
    // Inside a project, that project's own `.helix/languages.toml` would answer.
    let outside_any_project = helix.ancestors().last()?;
    let mut health = Command::new(&helix);
    health.args(["--health", language]).current_dir(outside_any_project).stdin(Stdio::null());
    servers_in(&String::from_utf8_lossy(&health.output().ok()?.stdout))
}

/// Reads lines such as `  ✓ gopls: /usr/bin/gopls`.
fn servers_in(report: &str) -> Option<Vec<String>> {
    let report = anstream::adapter::strip_str(report).to_string();
    let (_, listed) = report.split_once("Configured language servers:")?;
    let listed = listed.lines().skip(1).take_while(|line| line.starts_with(' '));
    listed.map(|line| Some(line.split_whitespace().nth(1)?.strip_suffix(':')?.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "Configured language servers:\n  \x1b[38;5;10m✓\x1b[39m ty: /bin/ty\n  \
        ✘ ruff: 'ruff' not found in $PATH\nConfigured debug adapter:\n  ✘ 'dap' not found\n";

    #[test]
    fn a_health_report_gives_its_servers_and_anything_else_gives_nothing() {
        assert_eq!(servers_in(REPORT).unwrap(), ["ty", "ruff"]);
        assert_eq!(servers_in("Configured language servers: None\nConfigured"), Some(Vec::new()));
        assert_eq!(servers_in("Configured language servers:\n  ✓ /bin/ty\n"), None);
        assert_eq!(servers_in("Language 'x' not found\n"), None);
    }

    #[test]
    fn a_damaged_report_never_gives_a_name_that_it_does_not_hold() {
        for report in tornado_testkit::mutations(REPORT.as_bytes()) {
            let report = String::from_utf8_lossy(&report);
            let plain = anstream::adapter::strip_str(&report).to_string();
            assert!(servers_in(&report).iter().flatten().all(|name| plain.contains(name)));
        }
    }
}
