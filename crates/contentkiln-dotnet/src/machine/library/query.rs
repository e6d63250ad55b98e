//! The common part of LINQ. As in .NET, a query runs when its items are asked for.

use contentkiln::schema::Primitive;

use super::Answer;
use crate::library::{self, DICTIONARY, LIST};
use crate::machine::arithmetic::{binary, order};
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::metadata::{Callee, Operator};
use crate::types::Type;

impl Machine<'_> {
    pub(super) fn query(&mut self, operator: &str, arguments: &[Slot]) -> Run<Slot> {
        let fields = [&[operator.into()], arguments].concat();
        self.add(Type::library("System.Linq.Enumerable"), Role::Query, fields, Vec::new())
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
        // A query holds only lambdas that are known.
        let mut given = callee.signature.parameters.iter().zip(arguments);
        given.try_for_each(
            |(ty, value)| if ty.library_path() == "System.Func`2" { value.object().map(drop) } else { Ok(()) },
        )?;
        let result = callee.signature.result.as_ref().ok_or_else(Stop::unsupported)?.substitute(callee.generics());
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
            ("Any", [source, test @ ..]) => self.first_match(source, test.first(), true)?.is_some().into(),
            ("All", [source, test]) => self.first_match(source, Some(test), false)?.is_none().into(),
            ("First" | "FirstOrDefault" | "Last" | "LastOrDefault", [source, test @ ..]) => {
                let found = match name.starts_with("First") {
                    true => self.first_match(source, test.first(), true)?,
                    false => self.filtered(source, test.first())?.pop(),
                };
                match found {
                    Some(item) => item,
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
                let best = self.sorted(ty, numbers.clone(), numbers, name == "Max")?.into_iter().next();
                best.ok_or_else(|| Stop::thrown("InvalidOperation"))
            }
        }
    }

    /// A stable sort by keys that are numbers. The order of text depends on the machine's culture.
    pub(super) fn sorted(
        &mut self,
        key_type: &Type,
        keys: Vec<Slot>,
        items: Vec<Slot>,
        is_descending: bool,
    ) -> Run<Vec<Slot>> {
        let unordered = || Stop::unknown(format!("the order of `{key_type}` values"));
        let is_unsigned = match library::primitive(key_type.library_path()).ok_or_else(unordered)? {
            Primitive::Single | Primitive::Double | Primitive::Char | Primitive::Boolean => false,
            Primitive::DateTime | Primitive::Color => return Err(unordered()),
            other => !other.integer_layout().ok_or_else(unordered)?.1,
        };
        for key in &keys {
            order(key, key, is_unsigned)?.ok_or_else(unordered)?;
        }
        self.spend(keys.len() * (keys.len() + 1).ilog2() as usize / 4)?;
        let mut pairs: Vec<_> = keys.into_iter().zip(items).collect();
        pairs.sort_by(|(a, _), (b, _)| {
            let ordering = order(a, b, is_unsigned).ok().flatten().unwrap_or(std::cmp::Ordering::Equal);
            if is_descending { ordering.reverse() } else { ordering }
        });
        Ok(pairs.into_iter().map(|(_, item)| item).collect())
    }
}
