//! A member's default as JSON, which has all that XNB has, so that reading it takes no other default.

use crate::convert::{Conversion, Source};
use crate::schema::{Schema, TypeRef, Value};
use crate::xml::ReadOptions;
use crate::xnb::Container;
use crate::{Error, Result};

pub(super) const NULL: &str = "null";

fn conversion<'a>(source: Source<'a>, schema: &'a Schema, ty: TypeRef) -> Conversion<'a> {
    Conversion::new(source, schema).with_options(ReadOptions { root: Some(ty), asset_name: None }).unpacked()
}

/// The value of a member of type `ty`.
pub(super) fn value(schema: &Schema, ty: TypeRef, json: &str) -> Result<Value> {
    if json == NULL && !schema.place(ty).is_value {
        return Ok(Value::Null);
    }
    let document = conversion(Source::Json(json), schema, ty).to_values()?;
    if !document.resources.is_empty() {
        return Err(Error::new("it has shared objects"));
    }
    let root = document.root;
    Ok(if root.ty == ty { root.value } else { Value::typed(root.ty, root.value) })
}

/// The value in an XNB `file` as one line of JSON, if that gives the same file again.
pub(super) fn json(schema: &Schema, ty: TypeRef, file: &[u8]) -> Result<String> {
    let container = Container::open(file)?;
    let mut from_xnb = conversion(Source::Xnb(&container), schema, ty);
    if from_xnb.to_values()?.root.value == Value::Null {
        return Ok(NULL.to_owned());
    }
    let json = from_xnb.to_json()?.split('\n').map(str::trim_ascii).collect::<Vec<_>>().join(" ");
    let json = json.trim_ascii_end();
    value(schema, ty, json)?;
    if conversion(Source::Json(json), schema, ty).to_xnb(&schema.target, None)?.to_vec() != file {
        return Err(Error::new("JSON cannot hold it exactly"));
    }
    Ok(json.to_owned())
}
