//! An order for keys that have none in Rust. A hash map's own changes from run to run, and a file must not.

use std::cmp::Ordering;

use super::{Content, ToValue};
use crate::Result;
use crate::schema::{Schema, Value};

/// Sorts by what is stored for each item's key.
pub(super) fn in_fixed_order<'k, I, K: Content>(
    items: impl IntoIterator<Item = I>,
    key: impl Fn(&I) -> &'k K,
    schema: &Schema,
) -> Result<Vec<I>> {
    Ok(sorted(items, key, schema)?.into_iter().map(|(_, item)| item).collect())
}

/// The position of a key that equals an earlier one.
pub(super) fn first_repeat<'k, K: Content>(
    keys: impl Iterator<Item = &'k K>,
    schema: &Schema,
) -> Result<Option<usize>> {
    let keys = sorted(keys.enumerate(), |&(_, key)| key, schema)?;
    Ok(keys.windows(2).filter(|pair| compare(&pair[0].0, &pair[1].0).is_eq()).map(|pair| pair[1].1.0).min())
}

fn sorted<'k, I, K: Content>(
    items: impl IntoIterator<Item = I>,
    key: impl Fn(&I) -> &'k K,
    schema: &Schema,
) -> Result<Vec<(Value, I)>> {
    let mut context = ToValue::keeping_handles(schema);
    let keyed = items.into_iter().map(|item| Ok((key(&item).to_value(&mut context)?, item)));
    let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
    keyed.sort_by(|(left, _), (right, _)| compare(left, right));
    Ok(keyed)
}

/// Compares two values of one Rust type, so they differ in kind only if one is null.
pub(super) fn compare(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::Int(left), Value::Int(right)) => left.cmp(right),
        (Value::Single(left), Value::Single(right)) => left.total_cmp(right),
        (Value::Double(left), Value::Double(right)) => left.total_cmp(right),
        (Value::Decimal(left), Value::Decimal(right)) => bytemuck::bytes_of(left).cmp(bytemuck::bytes_of(right)),
        (Value::Char(left), Value::Char(right)) => left.cmp(right),
        (Value::String(left), Value::String(right)) | (Value::External(left), Value::External(right)) => {
            left.cmp(right)
        }
        (Value::Bytes(left), Value::Bytes(right)) => left[..].cmp(right),
        (Value::Shared(left), Value::Shared(right)) => left.cmp(right),
        (Value::List(left), Value::List(right)) | (Value::Object(left), Value::Object(right)) => {
            first_difference(left.iter().zip(right)).then(left.len().cmp(&right.len()))
        }
        (Value::Map(left), Value::Map(right)) => {
            let parts = left.iter().zip(right).flat_map(|(left, right)| [(&left.0, &right.0), (&left.1, &right.1)]);
            first_difference(parts).then(left.len().cmp(&right.len()))
        }
        (Value::Typed(left), Value::Typed(right)) => {
            left.ty.cmp(&right.ty).then_with(|| compare(&left.value, &right.value))
        }
        _ => (*left != Value::Null).cmp(&(*right != Value::Null)),
    }
}

fn first_difference<'v>(pairs: impl Iterator<Item = (&'v Value, &'v Value)>) -> Ordering {
    pairs.map(|(left, right)| compare(left, right)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
