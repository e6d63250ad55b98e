//! What derived code calls to describe a type, kept here so that it is compiled once.

use std::any::type_name;
use std::marker::PhantomData;

use super::{Codec, Composite, Form, Via};
use crate::Error;
use crate::schema::{Class, Enum, Kind, Member, Primitive, Schema, TypeDef, TypeName, TypeRef};

/// What files call a Rust type.
pub struct Naming<'a> {
    /// The namespace and name.
    pub path: &'a str,
    /// The assembly.
    pub assembly: Option<&'a str>,
    /// Earlier paths.
    pub aliases: &'a [&'a str],
    /// The generic arguments.
    pub arguments: &'a [fn(&Schema) -> TypeRef],
    /// As in [`TypeDef`].
    pub runtime_name: Option<&'a str>,
    /// As in [`TypeDef`].
    pub version: i32,
}

/// Stands for one variant of the enum `T`, which is no type in Rust but is one in files.
pub struct VariantOf<T, const POSITION: usize>(PhantomData<T>);

impl<'a> Naming<'a> {
    pub(crate) fn new(path: &'a str) -> Self {
        Self { path, assembly: None, aliases: &[], arguments: &[], runtime_name: None, version: 0 }
    }

    /// Describes `T` under this name, once for each schema.
    pub fn define<T: 'static>(&self, schema: &Schema, define: impl FnOnce() -> TypeDef) -> TypeRef {
        schema.define_rust::<T>(|| self.name(schema), || self.complete(define()))
    }

    /// Describes the abstract class that the types of the choice `T` derive from.
    pub fn define_abstract<T: 'static>(&self, schema: &Schema) -> TypeRef {
        if self.path == "System.Object" {
            return schema.object();
        }
        let class = || TypeDef::new(Kind::Class(Class { is_abstract: true, ..Class::default() }));
        self.define::<VariantOf<T, { usize::MAX }>>(schema, class)
    }

    fn name(&self, schema: &Schema) -> TypeName {
        let arguments = self.arguments.iter().map(|describe| schema.name(describe(schema)).clone());
        TypeName::new(self.path, self.assembly).with_arguments(arguments.collect())
    }

    fn complete(&self, definition: TypeDef) -> TypeDef {
        let runtime_name = self.runtime_name.map(str::to_owned);
        TypeDef { aliases: owned(self.aliases), runtime_name, version: self.version, ..definition }
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// A class with these members of its own.
pub fn class(base: Option<TypeRef>, members: impl Into<Vec<Member>>) -> TypeDef {
    TypeDef::new(Kind::Class(Class { base, members: members.into(), ..Class::default() }))
}

/// A member, which may be null if it is an `Option`.
pub fn member<C: Codec>(_: Via<C>, schema: &Schema, name: &str, aliases: &[&str]) -> Member {
    Member {
        aliases: owned(aliases),
        allow_null: matches!(C::FORM, Form::Optional(_)),
        ..Member::new(name, C::describe(schema))
    }
}

/// Describes a base class.
pub fn base<T: Composite>(schema: &Schema) -> TypeRef {
    T::describe(schema)
}

/// Stops the compiler if a type with this form cannot be one of the types of a choice.
pub const fn check_subclass(form: Form, is_choice: bool) {
    assert!(
        !is_choice && matches!(form, Form::Value | Form::Reference),
        "an `Option`, a `Shared` or another choice has no type name of its own; put it in a struct"
    );
}

/// An integer that C# allows under an enum.
#[diagnostic::on_unimplemented(message = "an enum is stored as an integer of 8 to 64 bits, not as `{Self}`")]
pub trait Underlying: bytemuck::Pod + Into<i128> {
    /// Its type in files.
    const PRIMITIVE: Primitive;
}

macro_rules! underlying {
    ($($ty:ty: $primitive:ident),+) => {$(
        impl Underlying for $ty {
            const PRIMITIVE: Primitive = Primitive::$primitive;
        }
    )+};
}

underlying!(u8: Byte, i8: SByte, u16: UInt16, i16: Int16, u32: UInt32, i32: Int32, u64: UInt64, i64: Int64);

/// A C# enum.
pub fn named_numbers<T: Underlying>(is_flags: bool, names: &[(&str, T)]) -> TypeDef {
    let variants = names.iter().map(|&(name, number)| (name.to_owned(), number.into() as i64)).collect();
    TypeDef::new(Kind::Enum(Enum { is_flags, ..Enum::new(T::PRIMITIVE, variants) }))
}

/// The error for a number that the plain enum `T` has no variant for.
#[cold]
pub fn not_a_variant<T>(number: i128) -> Error {
    Error::new(format!("{number} is not a value of `{}`", type_name::<T>()))
}
