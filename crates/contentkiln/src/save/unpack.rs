//! Reading the body of a binary save, whose types may differ from today's.
//!
//! Each value is read by its old type and made to fit the `wanted` one. With none wanted, it belongs to
//! a member that is gone, and is only stepped over.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::table::{self, OldType, Shape};
use super::wire::Input;
use crate::schema::{Dynamic, Kind, Primitive, Schema, TypeName, TypeRef, Typed, Value};
use crate::text::clip;
use crate::{Error, MAX_NESTING, Result, xml};

struct Unpacker<'a> {
    schema: &'a Schema,
    types: &'a [OldType<'a>],
    input: Input<'a>,
    depth: usize,
    /// For an old class and a wanted one, where each old member goes.
    positions: HashMap<(usize, TypeRef), Rc<[Option<usize>]>>,
    variants: HashMap<(usize, TypeRef), TypeRef>,
    /// For each shared object of the file, its position in `claims`.
    claimed: Vec<Option<usize>>,
    /// The shared objects that members still point at, each with the type that is wanted.
    claims: Vec<(usize, TypeRef)>,
}

pub(super) fn document(
    mut input: Input,
    schema: &Schema,
    root: TypeRef,
    check_name: &dyn Fn(&TypeName) -> Result<()>,
) -> Result<Dynamic> {
    let mut outline = || Ok((table::read(&mut input)?, input.section()?, input.each(Input::section)?));
    let (types, asset, objects) = outline().map_err(|error| input.place(error))?;
    if let Ok(Some(old)) = table::read_tag(&mut { asset }, types.len()) {
        TypeName::parse(types[old].name).and_then(|name| check_name(&name)).map_err(|error| asset.place(error))?;
    }
    let mut unpacker = Unpacker {
        schema,
        types: &types,
        input,
        depth: 0,
        positions: HashMap::new(),
        variants: HashMap::new(),
        claimed: vec![None; objects.len()],
        claims: Vec::new(),
    };
    let root = unpacker.standalone(asset, root)?;
    let mut resources = Vec::new();
    while let Some(&(index, ty)) = unpacker.claims.get(resources.len()) {
        resources.push(unpacker.standalone(objects[index], ty).map_err(|error| error.in_resource(index))?);
    }
    Ok(Dynamic { root, resources })
}

impl<'a> Unpacker<'a> {
    fn standalone(&mut self, input: Input<'a>, ty: TypeRef) -> Result<Typed> {
        self.input = input;
        Ok(Typed { ty, value: self.place(None, Some(ty))? })
    }

    /// Reads a value of the type `fixed`, or else of the type in its tag.
    fn place(&mut self, fixed: Option<usize>, wanted: Option<TypeRef>) -> Result<Value> {
        let start = self.input;
        let old = if fixed.is_some() { Ok(fixed) } else { table::read_tag(&mut self.input, self.types.len()) };
        let wanted = wanted.map(|ty| self.schema.without_nullable(ty));
        let value = old.and_then(|old| old.map_or(Ok(Value::Null), |old| self.value(old, wanted)));
        value.map_err(|error| start.place(error))
    }

    fn value(&mut self, old: usize, wanted: Option<TypeRef>) -> Result<Value> {
        let kind = wanted.map(|ty| self.schema.kind(ty));
        match (&self.types[old].shape, kind, wanted) {
            (_, Some(Kind::Choice(_)), Some(choice)) => self.variant(old, choice),
            (Shape::Primitive(stored), None, _) => self.input.primitive(*stored),
            (Shape::Primitive(stored), Some(Kind::Primitive(same)), _) if stored == same => {
                self.input.primitive(*stored)
            }
            (Shape::Enum(_), None, _) => self.input.signed().map(Value::Int),
            // Other scalars pass through their text, so that both encodings allow the same changes.
            (Shape::Primitive(_) | Shape::Enum(_), Some(Kind::Primitive(primitive)), _) => {
                xml::parse_primitive(*primitive, &self.text(old)?)
            }
            (Shape::Primitive(_) | Shape::Enum(_), Some(Kind::Enum(named)), _) => {
                xml::parse_enum(named, &self.text(old)?).map(Value::Int)
            }
            (Shape::Class(members), None | Some(Kind::Class(_)), _) => {
                self.nested(|unpacker| unpacker.object(old, members, wanted))
            }
            (Shape::List, None, _) => self.list(None),
            (Shape::List, Some(Kind::Array(item) | Kind::List(item)), _) => self.list(Some(*item)),
            (Shape::Map, None, _) => self.map(None, None),
            (Shape::Map, Some(Kind::Dictionary(key, value)), _) => self.map(Some(*key), Some(*value)),
            (Shape::Shared, None, _) => self.input.below(self.claimed.len()).map(Value::Shared),
            (Shape::Shared, Some(Kind::Shared(target)), _) => self.shared(*target),
            (Shape::External, None | Some(Kind::External(_)), _) => Ok(Value::External(self.input.text()?.into())),
            (.., wanted) => {
                let (stored, wanted) = (clip(self.types[old].name), wanted.map(|ty| self.schema.name(ty).to_string()));
                Err(Error::new(format!("expected `{}`, but the save has `{stored}`", wanted.unwrap_or_default()))
                    .with_hint("raise the version, and convert it in a migration"))
            }
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if self.depth > MAX_NESTING { Err(Error::too_deep()) } else { read(self) };
        self.depth -= 1;
        result
    }

    /// Reads a primitive or an enum as XML would spell it.
    fn text(&mut self, old: usize) -> Result<Cow<'a, str>> {
        match &self.types[old].shape {
            Shape::Primitive(stored) => xml::format_primitive(*stored, &self.input.primitive(*stored)?).map(Cow::Owned),
            Shape::Enum(named) => self.input.signed().map(|number| named.spell(number)),
            _ => Err(Error::new("expected a primitive or an enum")),
        }
    }

    fn variant(&mut self, old: usize, choice: TypeRef) -> Result<Value> {
        let ty = match self.variants.get(&(old, choice)) {
            Some(&ty) => ty,
            None => match self.schema.saved_variant_named(choice, &TypeName::parse(self.types[old].name)?) {
                // A plain enum of which some variant has since gained data.
                Err(_) if matches!(self.types[old].shape, Shape::Enum(_)) => {
                    let ty = self.schema.variant_named(choice, &TypeName::new(self.text(old)?, None))?;
                    return Ok(Value::typed(ty, Value::Absent));
                }
                found => *self.variants.entry((old, choice)).or_insert(found?),
            },
        };
        self.value(old, Some(ty)).map(|data| Value::typed(ty, data))
    }

    fn object(&mut self, old: usize, stored: &[(&str, Option<usize>)], wanted: Option<TypeRef>) -> Result<Value> {
        if stored.is_empty() {
            self.input.below(1)?;
        }
        let members = wanted.map_or(&[][..], |class| self.schema.members(class));
        let positions = wanted.map(|class| self.positions(old, stored, class));
        let mut values = vec![Value::Absent; members.len()];
        for (index, &(name, fixed)) in stored.iter().enumerate() {
            let position = positions.as_ref().and_then(|positions| positions[index]);
            let value = self.place(fixed, position.map(|position| members[position].ty));
            let value = value.map_err(|error| error.in_member(&clip(name)))?;
            // A null in what is no longer an `Option` counts as missing.
            if let Some(position) = position.filter(|&at| members[at].allow_null || !matches!(value, Value::Null)) {
                values[position] = value;
            }
        }
        Ok(Value::Object(values.into()))
    }

    /// Present names are matched before earlier ones. A base class and its subclass may share a name.
    fn positions(&mut self, old: usize, stored: &[(&str, Option<usize>)], class: TypeRef) -> Rc<[Option<usize>]> {
        let members = self.schema.members(class);
        let match_all = || {
            let mut is_free: Vec<_> = members.iter().map(|member| member.in_xml).collect();
            let mut positions = vec![None; stored.len()];
            for takes_aliases in [false, true] {
                for (position, &(name, _)) in positions.iter_mut().zip(stored).filter(|(at, _)| at.is_none()) {
                    let fits = |at: usize| members[at].name == name || (takes_aliases && members[at].is_named(name));
                    *position = (0..members.len()).find(|&at| is_free[at] && fits(at));
                    position.inspect(|&at| is_free[at] = false);
                }
            }
            positions.into()
        };
        Rc::clone(self.positions.entry((old, class)).or_insert_with(match_all))
    }

    /// The number of items, and their type if they all have one.
    fn run_header(&mut self) -> Result<(usize, Option<usize>)> {
        let count = self.input.count()?;
        Ok((count, if count == 0 { None } else { table::read_tag(&mut self.input, self.types.len())? }))
    }

    fn items(&mut self, (count, fixed): (usize, Option<usize>), wanted: Option<TypeRef>) -> Result<Vec<Value>> {
        self.nested(|unpacker| {
            (0..count).map(|index| unpacker.place(fixed, wanted).map_err(|error| error.in_item(index))).collect()
        })
    }

    fn list(&mut self, wanted: Option<TypeRef>) -> Result<Value> {
        let header @ (count, fixed) = self.run_header()?;
        if fixed.is_some_and(|old| matches!(self.types[old].shape, Shape::Primitive(Primitive::Byte)))
            && wanted.is_none_or(|item| matches!(self.schema.kind(item), Kind::Primitive(Primitive::Byte)))
        {
            return Ok(Value::Bytes(self.input.bytes(count)?.to_vec().into()));
        }
        self.items(header, wanted).map(|items| Value::List(items.into()))
    }

    fn map(&mut self, key: Option<TypeRef>, value: Option<TypeRef>) -> Result<Value> {
        let mut column = |wanted| self.run_header().and_then(|header| self.items(header, wanted));
        let (keys, values) = (column(key)?, column(value)?);
        if keys.len() != values.len() {
            return Err(Error::new(format!("the dictionary has {} keys but {} values", keys.len(), values.len())));
        }
        Ok(Value::Map(keys.into_iter().zip(values).collect()))
    }

    fn shared(&mut self, target: TypeRef) -> Result<Value> {
        let index = self.input.below(self.claimed.len())?;
        Ok(Value::Shared(*self.claimed[index].get_or_insert_with(|| {
            self.claims.push((index, target));
            self.claims.len() - 1
        })))
    }
}
