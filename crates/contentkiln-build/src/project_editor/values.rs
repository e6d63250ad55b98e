//! Checking what a user asks for against a processor's settings, and against what a line can hold.

use contentkiln_support::text::clip;

use crate::build::Chosen;
use crate::extend::{AnyProcessor, Settings, mgcb_has};
use crate::project::{Origin, Parameter};
use crate::{Diagnostic, Result, files};

/// A parameter, ready to be written.
pub(super) struct Value {
    pub(super) name: String,
    /// The names that mean it in a project.
    pub(super) spellings: Vec<String>,
    pub(super) text: String,
}

/// The parameters as MGCB too reads them, each once.
pub(super) fn checked(tools: &Chosen, parameters: &[(String, String)]) -> Result<Vec<Value>> {
    let mut values = Vec::<Value>::new();
    for (name, text) in parameters {
        let value = match tools.built_in {
            Some(processor) => known(processor, name, text)?,
            None => Value { name: plain_name(name)?.to_owned(), spellings: vec![name.clone()], text: text.clone() },
        };
        let is_read_by_mgcb = tools.built_in.is_none() || mgcb_has(&tools.processor);
        if value.text.contains(char::is_control) {
            return Err(invalid(format!("{name} cannot hold a line break or another control character")));
        }
        if is_read_by_mgcb && value.text.contains([':', '=']) {
            let text = clip(text);
            return Err(invalid(format!("{name} cannot be `{text}`: MGCB ignores a value with `:` or `=` in it")));
        }
        values.retain(|earlier| earlier.name != value.name);
        values.push(value);
    }
    Ok(values)
}

fn known(processor: &dyn AnyProcessor, name: &str, text: &str) -> Result<Value> {
    let settings = with_parameter(processor, name, text);
    let mut parameters = settings.describe(processor.name());
    let Some(position) = parameters.iter().position(|parameter| parameter.spellings.iter().any(|it| it == name)) else {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let known = if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
        let error = Diagnostic::error(format!("{} has no parameter `{}`", processor.name(), clip(name)));
        return Err(error.with_code("parameter-unknown").with_hint(known).suggesting(name, names));
    };
    match settings.problems.first() {
        Some((_, problem)) if problem.is_error() => Err(problem.clone()),
        Some((_, problem)) => Err(invalid(problem.message())),
        None => {
            let parameter = parameters.swap_remove(position);
            Ok(Value { name: parameter.name, spellings: parameter.spellings, text: parameter.default })
        }
    }
}

pub(super) fn with_parameter(processor: &dyn AnyProcessor, name: &str, value: &str) -> Settings {
    let (name, value) = (name.to_owned(), value.to_owned());
    processor.settings(&[Parameter { name, value, origin: Origin::default(), is_from_mgcb: false }])
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).with_code("parameter-invalid")
}

/// The name of a C# class or property, which cannot be checked further.
pub(super) fn plain_name(name: &str) -> Result<&str> {
    if name.is_empty() || !name.chars().all(|mark| mark.is_alphanumeric() || "_.".contains(mark)) {
        return Err(invalid(format!("`{}` is not a name", clip(name).escape_debug())));
    }
    Ok(name)
}

/// Refuses a path that would be read back as something else. The grammar has no escapes.
pub(super) fn plain_path(path: &str) -> Result<&str> {
    let reason = if let Some(mark) = [";", "*", "?", "\"", "\\", "$("].into_iter().find(|mark| path.contains(mark)) {
        format!("has `{mark}` in it")
    } else if path.contains(|mark: char| mark.is_control() || files::is_stand_in(mark)) {
        "has a control character, or bytes that are not UTF-8".to_owned()
    } else if path.trim() != path {
        "starts or ends with a space".to_owned()
    } else if files::extension(path.as_ref()) == "mgcb" {
        "ends in `.mgcb`, which MGCB takes for an include".to_owned()
    } else {
        return Ok(path);
    };
    let error = Diagnostic::error(format!("a project cannot list a name that {reason}"));
    Err(error.with_code("name-unlistable").with_hint("rename the file"))
}
