//! One type's definition. Its generic parameters are left open.

use std::collections::{HashMap, HashSet};

use cildec::{PropertySig, Rid, TableId, Token};
use contentkiln::Result;

use super::{Attributes, Damage, Reader};
use crate::library::OBJECT;
use crate::types::{Signature, Type};

// The flags of ECMA-335 II.23.1.
const ACCESS: u16 = 0x7;
const PUBLIC: u16 = 0x6;
const STATIC: u16 = 0x10;
const INIT_ONLY: u16 = 0x20;
const VIRTUAL: u16 = 0x40;
const NEW_SLOT: u16 = 0x100;
const EXPLICIT_LAYOUT: u32 = 0x10;
const INTERFACE: u32 = 0x20;
const ABSTRACT: u32 = 0x80;
const BEFORE_FIELD_INIT: u32 = 0x10_0000;
const SETTER: u16 = 0x1;
const GETTER: u16 = 0x2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Class,
    Struct,
    Enum,
    Interface,
}

pub(crate) struct Class {
    pub(crate) category: Category,
    pub(crate) is_abstract: bool,
    /// Whether its fields may overlap, as in a C union.
    pub(crate) has_explicit_layout: bool,
    /// Whether the source spells one out. Mere initialisers of static fields run when a field is used.
    pub(crate) has_static_constructor: bool,
    /// `None` for `object`, and for all that are not classes.
    pub(crate) base: Option<Type>,
    pub(crate) interfaces: Vec<Type>,
    pub(crate) attributes: Attributes,
    pub(crate) fields: Vec<Field>,
    pub(crate) statics: Vec<Field>,
    /// Those of instances.
    pub(crate) properties: Vec<Property>,
    pub(crate) methods: Vec<Method>,
}

pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) is_public: bool,
    pub(crate) is_read_only: bool,
    pub(crate) attributes: Attributes,
    /// The bytes of a constant, little-endian.
    pub(crate) constant: Option<Vec<u8>>,
}

pub(crate) struct Property {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) is_indexer: bool,
    /// An index into the class's methods, as is the setter.
    pub(crate) getter: Option<usize>,
    pub(crate) setter: Option<usize>,
    pub(crate) attributes: Attributes,
}

pub(crate) struct Method {
    pub(crate) name: String,
    pub(crate) signature: Signature,
    pub(crate) is_public: bool,
    pub(crate) is_virtual: bool,
    /// Whether it is virtual and overrides nothing by name.
    pub(crate) is_new_slot: bool,
    /// Whether it names the method that it stands in for, as `void IList.Clear()` does.
    pub(crate) is_explicit_override: bool,
    pub(super) row: u32,
}

impl Method {
    /// Whether its name fits an override of `owner`'s `name`. An explicit one is `Owner.Name`.
    pub(crate) fn stands_for(&self, owner: &Type, name: &str) -> bool {
        let qualifier = self.name.strip_suffix(name).and_then(|start| start.strip_suffix('.'));
        let names_owner = |qualifier: &str| qualifier.split('<').next() == Some(&owner.to_string().replace('+', "."));
        self.name == name || self.is_explicit_override && qualifier.is_some_and(names_owner)
    }

    pub(crate) fn is_override(&self) -> bool {
        self.is_virtual && !self.is_new_slot
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn class(self, row: u32) -> Result<&'a Class> {
        let assembly = self.assembly();
        let read = || self.within_limit(|reader| reader.read_class(row));
        let cell = assembly.classes.get(row.wrapping_sub(1) as usize);
        let cell = cell.ok_or_else(|| Damage::from("a type's row does not exist").in_file(&assembly.path))?;
        cell.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    fn read_class(self, row: u32) -> Result<Class, Damage> {
        let tables = self.metadata().tables();
        let definition = tables.type_def(row)?;
        let base = (!definition.extends.is_null()).then(|| self.type_of(definition.extends, false)).transpose()?;
        let category = match base.as_ref().map(Type::library_path) {
            _ if definition.flags & INTERFACE != 0 => Category::Interface,
            Some("System.ValueType") => Category::Struct,
            Some("System.Enum") => Category::Enum,
            _ => Category::Class,
        };
        let interfaces = tables.interface_impls(Rid::new(row))?.into_iter();
        let interfaces = interfaces.map(|row| self.type_of(tables.interface_impl(row)?.interface, false));
        let (mut fields, mut statics) = (Vec::new(), Vec::new());
        for row in tables.field_range(Rid::new(row))? {
            let is_static = tables.field(row)?.flags & STATIC != 0;
            if is_static { &mut statics } else { &mut fields }.push(self.field(row)?);
        }
        let methods = self.methods(row)?;
        Ok(Class {
            category,
            is_abstract: definition.flags & ABSTRACT != 0,
            has_explicit_layout: definition.flags & EXPLICIT_LAYOUT != 0,
            has_static_constructor: definition.flags & BEFORE_FIELD_INIT == 0
                && methods.iter().any(|method| method.name == ".cctor"),
            base: base.filter(|base| category == Category::Class && base.library_path() != OBJECT),
            interfaces: interfaces.collect::<Result<_, _>>()?,
            attributes: self.attributes(TableId::TypeDef, row)?,
            fields,
            statics,
            properties: self.properties(row, &methods)?,
            methods,
        })
    }

    fn field(self, row: u32) -> Result<Field, Damage> {
        let tables = self.metadata().tables();
        let field = tables.field(row)?;
        let constant = tables.constant_of(Token::new(TableId::Field, row))?;
        Ok(Field {
            name: self.string(field.name)?.to_owned(),
            ty: self.field_type(field.signature)?,
            is_public: field.flags & ACCESS == PUBLIC,
            is_read_only: field.flags & INIT_ONLY != 0,
            attributes: self.attributes(TableId::Field, row)?,
            constant: constant.map(|constant| self.blob(constant.value)).transpose()?.map(<[u8]>::to_vec),
        })
    }

    fn methods(self, class: u32) -> Result<Vec<Method>, Damage> {
        let tables = self.metadata().tables();
        let explicit = tables.method_impls(Rid::new(class))?.into_iter().map(|row| tables.method_impl(row));
        let explicit: HashSet<_> =
            explicit.map(|entry| entry.map(|entry| entry.method_body.0)).collect::<Result<_, _>>()?;
        let read = |row| {
            let method = tables.method_def(row)?;
            let token = Token::new(TableId::MethodDef, row);
            Ok(Method {
                name: self.string(method.name)?.to_owned(),
                signature: self.signature(method.signature)?,
                is_public: method.flags & ACCESS == PUBLIC,
                is_virtual: method.flags & VIRTUAL != 0,
                is_new_slot: method.flags & NEW_SLOT != 0,
                is_explicit_override: explicit.contains(&token.0),
                row,
            })
        };
        tables.method_range(Rid::new(class))?.map(read).collect()
    }

    fn properties(self, class: u32, methods: &[Method]) -> Result<Vec<Property>, Damage> {
        let tables = self.metadata().tables();
        let Some(map) = tables.property_map_of(Rid::new(class))? else { return Ok(Vec::new()) };
        let positions: HashMap<_, _> = methods.iter().map(|method| method.row).zip(0..).collect();
        let mut properties = Vec::new();
        for row in tables.property_range(map)? {
            let property = tables.property(row)?;
            let signature = PropertySig::parse(self.blob(property.type_signature)?)?;
            let accessors = tables.semantics_for(Token::new(TableId::Property, row))?.into_iter();
            let accessors: Vec<_> = accessors.map(|row| tables.method_semantics(row)).collect::<Result<_, _>>()?;
            let accessor = |role: u16| -> Option<usize> {
                let entry = accessors.iter().find(|entry| entry.semantics & role != 0)?;
                positions.get(&entry.method.get()).copied()
            };
            let (getter, setter) = (accessor(GETTER), accessor(SETTER));
            if getter.or(setter).is_some_and(|accessor| methods[accessor].signature.has_this) {
                properties.push(Property {
                    name: self.string(property.name)?.to_owned(),
                    ty: self.parameter(&signature.return_type)?,
                    is_indexer: !signature.params.is_empty(),
                    getter,
                    setter,
                    attributes: self.attributes(TableId::Property, row)?,
                });
            }
        }
        Ok(properties)
    }
}
