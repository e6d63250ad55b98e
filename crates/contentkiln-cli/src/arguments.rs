//! The process's arguments, and a mistake that Windows makes of them.

use std::ffi::OsString;

use contentkiln_pipeline::{Diagnostic, Result};

/// All arguments, the program's name first.
pub(crate) fn of_process() -> Result<Vec<OsString>> {
    let arguments = std::env::args_os().collect();
    if cfg!(windows) { without_stray_quote(arguments) } else { Ok(arguments) }
}

/// In `"C:\my game\"`, the last backslash makes the quote part of the argument, which then swallows those after it.
/// If there are none, the meaning is clear.
fn without_stray_quote(mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let last = arguments.len().saturating_sub(1);
    for (position, argument) in arguments.iter_mut().enumerate() {
        let Some(text) = argument.to_str().filter(|text| text.matches('"').count() % 2 == 1) else { continue };
        let Some((path, rest)) = text.split_once('"') else { continue };
        // The value of a parameter or of a vehicle's field may hold anything.
        let is_value = path.contains('=') && !path.starts_with("--") || path.starts_with("--processorParam");
        if is_value || !rest.is_empty() && !rest.starts_with(' ') {
            continue;
        }
        if position != last || !rest.is_empty() {
            let error =
                Diagnostic::error(format!("the quotes around `{path}\\` do not end, since `\\\"` is a plain quote"));
            return Err(error.with_hint("leave out the backslash at the end of the folder's name"));
        }
        *argument = format!("{path}\\").into();
    }
    Ok(arguments)
}
