//! Making objects, and reading and writing through pointers.

use std::collections::HashSet;
use std::rc::Rc;

use contentkiln::schema::{Kind, Primitive};

use super::slot::{Object, Pointer, Root};
use super::{Machine, Role, Run, STEPS, Slot, Stop, statics};
use crate::library::{self, COLLECTION, DICTIONARY, HASH_SET, LIST, NULLABLE};
use crate::metadata::{Category, FieldRef};
use crate::types::Type;

/// How the instances of a type are kept.
pub(super) struct Shape {
    /// Names and types, those of base classes first.
    pub(super) fields: Vec<(String, Type)>,
    role: Role,
}

impl Machine<'_> {
    pub(super) fn shape(&mut self, ty: &Type) -> Run<Rc<Shape>> {
        if let Some(shape) = self.shapes.get(ty) {
            return Ok(shape.clone());
        }
        if ty.is_too_large() {
            return Err(Stop::Exceeded("nests generic arguments without end".to_owned()));
        }
        let mut shape = Shape { fields: Vec::new(), role: Role::Plain };
        for owner in self.assemblies.lineage(ty)?.iter().rev() {
            if let Some(class) = self.assemblies.class(owner)? {
                let own = class.fields.iter().map(|field| (field.name.clone(), field.ty.substitute(owner.generics())));
                shape.fields.extend(own);
                continue;
            }
            shape.fields.extend(library::fields(owner).into_iter().map(|(name, ty)| (name.to_owned(), ty)));
            shape.role = match owner.library_path() {
                _ if matches!(owner, Type::Array(..)) => Role::Array,
                LIST | COLLECTION => Role::List,
                HASH_SET => Role::Set,
                DICTIONARY => Role::Map,
                _ => Role::Plain,
            };
        }
        self.spend(shape.fields.len() * 4)?;
        let shape = Rc::new(shape);
        self.shapes.insert(ty.clone(), shape.clone());
        Ok(shape)
    }

    /// Where the field that `owner` declares is, in `owner` and in its subclasses.
    pub(crate) fn field_index(&mut self, owner: &Type, name: &str) -> Run<usize> {
        let index = self.shape(owner)?.fields.iter().rposition(|(field, _)| field == name);
        index.ok_or_else(|| Stop::unknown(format!("the field `{owner}.{name}`")))
    }

    pub(crate) fn index_of(&mut self, field: &FieldRef) -> Run<usize> {
        if let Some(&index) = field.index.get() {
            return Ok(index);
        }
        let index = self.field_index(&field.owner, &field.name)?;
        Ok(*field.index.get_or_init(|| index))
    }

    fn is_library_enum(&mut self, ty: &Type) -> bool {
        let path = ty.library_path();
        let may_be = !path.is_empty() && ty.arguments().is_empty() && library::primitive(path).is_none();
        may_be && matches!(self.schema.kind(self.describe(ty)), Kind::Enum(_))
    }

    pub(crate) fn is_value_type(&mut self, ty: &Type) -> Run<bool> {
        Ok(self.assemblies.is_value_type(ty)? || self.is_library_enum(ty))
    }

    /// C#'s `default`.
    pub(crate) fn zero(&mut self, ty: &Type) -> Run<Slot> {
        let path = ty.library_path();
        Ok(match (library::primitive(path), self.assemblies.class(ty)?) {
            (Some(Primitive::Single), _) => Slot::Single(0.0),
            (Some(Primitive::Double), _) => Slot::Double(0.0),
            (Some(Primitive::Decimal), _) => Slot::Decimal(Default::default()),
            (Some(Primitive::String), _) => Slot::Null,
            (Some(simple), _) if simple.components().is_empty() => match simple.integer_layout() {
                Some((8, _)) => Slot::Long(0),
                _ => Slot::Int(0),
            },
            _ if path == NULLABLE || !self.is_value_type(ty)? => Slot::Null,
            (_, Some(class)) if class.has_explicit_layout => Slot::Unknown(format!("the layout of `{ty}`").into()),
            (_, Some(class)) if class.category == Category::Enum => {
                self.zeroed_fields(ty)?.pop().ok_or_else(Stop::unsupported)?
            }
            (_, class) if class.is_some() || library::is_struct(path) => Slot::Struct(self.zeroed_fields(ty)?.into()),
            _ if self.is_library_enum(ty) => Slot::Int(0),
            _ => Slot::Unknown(format!("a `{ty}`").into()),
        })
    }

    fn zeroed_fields(&mut self, ty: &Type) -> Run<Vec<Slot>> {
        let shape = self.shape(ty)?;
        self.spend(shape.fields.len())?;
        self.nested(|machine| shape.fields.iter().map(|(_, ty)| machine.zero(ty)).collect())
    }

    /// An instance of a class, before any constructor has run.
    pub(crate) fn allocate(&mut self, ty: &Type) -> Run<Slot> {
        let (role, fields) = (self.shape(ty)?.role, self.zeroed_fields(ty)?);
        self.add(ty.clone(), role, fields, Vec::new())
    }

    pub(crate) fn add(&mut self, ty: Type, role: Role, fields: Vec<Slot>, items: Vec<Slot>) -> Run<Slot> {
        self.spend(size_of::<Object>() / size_of::<Slot>() + items.len())?;
        let is_static = self.statics.initialising > 0;
        self.heap.push(Object { ty, role, fields, items, unknown: None, ignores_case: false, lookup: None, is_static });
        Ok(Slot::Object(self.heap.len() - 1))
    }

    pub(super) fn new_array(&mut self, ty: &Type, lengths: &[Slot]) -> Run<Slot> {
        let Type::Array(item, _) = ty else { return Err(Stop::unsupported()) };
        let mut count = 1_usize;
        for length in lengths {
            count = count.saturating_mul(length.int()?.try_into().map_err(|_| Stop::thrown("Overflow"))?);
        }
        let zero = self.zero(item)?;
        let size = count.saturating_mul(weight(&zero));
        // The output may not need it, as with a buffer that the game fills later.
        if size > STEPS {
            return Err(Stop::unknown(format!("an array of {count} items, which is too large to make here")));
        }
        self.spend(size)?;
        let array = self.add(ty.clone(), Role::Array, lengths.to_vec(), Vec::new())?;
        self.heap[array.object()?].items = vec![zero; count];
        Ok(array)
    }

    /// The value as an `object`.
    pub(crate) fn boxed(&mut self, ty: &Type, value: Slot) -> Run<Slot> {
        match (ty.library_path(), ty.arguments(), value) {
            (NULLABLE, _, none @ (Slot::Null | Slot::Unknown(_))) => Ok(none),
            (NULLABLE, [inner], value) => self.boxed(inner, value),
            (.., value) if self.is_value_type(ty)? => self.add(ty.clone(), Role::Boxed, vec![value], Vec::new()),
            (.., reference) => Ok(reference),
        }
    }

    pub(crate) fn object(&self, slot: &Slot) -> Run<&Object> {
        Ok(&self.heap[slot.object()?])
    }

    pub(crate) fn type_of(&self, reference: &Slot) -> Run<Type> {
        match reference {
            Slot::Text(_) => Ok(Type::library(library::STRING)),
            _ => Ok(self.object(reference)?.ty.clone()),
        }
    }

    /// What a method of the object gets as `this`: for a boxed value, its address.
    pub(crate) fn this(&self, reference: &Slot) -> Slot {
        match *reference {
            Slot::Object(id) if self.heap[id].role == Role::Boxed => Root::Field(id, 0).pointer(),
            _ => reference.clone(),
        }
    }

    pub(crate) fn unboxed(&self, reference: &Slot) -> Slot {
        match *reference {
            Slot::Object(id) if self.heap[id].role == Role::Boxed => self.heap[id].fields[0].clone(),
            _ => reference.clone(),
        }
    }

    pub(crate) fn items(&self, collection: &Slot) -> Run<&[Slot]> {
        let object = self.object(collection)?;
        match &object.unknown {
            Some(reason) => Err(Stop::Unknown(reason.clone())),
            None => Ok(&object.items),
        }
    }

    pub(super) fn items_mut(&mut self, collection: &Slot) -> Run<&mut Vec<Slot>> {
        self.items(collection)?;
        let id = collection.object()?;
        if self.heap[id].is_static {
            self.note_static_change(id, None)?;
            if self.statics.initialising == 0 {
                return Err(Stop::unknown(statics::CHANGED));
            }
        }
        Ok(&mut self.heap[id].items)
    }

    pub(super) fn item_address(&self, collection: &Slot, index: &Slot) -> Run<Slot> {
        let count = self.items(collection)?.len();
        let index = usize::try_from(index.int()?).ok().filter(|&index| index < count);
        Ok(Root::Item(collection.object()?, index.ok_or_else(|| Stop::thrown("IndexOutOfRange"))?).pointer())
    }

    pub(super) fn field_address(&self, owner: &Slot, index: usize) -> Run<Slot> {
        match owner {
            Slot::Pointer(pointer) => {
                let path = pointer.path.iter().copied().chain([index]).collect();
                Ok(Slot::Pointer(Rc::new(Pointer { root: pointer.root, path })))
            }
            _ => Ok(Root::Field(owner.object()?, index).pointer()),
        }
    }

    /// A field of an object, of a struct, or of the struct that `owner` points at.
    pub(crate) fn field(&self, owner: &Slot, index: usize) -> Run<Slot> {
        let field = match owner {
            Slot::Object(id) => self.heap[*id].fields.get(index).ok_or_else(Stop::unsupported),
            Slot::Pointer(pointer) => self.follow(pointer).and_then(|value| value.part(index)),
            _ => owner.part(index),
        };
        field.cloned().or_else(Stop::into_slot)
    }

    pub(crate) fn set_field(&mut self, owner: &Slot, index: usize, value: Slot) -> Run<()> {
        match owner {
            Slot::Object(id) => self.write(Root::Field(*id, index), &[], value),
            _ => self.store(&self.field_address(owner, index)?, value),
        }
    }

    fn follow(&self, pointer: &Pointer) -> Run<&Slot> {
        let root = match pointer.root {
            Root::Variable(index) => self.variables.get(index),
            Root::Field(id, index) => self.heap[id].fields.get(index),
            Root::Item(id, index) => self.items(&Slot::Object(id))?.get(index),
        };
        pointer.path.iter().try_fold(root.ok_or_else(Stop::unsupported)?, |value, &index| value.part(index))
    }

    /// What a pointer points at. Any other value is itself.
    pub(super) fn load(&self, address: &Slot) -> Run<Slot> {
        match address {
            Slot::Pointer(pointer) => self.follow(pointer).cloned().or_else(Stop::into_slot),
            value => Ok(value.clone()),
        }
    }

    pub(super) fn store(&mut self, address: &Slot, value: Slot) -> Run<()> {
        let Slot::Pointer(pointer) = address else { return Err(address.unexpected()) };
        self.write(pointer.root, &pointer.path, value)
    }

    fn write(&mut self, root: Root, path: &[usize], mut value: Slot) -> Run<()> {
        self.spend(weight(&value))?;
        if let Root::Field(id, index) | Root::Item(id, index) = root {
            if let Some(reason) = &self.heap[id].unknown {
                return Err(Stop::Unknown(reason.clone()));
            }
            if self.heap[id].is_static {
                if !matches!(self.follow(&Pointer { root, path: path.to_vec() }), Ok(Slot::Unknown(_))) {
                    self.note_static_change(id, Some(index))?;
                }
                if self.statics.initialising == 0 && !matches!(value, Slot::Unknown(_)) {
                    // The field is unknown from now on, and an unknown value must not be a known object.
                    if value.holds_object() {
                        return Err(Stop::unknown(statics::CHANGED));
                    }
                    value = Slot::Unknown(statics::CHANGED.into());
                }
            }
        }
        let root = match root {
            Root::Variable(index) => self.variables.get_mut(index),
            Root::Field(id, index) => self.heap[id].fields.get_mut(index),
            Root::Item(id, index) => self.heap[id].items.get_mut(index),
        };
        let mut place = root.ok_or_else(Stop::unsupported)?;
        for &index in path {
            place = match place {
                Slot::Struct(parts) => parts.get_mut(index).ok_or_else(Stop::unsupported)?,
                Slot::Unknown(_) if value.holds_object() => return Err(place.unexpected()),
                Slot::Unknown(_) => return Ok(()),
                _ => return Err(Stop::unsupported()),
            };
        }
        *place = value;
        Ok(())
    }

    /// The objects that `start` leads to.
    pub(crate) fn reachable(&self, start: &Slot) -> HashSet<usize> {
        let (mut pending, mut seen) = (Vec::new(), HashSet::new());
        start.push_objects(&mut pending);
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                self.heap[id].push_objects(&mut pending);
            }
        }
        seen
    }
}

/// How many slots a copy of the value takes.
pub(super) fn weight(value: &Slot) -> usize {
    if let Slot::Struct(parts) = value { 1 + parts.iter().map(weight).sum::<usize>() } else { 1 }
}
