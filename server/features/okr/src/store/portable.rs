//! The names that a new run or worker may take. Each becomes a folder, which every teammate has
//! to be able to check out.

use super::*;

/// Refuses a new folder that Windows or macOS could not hold. One that exists keeps its name.
pub(super) fn require_portable(parent: &Path, name: &str) -> Result<()> {
    let present = names(parent);
    if present.iter().any(|other| other == name) {
        return Ok(());
    }
    let twin = present.iter().find(|other| other.eq_ignore_ascii_case(name));
    let cause = if let Some(twin) = twin {
        format!("Windows and macOS would take it for {twin}, which exists")
    } else if name.ends_with('.') {
        "Windows cannot check out a folder whose name ends in a dot".into()
    } else if is_device(name) {
        "Windows keeps that name for a device, and cannot check it out".into()
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{name:?} cannot be an id: {cause}")).next("Choose another"))
}

/// Also with an extension, as in `nul.txt`.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_port = stem.starts_with("com") || stem.starts_with("lpt");
    matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || (is_port && matches!(stem.as_bytes(), [_, _, _, b'0'..=b'9']))
}
