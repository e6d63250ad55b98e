//! Putting a generated file on the disk.

use std::path::Path;

use contentkiln_codegen::MARK;
use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_support::draft::Drafter;

use crate::Status;
use crate::console::Console;

/// How many of a file's first lines may hold the mark. People put a licence above it.
const HEAD_LINES: usize = 30;

/// Shows the warnings, and then writes the text to `out` or shows why there is none.
pub(super) fn finish(console: &Console, out: &Path, text: Result<String>, warnings: &[Diagnostic]) -> Status {
    let denial = console.denial(warnings.iter().filter(|warning| !console.allows(warning.code())).count());
    console.show(warnings);
    report(console, out, text.and_then(|text| denial.map_or_else(|| write(out, &text), Err)))
}

/// Says whether `out` had to be written, or why it was not.
pub(super) fn report(console: &Console, out: &Path, is_written: Result<bool>) -> Status {
    match is_written {
        Ok(is_written) => {
            console.say(format_args!("{}: {}", if is_written { "written" } else { "up to date" }, files::shown(out)));
            Status::Done
        }
        Err(error) => {
            console.show([&error]);
            Status::InputFailed
        }
    }
}

/// Leaves a file alone that has this text, so that nothing is compiled again. Git may have given it CRLF.
fn write(out: &Path, text: &str) -> Result<bool> {
    if out.is_file() {
        let old = files::read(out)?;
        let old = String::from_utf8_lossy(&old);
        if old.trim_start_matches('\u{FEFF}').lines().eq(text.lines()) {
            return Ok(false);
        }
        if !old.trim().is_empty() && !old.lines().take(HEAD_LINES).any(|line| line.contains(MARK)) {
            let error = Diagnostic::error(format!("{} exists, and kiln did not generate it", files::shown(out)));
            return Err(error.with_code("not-generated").with_hint("give --out another name, or delete that file"));
        }
    }
    let draft = Drafter::default().durable(out, text.as_bytes(), out);
    draft.and_then(|draft| draft.commit()).map_err(|cause| Diagnostic::io("write", out, &cause))?;
    Ok(true)
}
