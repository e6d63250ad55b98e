//! The common part of LINQ. As in .NET, a query runs when its items are asked for.

use contentkiln::schema::Primitive;

use super::Answer;
use crate::library::{self, DICTIONARY, LIST};
use crate::machine::arithmetic::{binary, order};
use crate::machine::heap::weight;
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::metadata::{Callee, Operator};
use crate::types::Type;

impl Machine<'_> {
    pub(super) fn query(&mut self, operator: &str, arguments: &[Slot]) -> Run<Slot> {
        let fields = [&[operator.into()], arguments].concat();
        self.add(Type::library("System.Linq.Enumerable"), Role::Query, fields, Vec::new())
    }

    /// What `foreach` would give.
    pub(super) fn sequence(&mut self, source: &Slot) -> Run<Vec<Slot>> {
        let object = self.object(source)?;
        let items = match object.role {
            Role::Array | Role::List | Role::Set | Role::Map => self.items(source)?.to_vec(),
            Role::Query => {
                let fields = object.fields.clone();
                self.nested(|machine| machine.run_query(fields[0].text()?, &fields[1..]))?
            }
            _ => return Err(Stop::unknown(format!("the items of a `{}`", object.ty))),
        };
        self.spend(items.iter().map(weight).sum()).map(|()| items)
    }

    fn mapped(&mut self, items: &[Slot], function: &Slot) -> Run<Vec<Slot>> {
        items.iter().map(|item| self.invoke(function, std::slice::from_ref(item))).collect()
    }

    pub(super) fn filtered(&mut self, source: &Slot, test: Option<&Slot>) -> Run<Vec<Slot>> {
        let mut kept = Vec::new();
        for item in self.sequence(source)? {
            if test.map_or(Ok(true), |test| self.invoke(test, std::slice::from_ref(&item))?.is_true())? {
                kept.push(item);
            }
        }
        Ok(kept)
    }

    fn run_query(&mut self, operator: &str, arguments: &[Slot]) -> Run<Vec<Slot>> {
        let count = |count: &Slot| Ok::<_, Stop>(count.int()?.max(0) as usize);
        match (operator, arguments) {
            ("Range", [start, length]) => {
                self.spend(count(length)?)?;
                Ok((start.int()?..=i32::MAX).take(count(length)?).map(Slot::Int).collect())
            }
            ("Repeat", [item, times]) => self
                .spend(count(times)?.saturating_mul(weight(item)))
                .and_then(|()| Ok(vec![item.clone(); count(times)?])),
            ("Where", [source, test]) => self.filtered(source, Some(test)),
            (_, [source, rest @ ..]) => {
                let items = self.sequence(source)?;
                match (operator, rest) {
                    ("get_Keys", []) => items.iter().map(|pair| pair.part(0).cloned()).collect(),
                    ("get_Values", []) => items.iter().map(|pair| pair.part(1).cloned()).collect(),
                    ("Select", [function]) => self.mapped(&items, function),
                    ("Concat", [more]) => Ok([items, self.sequence(more)?].concat()),
                    ("Take", [taken]) => Ok(items.into_iter().take(count(taken)?).collect()),
                    ("Skip", [skipped]) => Ok(items.into_iter().skip(count(skipped)?).collect()),
                    (_, [key, Slot::Type(ty)]) => sorted(ty, self.mapped(&items, key)?, items, operator != "OrderBy"),
                    _ => Err(Stop::irregular()),
                }
            }
            _ => Err(Stop::irregular()),
        }
    }

    pub(super) fn linq(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (name, types) = (callee.name.as_str(), &callee.type_arguments[..]);
        // Leaves out the overloads that pass an index or take a comparer or a default.
        let is_plain = |ty: &Type| {
            ["System.Func`2", "System.Int32", "System.Collections.Generic.IEnumerable`1"].contains(&ty.library_path())
        };
        if name != "Repeat" && !callee.signature.parameters.iter().all(is_plain) {
            return Ok(None);
        }
        let result = callee.signature.result.as_ref().ok_or_else(Stop::irregular)?.substitute(callee.generics());
        Ok(Some(match (name, arguments) {
            ("Range" | "Repeat" | "Where" | "Select" | "Concat" | "Take" | "Skip", [_, _]) => {
                self.query(name, arguments)?
            }
            ("OrderBy" | "OrderByDescending", [source, key]) if let [_, ty] = types => {
                self.query(name, &[source.clone(), key.clone(), Slot::Type(ty.clone().into())])?
            }
            ("ToList" | "ToArray", [source]) if result.library_path() == LIST || name == "ToArray" => {
                let items = self.sequence(source)?;
                self.collect(result, items)?
            }
            ("ToDictionary", [source, key, value @ ..]) if result.library_path() == DICTIONARY => {
                let (items, dictionary) = (self.sequence(source)?, self.allocate(&result)?);
                let values = value.first().map_or_else(|| Ok(items.clone()), |value| self.mapped(&items, value))?;
                for (key, value) in self.mapped(&items, key)?.into_iter().zip(values) {
                    self.append(&dictionary, Slot::Struct([key, value].into()))?;
                }
                dictionary
            }
            ("Count", [source, test @ ..]) => Slot::count(self.filtered(source, test.first())?.len()),
            ("Any", [source, test @ ..]) => (!self.filtered(source, test.first())?.is_empty()).into(),
            ("All", [source, test]) => {
                (self.filtered(source, Some(test))?.len() == self.sequence(source)?.len()).into()
            }
            ("First" | "FirstOrDefault" | "Last" | "LastOrDefault", [source, test @ ..]) => {
                let items = self.filtered(source, test.first())?;
                match if name.starts_with("First") { items.first() } else { items.last() } {
                    Some(item) => item.clone(),
                    None if name.ends_with("OrDefault") => self.zero(&result)?,
                    None => return Err(Stop::thrown("InvalidOperation")),
                }
            }
            ("Sum" | "Min" | "Max", [source, function @ ..]) => {
                let items = self.sequence(source)?;
                let numbers =
                    function.first().map_or_else(|| Ok(items.clone()), |function| self.mapped(&items, function))?;
                self.aggregate(name, &result, numbers)?
            }
            _ => return Ok(None),
        }))
    }

    fn aggregate(&mut self, name: &str, ty: &Type, numbers: Vec<Slot>) -> Run<Slot> {
        let add = |sum: Slot, number: &Slot| binary(Operator::Add, &sum, number, false, true);
        match (name, self.zero(ty)?) {
            // .NET adds floats in double precision.
            ("Sum", Slot::Single(_)) => numbers.iter().try_fold(Slot::Double(0.0), add)?.single().map(Slot::Single),
            ("Sum", zero @ (Slot::Int(_) | Slot::Long(_) | Slot::Double(_))) => numbers.iter().try_fold(zero, add),
            ("Sum", _) => Err(Stop::unknown(format!("a sum of `{ty}`"))),
            _ => {
                let best = sorted(ty, numbers.clone(), numbers, name == "Max")?.into_iter().next();
                best.ok_or_else(|| Stop::thrown("InvalidOperation"))
            }
        }
    }
}

/// A stable sort by keys that are numbers. The order of text depends on the machine's culture.
pub(super) fn sorted(key_type: &Type, keys: Vec<Slot>, items: Vec<Slot>, is_descending: bool) -> Run<Vec<Slot>> {
    let unordered = || Stop::unknown(format!("the order of `{key_type}` values"));
    let is_unsigned = match library::primitive(key_type.library_path()).ok_or_else(unordered)? {
        Primitive::Single | Primitive::Double | Primitive::Char | Primitive::Boolean => false,
        Primitive::DateTime | Primitive::Color => return Err(unordered()),
        other => !other.integer_layout().ok_or_else(unordered)?.1,
    };
    for key in &keys {
        order(key, key, is_unsigned)?.ok_or_else(unordered)?;
    }
    let mut pairs: Vec<_> = keys.into_iter().zip(items).collect();
    pairs.sort_by(|(a, _), (b, _)| {
        let ordering = order(a, b, is_unsigned).ok().flatten().unwrap_or(std::cmp::Ordering::Equal);
        if is_descending { ordering.reverse() } else { ordering }
    });
    Ok(pairs.into_iter().map(|(_, item)| item).collect())
}
