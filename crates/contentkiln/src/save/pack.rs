//! Writing the body of a binary save.

use std::collections::HashMap;
use std::hash::Hash;

use super::table;
use super::wire::{self, Output};
use crate::schema::{Dynamic, Kind, Member, Schema, TypeRef, Typed, Value};
use crate::{Error, Result};

/// Things numbered in the order in which they are first met.
struct Numbered<T> {
    numbers: HashMap<T, usize>,
    in_order: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), in_order: Vec::new() }
    }

    fn number(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.in_order.push(thing.clone());
            self.in_order.len() - 1
        })
    }
}

struct Packer<'s> {
    schema: &'s Schema,
    out: Output,
    names: Numbered<String>,
    types: Numbered<TypeRef>,
}

/// The tables are only known once the values are written, but stand before them.
pub(super) fn document(document: &Dynamic, schema: &Schema) -> Result<Vec<u8>> {
    let mut packer = Packer { schema, out: Output::default(), names: Numbered::new(), types: Numbered::new() };
    let mut objects = Output::default();
    objects.counted(&packer.standalone(&document.root)?);
    objects.number(document.resources.len());
    for (index, resource) in document.resources.iter().enumerate() {
        objects.counted(&packer.standalone(resource).map_err(|error| error.in_resource(index))?);
    }
    let mut described = 0;
    while let Some(&ty) = packer.types.in_order.get(described) {
        packer.describe(ty)?;
        described += 1;
    }
    let mut head = Output::default();
    head.number(packer.names.in_order.len());
    packer.names.in_order.iter().for_each(|name| head.counted(name.as_bytes()));
    head.number(described);
    Ok([head.0, packer.out.0, objects.0].concat())
}

impl Packer<'_> {
    fn standalone(&mut self, object: &Typed) -> Result<Vec<u8>> {
        self.tagged(object.ty, &object.value)?;
        Ok(std::mem::take(&mut self.out.0))
    }

    fn name(&mut self, name: &str) {
        self.out.number(self.names.number(name.to_owned()));
    }

    /// A type's number from 1, or 0 for none.
    fn tag(&mut self, ty: Option<TypeRef>) {
        self.out.number(ty.map_or(0, |ty| self.types.number(ty) + 1));
    }

    fn describe(&mut self, ty: TypeRef) -> Result<()> {
        let schema = self.schema;
        self.name(&schema.name(ty).to_string());
        match schema.kind(ty) {
            Kind::Primitive(_) => self.out.number(wire::PRIMITIVE),
            Kind::Enum(named) => {
                table::check_flag_count(if named.is_flags { named.variants.len() } else { 0 })?;
                self.out.number(if named.is_flags { wire::FLAGS } else { wire::ENUM });
                self.name(&named.underlying.type_name().path);
                self.out.number(named.variants.len());
                for (name, number) in &named.variants {
                    self.name(name);
                    self.out.signed(*number);
                }
            }
            Kind::Class(_) => {
                let members: Vec<_> = schema.members(ty).iter().filter(|member| member.in_xml).collect();
                self.out.number(wire::CLASS);
                self.out.number(members.len());
                for member in members {
                    self.name(&member.name);
                    self.tag(self.fixed_type(member));
                }
            }
            Kind::Array(_) | Kind::List(_) => self.out.number(wire::LIST),
            Kind::Dictionary(..) => self.out.number(wire::MAP),
            Kind::Shared(_) => self.out.number(wire::SHARED),
            Kind::External(_) => self.out.number(wire::EXTERNAL),
            _ => return Err(Error::new(format!("`{}` cannot be saved", schema.name(ty)))),
        }
        Ok(())
    }

    /// The type of a member whose values need no tag.
    fn fixed_type(&self, member: &Member) -> Option<TypeRef> {
        let varies = member.allow_null || matches!(self.schema.kind(member.ty), Kind::Choice(_) | Kind::Nullable(_));
        (!varies).then_some(member.ty)
    }

    /// The value's real type and its data, unless it is null.
    fn concrete<'v>(&self, declared: TypeRef, value: &'v Value) -> Option<(TypeRef, &'v Value)> {
        let (ty, value) = value.concrete(self.schema.without_nullable(declared));
        (!matches!(value, Value::Null)).then_some((ty, value))
    }

    fn tagged(&mut self, declared: TypeRef, value: &Value) -> Result<()> {
        let concrete = self.concrete(declared, value);
        self.tag(concrete.map(|(ty, _)| ty));
        concrete.map_or(Ok(()), |(ty, value)| self.bare(ty, value))
    }

    fn bare(&mut self, ty: TypeRef, value: &Value) -> Result<()> {
        match (self.schema.kind(ty), value) {
            (Kind::Primitive(primitive), _) => self.out.primitive(*primitive, value)?,
            (Kind::Enum(_), Value::Int(number)) => self.out.signed(*number),
            (Kind::Class(_), Value::Object(values)) => self.object(ty, values)?,
            (Kind::Array(item) | Kind::List(item), Value::List(items)) => self.run(*item, items.iter())?,
            (Kind::Array(item) | Kind::List(item), Value::Bytes(bytes)) => {
                self.out.number(bytes.len());
                if !bytes.is_empty() {
                    self.tag(Some(*item));
                    self.out.0.extend(&bytes[..]);
                }
            }
            (Kind::Dictionary(key, value), Value::Map(entries)) => {
                self.run(*key, entries.iter().map(|(key, _)| key))?;
                self.run(*value, entries.iter().map(|(_, value)| value))?;
            }
            (Kind::Shared(_), Value::Shared(index)) => self.out.number(*index),
            (Kind::External(_), Value::External(name)) => self.out.counted(name.as_bytes()),
            _ => return Err(value.unexpected(format_args!("`{}`", self.schema.name(ty)))),
        }
        Ok(())
    }

    fn object(&mut self, class: TypeRef, values: &[Value]) -> Result<()> {
        let start = self.out.0.len();
        for (member, value) in self.schema.members(class).iter().zip(values).filter(|(member, _)| member.in_xml) {
            let written = match self.fixed_type(member) {
                _ if !member.allow_null && matches!(value, Value::Null) => {
                    Err(Error::new("this member cannot be null"))
                }
                Some(ty) => self.bare(ty, value),
                None => self.tagged(member.ty, value),
            };
            written.map_err(|error| error.in_member(&member.name))?;
        }
        // Every item takes a byte, so that a count cannot exceed the bytes that are left.
        if self.out.0.len() == start {
            self.out.number(0);
        }
        Ok(())
    }

    /// Items that all have one type name it once.
    fn run<'v>(&mut self, declared: TypeRef, items: impl ExactSizeIterator<Item = &'v Value> + Clone) -> Result<()> {
        self.out.number(items.len());
        let mut types = items.clone().map(|item| self.concrete(declared, item).map(|(ty, _)| ty));
        let Some(first) = types.next() else { return Ok(()) };
        let common = first.filter(|_| types.all(|ty| ty == first));
        self.tag(common);
        for (index, item) in items.enumerate() {
            let written = match common {
                Some(ty) => self.bare(ty, item.concrete(ty).1),
                None => self.tagged(declared, item),
            };
            written.map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
