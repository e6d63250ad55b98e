//! What a save adds to XnaContent: two numbers on the root, and lenient reading.

use super::cursor::Cursor;
use super::read::{self, Parsed, ReadOptions, expect};
use super::write;
use crate::schema::{Dynamic, Schema, TypeName, TypeRef};
use crate::text::clip;
use crate::{Error, Result};

const LAYOUT: &str = "SaveLayout";
const VERSION: &str = "SaveVersion";

pub(crate) fn encode(document: &Dynamic, schema: &Schema, layout: u32, version: u32) -> Result<String> {
    write::document(document, schema, &[(LAYOUT, layout), (VERSION, version)], true)
}

/// Checks that the XML is whole, and gives its layout and version. Either is 0 if it is not stated.
pub(crate) fn check(xml: &str) -> Result<(u32, u32)> {
    let mut cursor = Cursor::new(xml);
    let root = expect(&mut cursor, "XnaContent")?;
    cursor.skip(&root)?;
    cursor.finish()?;
    let number = |name| {
        let Some(text) = root.attribute(name) else { return Ok(0) };
        let error = || Error::new(format!("expected a whole number as the {name}, found `{}`", clip(&text)));
        text.trim().parse().map_err(|_| cursor.place(error(), root.offset))
    };
    Ok((number(LAYOUT)?, number(VERSION)?))
}

pub(crate) fn decode<'a>(
    xml: &'a str,
    schema: &Schema,
    root: TypeRef,
    check_name: &dyn Fn(&TypeName) -> Result<()>,
) -> Result<Parsed<'a>> {
    let options = ReadOptions { root: Some(root), is_save: true, check_name: Some(check_name), asset_name: None };
    let parsed = read::document(xml, schema, &options)?;
    // Content drops such data because MonoGame does. A save has no reason to.
    parsed.warnings.first().cloned().map_or(Ok(parsed), Err)
}
