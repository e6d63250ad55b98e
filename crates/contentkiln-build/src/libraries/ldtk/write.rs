//! Checks LDtk's JSON against the model, and writes it again with nothing else in it.

use contentkiln_support::text::clip;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::model::{Class, Type};
use super::text::{float, push_string};
use crate::json::Fragments;
use crate::{Diagnostic, Result};

/// .NET reads JSON no deeper than 64 levels, of which the model takes up to 12.
const MAX_FREE_DEPTH: usize = 52;

type Members<'a> = IndexMap<String, &'a RawValue>;

pub(super) fn json(text: &str, class: Class) -> Result<String> {
    let mut writer = Writer { source: Fragments(text), out: String::new() };
    writer.object(text, class)?;
    Ok(writer.out)
}

struct Writer<'a> {
    source: Fragments<'a>,
    out: String,
}

impl<'a> Writer<'a> {
    fn object(&mut self, json: &'a str, class: Class) -> Result<()> {
        let members: Members = self.source.parse(json)?;
        self.out.push('{');
        for &(name, ty) in class {
            let value = members.get(name).map(|value| value.get());
            let may_be_null = matches!(ty, Type::Text | Type::Optional(_) | Type::List(_) | Type::Object(_));
            if may_be_null && value.is_none_or(|value| value == "null") {
                continue;
            }
            self.key(name);
            match value {
                Some(value) => self.value(value, ty)?,
                None => self.default(ty),
            }
        }
        self.out.push('}');
        Ok(())
    }

    fn value(&mut self, json: &'a str, ty: Type) -> Result<()> {
        let source = self.source;
        let unexpected = |expected: &str| {
            Diagnostic::error(format!("expected {expected}, but found {}", clip(json))).at(source.location(json))
        };
        match ty {
            Type::Bool => self.out += &source.parse::<bool>(json)?.to_string(),
            Type::Int => self.out += &source.parse::<i32>(json)?.to_string(),
            Type::Float => {
                let number = json.parse().ok().filter(|number: &f32| number.is_finite());
                self.out += &float(number.ok_or_else(|| unexpected("a number"))?);
            }
            Type::Text => push_string(&mut self.out, &source.parse::<String>(json)?),
            Type::Color if json == "null" => self.default(ty),
            Type::Color => {
                let text: String = source.parse(json)?;
                if !fits(&text, "#xxxxxx") {
                    return Err(unexpected("a colour like \"#FF8000\""));
                }
                push_string(&mut self.out, &text.to_ascii_uppercase());
            }
            Type::Guid => {
                let text: String = source.parse(json)?;
                if !fits(&text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") {
                    return Err(unexpected("a GUID"));
                }
                push_string(&mut self.out, &text.to_ascii_lowercase());
            }
            Type::Point => self.list(&source.parse::<[&RawValue; 2]>(json)?, Type::Int)?,
            Type::Vector => self.list(&source.parse::<[&RawValue; 2]>(json)?, Type::Float)?,
            Type::Choice(names) => {
                let text: String = source.parse(json)?;
                let name = names.iter().find(|name| name.eq_ignore_ascii_case(&text));
                push_string(&mut self.out, name.ok_or_else(|| unexpected(&format!("one of {}", names.join(", "))))?);
            }
            Type::Any => self.any(json, 0)?,
            Type::Optional(ty) => self.value(json, *ty)?,
            Type::List(ty) => self.list(&source.parse::<Vec<&RawValue>>(json)?, *ty)?,
            Type::Object(class) => self.object(json, class)?,
        }
        Ok(())
    }

    /// What C# has in a member that the file lacks.
    fn default(&mut self, ty: Type) {
        match ty {
            Type::Bool => self.out += "false",
            Type::Int | Type::Float => self.out += "0",
            Type::Color => self.out += "\"#000000\"",
            Type::Guid => self.out += "\"00000000-0000-0000-0000-000000000000\"",
            Type::Point | Type::Vector => self.out += "[0,0]",
            Type::Choice(names) => push_string(&mut self.out, names[0]),
            _ => self.out += "null",
        }
    }

    fn list(&mut self, items: &[&'a RawValue], ty: Type) -> Result<()> {
        self.out.push('[');
        for item in items {
            self.separate();
            self.value(item.get(), ty)?;
        }
        self.out.push(']');
        Ok(())
    }

    /// Numbers stay as they are written.
    fn any(&mut self, json: &'a str, depth: usize) -> Result<()> {
        if depth > MAX_FREE_DEPTH {
            return Err(Diagnostic::error("this value is nested too deeply").at(self.source.location(json)));
        }
        if json.starts_with('{') {
            self.out.push('{');
            for (name, value) in self.source.parse::<Members>(json)? {
                self.key(&name);
                self.any(value.get(), depth + 1)?;
            }
            self.out.push('}');
        } else if json.starts_with('[') {
            self.out.push('[');
            for item in self.source.parse::<Vec<&RawValue>>(json)? {
                self.separate();
                self.any(item.get(), depth + 1)?;
            }
            self.out.push(']');
        } else if json.starts_with('"') {
            self.value(json, Type::Text)?;
        } else {
            self.out += json;
        }
        Ok(())
    }

    fn key(&mut self, name: &str) {
        self.separate();
        push_string(&mut self.out, name);
        self.out.push(':');
    }

    fn separate(&mut self) {
        if !self.out.ends_with(['[', '{']) {
            self.out.push(',');
        }
    }
}

/// Each `x` of the pattern stands for a hexadecimal digit.
fn fits(text: &str, pattern: &str) -> bool {
    let is_match = |(own, wanted): (u8, u8)| if wanted == b'x' { own.is_ascii_hexdigit() } else { own == wanted };
    text.len() == pattern.len() && text.bytes().zip(pattern.bytes()).all(is_match)
}
