//! Offering a command, by its type.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use tornado_base::Action;

/// An [`Action`] that runs a command. The compiler checks the names of the arguments.
///
/// ```text
/// action!("Record a find…", Probe { area: name, place: maybe }, asks find)
/// ```
///
/// An argument that is None is left out. The editor asks for those after `asks`, and for any
/// required one that has no value. One in a flattened struct goes by its path: `which.run`.
#[macro_export]
macro_rules! action {
    (
        $title:expr, $command:ty $({ $($($name:ident).+: $value:expr),* $(,)? })?
        $(, asks $($($asked:ident).+),+)? $(,)?
    ) => {{
        #[allow(unused_imports, reason = "the caller may have the trait in scope")]
        use $crate::Command as _;
        #[allow(unused_mut, reason = "there may be no arguments")]
        let mut action = ::tornado_base::Action {
            define: <$command as $crate::command::Args>::augment_args,
            ..::tornado_base::Action::bare($title, <$command>::WORDS)
        };
        $($(
            let _ = |command: $command| _ = command.$($name).+;
            $crate::command::set_argument(&mut action, &[$(stringify!($name)),+], Some(&$value));
        )*)?
        $($(
            let _ = |command: $command| _ = command.$($asked).+;
            $crate::command::set_argument(&mut action, &[$(stringify!($asked)),+], None::<()>);
        )+)?
        action
    }};
}

/// For [`action!`]. An argument with no `value` is asked for.
#[doc(hidden)]
pub fn set_argument(action: &mut Action, path: &[&str], value: Option<impl Serialize>) {
    let value = match value.map(serde_json::to_value) {
        Some(Ok(Value::Null)) => return,
        Some(Ok(value)) => value,
        Some(Err(_)) | None => Value::Null,
    };
    Arc::make_mut(&mut action.arguments).insert(path[path.len() - 1].into(), value);
}
