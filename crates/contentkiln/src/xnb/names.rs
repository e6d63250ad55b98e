//! Which reader goes with which type, and how each runtime spells their names.

use super::RuntimeDescription;
use crate::schema::{CORE_LIBRARY, FRAMEWORK, Kind, Schema, TypeName, TypeRef, XNA};
use crate::{Error, Result};

const STOCK: &str = "Microsoft.Xna.Framework.Content.";

/// The name of the reader of `ty`, as `runtime` spells it.
pub(super) fn reader_name(schema: &Schema, ty: TypeRef, runtime: &RuntimeDescription) -> Result<String> {
    let generic = |reader: &str, arguments: &[TypeRef]| {
        let names: Vec<_> = arguments.iter().map(|&argument| game_name(schema, argument, runtime)).collect();
        format!("{STOCK}{reader}Reader`{}[[{}]]", names.len(), names.join("],["))
    };
    let definition = schema.get(ty);
    Ok(match (&definition.reader, &definition.kind) {
        (Some(reader), _) => qualify_reader(reader, runtime),
        (_, Kind::Primitive(primitive)) => format!("{STOCK}{}Reader", primitive.name()),
        (_, Kind::Array(item)) => generic("Array", &[*item]),
        (_, Kind::MultiArray(item)) => generic("MultiArray", &[*item]),
        (_, Kind::List(item)) => generic("List", &[*item]),
        (_, Kind::Dictionary(key, value)) => generic("Dictionary", &[*key, *value]),
        (_, Kind::Nullable(inner)) => generic("Nullable", &[*inner]),
        (_, Kind::External(_)) => qualify_reader(&format!("{STOCK}ExternalReferenceReader"), runtime),
        (_, Kind::Enum(_)) => generic("Enum", &[ty]),
        (_, Kind::Class(_) | Kind::Choice(_) | Kind::Shared(_) | Kind::Opaque) => match runtime.object_reader {
            Some(reader) if ty == schema.object() => format!("{STOCK}{reader}"),
            _ => generic("Reflective", &[ty]),
        },
        (_, Kind::Unsupported(error)) => return Err(error.clone()),
    })
}

/// What files may call the reader of `ty`: each spelling that a runtime has, once.
pub fn reader_names(schema: &Schema, ty: TypeRef) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for runtime in RuntimeDescription::all() {
        let name = reader_name(schema, ty, runtime)?;
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

/// Fails if `runtime` has no way to load a file that lists `reader` for the type `name`.
pub(super) fn check_loadable(name: &TypeName, reader: &str, runtime: &RuntimeDescription) -> Result<()> {
    let lacks = |path: &str| path.strip_prefix(XNA).is_some_and(|rest| runtime.lacks.contains(&rest));
    let hint = match reader.split('`').next() {
        Some(reader) if lacks(reader) => "store it another way, such as an array of arrays",
        _ if lacks(&name.path) => "use an enum of the game's own",
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("{} cannot load a `{name}`", runtime.name))
        .with_code("runtime-cannot-load")
        .with_hint(format!("{hint}, or mark the member [ContentSerializerIgnore]")))
}

fn qualify_reader(reader: &str, runtime: &RuntimeDescription) -> String {
    let stock = reader.strip_prefix(STOCK).filter(|name| !name.contains(','));
    match stock.and_then(|stock| runtime.assemblies.of_reader(stock)) {
        Some(assembly) => format!("{reader}, {assembly}"),
        None => reader.to_owned(),
    }
}

/// The full name of the type that a game makes from `ty`.
fn game_name(schema: &Schema, ty: TypeRef, runtime: &RuntimeDescription) -> String {
    let definition = schema.get(ty);
    match (&definition.runtime_name, &definition.kind) {
        (Some(name), _) => match name.split_once(", ") {
            Some((path, FRAMEWORK)) => qualified(&TypeName::new(path, Some(FRAMEWORK)), runtime),
            _ => name.clone(),
        },
        (_, Kind::External(target)) => game_name(schema, *target, runtime),
        (_, Kind::Choice(choice)) => game_name(schema, choice.declared, runtime),
        _ => qualified(schema.name(ty), runtime),
    }
}

fn qualified(name: &TypeName, runtime: &RuntimeDescription) -> String {
    let mut text = name.path.clone();
    if !name.arguments.is_empty() {
        let arguments: Vec<_> = name.arguments.iter().map(|argument| qualified(argument, runtime)).collect();
        text += &format!("[[{}]]", arguments.join("],["));
    }
    text += &name.array_brackets();
    let assemblies = &runtime.assemblies;
    let moved_or = |usual| assemblies.of_moved_type(&name.path).unwrap_or(usual);
    match name.assembly.as_deref() {
        None => text,
        Some(CORE_LIBRARY | "System.Console") => format!("{text}, {}", moved_or(assemblies.core_library)),
        Some(FRAMEWORK) => format!("{text}, {}", moved_or(assemblies.framework)),
        Some(full) if full.contains(',') => format!("{text}, {full}"),
        Some(short) => format!("{text}, {short}, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null"),
    }
}

/// The type that one of XNA's generic readers makes.
fn made_by(reader: &TypeName) -> Option<TypeName> {
    let generic = |path: &str| TypeName::new(path, None).with_arguments(reader.arguments.clone());
    let first = reader.arguments.first()?.clone();
    Some(match reader.plain_path().strip_prefix(STOCK)? {
        "ReflectiveReader" | "EnumReader" => first,
        "ArrayReader" => first.array(1),
        "MultiArrayReader" => first.array(2),
        "ListReader" => generic("System.Collections.Generic.List"),
        "DictionaryReader" => generic("System.Collections.Generic.Dictionary"),
        "NullableReader" => generic("System.Nullable"),
        _ => return None,
    })
}

/// Whether data that `reader` reads is a value of `ty`.
pub(super) fn reads(schema: &Schema, reader: &TypeName, ty: TypeRef) -> bool {
    let stock = reader.path.strip_prefix(STOCK).and_then(|name| name.strip_suffix("Reader"));
    let definition = schema.get(ty);
    match (&definition.reader, &definition.kind) {
        (Some(own), _) => {
            let mut names = schema.registry().other_readers(schema, ty).chain([own]);
            names.any(|name| TypeName::parse(name).is_ok_and(|name| name.matches(reader)))
        }
        (_, Kind::Primitive(primitive)) => stock == Some(primitive.name()),
        (_, Kind::External(_)) => stock == Some("ExternalReference"),
        // The rank is in the data, not in the reader's name.
        (_, Kind::MultiArray(item)) => {
            reader.plain_path().ends_with(".MultiArrayReader")
                && reader.arguments.first().is_some_and(|name| schema.is_named(*item, name))
        }
        _ => made_by(reader).is_some_and(|name| schema.is_named(ty, &name)),
    }
}

/// The type whose data `reader` reads.
pub fn type_read_by(schema: &Schema, reader: &TypeName) -> Result<TypeRef> {
    if let Some(name) = made_by(reader) {
        return schema.resolve(&name);
    }
    let mut candidates = schema.types_with_readers().chain([schema.external(schema.object())]);
    candidates.find(|&ty| reads(schema, reader, ty)).ok_or_else(|| {
        Error::unsupported(format!("the layout that `{reader}` reads is unknown"))
            .with_hint("it is a hand-written reader, whose code alone says what the bytes mean")
    })
}

/// What a reader makes, in words for a message.
pub(super) fn describe(reader: &TypeName) -> String {
    let stock = reader.path.strip_prefix(STOCK).and_then(|name| name.strip_suffix("Reader"));
    match (made_by(reader), stock) {
        (Some(name), _) => format!("`{name}`"),
        (_, Some(name)) => format!("`{name}`"),
        _ => format!("what `{reader}` reads"),
    }
}
