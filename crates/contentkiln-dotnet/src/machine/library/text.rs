//! Strings, as far as their methods give one result in every culture.

use contentkiln::schema::{Kind, Primitive};

use super::{Answer, DONE};
use crate::library::{self, STRING};
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::metadata::Callee;
use crate::types::Type;

impl Machine<'_> {
    /// C#'s `ToString()`, with null as empty.
    pub(super) fn text_of(&mut self, ty: &Type, value: &Slot) -> Run<String> {
        let unknown = || Stop::unknown(format!("how the machine's culture writes a `{ty}`"));
        Ok(match (value, library::primitive(ty.library_path())) {
            (Slot::Null, _) => String::new(),
            (Slot::Text(text), _) => self.spend(2 + text.len() / 16).map(|()| text.to_string())?,
            (Slot::Unknown(_), _) => return Err(value.unexpected()),
            (Slot::Object(id), _) => {
                let actual = self.heap[*id].ty.clone();
                match self.find_method(&actual, |method| method.name == "ToString" && method.is_override())? {
                    Some(own) => {
                        let text = self.run(&own, &[], vec![self.this(value)])?;
                        self.spend(text.text()?.len() / 16)?;
                        text.text()?.to_owned()
                    }
                    None if self.heap[*id].role == Role::Boxed => {
                        self.nested(|machine| machine.text_of(&actual, &machine.unboxed(value)))?
                    }
                    None if actual.library_path() == "System.Text.StringBuilder" => self.joined(value)?,
                    None => return Err(Stop::unknown(format!("`{actual}.ToString`"))),
                }
            }
            (_, Some(Primitive::Boolean)) => if value.is_true()? { "True" } else { "False" }.to_owned(),
            (_, Some(Primitive::Char)) => char::from_u32(value.int()? as u32).ok_or_else(unknown)?.to_string(),
            (_, Some(Primitive::UInt32)) => (value.int()? as u32).to_string(),
            (_, Some(Primitive::UInt64)) => (value.long()? as u64).to_string(),
            (_, Some(Primitive::TimeSpan | Primitive::DateTime | Primitive::Color)) => return Err(unknown()),
            (Slot::Int(_) | Slot::Long(_), Some(_)) => value.long()?.to_string(),
            (Slot::Int(_) | Slot::Long(_), None) if let Kind::Enum(named) = self.schema.kind(self.describe(ty)) => {
                let number = value.long()?;
                let mut names = named.variants.iter().filter(|(_, own)| *own == number);
                names.next().filter(|_| names.next().is_none()).ok_or_else(unknown)?.0.clone()
            }
            _ => return Err(unknown()),
        })
    }

    fn joined(&mut self, builder: &Slot) -> Run<String> {
        let pieces = self.items(builder)?.iter();
        self.spend(pieces.map(|piece| 16 + piece.text().map_or(0, str::len)).sum::<usize>() / 16)?;
        self.items(builder)?.iter().map(Slot::text).collect()
    }

    /// The arguments as text, with an array or list standing for its items.
    fn texts(&mut self, types: &[Type], values: &[Slot]) -> Run<Vec<String>> {
        if let ([ty], [many]) = (types, values)
            && let Type::Array(item, _) =
                ty.arguments().first().map_or_else(|| ty.clone(), |item| item.clone().array(1))
        {
            return self.sequence(many)?.iter().map(|value| self.text_of(&item, value)).collect();
        }
        types.iter().zip(values).map(|(ty, value)| self.text_of(ty, value)).collect()
    }

    pub(super) fn string(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (name, types) = (callee.name.as_str(), callee.parameters());
        // Loops call these for each character, so they must not cost a walk through the text.
        if let ("get_Length" | "get_Chars", [Slot::Text(text), at @ ..]) = (name, arguments)
            && text.is_ascii()
        {
            self.spend(text.len() / 4096)?;
            let Some(at) = at.first() else { return Ok(Some(Slot::count(text.len()))) };
            let unit = text.as_bytes().get(at.int()? as usize).ok_or_else(|| Stop::thrown("IndexOutOfRange"))?;
            return Ok(Some(Slot::Int((*unit).into())));
        }
        let length = |slot: &Slot| slot.text().map_or(0, str::len);
        self.spend(arguments.iter().map(length).sum::<usize>() / 16)?;
        if callee.owner.library_path() != STRING {
            return self.builder(callee, &types, arguments);
        }
        let made = match (name, arguments) {
            ("Concat", _) => self.texts(&types, arguments)?.concat(),
            ("Join", [separator, _]) => {
                let (separator, parts) =
                    (self.text_of(&types[0], separator)?, self.texts(&types[1..], &arguments[1..])?);
                self.spend(separator.len().saturating_mul(parts.len()) / 16).map(|()| parts.join(&separator))?
            }
            ("Format", [Slot::Text(pattern), rest @ ..]) => {
                let values = self.texts(&types[1..], rest)?;
                self.spend(values.iter().map(String::len).sum::<usize>().saturating_mul(pattern.len()) / 64)?;
                formatted(pattern, &values).ok_or_else(|| Stop::unknown(format!("the format \"{pattern}\"")))?
            }
            ("IsNullOrEmpty", [text]) => return Ok(Some((text.is_null()? || text.text()?.is_empty()).into())),
            ("IsNullOrWhiteSpace", [text]) => {
                return Ok(Some((text.is_null()? || text.text()?.trim().is_empty()).into()));
            }
            ("op_Equality" | "op_Inequality" | "Equals", [a, b]) => {
                return Ok(Some((self.equal(&callee.owner, a, b)? != (name == "op_Inequality")).into()));
            }
            (_, [this, rest @ ..]) if callee.signature.has_this && name != ".ctor" => {
                return self.on_string(name, this.text()?, &types, rest);
            }
            _ => return Ok(None),
        };
        self.spend(made.len() / 16).map(|()| Some(made.as_str().into()))
    }

    fn on_string(&mut self, name: &str, this: &str, types: &[Type], rest: &[Slot]) -> Answer {
        let units = || this.encode_utf16();
        let out_of_range = || Stop::thrown("ArgumentOutOfRange");
        let is_text = |ty: &Type| [STRING, "System.Char"].contains(&ty.library_path());
        let words = if types.iter().all(is_text) { self.texts(types, rest)? } else { Vec::new() };
        // Cultures agree on plain ASCII, but for the dotless i, which MonoGame's users do not mean.
        let is_plain = this.is_ascii() && words.iter().all(|word| word.is_ascii());
        let index = |found: Option<usize>| found.map_or(Slot::Int(-1), Slot::count);
        Ok(Some(match (name, rest, &words[..]) {
            ("get_Length", [], _) => Slot::count(units().count()),
            ("get_Chars", [at], _) => Slot::Int(units().nth(at.int()? as usize).ok_or_else(out_of_range)?.into()),
            ("Substring", [start, length @ ..], _) => {
                let (units, start): (Vec<_>, _) = (units().collect(), start.int()? as usize);
                let length = length.first().map(Slot::int).transpose()?;
                let end = length.map_or(units.len(), |length| start.saturating_add(length as usize));
                let part = String::from_utf16(units.get(start..end).ok_or_else(out_of_range)?);
                part.map_err(|_| Stop::unknown("half of a character"))?.as_str().into()
            }
            ("Trim", [], _) => this.trim().into(),
            ("TrimStart", [], _) => this.trim_start().into(),
            ("TrimEnd", [], _) => this.trim_end().into(),
            ("ToUpper" | "ToUpperInvariant", [], _) if is_plain => this.to_ascii_uppercase().as_str().into(),
            ("ToLower" | "ToLowerInvariant", [], _) if is_plain => this.to_ascii_lowercase().as_str().into(),
            ("Contains", _, [word]) => this.contains(word).into(),
            ("StartsWith", _, [word]) if is_plain => this.starts_with(word).into(),
            ("EndsWith", _, [word]) if is_plain => this.ends_with(word).into(),
            ("IndexOf", _, [word]) if is_plain => index(this.find(word)),
            ("LastIndexOf", _, [word]) if is_plain => index(this.rfind(word)),
            ("Replace", _, [old, new]) if !old.is_empty() => {
                self.spend(this.matches(old).count().saturating_mul(new.len()) / 16)?;
                this.replace(old, new).as_str().into()
            }
            ("Split", [separator, options @ ..], _) => return self.split(this, types, separator, options),
            _ => return Ok(None),
        }))
    }

    fn split(&mut self, text: &str, types: &[Type], separator: &Slot, options: &[Slot]) -> Answer {
        const REMOVE_EMPTY: i32 = 1;
        const TRIM: i32 = 2;
        let options = match (options, types) {
            ([], _) => 0,
            ([options], [_, ty]) if ty.library_path() == "System.StringSplitOptions" => options.int()?,
            _ => return Ok(None),
        };
        let separators = self.texts(&types[..1], std::slice::from_ref(separator))?;
        let marks: Vec<_> = separators.iter().flat_map(|separator| separator.chars()).collect();
        // Each character may become a part, and is compared with each mark.
        self.spend(text.len().saturating_mul(8 + marks.len()) / 16)?;
        let parts: Vec<_> = match &separators[..] {
            _ if marks.is_empty() => return Ok(None),
            [only] => text.split(only).collect(),
            _ if separators.iter().all(|separator| separator.chars().count() == 1) => text.split(&marks[..]).collect(),
            _ => return Ok(None),
        };
        let parts = parts.into_iter().map(|part| if options & TRIM == 0 { part } else { part.trim() });
        let parts = parts.filter(|part| options & REMOVE_EMPTY == 0 || !part.is_empty()).map(Slot::from);
        self.collect(Type::library(STRING).array(1), parts.collect()).map(Some)
    }

    /// `StringBuilder`, and the struct that `$"…"` compiles to. The items are the pieces.
    fn builder(&mut self, callee: &Callee, types: &[Type], arguments: &[Slot]) -> Answer {
        Ok(Some(match (callee.name.as_str(), arguments, types) {
            (".ctor", [Slot::Object(_)] | [Slot::Object(_), Slot::Int(_)], _) => DONE,
            (".ctor", [Slot::Int(_), Slot::Int(_)], _) => self.allocate(&callee.owner)?,
            // `builder.Append($"…")` adds each piece through a handler, which here is the builder.
            (".ctor", [Slot::Int(_), Slot::Int(_), builder @ Slot::Object(_)], _) => builder.clone(),
            ("Append", [this, Slot::Pointer(_)], [Type::Reference(_)]) => this.clone(),
            (".ctor" | "Append" | "AppendLiteral" | "AppendFormatted", [this, piece], [ty]) => {
                let piece = self.text_of(ty, piece)?;
                self.items_mut(this)?.push(piece.as_str().into());
                this.clone()
            }
            ("ToString" | "ToStringAndClear", [this], _) => self.joined(this)?.as_str().into(),
            _ => return Ok(None),
        }))
    }
}

/// Fills in `{0}` and its like, or gives `None` for a pattern that asks for more.
fn formatted(pattern: &str, values: &[String]) -> Option<String> {
    let mut pieces = pattern.split('{');
    let mut text = pieces.next().filter(|start| !start.contains('}'))?.to_owned();
    for piece in pieces {
        let (index, rest) = piece.split_once('}').filter(|(_, rest)| !rest.contains('}'))?;
        text.extend([values.get(index.parse::<usize>().ok()?)?, rest]);
    }
    Some(text)
}
