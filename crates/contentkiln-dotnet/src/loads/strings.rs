//! What .NET's own methods make of strings.

use super::Pattern;
use super::program::Site;
use super::texts::{Certainty, Texts};
use super::trace::{Scope, Traced, Tracer};
use crate::library::{self, STRING};
use crate::metadata::{Callee, Category, FieldRef, Op};
use crate::types::Type;

const PATH: &str = "System.IO.Path";
const INTERPOLATION: &str = "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler";
const INTEGERS: &[&str] = &["Byte", "SByte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64"];

pub(super) fn library_field(field: &FieldRef) -> Texts {
    match (field.owner.library_path(), &*field.name) {
        (STRING, "Empty") => Texts::exactly(""),
        (PATH, "DirectorySeparatorChar" | "AltDirectorySeparatorChar") => Texts::exactly("/"),
        _ => Texts::unknown(),
    }
}

impl Tracer<'_> {
    /// The result of a method that is not the game's.
    pub(super) fn library_result(&mut self, site: Site, callee: &Callee, scope: &Scope) -> Traced {
        let count = callee.signature.parameters.len();
        let constraint =
            if let Op::CallVirtual(_, constraint) = self.program.op(site) { constraint.as_ref() } else { None };
        Ok(match (callee.owner.library_path(), &*callee.name) {
            (STRING, "Concat") => joined(self.parameters(site, callee, scope)?, Pattern::followed_by),
            (PATH, "Combine" | "Join") => joined(self.parameters(site, callee, scope)?, Pattern::combined_with),
            (STRING, "Format") => self.parameters(site, callee, scope)?.map_or_else(Texts::unknown, formatted),
            (INTERPOLATION, "ToStringAndClear") => self.interpolated(site, scope)?,
            (STRING, "op_Implicit") => self.operand(site, 0, scope)?,
            ("System.ReadOnlySpan`1", ".ctor")
                if count == 1 && matches!(callee.parameters()[0], Type::Reference(_)) =>
            {
                self.spelt(&Type::library("System.Char"), site, 0, scope)?
            }
            (_, "ToString") if count == 0 => self.spelt(constraint.unwrap_or(&callee.owner), site, 0, scope)?,
            (STRING, "ToLower" | "ToLowerInvariant") => self.edited(site, count, scope, str::to_lowercase)?,
            (STRING, "ToUpper" | "ToUpperInvariant") => self.edited(site, count, scope, str::to_uppercase)?,
            (STRING, "Trim") if count == 0 => self.edited(site, 0, scope, |text| text.trim().to_owned())?,
            (STRING, "Replace") if count == 2 => {
                let ty = &callee.signature.parameters[0];
                let (old, new) = (self.spelt(ty, site, 1, scope)?, self.spelt(ty, site, 0, scope)?);
                match old.exact().zip(new.exact()) {
                    Some((old, new)) => self.edited(site, 2, scope, |text| text.replace(old, new))?,
                    None => Texts::unknown(),
                }
            }
            ("System.AppContext" | "System.AppDomain", "get_BaseDirectory")
            | ("System.Environment", "get_CurrentDirectory")
            | ("System.IO.Directory", "GetCurrentDirectory") => Texts::exactly("/").followed_by(&Texts::unknown()),
            _ if let Some(roots) = self.managers.roots_given_by(callee) => roots,
            _ => self.collection_result(site, callee, scope)?,
        })
    }

    fn edited(&mut self, site: Site, depth: usize, scope: &Scope, edit: impl Fn(&str) -> String) -> Traced {
        Ok(self.operand(site, depth, scope)?.map(|pattern| pattern.map(&edit)))
    }

    /// An operand of type `ty` as text.
    pub(super) fn spelt(&mut self, ty: &Type, site: Site, depth: usize, scope: &Scope) -> Traced {
        let program = self.program;
        let source = program.only_source(site, depth).map(|source| program.op(source));
        Ok(match (ty.library_path().strip_prefix("System.").unwrap_or_default(), source) {
            ("String", _) => self.operand(site, depth, scope)?,
            ("Char", Some(&Op::Int(code))) => {
                char::from_u32(code as u32).map_or_else(Texts::unknown, |mark| Texts::exactly(&mark.to_string()))
            }
            ("Char", Some(Op::LoadStatic(field) | Op::StaticAddress(field))) => library_field(field),
            (name, Some(Op::Int(number))) if INTEGERS.contains(&name) => Texts::exactly(&number.to_string()),
            (name, _) if INTEGERS.contains(&name) => Pattern::number().into(),
            _ => self.variant_names(ty).unwrap_or_else(Texts::unknown),
        })
    }

    fn variant_names(&self, ty: &Type) -> Option<Texts> {
        let class = self.program.assemblies.class(ty).ok()??;
        if class.category != Category::Enum || class.attributes.is_flags {
            return None;
        }
        let mut names = Texts::from(Pattern::number());
        class.statics.iter().for_each(|variant| names.add(Texts::exactly(&variant.name)));
        Some(names.at_most(Certainty::Guess))
    }

    /// The text of each parameter, with the items of a `params` array in its place.
    fn parameters(&mut self, site: Site, callee: &Callee, scope: &Scope) -> Traced<Option<Vec<Texts>>> {
        let mut parts = Vec::new();
        for (depth, ty) in callee.signature.parameters.iter().rev().enumerate().rev() {
            match (ty, ty.library_path()) {
                (Type::Array(..), _) => {
                    let array = self.program.only_source(site, depth);
                    let Some(stores) = array.and_then(|array| self.program.initialiser_of(array)) else {
                        return Ok(None);
                    };
                    for store in stores {
                        parts.push(self.operand(store, 0, scope)?);
                    }
                }
                (_, "System.IFormatProvider") => {}
                (_, STRING | library::OBJECT) => parts.push(self.operand(site, depth, scope)?),
                (_, "System.ReadOnlySpan`1") if ty.arguments() == [Type::library("System.Char")] => {
                    parts.push(self.operand(site, depth, scope)?);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(parts))
    }

    /// `$"…"` is compiled to calls on a variable, the first of which is its constructor.
    fn interpolated(&mut self, site: Site, scope: &Scope) -> Traced {
        let (program, flow) = (self.program, &self.program.code(site).flow);
        let mut earlier = flow.body.ops[..site.position].iter().enumerate().rev();
        let Some((_, &Op::Address(handler))) = earlier.next() else { return Ok(Texts::unknown()) };
        let mut text = Texts::exactly("");
        for (position, op) in
            earlier.filter(|(_, op)| matches!(op, Op::Address(own) | Op::Store(own) if *own == handler))
        {
            // Inside `try`, the handler is made and then stored.
            if matches!(op, Op::Store(_)) {
                return Ok(text);
            }
            let Some((position, count)) = flow.consumer(position) else { break };
            let (call, callee) = (site.at(position), program.callee(site.at(position)));
            let part = match callee.map(|callee| (&*callee.name, callee.parameters())) {
                Some((".ctor", _)) => return Ok(text),
                Some(("AppendLiteral" | "AppendFormatted", types)) if count == 1 && types.len() == 1 => {
                    self.spelt(&types[0], call, 0, scope)?
                }
                Some(("AppendFormatted", _)) => Texts::unknown(),
                _ => break,
            };
            text = part.followed_by(&text);
        }
        Ok(Texts::unknown())
    }
}

fn joined(parts: Option<Vec<Texts>>, join: fn(&Pattern, &Pattern) -> Pattern) -> Texts {
    let joined = parts.into_iter().flatten().reduce(|start, part| start.join(&part, join));
    joined.unwrap_or_else(Texts::unknown)
}

/// What `string.Format` makes of its parameters.
fn formatted(parts: Vec<Texts>) -> Texts {
    let Some((format, arguments)) = parts.split_first() else { return Texts::unknown() };
    let Some(known) = format.exact().filter(|format| !format.contains("{{") && !format.contains("}}")) else {
        return Texts::unknown();
    };
    let mut pieces = known.split('{');
    let start = Pattern::new(pieces.next().unwrap_or_default());
    let mut text = format.clone().map(|_| start.clone());
    for piece in pieces {
        let Some((index, rest)) = piece.split_once('}') else { return Texts::unknown() };
        let argument = index.parse().ok().and_then(|index: usize| arguments.get(index).cloned());
        text = text.followed_by(&argument.unwrap_or_else(Texts::unknown)).followed_by(&Texts::exactly(rest));
    }
    text
}
