//! The Rust type that a game loads an asset as.

use std::any::type_name;

use contentkiln::math::{BoundingBox, BoundingFrustum, BoundingSphere, Color, Curve, DateTime, Decimal, Matrix};
use contentkiln::math::{Plane, Point, Quaternion, Ray, Rectangle, TimeSpan, Vector2, Vector3, Vector4};
use contentkiln::schema::{Kind, Schema, TypeRef};
use contentkiln::{Asset, Content};

pub(super) struct RustTypes(Vec<RustType>);

struct RustType {
    describe: fn(&Schema) -> TypeRef,
    name: &'static str,
    /// Whether it can be an item, which a `Document` cannot.
    is_content: bool,
}

impl Default for RustTypes {
    fn default() -> Self {
        let mut types = Self(Vec::new());
        macro_rules! add {
            ($($ty:ty),+) => { $(types.add::<$ty>();)+ };
        }
        add!(bool, u8, i8, u16, i16, u32, i32, u64, i64, f32, f64, char, String, Decimal, TimeSpan, DateTime);
        add!(Color, Point, Rectangle, Vector2, Vector3, Vector4, Quaternion, Matrix, Plane, Ray, Curve);
        add!(BoundingBox, BoundingSphere, BoundingFrustum);
        types
    }
}

impl RustTypes {
    pub(super) fn add<A: Asset>(&mut self) {
        let (describe, name) = (<A::Root as Content>::describe, type_name::<A>());
        self.0.push(RustType { describe, name, is_content: name == type_name::<A::Root>() });
    }

    /// As [`type_name`] would spell it.
    pub(super) fn name(&self, schema: &Schema, ty: TypeRef, is_item: bool) -> Option<String> {
        let mut fitting = self.0.iter().rev().filter(|known| known.is_content || !is_item);
        if let Some(known) = fitting.find(|known| (known.describe)(schema) == ty) {
            return Some(known.name.to_owned());
        }
        let of = |item| self.name(schema, item, true);
        Some(match *schema.kind(ty) {
            Kind::List(item) => format!("std::vec::Vec<{}>", of(item)?),
            Kind::Array(item) => format!("std::boxed::Box<[{}]>", of(item)?),
            Kind::Dictionary(key, value) => format!("std::collections::HashMap<{}, {}>", of(key)?, of(value)?),
            Kind::Nullable(inner) => format!("std::option::Option<{}>", of(inner)?),
            _ => return None,
        })
    }
}
