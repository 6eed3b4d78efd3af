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
    } else if tornado_base::kind::is_device(name) {
        "Windows keeps that name for a device, and cannot check it out".into()
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{name:?} cannot be an id: {cause}")).next("Choose another"))
}
