//! The methods of .NET and XNA that the machine has a model of.

mod collections;
mod color;
mod enumerate;
mod numbers;
mod parse;
mod query;
mod text;
pub(super) mod xna;

use std::rc::Rc;

use super::arithmetic::order;
use super::calls::CALL_STEPS;
use super::slot::Reason;
use super::{Machine, Role, Run, Slot, Stop};
use crate::library::{self, EXTERNAL, LIST, NULLABLE, OBJECT, XNA};
use crate::metadata::Callee;
use crate::types::{Origin, Type};

/// A method's result, or `None` if it is not one that we have.
type Answer = Run<Option<Slot>>;

/// The result of a method that returns nothing.
const DONE: Slot = Slot::Null;

impl Machine<'_> {
    pub(super) fn call_library(&mut self, callee: &Callee, arguments: Vec<Slot>) -> Run<Slot> {
        self.spend(CALL_STEPS)?;
        let reason = match self.answer(callee, &arguments) {
            Ok(Some(result)) => return Ok(result),
            Ok(None) => self.why_unmodelled(callee),
            Err(Stop::Unknown(reason)) => reason,
            Err(stop) => return Err(stop),
        };
        self.call_unmodelled(callee, &arguments, reason)
    }

    fn why_unmodelled(&self, callee: &Callee) -> Reason {
        match &callee.owner {
            Type::Named(named) if let Origin::Missing(assembly) = &named.origin => {
                format!("`{callee}`: {}", self.assemblies.why_missing(assembly)).into()
            }
            _ => format!("`{callee}`").into(),
        }
    }

    fn answer(&mut self, callee: &Callee, given: &[Slot]) -> Answer {
        // A struct's methods get its address. Ours get its value, and its constructor returns one.
        let Some((address @ Slot::Pointer(_), rest)) = given.split_first().filter(|_| callee.signature.has_this) else {
            return self.answer_for_values(callee, given);
        };
        if callee.name == ".ctor" {
            let Some(made) = self.answer_for_values(callee, rest)? else { return Ok(None) };
            return self.store(address, made).map(|()| Some(DONE));
        }
        let values = [&[self.load(address)?], rest].concat();
        match self.answer_for_values(callee, &values)? {
            Some(changed) if callee.name.starts_with("set_") => self.store(address, changed).map(|()| Some(DONE)),
            answer => Ok(answer),
        }
    }

    fn answer_for_values(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (path, name) = (callee.owner.library_path(), callee.name.as_str());
        if let Some(answer) = self.general(callee, arguments)? {
            return Ok(Some(answer));
        }
        match path {
            _ if ["Parse", "get_InvariantCulture"].contains(&name) => self.parse(callee, arguments),
            "System.Linq.Enumerable" => self.linq(callee, arguments),
            "System.String" | "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler" => {
                self.string(callee, arguments)
            }
            _ if path.starts_with("System.Text.StringBuilder") => self.string(callee, arguments),
            "System.Math" | "System.MathF" => numbers::math(callee, arguments),
            "System.TimeSpan" | "System.DateTime" => numbers::time(callee, arguments),
            "System.Decimal" => numbers::decimal(callee, arguments),
            "Microsoft.Xna.Framework.Color" => color::call(name, arguments),
            _ if path.starts_with(XNA) || library::is_reflected_struct(path) => self.xna(callee, arguments),
            _ => self.collection(callee, arguments),
        }
    }

    /// What every object has, and the helpers that compilers call.
    fn general(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (owner, path) = (&callee.owner, callee.owner.library_path());
        let is_same = |a, b| Ok::<_, Stop>(order(a, b, false)?.is_some_and(std::cmp::Ordering::is_eq));
        Ok(Some(match (path, callee.name.as_str(), arguments) {
            (OBJECT | EXTERNAL, ".ctor", [_]) => DONE,
            (_, ".ctor", [this, words @ ..]) if path.ends_with("Exception") => {
                self.items_mut(this)?.extend_from_slice(words);
                DONE
            }
            (_, "Invoke", [this @ Slot::Object(id), rest @ ..]) if self.heap[*id].role == Role::Delegate => {
                self.invoke(this, rest)?
            }
            ("System.Delegate", "Combine", [Slot::Null, only] | [only, Slot::Null]) => only.clone(),
            ("System.Delegate", "Combine", [first, Slot::Object(_)]) => {
                self.add(self.type_of(first)?, Role::Delegate, Vec::new(), arguments.to_vec())?
            }
            ("System.Threading.Interlocked", "CompareExchange", [address, value, expected]) => {
                let current = self.load(address)?;
                if is_same(&current, expected)? {
                    self.store(address, value.clone())?;
                }
                current
            }
            (OBJECT, "ReferenceEquals", [a, b]) | ("System.Type", "op_Equality", [a, b]) => is_same(a, b)?.into(),
            ("System.Type", "op_Inequality", [a, b]) => (!is_same(a, b)?).into(),
            (OBJECT, "GetType", [this]) => Slot::Type(Rc::new(self.type_of(this)?)),
            (OBJECT, "GetHashCode", [Slot::Object(id)]) if self.heap[*id].role != Role::Boxed => {
                Slot::Unknown("the hash code of an object".into())
            }
            // These two only keep their argument. Their methods are unmodelled, and reach it.
            ("System.Lazy`1", ".ctor", [this, factory @ Slot::Object(_)]) => {
                self.items_mut(this)?.push(factory.clone());
                DONE
            }
            (LIST, "AsReadOnly", [list @ Slot::Object(_)]) => {
                let view = Type::library("System.Collections.ObjectModel.ReadOnlyCollection`1");
                self.add(view.with_arguments(owner.arguments().to_vec()), Role::Plain, Vec::new(), vec![list.clone()])?
            }
            (OBJECT, "MemberwiseClone", [this]) => {
                let (items, object) = (self.items(this)?.to_vec(), self.object(this)?);
                self.add(object.ty.clone(), object.role, object.fields.clone(), items)?
            }
            (OBJECT, "ToString", [this]) => self.text_of(owner, this)?.as_str().into(),
            (_, "ToString", [this]) if library::primitive(path).is_some() => self.text_of(owner, this)?.as_str().into(),
            ("System.Type", "GetTypeFromHandle", [handle]) => handle.clone(),
            (_, "get_Name", [Slot::Type(ty)]) if let Type::Named(named) = &**ty => {
                named.path.rsplit(['.', '+']).next().unwrap_or_default().into()
            }
            ("System.Collections.Generic.EqualityComparer`1", "get_Default", []) => Slot::Type(Rc::new(owner.clone())),
            (_, "Equals", [Slot::Type(comparer), a, b]) if let [ty] = comparer.arguments() => {
                self.equal(ty, a, b)?.into()
            }
            (OBJECT, "Equals", [a, b]) if !callee.signature.has_this => self.equal(owner, a, b)?.into(),
            ("System.Activator", "CreateInstance", []) if let [ty] = &callee.type_arguments[..] => {
                let made = self.construct(ty)?.ok_or_else(|| Stop::thrown("MissingMethod"))?;
                self.unboxed(&made)
            }
            ("System.ArgumentNullException", "ThrowIfNull", [value, _]) => match value.is_null()? {
                true => return Err(Stop::thrown("ArgumentNull")),
                false => DONE,
            },
            ("System.Enum", "HasFlag", [value, flag]) => {
                let (value, flag) = (self.unboxed(value).long()?, self.unboxed(flag).long()?);
                (value & flag == flag).into()
            }
            (NULLABLE, ".ctor", [value]) => value.clone(),
            (NULLABLE, "get_HasValue", [value]) => (!value.is_null()?).into(),
            (NULLABLE, "get_Value", [Slot::Null]) => return Err(Stop::thrown("InvalidOperation")),
            (NULLABLE, "GetValueOrDefault", [Slot::Null]) if let [inner] = owner.arguments() => self.zero(inner)?,
            (NULLABLE, "GetValueOrDefault", [Slot::Null, other]) => other.clone(),
            (NULLABLE, "GetValueOrDefault", [unknown @ Slot::Unknown(_), _]) => return Err(unknown.unexpected()),
            (NULLABLE, "get_Value" | "GetValueOrDefault", [value, ..]) => value.clone(),
            ("System.Single" | "System.Double", "IsNaN", [value]) => value.double()?.is_nan().into(),
            _ => return Ok(None),
        }))
    }

    pub(super) fn library_static(&mut self, owner: &Type, name: &str) -> Run<Slot> {
        let path = owner.library_path();
        let known = match (path, name) {
            (library::STRING, "Empty") => Some("".into()),
            _ if path.starts_with(XNA) => self.graphics_state(owner, name)?,
            _ => numbers::constant(path, name),
        };
        Ok(known.unwrap_or_else(|| Slot::Unknown(format!("`{owner}.{name}`").into())))
    }
}
