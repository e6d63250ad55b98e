//! Equality as .NET's collections see it.

use std::fmt::Write;

use super::{Machine, Role, Run, Slot, Stop, Target};
use crate::library::{NULLABLE, OBJECT};
use crate::types::Type;

fn without_nullable(ty: &Type) -> &Type {
    if let (NULLABLE, [inner]) = (ty.library_path(), ty.arguments()) { inner } else { ty }
}

/// .NET changes case one character for one, so `ß` stays.
fn upper_case(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
}

impl Machine<'_> {
    pub(crate) fn own_equals(&self, ty: &Type) -> Run<Option<Target>> {
        self.find_method(ty, |method| {
            method.name == "Equals"
                && method.is_override()
                && matches!(&method.signature.parameters[..], [other] if other.library_path() == OBJECT)
        })
    }

    /// Text that stands in for a hash code: values that a dictionary takes for one key share it.
    pub(crate) fn fingerprint(&mut self, ty: &Type, value: &Slot) -> Run<String> {
        let has_own_hash = |machine: &Self, ty| {
            Ok::<_, Stop>(
                machine.find_method(ty, |method| method.name == "GetHashCode" && method.is_override())?.is_some(),
            )
        };
        let ty = without_nullable(ty);
        Ok(match value {
            Slot::Null => "null".to_owned(),
            Slot::Int(_) | Slot::Long(_) => value.long()?.to_string(),
            // Adding zero makes -0 and 0 one key.
            Slot::Single(_) | Slot::Double(_) => (value.double()? + 0.0).to_string(),
            Slot::Text(text) => self.spend(text.len() / 16).map(|()| format!("{text:?}"))?,
            Slot::Struct(_) if has_own_hash(self, ty)? => ty.to_string(),
            Slot::Struct(parts) => {
                let mut text = String::new();
                for ((_, ty), part) in self.shape(ty)?.fields.iter().zip(parts) {
                    _ = write!(text, "({})", self.nested(|machine| machine.fingerprint(ty, part))?);
                }
                text
            }
            Slot::Object(id) => match (self.heap[*id].ty.clone(), self.heap[*id].role) {
                (actual, Role::Boxed) => format!(
                    "{actual}:{}",
                    self.nested(|machine| machine.fingerprint(&actual, &machine.unboxed(value)))?
                ),
                (actual, _) if has_own_hash(self, &actual)? => actual.to_string(),
                _ => format!("#{id}"),
            },
            _ => return Err(value.unexpected()),
        })
    }

    /// `EqualityComparer<T>.Default.Equals`.
    pub(crate) fn equal(&mut self, ty: &Type, left: &Slot, right: &Slot) -> Run<bool> {
        let ty = without_nullable(ty);
        self.nested(|machine| match (left, right) {
            _ if left.is_null()? || right.is_null()? => Ok(left.is_null()? == right.is_null()?),
            (Slot::Struct(_), _) if machine.own_equals(ty)?.is_some() => {
                let (left, right) = (machine.boxed(ty, left.clone())?, machine.boxed(ty, right.clone())?);
                machine.equal(ty, &left, &right)
            }
            (Slot::Struct(ours), Slot::Struct(theirs)) => {
                for (((_, ty), ours), theirs) in machine.shape(ty)?.fields.iter().zip(ours).zip(theirs) {
                    if !machine.equal(ty, ours, theirs)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Slot::Object(id), _) => match (machine.heap[*id].ty.clone(), machine.heap[*id].role) {
                (actual, _) if let Some(equals) = machine.own_equals(&actual)? => {
                    machine.run(&equals, &[], vec![machine.this(left), right.clone()])?.is_true()
                }
                (actual, Role::Boxed) if actual == machine.type_of(right)? => {
                    machine.equal(&actual, &machine.unboxed(left), &machine.unboxed(right))
                }
                _ => Ok(matches!(right, Slot::Object(other) if other == id)),
            },
            _ => Ok(machine.fingerprint(ty, left)? == machine.fingerprint(ty, right)?),
        })
    }

    /// The position of `key` in a set or dictionary.
    pub(crate) fn position_of_key(&mut self, collection: &Slot, key: &Slot) -> Run<Option<usize>> {
        let (id, ty) = (collection.object()?, self.item_type(collection)?);
        let ignores_case = self.heap[id].ignores_case;
        let folded = |key: &Slot| match key {
            Slot::Text(text) if ignores_case => Slot::from(text.chars().map(upper_case).collect::<String>().as_str()),
            _ => key.clone(),
        };
        let key = &folded(key);
        let key_at = |machine: &Self, position: usize| {
            let item = machine.items(collection)?.get(position).ok_or_else(Stop::unsupported)?;
            if machine.heap[id].role == Role::Map { item.part(0).map(folded) } else { Ok(folded(item)) }
        };
        let mut lookup = self.heap[id].lookup.take().unwrap_or_default();
        for position in lookup.count..self.items(collection)?.len() {
            lookup.positions.entry(self.fingerprint(&ty, &key_at(self, position)?)?).or_default().push(position);
            lookup.count += 1;
        }
        let candidates = lookup.positions.get(&self.fingerprint(&ty, key)?).cloned().unwrap_or_default();
        self.heap[id].lookup = Some(lookup);
        for position in candidates {
            if self.equal(&ty, &key_at(self, position)?, key)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The type of a collection's items, or of a dictionary's keys.
    pub(super) fn item_type(&self, collection: &Slot) -> Run<Type> {
        match self.assemblies.lineage(&self.object(collection)?.ty)?.pop() {
            Some(Type::Array(item, _)) => Ok((*item).clone()),
            root => root.and_then(|root| root.arguments().first().cloned()).ok_or_else(Stop::unsupported),
        }
    }
}
