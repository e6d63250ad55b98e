//! Reading the members of an object.
//!
//! Members are first read in their declared order, which is all that MonoGame accepts and the only
//! way to tell apart two of one name. Elements that are left are then matched by name.

use super::cursor::Element;
use super::read::{ITEM, Parser, packed};
use crate::schema::{Class, Kind, Member, TypeRef, Value};
use crate::text::clip;
use crate::{Error, Result};

/// The element name of a member's items. A class that is a collection takes it from its owner.
#[inline]
pub(super) fn item_name<'m>(member: &'m Member, owners: &'m str) -> &'m str {
    if member.is_own_items { owners } else { member.item_name.as_deref().unwrap_or(ITEM) }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn object(&mut self, class: TypeRef, items: &str, owns_element: bool) -> Result<Value> {
        let items = match self.schema.kind(class) {
            Kind::Class(Class { item_name: Some(own), .. }) if self.cursor.peek()? == Some(own) => own,
            _ => items,
        };
        let members = self.schema.members(class);
        let mut values = Vec::with_capacity(members.len());
        let mut is_complete = true;
        for member in members {
            let value = if !member.in_xml {
                Value::Absent
            } else if member.flatten {
                is_complete = false;
                self.flattened(member, items)?
            } else if let Some(element) = self.cursor.open_if(&member.name)? {
                self.member(member, &element)?
            } else {
                is_complete &= member.optional;
                Value::Absent
            };
            values.push(value);
        }
        while owns_element && let Some(name) = self.cursor.peek()? {
            if !self.claim(name, class, &mut values, items)? {
                self.pass_over(name, class, items)?;
                // It may well be the member that is missing, misspelt.
                is_complete = true;
            }
        }
        if owns_element && !is_complete && !self.options.is_save {
            self.check_required(class, &values)?;
        }
        Ok(Value::Object(values.into()))
    }

    #[inline]
    fn member(&mut self, member: &Member, element: &Element<'a>) -> Result<Value> {
        let read = |parser: &mut Self| match parser.element(member.ty, element, item_name(member, ITEM))? {
            // A null in what is no longer an `Option` counts as missing.
            Value::Null if !member.allow_null && parser.options.is_save => Ok(Value::Absent),
            Value::Null if !member.allow_null => {
                Err(parser.cursor.place(Error::new(format!("`<{}>` cannot be null", member.name)), element.offset))
            }
            value => Ok(value),
        };
        self.child(element, |error| error.in_member(&member.name), read)
    }

    fn flattened(&mut self, member: &Member, items: &str) -> Result<Value> {
        let (earlier, step) = (self.mistakes.len(), |error: Error| error.in_member(&member.name));
        let value = self.content(member.ty, item_name(member, items), false);
        self.add_step(earlier, step);
        value.map_err(step)
    }

    /// Reads the element `name` into the member that it belongs to, if there is one.
    fn claim(&mut self, name: &'a str, class: TypeRef, values: &mut [Value], items: &str) -> Result<bool> {
        let members = self.schema.members(class);
        // A present name beats an earlier one.
        let awaits =
            |(member, value): (&Member, &Value)| member.in_xml && member.name == name && matches!(value, Value::Absent);
        let is_awaited = members.iter().zip(&*values).any(awaits);
        for (member, value) in members.iter().zip(values).filter(|(member, _)| member.in_xml) {
            let is_claimed = match value {
                Value::Absent if member.name == name || !is_awaited && self.is_earlier_name(name, member) => {
                    let element = self.cursor.open(name)?;
                    *value = self.member(member, &element)?;
                    true
                }
                Value::Object(inner) if member.flatten => {
                    self.claim(name, member.ty, inner, item_name(member, items))?
                }
                Value::List(_) | Value::Map(_) if self.takes_items_named(member, name, items) => {
                    *value = joined(std::mem::take(value), self.flattened(member, items)?);
                    true
                }
                _ => false,
            };
            if is_claimed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `name` is an alias of `member`, whose present name does not come further on.
    fn is_earlier_name(&self, name: &str, member: &Member) -> bool {
        member.is_named(name) && self.cursor.find_sibling(|sibling, _| sibling == member.name).is_none()
    }

    fn takes_items_named(&self, member: &Member, name: &str, items: &str) -> bool {
        let has_item_tags = match self.schema.kind(member.ty) {
            Kind::Array(item) | Kind::List(item) => packed(self.schema, *item).is_none(),
            kind => matches!(kind, Kind::Dictionary(..)),
        };
        member.flatten && has_item_tags && item_name(member, items) == name
    }

    /// Steps over an element that is no member. Only a save may have one.
    fn pass_over(&mut self, name: &'a str, class: TypeRef, items: &str) -> Result<()> {
        if !self.options.is_save {
            self.note(self.unknown_member(name, class, items))?;
        }
        let element = self.cursor.open(name)?;
        self.cursor.skip(&element)
    }

    fn unknown_member(&self, name: &str, class: TypeRef, items: &str) -> Error {
        let (known, class) = (self.element_names(class, items), self.schema.name(class));
        if known.iter().any(|known| known == name) {
            return self.cursor.error(format!("`<{name}>` is given twice"));
        }
        let error = self.cursor.error(format!("`{class}` has no member `{}`", clip(name)));
        if known.is_empty() {
            return error;
        }
        error.with_hint(format!("its members are {}", clip(&known.join(", ")))).suggesting(name, &known)
    }

    fn element_names(&self, class: TypeRef, items: &str) -> Vec<String> {
        let names = |member: &Member| match self.schema.kind(member.ty) {
            Kind::Class(_) if member.flatten => self.element_names(member.ty, item_name(member, items)),
            _ if self.takes_items_named(member, item_name(member, items), items) => {
                vec![item_name(member, items).into()]
            }
            _ if member.flatten => Vec::new(),
            _ => vec![member.name.clone()],
        };
        self.schema.members(class).iter().filter(|member| member.in_xml).flat_map(names).collect()
    }

    fn check_required(&self, class: TypeRef, values: &[Value]) -> Result<()> {
        for (member, value) in self.schema.members(class).iter().zip(values).filter(|(member, _)| member.in_xml) {
            match value {
                Value::Absent if !member.optional => {
                    let class = self.schema.name(class);
                    return Err(Error::new(format!("`<{}>` is missing, and `{class}` requires it", member.name)));
                }
                Value::Object(inner) if member.flatten => self.check_required(member.ty, inner)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn joined(earlier: Value, later: Value) -> Value {
    match (earlier, later) {
        (Value::List(earlier), Value::List(later)) => Value::List(extended(earlier, later)),
        (Value::Map(earlier), Value::Map(later)) => Value::Map(extended(earlier, later)),
        (_, later) => later,
    }
}

/// Grows `earlier` in place. Two lists whose items alternate come here for each item, so a copy would be quadratic.
fn extended<T>(earlier: Box<[T]>, later: Box<[T]>) -> Box<[T]> {
    let mut all = earlier.into_vec();
    all.reserve_exact(later.len());
    all.extend(later);
    all.into()
}
