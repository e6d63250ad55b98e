//! Which reader goes with which type, and how each runtime spells their names.

use super::Runtime;
use crate::schema::{CORE_LIBRARY, FRAMEWORK, Kind, Schema, TypeName, TypeRef};
use crate::{Error, Result};

const STOCK: &str = "Microsoft.Xna.Framework.Content.";

// Loaders ignore these versions. They are those of the MonoGame build whose bytes we match.
const DOTNET_8: &str = "System.Private.CoreLib, Version=8.0.0.0, Culture=neutral, PublicKeyToken=7cec85d7bea7798e";
const CONSOLE_8: &str = "System.Console, Version=8.0.0.0, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a";
const MONOGAME: &str = "MonoGame.Framework, Version=3.8.3.1, Culture=neutral, PublicKeyToken=null";
const DOTNET_4: &str = "mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089";
const XNA_4: &str = "Version=4.0.0.0, Culture=neutral, PublicKeyToken=842cf8be1de50553";

/// The stock readers that MonoGame names with their assembly.
const QUALIFIED_BY_MONOGAME: &[&str] =
    &["SpriteFontReader", "ExternalReferenceReader", "IndexBufferReader", "EffectReader", "EffectMaterialReader"];

/// The stock readers that XNA keeps in its graphics assembly, by the start of their names.
const IN_XNA_GRAPHICS: &[&str] = &[
    "Texture",
    "SpriteFont",
    "Model",
    "Vertex",
    "IndexBuffer",
    "Effect",
    "BasicEffect",
    "AlphaTestEffect",
    "DualTextureEffect",
    "EnvironmentMapEffect",
    "SkinnedEffect",
];

/// The name of the reader of `ty`, as `runtime` spells it.
pub(super) fn reader_name(schema: &Schema, ty: TypeRef, runtime: Runtime) -> Result<String> {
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
        (_, Kind::Class(_) | Kind::Choice(_) | Kind::Shared(_)) => generic("Reflective", &[ty]),
        (_, Kind::Unsupported(error)) => return Err(error.clone()),
    })
}

fn qualify_reader(reader: &str, runtime: Runtime) -> String {
    let Some(stock) = reader.strip_prefix(STOCK).filter(|name| !name.contains(',')) else { return reader.to_owned() };
    match runtime {
        Runtime::MonoGame if QUALIFIED_BY_MONOGAME.contains(&stock) => format!("{reader}, {MONOGAME}"),
        Runtime::MonoGame => reader.to_owned(),
        _ if stock == "VideoReader" => format!("{reader}, Microsoft.Xna.Framework.Video, {XNA_4}"),
        _ if IN_XNA_GRAPHICS.iter().any(|start| stock.starts_with(start)) => {
            format!("{reader}, Microsoft.Xna.Framework.Graphics, {XNA_4}")
        }
        _ => reader.to_owned(),
    }
}

/// The full name of the type that a game makes from `ty`.
fn game_name(schema: &Schema, ty: TypeRef, runtime: Runtime) -> String {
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

fn qualified(name: &TypeName, runtime: Runtime) -> String {
    let mut text = name.path.clone();
    if !name.arguments.is_empty() {
        let arguments: Vec<_> = name.arguments.iter().map(|argument| qualified(argument, runtime)).collect();
        text += &format!("[[{}]]", arguments.join("],["));
    }
    text += &name.array_brackets();
    match (name.assembly.as_deref(), runtime) {
        (None, _) => text,
        (Some(CORE_LIBRARY), Runtime::MonoGame) => format!("{text}, {DOTNET_8}"),
        (Some(CORE_LIBRARY), _) => format!("{text}, {DOTNET_4}"),
        (Some(FRAMEWORK), Runtime::MonoGame) => format!("{text}, {MONOGAME}"),
        (Some(FRAMEWORK), _) => format!("{text}, {}, {XNA_4}", xna_assembly(name)),
        (Some("System.Console"), Runtime::MonoGame) => format!("{text}, {CONSOLE_8}"),
        (Some("System.Console"), _) => format!("{text}, {DOTNET_4}"),
        (Some(full), _) if full.contains(',') => format!("{text}, {full}"),
        (Some(short), _) => format!("{text}, {short}, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null"),
    }
}

/// XNA spreads over several assemblies what MonoGame keeps in one.
fn xna_assembly(name: &TypeName) -> &str {
    match name.namespace() {
        own @ ("Microsoft.Xna.Framework.Graphics" | "Microsoft.Xna.Framework.Input.Touch") => own,
        _ if name.path.starts_with("Microsoft.Xna.Framework.Media.Video") => "Microsoft.Xna.Framework.Video",
        _ => "Microsoft.Xna.Framework",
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
#[doc(hidden)]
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
