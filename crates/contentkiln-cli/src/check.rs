//! `kiln check`.

use contentkiln_pipeline::{Pipeline, files};
use serde_json::json;

use crate::build::BuildArguments;
use crate::{Status, console};

pub(crate) const EXAMPLES: &str = "\
Examples:
  kiln check Content                            with the game as it was last compiled
  kiln check Content --reference bin/Game.dll   with this assembly
  kiln check Content --deny-warnings --allow file-unlisted

It takes the options of `kiln build`, and writes nothing.";

pub(crate) fn check(pipeline: &Pipeline, arguments: &BuildArguments) -> Status {
    let console = &arguments.console;
    let Some(project) = arguments.place.open(console) else { return Status::InputFailed };
    let findings = pipeline.check(&project, &arguments.options());
    let status = console.judge(&findings.diagnostics.iter().collect::<Vec<_>>());
    let errors = findings.diagnostics.iter().filter(|it| it.is_error()).count();
    let warnings = findings.diagnostics.iter().filter(|it| !it.is_error() && !console.allows(it.code())).count();
    let (assets, names) = (findings.assets, findings.names);
    let assemblies: Vec<_> = findings.assemblies.iter().map(|path| files::shown(path)).collect();
    if console.is_json() {
        for note in &findings.notes {
            console::print(json!({"kind": "note", "message": note}));
        }
        console::print(json!({
            "kind": "summary",
            "assets": assets,
            "names": names,
            "assemblies": assemblies,
            "errors": errors,
            "warnings": warnings,
        }));
        return status;
    }
    if arguments.explain {
        console::print(format_args!("runtime: {}", findings.runtime));
    }
    for note in &findings.notes {
        console.say(format_args!("note: {}", note.replace(char::is_control, " ")));
    }
    let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let mut checked = counted(assets, "asset");
    if !assemblies.is_empty() {
        checked += &format!(" and {} in {}", counted(names, "name"), assemblies.join(", "));
    }
    console.say(format_args!("{checked} checked: {}, {}", counted(errors, "error"), counted(warnings, "warning")));
    status
}
