//! Whether `Load<T>` accepts an asset of some type.

use contentkiln::schema::TypeName;

use crate::Assemblies;
use crate::library::{self, NULLABLE, OBJECT, XNA};
use crate::metadata::Category;
use crate::types::Type;

impl Assemblies {
    /// Whether an object of type `actual` can be cast to `wanted`. Where that is not known, it is taken to be so.
    pub fn may_cast(&self, actual: &TypeName, wanted: &TypeName) -> bool {
        self.casts(&self.type_named(actual), &self.type_named(wanted))
    }

    fn casts(&self, actual: &Type, wanted: &Type) -> bool {
        let is_interface = match self.class(wanted) {
            Ok(Some(class)) => class.category == Category::Interface && actual.class_id().is_some(),
            _ => wanted.library_path().starts_with("System.") && library::is_interface(wanted.library_path()),
        };
        match (actual, wanted, wanted.library_path()) {
            (.., OBJECT | NULLABLE | "System.ValueType" | "System.Enum" | "System.Array") => true,
            _ if is_interface => true,
            (Type::Array(actual, rank), Type::Array(wanted, own), _) if rank == own => self.casts(actual, wanted),
            _ => self.lineage(actual).map_or(true, |lineage| lineage.iter().any(|ty| is_kind_of(ty, wanted))),
        }
    }
}

/// For a type whose base classes are not in the game's assemblies.
fn is_kind_of(actual: &Type, wanted: &Type) -> bool {
    let is_foreign = |ty: &Type| {
        let path = ty.library_path();
        ty.missing_assembly().is_some() || !path.is_empty() && !path.starts_with(XNA) && !path.starts_with("System.")
    };
    let [stock, base] = [actual, wanted].map(|ty| ty.library_path().strip_prefix(XNA).unwrap_or_default());
    let (is_texture, is_effect) =
        (stock.starts_with("Graphics.Texture"), stock.starts_with("Graphics.") && stock.ends_with("Effect"));
    match base {
        "Graphics.Texture" => is_texture,
        "Graphics.Effect" => is_effect,
        "Graphics.GraphicsResource" => stock.starts_with("Graphics."),
        _ if library::is_interface(base) => is_effect,
        _ => is_foreign(actual) || is_spelt_alike(actual, wanted),
    }
}

/// Assemblies do not count, since a file may name another than the one that has the type.
fn is_spelt_alike(one: &Type, other: &Type) -> bool {
    match (one, other) {
        (Type::Named(one), Type::Named(other)) => {
            one.path == other.path
                && one.arguments.iter().zip(&other.arguments).all(|(one, other)| is_spelt_alike(one, other))
        }
        (Type::Array(one, rank), Type::Array(other, own)) => rank == own && is_spelt_alike(one, other),
        _ => false,
    }
}
