//! From the readers that built files name, and the game's assemblies, to a plan of readers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use contentkiln::schema::TypeName;
use contentkiln::xnb::{ReaderEntry, RuntimeDescription};
use contentkiln::{Error, Result};
use contentkiln_dotnet::Assemblies;
use contentkiln_dotnet::declaration::{Mention, Stored};

use super::model::{Body, Framing, Member, Object, Place, Readers};
use super::stock;
use crate::csharp::{Type, is_identifier};

/// Positions among the files.
type Files = BTreeSet<usize>;

struct Planner<'a> {
    game: &'a Assemblies,
    runtime: &'a RuntimeDescription,
    /// The files that have a reader which can fill an existing value of each type.
    fillable: HashMap<Type, Files>,
    with_hand_written: Files,
    with_externals: Files,
}

pub(super) fn plan(tables: &[Vec<ReaderEntry>], game: &Assemblies, runtime: &RuntimeDescription) -> Readers {
    let mut users = BTreeMap::<&str, Files>::new();
    for (file, table) in tables.iter().enumerate() {
        for entry in table {
            users.entry(&entry.name).or_default().insert(file);
        }
    }
    // A name that does not parse here is the framework's to judge.
    let parse = |(text, files)| Some((text, TypeName::parse(text).ok()?, files));
    let named: Vec<_> = users.into_iter().filter_map(parse).collect();

    let mut planner = Planner {
        game,
        runtime,
        fillable: HashMap::new(),
        with_hand_written: Files::new(),
        with_externals: Files::new(),
    };
    for (_, reader, files) in &named {
        match (stock::short_name(reader), made_by(reader)) {
            (Some("Reflective" | "List" | "Dictionary"), Some(made)) => {
                planner.fillable.entry(Type::named(&made)).or_default().extend(files);
            }
            (Some("ExternalReference"), _) => planner.with_externals.extend(files),
            (None, _) => planner.with_hand_written.extend(files),
            _ => {}
        }
    }

    let mut readers = Readers::default();
    for (text, reader, files) in &named {
        let names = [(*text).to_owned()];
        match (stock::short_name(reader), made_by(reader)) {
            (Some(sort), Some(made)) => match planner.generic(sort, &reader.arguments, &made, files) {
                Ok((ty, body)) => readers.add(ty, body, names),
                Err(cause) => {
                    _ = readers.omissions.insert(format!("`{made}` is left to reflection: {}", cause.message()))
                }
            },
            (Some(name), None) if let Some((ty, body)) = stock::reader(name) => readers.add(ty, body, names),
            _ if game.can_construct(reader).unwrap_or(false) && check_spelling(reader).is_ok() => {
                readers.hand_written.insert((*text).to_owned(), Type::named(reader));
            }
            _ => {}
        }
    }
    readers
}

/// The type that one of XNA's generic readers makes.
fn made_by(reader: &TypeName) -> Option<TypeName> {
    let generic = |path: &str| TypeName::new(path, None).with_arguments(reader.arguments.clone());
    Some(match (stock::short_name(reader)?, &reader.arguments[..]) {
        ("Reflective" | "Enum", [ty]) => ty.clone(),
        ("Array", [item]) => item.clone().array(1),
        ("MultiArray", [item]) => item.clone().array(2),
        ("List", [_]) => generic("System.Collections.Generic.List"),
        ("Dictionary", [_, _]) => generic("System.Collections.Generic.Dictionary"),
        ("Nullable", [_]) => generic("System.Nullable"),
        _ => return None,
    })
}

impl Planner<'_> {
    fn generic(&self, sort: &str, arguments: &[TypeName], made: &TypeName, files: &Files) -> Result<(Type, Body)> {
        let argument = |position: usize| place(&self.game.mention(&arguments[position])?);
        let (ty, first) = (Type::named(made), argument(0)?);
        let body = match sort {
            "Array" => Body::Array(first),
            "MultiArray" => return Ok((stock::multi_array(&first.ty), Body::MultiArray(first))),
            "List" => Body::List(first),
            "Dictionary" => Body::Dictionary(first, argument(1)?),
            "Nullable" => Body::Nullable(first),
            "Enum" => stock::enumeration(&ty, self.game.underlying_type(made)?),
            _ => Body::Object(self.object(made, first.framing == Framing::Bare, files)?),
        };
        Ok((ty, body))
    }

    fn object(&self, name: &TypeName, is_value_type: bool, files: &Files) -> Result<Object> {
        let declaration = self.game.declaration(name, self.runtime, &|ty| self.is_filled(ty, files))?;
        let members = declaration.members.into_iter().map(member).collect::<Result<_>>()?;
        declaration.base.iter().try_for_each(check_spelling)?;
        let base = declaration.base.as_ref().map(Type::named);
        // Then these files have no value of the class, or its base is hand-written, or the builder's class had none.
        let is_base_optional = base.as_ref().is_some_and(|base| self.files_that_fill(base, files) == 0);
        let has_externals = !self.with_externals.is_disjoint(files);
        Ok(Object {
            is_base_optional,
            has_externals,
            ..Object::new(is_value_type, declaration.creation, base, members)
        })
    }

    fn files_that_fill(&self, ty: &Type, among: &Files) -> usize {
        self.fillable.get(ty).map_or(0, |files| files.intersection(among).count())
    }

    /// Whether the reflective reader reads a property of type `ty` that has no setter, in all of `files`.
    fn is_filled(&self, ty: &TypeName, files: &Files) -> Result<bool> {
        let with_reader = self.files_that_fill(&Type::named(ty), files);
        let is_stock = ty.path.starts_with("Microsoft.Xna.Framework.");
        match with_reader {
            _ if with_reader == files.len() => Ok(true),
            0 if is_stock || self.with_hand_written.is_disjoint(files) => Ok(false),
            _ => Err(Error::new(format!("each file's readers decide whether it holds the `{ty}` that has no setter"))),
        }
    }
}

fn member(Stored { name, ty, is_shared, access, is_exposed, .. }: Stored) -> Result<Member> {
    let mut place = place(&ty)?;
    if is_shared {
        place.framing = Framing::Shared;
    }
    Ok(Member { is_exposed: is_exposed && is_identifier(&name), name, place, access })
}

fn place(mention: &Mention) -> Result<Place> {
    check_spelling(&mention.name)?;
    Ok(Place::new(Type::named(&mention.name), mention.is_value_type))
}

/// Other languages, and obfuscators, make names that C# has not.
fn check_spelling(name: &TypeName) -> Result<()> {
    if !name.plain_path().split(['.', '+']).all(is_identifier) {
        return Err(Error::new(format!("C# cannot spell `{name}`")));
    }
    name.arguments.iter().try_for_each(check_spelling)
}
