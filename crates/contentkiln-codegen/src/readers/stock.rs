//! The readers that come with XNA and are not generic. A trimmer may remove the framework's, which it finds by name.

use contentkiln::schema::{Primitive, TypeName};

use super::model::Body;
use crate::csharp::Type;

const XNA: &str = "Microsoft.Xna.Framework";

/// What the reader called `{name}Reader` makes, and how. Those of graphics and sound stay the framework's.
pub(crate) fn reader(name: &str) -> Option<(Type, Body)> {
    let primitive = Primitive::ALL.iter().find(|primitive| primitive.name() == name);
    let ty = Type::named(&primitive.map_or_else(|| TypeName::new(format!("{XNA}.{name}"), None), |it| it.type_name()));
    let new = |parts: &[&str]| {
        let parts: Vec<_> = parts.iter().map(|part| format!("input.Read{part}()")).collect();
        format!("new {ty}({})", parts.join(", "))
    };
    let expression = match name {
        "ExternalReference" => return Some((Type { code: String::new(), label: String::new() }, Body::External)),
        "Curve" => return Some((ty, Body::Curve)),
        "Color" => format!("new {ty} {{ PackedValue = input.ReadUInt32() }}"),
        "DateTime" => "ReadDateTime(input)".to_owned(),
        "String" => "ReadText(input)".to_owned(),
        "TimeSpan" => new(&["Int64"]),
        "Point" => new(&["Int32"; 2]),
        "Rectangle" => new(&["Int32"; 4]),
        "Plane" | "BoundingSphere" => new(&["Vector3", "Single"]),
        "BoundingBox" | "Ray" => new(&["Vector3"; 2]),
        "BoundingFrustum" => new(&["Matrix"]),
        _ if primitive.is_some_and(|&it| it != Primitive::CurveKey) => format!("input.Read{name}()"),
        _ => return None,
    };
    Some((ty, Body::Value(expression)))
}

/// Whether an array of `ty` has the same bytes in a file as in memory. Vertex buffers rely on that for these of XNA's
/// types. The others' fields may be in any order, and those of MonoGame's `Plane` are not in the file's.
pub(super) fn is_stored_as_in_memory(ty: &Type) -> bool {
    use Primitive::{Byte, Color, Double, Int16, Int32, Int64, SByte, Single, UInt16, UInt32, UInt64};
    let numbers = [Byte, SByte, Int16, UInt16, Int32, UInt32, Int64, UInt64, Single, Double];
    let mut plain = numbers.into_iter().chain([Color, Primitive::Vector2, Primitive::Vector3, Primitive::Vector4]);
    plain.any(|primitive| Type::named(&primitive.type_name()) == *ty)
}

/// An enum that is stored as `underlying`.
pub(crate) fn enumeration(ty: &Type, underlying: Primitive) -> Body {
    Body::Value(format!("({ty})input.Read{}()", underlying.name()))
}

/// The `List` of `Microsoft.Xna.Framework.Content.ListReader`1`.
pub(crate) fn short_name(reader: &TypeName) -> Option<&str> {
    let name = reader.path.strip_prefix(XNA)?.strip_prefix(".Content.")?;
    name.split('`').next()?.strip_suffix("Reader")
}

/// What all arrays of `item` with several dimensions are read as.
pub(crate) fn multi_array(item: &Type) -> Type {
    Type { code: "global::System.Array".to_owned(), label: format!("MultiArrayOf{}", item.label) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_of_planes_is_not_copied_as_a_block() {
        let is_block = |name| is_stored_as_in_memory(&reader(name).unwrap().0);
        assert_eq!(["Vector4", "Plane", "Boolean"].map(is_block), [true, false, false]);
    }
}
