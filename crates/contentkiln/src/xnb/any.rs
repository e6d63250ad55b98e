//! A value of any type, where C# declares `object`.

use super::{Container, Encoded, Reader, Target, Writer};
use crate::content::Form;
use crate::schema::{Dynamic, Place, Schema, TypeRef, Typed, Value};
use crate::walk::{Decoder, Encoder, Transcoder, ValueEncoder};
use crate::{Blob, Content, Error, Result};

/// A value of any type, such as the tag of a model.
///
/// It is kept as a small XNB file of its own, which makes it independent of the schema that read it.
/// To write one as part of another file, its type must be built in or in the [`Registry`](crate::Registry).
///
/// ```
/// let tag = contentkiln::xnb::AnyValue::new(&vec![1.5_f32])?;
/// assert_eq!(tag.get::<Vec<f32>>()?, [1.5]);
/// assert!(tag.get::<String>().is_err());
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnyValue {
    file: Blob,
}

/// Stands among dynamic values for an [`AnyValue`] whose type nothing describes.
#[derive(Content)]
#[content(name = "ContentKiln.UnknownValue", assembly = "ContentKiln")]
pub(crate) struct UnknownValue {
    xnb: Blob,
}

impl AnyValue {
    /// Holds a copy of `value`.
    pub fn new<T: Content>(value: &T) -> Result<Self> {
        Ok(Self { file: super::to_bytes(value)?.into() })
    }

    /// The value, if it is a `T`.
    pub fn get<T: Content>(&self) -> Result<T> {
        super::from_bytes(&self.file)
    }

    /// Reads the last member of a file's root. Even a type that is unknown can be kept there, since
    /// its data ends where the shared objects begin.
    pub(crate) fn read_last_member(input: &mut Reader) -> Result<Option<Self>> {
        let start = input.rest;
        input.read().or_else(|error: Error| {
            let stopped = input.rest;
            let Some(length) = find_shared_objects(input, start) else {
                input.rest = stopped;
                return Err(error);
            };
            input.rest = &start[length..];
            let payload = [input.table, &[0], &start[..length]].concat();
            Ok(Some(Self { file: Encoded::from_payload(&plain(input.target()), payload)?.to_vec().into() }))
        })
    }

    fn of_tree(mut root: Typed, schema: &Schema, target: &Target) -> Result<Self> {
        // The shared objects belong to the outer file, so this one holds their numbers instead.
        let mut resources = Vec::new();
        for_each_shared(&mut root.value, &mut |index| {
            resources.push(Typed { ty: schema.of::<i64>(), value: Value::Int(*index as i64) });
            *index = resources.len() - 1;
        });
        let file = super::encode_dynamic(&Dynamic { root, resources }, schema, &plain(target), None)?;
        Ok(Self { file: file.to_vec().into() })
    }

    fn tree(&self, schema: &Schema) -> Result<Typed> {
        let Dynamic { mut root, resources } = super::decode_dynamic(&Container::open(&self.file)?, schema)?;
        for_each_shared(&mut root.value, &mut |index| {
            if let Value::Int(outer) = resources[*index].value {
                *index = outer as usize;
            }
        });
        Ok(root)
    }

    /// Copies the data as it is, which is right if its type tags mean the same in `out`.
    fn copy_to(&self, out: &mut Writer) -> Result<bool> {
        Reader::run(&Container::open(&self.file)?, out.state.schema, |input| {
            let fits = input.state.listed_objects == Some(0) && out.table.entries.starts_with(&input.entries());
            if fits {
                out.write_bytes(input.rest);
            }
            Ok(fits)
        })
    }
}

fn plain(target: &Target) -> Target {
    Target { compression: super::Compression::None, ..*target }
}

/// The first offset in `data` from which the shared objects can be read, up to the file's very end.
fn find_shared_objects<'a>(input: &mut Reader<'a>, data: &'a [u8]) -> Option<usize> {
    let read_object = |index| {
        let claim = input.state.claim_on(index)?;
        Some((claim.rust?.1, input.state.schema.standalone(claim.target)))
    };
    let readers: Vec<_> = (0..input.state.listed_objects?).map(read_object).collect::<Option<_>>()?;
    // Failed attempts share a budget, so that the search stays linear.
    let mut budget = data.len().saturating_mul(32);
    let items_left = input.items_left;
    for offset in 1..data.len() {
        if !(1..=input.slots.len()).contains(&data[offset].into()) {
            continue;
        }
        (input.rest, input.items_left) = (&data[offset..], items_left);
        if readers.iter().all(|(read, place)| read(input, *place).is_ok()) && input.rest.is_empty() {
            return Some(offset);
        }
        budget = budget.checked_sub(data.len() - offset - input.rest.len())?;
    }
    None
}

fn for_each_shared(value: &mut Value, visit: &mut impl FnMut(&mut usize)) {
    match value {
        Value::Shared(index) => visit(index),
        Value::Typed(typed) => for_each_shared(&mut typed.value, visit),
        Value::List(items) | Value::Object(items) => items.iter_mut().for_each(|item| for_each_shared(item, visit)),
        Value::Map(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|item| for_each_shared(item, visit));
        }
        _ => {}
    }
}

impl Content for AnyValue {
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        schema.object()
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
        let schema = input.state().schema;
        if place.ty == schema.of::<UnknownValue>() {
            return UnknownValue::decode(input.as_dyn(), place).map(|unknown| Self { file: unknown.xnb });
        }
        if place.ty == place.declared && input.as_xnb().is_none() {
            return Err(Error::new("expected a value with its type"));
        }
        let mut tree = ValueEncoder::for_part(schema);
        tree.state().budget = schema.registry().memory_budget();
        Transcoder::default().data(
            input.as_dyn(),
            &mut tree as &mut dyn Encoder,
            Place { declared: place.ty, ..place },
        )?;
        let target = input.as_xnb().map_or_else(Target::default, |reader| *reader.target());
        Self::of_tree(Typed { ty: place.ty, value: tree.into_value() }, schema, &target)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        let schema = out.state().schema;
        match (self.tree(schema), out.as_xnb()) {
            (Ok(Typed { ty, value }), _) => Transcoder::default().write_tree(&value, out, place.holding(ty)),
            (Err(_), None) => {
                UnknownValue { xnb: self.file.clone() }.encode(out.as_dyn(), place.holding(schema.of::<UnknownValue>()))
            }
            (Err(error), Some(writer)) => match self.copy_to(writer)? {
                true => Ok(()),
                false => Err(Error::new(error.message())
                    .with_hint("its type must be known, from the game's assembly or the registry")),
            },
        }
    }

    fn blank() -> Result<Self> {
        crate::walk::read::no_blank_value()
    }
}
