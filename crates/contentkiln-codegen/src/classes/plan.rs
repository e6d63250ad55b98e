//! From a schema's types to a plan of readers.

use std::collections::HashSet;

use contentkiln::schema::{Class, Kind, Tagging, TypeName, TypeRef};
use contentkiln::{Result, xnb};

use super::catalog::stored;
use super::spelling::Spelling;
use crate::csharp::Type;
use crate::readers::model::{Access, Body, Creation, Framing, Member, Object, Place, Readers};
use crate::readers::stock;

pub(super) fn readers(spelling: &Spelling, roots: &[TypeRef]) -> Result<Readers> {
    let (catalog, schema) = (spelling.catalog, spelling.catalog.schema);
    // A choice has the name of its declared type, and comes first since its C# type holds more.
    let mut items: Vec<_> = roots.iter().copied().filter(|&ty| matches!(schema.kind(ty), Kind::Choice(_))).collect();
    items.extend(catalog.declared.values());
    let assets = items.into_iter().flat_map(|item| [schema.array(item, 1), schema.list(item)]);
    let all = catalog.reachable(&roots.iter().copied().chain(assets).collect::<Vec<_>>());

    let (mut readers, mut claimed) = (Readers::default(), HashSet::new());
    for ty in all.into_iter().filter(|&ty| catalog.check(ty).is_ok()) {
        let mut names = xnb::reader_names(schema, ty)?;
        if let Some((made, body)) = reader(spelling, ty, &TypeName::parse(&names[0])?) {
            names.retain(|name| claimed.insert(name.clone()));
            readers.add(made, body, names);
        }
    }
    Ok(readers)
}

/// What stands in for the reader called `name`, which reads a `ty`.
fn reader(spelling: &Spelling, ty: TypeRef, name: &TypeName) -> Option<(Type, Body)> {
    let short_name = stock::short_name(name)?;
    if name.arguments.is_empty() {
        return stock::reader(short_name);
    }
    let (made, item) = (spelling.of(ty), |ty: &TypeRef| place(spelling, *ty, Tagging::ByType));
    let body = match spelling.catalog.schema.kind(ty) {
        Kind::Array(inner) => Body::Array(item(inner)),
        Kind::MultiArray(inner) => {
            return Some((stock::multi_array(&spelling.of(*inner)), Body::MultiArray(item(inner))));
        }
        Kind::List(inner) => Body::List(item(inner)),
        Kind::Dictionary(key, value) => Body::Dictionary(item(key), item(value)),
        Kind::Nullable(inner) => Body::Nullable(item(inner)),
        Kind::Enum(named) => stock::enumeration(&made, named.underlying),
        Kind::Class(class) => Body::Object(object(spelling, ty, class)),
        _ => return None,
    };
    Some((made, body))
}

fn object(spelling: &Spelling, ty: TypeRef, class: &Class) -> Object {
    let catalog = spelling.catalog;
    let is_value_type = catalog.schema.get(ty).is_value_type;
    let creation = match class.is_abstract {
        _ if is_value_type => Creation::Zero,
        true => Creation::Impossible,
        false => Creation::Constructor,
    };
    let fields = catalog.declaration_of(ty).map(|declared| &spelling.fields[&declared]);
    let members =
        stored(class).enumerate().filter(|_| !catalog.interfaces.contains(&ty)).map(|(position, member)| Member {
            name: fields.map_or(&member.name, |fields| &fields[position]).trim_start_matches('@').to_owned(),
            place: place(spelling, member.ty, member.tagging),
            access: Access::Field,
            is_exposed: true,
        });
    let has_externals = stored(class).any(|member| matches!(catalog.schema.kind(member.ty), Kind::External(_)));
    let base = class.base.map(|base| spelling.of(base));
    Object { has_externals, ..Object::new(is_value_type, creation, base, members.collect()) }
}

fn place(spelling: &Spelling, ty: TypeRef, tagging: Tagging) -> Place {
    let schema = spelling.catalog.schema;
    let framing = match (schema.kind(ty), tagging) {
        (_, Tagging::Tagged) => Framing::Tagged,
        (Kind::Shared(_), _) => Framing::Shared,
        (Kind::External(_), Tagging::Raw) => Framing::External,
        (_, Tagging::Raw) if ty != schema.object() => Framing::Bare,
        _ if schema.get(ty).is_value_type => Framing::Bare,
        _ => Framing::Tagged,
    };
    Place { ty: spelling.of(ty), framing }
}
