//! Reading the body of a binary save, whose types may differ from today's.
//!
//! Each value is read by its old type and made to fit the `wanted` one. With none wanted, it belongs to
//! a member that is gone, and is only stepped over.

use std::collections::HashMap;
use std::rc::Rc;

use super::table::{self, Name, OldEnum, OldType, Shape};
use super::wire::Input;
use crate::schema::{Dynamic, Enum, Kind, Primitive, Schema, TypeName, TypeRef, Typed, Value};
use crate::text::clip;
use crate::{Error, Result, nesting, xml};
use contentkiln_support::Step;

/// One byte can stand for a long name, or for a value inside 255 objects. So a save may unpack to only
/// this many times its size, and [`FREE_BYTES`] more.
const MAX_EXPANSION: usize = 256;
const FREE_BYTES: usize = 16 << 20;

/// A body, cut into its parts.
pub(super) struct Outline<'a> {
    size: usize,
    types: Vec<OldType<'a>>,
    root: Input<'a>,
    objects: Vec<Input<'a>>,
}

impl<'a> Outline<'a> {
    pub(super) fn read(mut input: Input<'a>) -> Result<Self> {
        let size = input.remaining();
        let mut read = || {
            let (types, root) = (table::read(&mut input)?, input.section()?);
            Ok(Self { size, types, root, objects: input.each(Input::section)? })
        };
        read().map_err(|error| input.place(error))
    }

    pub(super) fn check_root(&self, check_name: &dyn Fn(&TypeName) -> Result<()>) -> Result<()> {
        let Ok(Some(old)) = table::read_tag(&mut { self.root }, self.types.len()) else { return Ok(()) };
        let name = TypeName::parse(self.types[old].name.text);
        name.and_then(|name| check_name(&name)).map_err(|error| self.root.place(error))
    }

    pub(super) fn unpack(&self, schema: &Schema, root: TypeRef) -> Result<Dynamic> {
        Unpacker::new(self, schema, &[]).document(root)
    }

    /// Gives an error that arose after unpacking the place of the innermost value on its member path.
    /// Values keep no positions, so this unpacks them again.
    pub(super) fn locate(&self, error: Error, schema: &Schema, root: TypeRef) -> Error {
        let path: Vec<_> = error.steps().cloned().collect();
        let mut unpacker = Unpacker::new(self, schema, &path);
        _ = unpacker.document(root);
        unpacker.found.place(error)
    }
}

struct Unpacker<'a> {
    schema: &'a Schema,
    types: &'a [OldType<'a>],
    objects: &'a [Input<'a>],
    input: Input<'a>,
    depth: usize,
    /// The bytes that values may still take.
    allowance: usize,
    /// For an old class and a wanted one, where each old member goes.
    positions: HashMap<(usize, TypeRef), Rc<[Option<usize>]>>,
    /// For a type's name and a choice, the variant.
    variants: HashMap<(usize, TypeRef), Result<TypeRef>>,
    /// For the name of an enum's value and a choice, the variant.
    bare_variants: HashMap<(usize, TypeRef), TypeRef>,
    /// For the name of an enum's value and a wanted enum, the number.
    numbers: HashMap<(usize, TypeRef), i64>,
    /// For each shared object of the file, its position in `claims`.
    claimed: Vec<Option<usize>>,
    /// The shared objects that members still point at, each with the type that is wanted.
    claims: Vec<(usize, TypeRef)>,
    /// The way from the value that is being read to one whose place is asked for.
    sought: &'a [Step],
    /// The start of the last value on that way.
    found: Input<'a>,
}

impl<'a> Unpacker<'a> {
    fn new(outline: &'a Outline<'a>, schema: &'a Schema, sought: &'a [Step]) -> Self {
        Self {
            schema,
            types: &outline.types,
            objects: &outline.objects,
            input: outline.root,
            depth: 0,
            allowance: outline.size.saturating_mul(MAX_EXPANSION).saturating_add(FREE_BYTES),
            positions: HashMap::new(),
            variants: HashMap::new(),
            bare_variants: HashMap::new(),
            numbers: HashMap::new(),
            claimed: vec![None; outline.objects.len()],
            claims: Vec::new(),
            sought,
            found: outline.root,
        }
    }

    fn document(&mut self, root: TypeRef) -> Result<Dynamic> {
        let root = Typed { ty: root, value: self.place(None, Some(root))? };
        let mut resources = Vec::new();
        while let Some(&(index, ty)) = self.claims.get(resources.len()) {
            self.input = self.objects[index];
            let onward = self.sought.strip_prefix(&[Step::Resource(resources.len())]);
            let value = self.part(onward, None, Some(ty)).map_err(|error| error.in_resource(index))?;
            resources.push(Typed { ty, value });
        }
        Ok(Dynamic { root, resources })
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            Error::new(format!("the save unpacks to more than {MAX_EXPANSION} times its size"))
                .with_hint("it is damaged, or has a long list of tiny values that are each inside ten objects")
        })?;
        Ok(())
    }

    /// Reads a part of a value. If it is on the way that is sought, `onward` is the rest of that way.
    fn part(&mut self, onward: Option<&'a [Step]>, fixed: Option<usize>, wanted: Option<TypeRef>) -> Result<Value> {
        if onward.is_some() {
            self.found = self.input;
        }
        let sought = std::mem::replace(&mut self.sought, onward.unwrap_or_default());
        let value = self.place(fixed, wanted);
        self.sought = sought;
        value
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
        self.spend(size_of::<Value>())?;
        let kind = wanted.map(|ty| self.schema.kind(ty));
        match (&self.types[old].shape, kind, wanted) {
            (_, Some(Kind::Choice(_)), Some(choice)) => self.variant(old, choice),
            (Shape::Primitive(stored), None, _) => self.input.primitive(*stored),
            (Shape::Primitive(stored), Some(Kind::Primitive(same)), _) if stored == same => {
                self.input.primitive(*stored)
            }
            (Shape::Enum(_), None, _) => self.input.signed().map(Value::Int),
            (Shape::Enum(stored), Some(Kind::Enum(named)), Some(ty)) => self.number(stored, named, ty).map(Value::Int),
            // Other scalars pass through their text, so that both encodings allow the same changes.
            (Shape::Primitive(_) | Shape::Enum(_), Some(Kind::Primitive(primitive)), _) => {
                xml::parse_primitive(*primitive, &self.text(old)?)
            }
            (Shape::Primitive(_), Some(Kind::Enum(named)), _) => {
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
                let stored = clip(self.types[old].name.text);
                let wanted = wanted.map(|ty| self.schema.name(ty).to_string());
                Err(Error::new(format!("expected `{}`, but the save has `{stored}`", wanted.unwrap_or_default()))
                    .with_hint("raise the version, and convert it in a migration"))
            }
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        nesting::deeper(self, |this| &mut this.depth, read)
    }

    /// Reads a primitive or an enum as XML would spell it.
    fn text(&mut self, old: usize) -> Result<String> {
        match &self.types[old].shape {
            Shape::Primitive(stored) => xml::format_primitive(*stored, &self.input.primitive(*stored)?),
            Shape::Enum(stored) => {
                let number = self.input.signed()?;
                let Some(names) = self.names_in(stored, number)? else { return stored.digits(number) };
                self.spend(names.iter().map(|name| name.text.len()).sum())?;
                Ok(names.iter().map(|name| name.text).collect::<Vec<_>>().join(", "))
            }
            _ => Err(Error::new("expected a primitive or an enum")),
        }
    }

    /// The name of an enum's number, or else those of its flags.
    fn names_in(&mut self, stored: &OldEnum<'a>, number: i64) -> Result<Option<Vec<Name<'a>>>> {
        match stored.name_of(number) {
            Some(name) => Ok(Some(vec![name])),
            None => self.spend(stored.flags.len()).map(|()| stored.flags_in(number)),
        }
    }

    /// Reads an enum, and gives the number that its names have in the `wanted` one.
    fn number(&mut self, stored: &OldEnum<'a>, named: &Enum, wanted: TypeRef) -> Result<i64> {
        let number = self.input.signed()?;
        let Some(names) = self.names_in(stored, number)? else {
            return xml::parse_enum(named, &stored.digits(number)?);
        };
        names.iter().try_fold(0, |all, name| {
            Ok(all | remembered(&mut self.numbers, (name.index, wanted), || xml::parse_enum(named, name.text))?)
        })
    }

    fn variant(&mut self, old: usize, choice: TypeRef) -> Result<Value> {
        let (schema, OldType { name, shape }) = (self.schema, &self.types[old]);
        let find = || schema.saved_variant_named(choice, &TypeName::parse(name.text)?);
        match (&*self.variants.entry((name.index, choice)).or_insert_with(find), shape) {
            (&Ok(ty), _) => self.value(old, Some(ty)).map(|data| Value::typed(ty, data)),
            // A plain enum of which some variant has since gained data.
            (Err(_), Shape::Enum(stored)) => {
                let find = |name: &str| schema.variant_named(choice, &TypeName::new(name, None));
                let ty = match stored.name_of({ self.input }.signed()?) {
                    Some(name) => {
                        self.input.signed()?;
                        remembered(&mut self.bare_variants, (name.index, choice), || find(name.text))?
                    }
                    None => find(&self.text(old)?)?,
                };
                Ok(Value::typed(ty, Value::Absent))
            }
            (Err(unknown), _) => Err(unknown.clone()),
        }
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
            let member = position.map(|position| &members[position]);
            let onward = match (self.sought, member) {
                ([Step::Member(name), rest @ ..], Some(member)) if *name == member.name => Some(rest),
                ([Step::Item(_), ..], Some(member)) if member.is_own_items => Some(self.sought),
                _ => None,
            };
            let value = self.part(onward, fixed, member.map(|member| member.ty));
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

    /// `column` tells the keys of a dictionary from its values.
    fn items(
        &mut self,
        (count, fixed): (usize, Option<usize>),
        wanted: Option<TypeRef>,
        column: Option<&str>,
    ) -> Result<Vec<Value>> {
        let sought = match (self.sought, column) {
            ([Step::Item(index), rest @ ..], None) => Some((*index, rest)),
            ([Step::Item(index)], Some("Key")) => Some((*index, &[][..])),
            ([Step::Item(index), Step::Member(name), rest @ ..], Some(column)) if name == column => {
                Some((*index, rest))
            }
            _ => None,
        };
        self.nested(|unpacker| {
            let item = |index| {
                let onward = sought.filter(|&(sought, _)| sought == index).map(|(_, rest)| rest);
                let value = unpacker.part(onward, fixed, wanted);
                value.map_err(|error| column.into_iter().fold(error, Error::in_member).in_item(index))
            };
            (0..count).map(item).collect()
        })
    }

    fn list(&mut self, wanted: Option<TypeRef>) -> Result<Value> {
        let header @ (count, fixed) = self.run_header()?;
        if fixed.is_some_and(|old| matches!(self.types[old].shape, Shape::Primitive(Primitive::Byte)))
            && wanted.is_none_or(|item| matches!(self.schema.kind(item), Kind::Primitive(Primitive::Byte)))
        {
            return Ok(Value::Bytes(self.input.bytes(count)?.to_vec().into()));
        }
        self.items(header, wanted, None).map(|items| Value::List(items.into()))
    }

    fn map(&mut self, key: Option<TypeRef>, value: Option<TypeRef>) -> Result<Value> {
        let mut column = |wanted, name| self.run_header().and_then(|header| self.items(header, wanted, Some(name)));
        let (keys, values) = (column(key, "Key")?, column(value, "Value")?);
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

fn remembered<T: Copy>(
    known: &mut HashMap<(usize, TypeRef), T>,
    key: (usize, TypeRef),
    find: impl FnOnce() -> Result<T>,
) -> Result<T> {
    match known.get(&key) {
        Some(&found) => Ok(found),
        None => Ok(*known.entry(key).or_insert(find()?)),
    }
}
