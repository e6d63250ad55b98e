//! What we know of the types of .NET and XNA, whose assemblies are never read.

use contentkiln::schema::Primitive;
use contentkiln::xnb::Runtime;

use crate::types::Type;

pub(crate) const OBJECT: &str = "System.Object";
pub(crate) const STRING: &str = "System.String";
pub(crate) const NULLABLE: &str = "System.Nullable`1";
pub(crate) const LIST: &str = "System.Collections.Generic.List`1";
pub(crate) const DICTIONARY: &str = "System.Collections.Generic.Dictionary`2";
pub(crate) const HASH_SET: &str = "System.Collections.Generic.HashSet`1";
pub(crate) const COLLECTION: &str = "System.Collections.ObjectModel.Collection`1";
pub(crate) const EXTERNAL: &str = "Microsoft.Xna.Framework.Content.Pipeline.ExternalReference`1";
pub(crate) const XNA: &str = "Microsoft.Xna.Framework.";

/// Whether an assembly of this name is part of .NET, XNA or one of XNA's successors.
pub(crate) fn is_library_assembly(name: &str) -> bool {
    let is_or_extends =
        |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    runtime_of_assembly(name).is_some()
        || ["mscorlib", "netstandard", "Microsoft.CSharp", "Microsoft.VisualBasic"].contains(&name)
        || ["System", "Microsoft.Xna.Framework", "MonoGame.Framework", "Xna.Framework"].into_iter().any(is_or_extends)
}

/// The runtime whose main assembly has this name.
pub(crate) fn runtime_of_assembly(name: &str) -> Option<Runtime> {
    match name {
        "MonoGame.Framework" => Some(Runtime::MonoGame),
        "FNA" | "FNA.NET" => Some(Runtime::Fna),
        "Microsoft.Xna.Framework" => Some(Runtime::Xna),
        "Xna.Framework" => Some(Runtime::Kni),
        _ => None,
    }
}

pub(crate) fn primitive(path: &str) -> Option<Primitive> {
    let (name, is_system) = match path.strip_prefix("System.") {
        Some(name) => (name, true),
        None => (path.strip_prefix(XNA)?, false),
    };
    let found = Primitive::ALL.iter().copied().find(|primitive| primitive.name() == name)?;
    (is_system != (found == Primitive::Color || !found.components().is_empty())).then_some(found)
}

/// Metadata does not say whether a foreign type is an interface, but both libraries' names do.
pub(crate) fn is_interface(path: &str) -> bool {
    let name = path.rsplit('.').next().unwrap_or_default().as_bytes();
    matches!(name, [b'I', second, third, ..] if second.is_ascii_uppercase() && third.is_ascii_lowercase())
}

/// Whether MonoGame has a writer of its own for this class, and so does not go through its members.
pub(crate) fn has_own_writer(path: &str) -> bool {
    [STRING, EXTERNAL].contains(&path) || matches!(path.strip_prefix(XNA), Some("Curve" | "BoundingFrustum"))
}

/// A struct that MonoGame stores through its public fields, as it does a game's.
pub(crate) fn is_reflected_struct(path: &str) -> bool {
    let is_tuple = path.strip_prefix("System.ValueTuple`").is_some_and(|count| ("1"..="7").contains(&count));
    is_tuple
        || matches!(
            path,
            "System.Guid" | "System.Numerics.Vector2" | "System.Numerics.Vector3" | "System.Numerics.Vector4"
        )
}

pub(crate) fn is_struct(path: &str) -> bool {
    match primitive(path) {
        Some(primitive) => primitive != Primitive::String,
        None => {
            path == NULLABLE
                || path.ends_with("InterpolatedStringHandler")
                || is_reflected_struct(path)
                || matches!(path.strip_prefix(XNA), Some("BoundingBox" | "BoundingSphere" | "Ray"))
        }
    }
}

/// The fields of the types that are no more than their fields.
pub(crate) fn fields(ty: &Type) -> Vec<(&'static str, Type)> {
    let all = |names: &[&'static str], path: &str| names.iter().map(|&name| (name, Type::library(path))).collect();
    let xna = |name: &str| Type::library(&format!("{XNA}{name}"));
    let single = "System.Single";
    let path = ty.library_path();
    if path.starts_with("System.ValueTuple`") {
        let names = ["Item1", "Item2", "Item3", "Item4", "Item5", "Item6", "Item7"];
        return names.into_iter().zip(ty.arguments().iter().cloned()).collect();
    }
    let vector = path.strip_prefix("System.Numerics.").filter(|name| name.starts_with("Vector"));
    match path.strip_prefix(XNA).or(vector).unwrap_or_default() {
        "Vector2" => all(&["X", "Y"], single),
        "Vector3" => all(&["X", "Y", "Z"], single),
        "Vector4" | "Quaternion" => all(&["X", "Y", "Z", "W"], single),
        "Point" => all(&["X", "Y"], "System.Int32"),
        "Rectangle" => all(&["X", "Y", "Width", "Height"], "System.Int32"),
        "Matrix" => all(
            &[
                "M11", "M12", "M13", "M14", "M21", "M22", "M23", "M24", "M31", "M32", "M33", "M34", "M41", "M42",
                "M43", "M44",
            ],
            single,
        ),
        "Plane" => vec![("Normal", xna("Vector3")), ("D", Type::library(single))],
        "BoundingBox" => vec![("Min", xna("Vector3")), ("Max", xna("Vector3"))],
        "BoundingSphere" => vec![("Center", xna("Vector3")), ("Radius", Type::library(single))],
        "Ray" => vec![("Position", xna("Vector3")), ("Direction", xna("Vector3"))],
        "BoundingFrustum" => vec![("Matrix", xna("Matrix"))],
        "CurveKey" => {
            let numbers: Vec<_> = all(&["Position", "Value", "TangentIn", "TangentOut"], single);
            [numbers, all(&["Continuity"], "System.Int32")].concat()
        }
        "Curve" => vec![
            ("PreLoop", xna("CurveLoopType")),
            ("PostLoop", xna("CurveLoopType")),
            ("Keys", Type::library(LIST).with_arguments(vec![xna("CurveKey")])),
        ],
        _ => Vec::new(),
    }
}

/// An integer of up to eight bytes.
pub(crate) fn little_endian(bytes: &[u8], is_signed: bool) -> i64 {
    let is_negative = is_signed && bytes.last().is_some_and(|&top| top >= 0x80);
    bytes.iter().rev().fold(-i64::from(is_negative), |number, &byte| number << 8 | i64::from(byte))
}
