//! Tuples are C#'s `ValueTuple`, and ranges are structs of their two ends.

use std::ops::{Range, RangeInclusive};

use super::{Content, Form, FromValue, Members, Naming, ToValue, class, member};
use crate::Result;
use crate::schema::{CORE_LIBRARY, Schema, TypeDef, TypeRef, Value};
use crate::xnb::{Reader, Writer};

/// A struct of another crate: `$split` gives references to its parts, and `$join` puts them together.
macro_rules! parts {
    (
        $ty:ty, [$($parameter:ident)*], $path:literal in $assembly:expr, {$($name:literal $part:ident: $part_type:ident),*},
        |$this:pat_param| $split:expr, $join:expr
    ) => {
        #[allow(unused_variables, unused_mut, clippy::unused_unit, reason = "the empty tuple has no parts")]
        impl<$($parameter: Content),*> Content for $ty {
            const FORM: Form = Form::Value;

            fn describe(schema: &Schema) -> TypeRef {
                let arguments: &[fn(&Schema) -> TypeRef] = &[$($parameter::describe),*];
                let naming = Naming { path: $path, assembly: $assembly, aliases: &[], arguments, runtime_name: None, version: 0 };
                naming.define::<Self>(schema, || TypeDef {
                    is_value_type: true,
                    ..class(None, [$(member::<$part_type>(schema, $name, &[])),*])
                })
            }

            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                let $this = self;
                let ($($part,)*) = $split;
                $(out.write($part).map_err(|error| error.in_member($name))?;)*
                Ok(())
            }

            #[inline]
            fn read_raw(input: &mut Reader) -> Result<Self> {
                $(let $part = input.read().map_err(|error| error.in_member($name))?;)*
                Ok($join)
            }

            fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                let $this = self;
                let ($($part,)*) = $split;
                context.nested(|context| Ok(Value::Object([$(context.member($name, $part)?),*].into())))
            }

            fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                let mut members = Members::of::<Self>(value, context)?;
                $(let $part = members.convert($name, context)?;)*
                Ok($join)
            }
        }
    };
}

macro_rules! tuple {
    ($($name:literal $part:ident: $ty:ident),*) => {
        parts!(
            ($($ty,)*), [$($ty)*], "System.ValueTuple" in Some(CORE_LIBRARY), {$($name $part: $ty),*},
            |this| this, ($($part,)*)
        );
    };
}

tuple!();
tuple!("Item1" a: A);
tuple!("Item1" a: A, "Item2" b: B);
tuple!("Item1" a: A, "Item2" b: B, "Item3" c: C);
tuple!("Item1" a: A, "Item2" b: B, "Item3" c: C, "Item4" d: D);
tuple!("Item1" a: A, "Item2" b: B, "Item3" c: C, "Item4" d: D, "Item5" e: E);
tuple!("Item1" a: A, "Item2" b: B, "Item3" c: C, "Item4" d: D, "Item5" e: E, "Item6" f: F);
tuple!("Item1" a: A, "Item2" b: B, "Item3" c: C, "Item4" d: D, "Item5" e: E, "Item6" f: F, "Item7" g: G);

parts!(
    Range<T>, [T], "Range" in None, {"Start" start: T, "End" end: T},
    |range| (&range.start, &range.end), start..end
);
parts!(
    RangeInclusive<T>, [T], "RangeInclusive" in None, {"Start" start: T, "End" end: T},
    |range| (range.start(), range.end()), start..=end
);
