//! Tuples are C#'s `ValueTuple`, and ranges are structs of their two ends.

use std::ops::{Range, RangeInclusive};

use super::{Content, Form, Itself, Naming, class, member};
use crate::Result;
use crate::schema::{CORE_LIBRARY, Place, Schema, Tagging, TypeDef, TypeRef};
use crate::walk::{Decoder, Encoder, read, write};

/// A struct of another crate: `$split` gives references to its parts, and `$join` puts them together.
macro_rules! parts {
    (
        $ty:ty, [$($parameter:ident)*], $path:literal in $assembly:expr, {$($index:literal $name:literal $part:ident: $part_type:ident),*},
        |$this:pat_param| $split:expr, $join:expr
    ) => {
        #[allow(unused_variables, unused_mut, clippy::unused_unit, reason = "the empty tuple has no parts")]
        impl<$($parameter: Content),*> Content for $ty {
            const FORM: Form = Form::Value;

            fn describe(schema: &Schema) -> TypeRef {
                let arguments: &[fn(&Schema) -> TypeRef] = &[$($parameter::describe),*];
                let naming = Naming { assembly: $assembly, arguments, ..Naming::new($path) };
                naming.define::<Self>(schema, || TypeDef {
                    is_value_type: true,
                    ..class(None, [$(member(Itself::<$part_type>::VIA, schema, $name, &[])),*])
                })
            }

            #[inline]
            fn decode<'a, In: Decoder<'a> + ?Sized>(input: &mut In, place: Place) -> Result<Self> {
                read::object(input, place, |input, members| {
                    $(let $part = members.read(Itself::<$part_type>::VIA, input, $index, Tagging::ByType)?;)*
                    $(let $part = read::or_blank(Itself::VIA, $part, $name)?;)*
                    Ok($join)
                })
            }

            fn encode<'a, Out: Encoder<'a> + ?Sized>(&self, out: &mut Out, place: Place) -> Result<()> {
                let $this = self;
                let ($($part,)*) = $split;
                write::object(out, place, |out, members| {
                    $(members.write(Itself::VIA, out, $index, Tagging::ByType, $part)?;)*
                    Ok(())
                })
            }

            fn blank() -> Result<Self> {
                $(let $part = read::or_blank(Itself::<$part_type>::VIA, None, $name)?;)*
                Ok($join)
            }
        }
    };
}

macro_rules! tuple {
    ($($index:literal $name:literal $part:ident: $ty:ident),*) => {
        parts!(
            ($($ty,)*), [$($ty)*], "System.ValueTuple" in Some(CORE_LIBRARY), {$($index $name $part: $ty),*},
            |this| this, ($($part,)*)
        );
    };
}

tuple!();
tuple!(0 "Item1" a: A);
tuple!(0 "Item1" a: A, 1 "Item2" b: B);
tuple!(0 "Item1" a: A, 1 "Item2" b: B, 2 "Item3" c: C);
tuple!(0 "Item1" a: A, 1 "Item2" b: B, 2 "Item3" c: C, 3 "Item4" d: D);
tuple!(0 "Item1" a: A, 1 "Item2" b: B, 2 "Item3" c: C, 3 "Item4" d: D, 4 "Item5" e: E);
tuple!(0 "Item1" a: A, 1 "Item2" b: B, 2 "Item3" c: C, 3 "Item4" d: D, 4 "Item5" e: E, 5 "Item6" f: F);
tuple!(0 "Item1" a: A, 1 "Item2" b: B, 2 "Item3" c: C, 3 "Item4" d: D, 4 "Item5" e: E, 5 "Item6" f: F, 6 "Item7" g: G);

parts!(
    Range<T>, [T], "Range" in None, {0 "Start" start: T, 1 "End" end: T},
    |range| (&range.start, &range.end), start..end
);
parts!(
    RangeInclusive<T>, [T], "RangeInclusive" in None, {0 "Start" start: T, 1 "End" end: T},
    |range| (range.start(), range.end()), start..=end
);
