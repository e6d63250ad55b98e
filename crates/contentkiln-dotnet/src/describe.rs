//! Describing types into a schema.

use std::cell::Cell;

use contentkiln::schema::{self, Enum, Kind, Member, Primitive, Schema, TypeDef, TypeName, TypeRef};
use contentkiln::{Error, ErrorKind, MAX_NESTING, Result};

use crate::library::{self, COLLECTION, DICTIONARY, EXTERNAL, HASH_SET, LIST, NULLABLE, OBJECT};
use crate::members::{Access, Chosen};
use crate::metadata::{Category, Class};
use crate::types::{Origin, Type};
use crate::{Assemblies, needs_dotnet};

/// How many types one name may bring in.
const MAX_TYPES: usize = 20_000;

pub(crate) struct Describer<'a> {
    assemblies: &'a Assemblies,
    schema: &'a Schema,
    depth: Cell<usize>,
    count: Cell<usize>,
}

impl<'a> Describer<'a> {
    pub(crate) fn new(assemblies: &'a Assemblies, schema: &'a Schema) -> Self {
        Self { assemblies, schema, depth: Cell::new(0), count: Cell::new(0) }
    }

    /// The type called `name`, if it is one of .NET's that is described here and not built in.
    pub(crate) fn library_type(name: &TypeName) -> Option<Type> {
        is_described_here(&name.path).then(|| Type::library(&name.path))
    }

    /// A type that cannot be stored is still described, so that only a file that holds one fails.
    pub(crate) fn describe(&self, ty: &Type) -> TypeRef {
        if ty.is_too_large() {
            let name = TypeName::new(format!("{ty}<…>"), None);
            return self
                .schema
                .define(name.clone(), || unsupported(&name, &Error::new("its generic arguments nest without end")));
        }
        self.built_in(ty).filter(|_| self.assemblies.hand_written(ty).is_none()).unwrap_or_else(|| {
            self.schema.define(self.assemblies.name_of(ty), || {
                self.depth.set(self.depth.get() + 1);
                self.count.set(self.count.get() + 1);
                let definition = self.define(ty);
                self.depth.set(self.depth.get() - 1);
                definition.unwrap_or_else(|cause| unsupported(&self.assemblies.name_of(ty), &cause))
            })
        })
    }

    fn built_in(&self, ty: &Type) -> Option<TypeRef> {
        let schema = self.schema;
        Some(match (ty.library_path(), ty.arguments()) {
            _ if let Type::Array(item, rank) = ty => schema.array(self.describe(item), *rank),
            (LIST, [item]) => schema.list(self.describe(item)),
            (DICTIONARY, [key, value]) => schema.dictionary(self.describe(key), self.describe(value)),
            (NULLABLE, [inner]) => schema.nullable(self.describe(inner)),
            (EXTERNAL, [target]) => schema.external(self.describe(target)),
            (OBJECT, _) => schema.object(),
            (path, _) if let Some(primitive) = library::primitive(path) => schema.primitive(primitive),
            (path, []) if path.contains('.') && !is_described_here(path) => {
                schema.resolve(&TypeName::new(path, None)).ok()?
            }
            _ => return None,
        })
    }

    fn define(&self, ty: &Type) -> Result<TypeDef> {
        if self.depth.get() > MAX_NESTING || self.count.get() > MAX_TYPES {
            let limits = format!("a chain of {MAX_NESTING} types, or {MAX_TYPES} in all");
            return Err(Error::new(format!("the members that lead to it bring in more than {limits}")));
        }
        self.check_supported(ty)?;
        let Some(class) = self.assemblies.class(ty)? else { return Ok(self.library_class(ty)) };
        for base in self.assemblies.lineage(ty)?.iter().skip(1) {
            if ![LIST, DICTIONARY].contains(&base.library_path()) {
                let cause = |error| Error::new(format!("its base class `{base}` is out of reach: {error}"));
                self.check_supported(base).map_err(cause)?;
            }
        }
        if class.category == Category::Enum {
            return Ok(TypeDef::new(Kind::Enum(enumeration(class)?)));
        }
        let related = |other: &Type| self.describe(&other.substitute(ty.generics()));
        let mut described = schema::Class::default();
        described.item_name.clone_from(&class.attributes.item_name);
        described.is_abstract = class.is_abstract;
        described.base = class.base.as_ref().map(related);
        described.interfaces = class.interfaces.iter().map(related).collect();
        for chosen in self.assemblies.chosen_members(ty, class, self.schema.runtime())? {
            described.members.push(self.member(&chosen));
        }
        let mut definition = TypeDef::new(Kind::Class(described));
        definition.is_value_type = class.category == Category::Struct;
        definition.runtime_name.clone_from(&class.attributes.runtime_type);
        definition.version = class.attributes.version;
        Ok(definition)
    }

    fn check_supported(&self, ty: &Type) -> Result<()> {
        let reason = match ty {
            _ if let Some(class) = self.assemblies.hand_written(ty) => {
                let message = format!("`{class}` stores it with hand-written code, which needs .NET");
                return Err(needs_dotnet(message, "remove that class, if the type needs no layout of its own"));
            }
            Type::Named(named) => match &named.origin {
                Origin::Missing(assembly) => self.assemblies.why_missing(assembly),
                Origin::Library if !is_described_here(&named.path) => {
                    let message = "it is not one of the .NET and XNA types that are known here".to_owned();
                    return Err(needs_dotnet(message, "mark members of this type [ContentSerializerIgnore]"));
                }
                _ => return Ok(()),
            },
            _ => "it is a reference or an open generic parameter".to_owned(),
        };
        Err(Error::new(reason))
    }

    fn library_class(&self, ty: &Type) -> TypeDef {
        let mut class = schema::Class::default();
        class.is_abstract = library::is_interface(ty.library_path());
        class.members = match (ty.library_path(), ty.arguments()) {
            (COLLECTION | HASH_SET, [item]) => vec![self.member(&Chosen::items(item.clone()))],
            _ => library::fields(ty).iter().map(|(name, ty)| Member::new(*name, self.describe(ty))).collect(),
        };
        let mut definition = TypeDef::new(Kind::Class(class));
        definition.is_value_type = library::is_reflected_struct(ty.library_path());
        definition
    }

    fn member(&self, chosen: &Chosen) -> Member {
        let format = &chosen.format;
        let mut member = match (chosen.access, chosen.ty.arguments()) {
            (Access::Items, [item]) => Member::own_items(self.list_with_item_tags(item)),
            _ => Member::new(format.element_name.as_ref().unwrap_or(&chosen.name), self.describe(&chosen.ty)),
        };
        if format.is_shared {
            member.ty = self.schema.shared(member.ty);
        }
        member.optional = format.is_optional;
        member.omit_if_empty = format.is_optional && !format.is_shared;
        member.allow_null = !format.refuses_null || format.is_shared;
        member.flatten |= format.is_flattened;
        member.item_name.clone_from(&format.item_name);
        member.in_xml = chosen.in_xml;
        member.in_xnb = chosen.in_xnb;
        member
    }

    /// Only a real list packs numbers into text. A list of nullables has the same values, with tags.
    fn list_with_item_tags(&self, item: &Type) -> TypeRef {
        let is_packed = library::primitive(item.library_path()).is_some_and(|item| item != Primitive::String);
        let item = self.describe(item);
        self.schema.list(if is_packed { self.schema.nullable(item) } else { item })
    }
}

fn is_described_here(path: &str) -> bool {
    let is_library = path.starts_with("System.") || path.starts_with(library::XNA);
    is_library && library::is_interface(path)
        || library::is_reflected_struct(path)
        || [COLLECTION, HASH_SET].contains(&path)
}

fn unsupported(name: &TypeName, cause: &Error) -> TypeDef {
    let kind = if cause.is_unsupported() { cause.kind() } else { ErrorKind::Unsupported };
    let error = Error::new(format!("`{name}` cannot be stored: {}", cause.message())).with_kind(kind);
    TypeDef::new(Kind::Unsupported(match cause.hint() {
        Some(hint) => error.with_hint(hint),
        None => error,
    }))
}

fn enumeration(class: &Class) -> Result<Enum> {
    let underlying = class.fields.first().and_then(|field| library::primitive(field.ty.library_path()));
    let (underlying, (_, is_signed)) = underlying
        .and_then(|primitive| Some((primitive, primitive.integer_layout()?)))
        .ok_or_else(|| Error::new("it is an enum of something other than integers"))?;
    let number = |bytes: &[u8]| library::little_endian(bytes, is_signed);
    let variants =
        class.statics.iter().filter_map(|field| Some((field.name.clone(), number(field.constant.as_ref()?))));
    let mut described = Enum::new(underlying, variants.collect());
    described.is_flags = class.attributes.is_flags;
    Ok(described)
}
