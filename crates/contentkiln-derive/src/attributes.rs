//! What `#[content(…)]` says.

use syn::meta::ParseNestedMeta;
use syn::{Attribute, LitStr, Result};

#[derive(Default)]
pub(crate) struct TypeOptions {
    pub(crate) name: Option<LitStr>,
    pub(crate) assembly: Option<LitStr>,
    pub(crate) value_type: bool,
    pub(crate) layout: bool,
}

#[derive(Default)]
pub(crate) struct MemberOptions {
    pub(crate) rename: Option<LitStr>,
}

fn each_option(attributes: &[Attribute], mut take: impl FnMut(&str, &ParseNestedMeta) -> Result<()>) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("content")).try_for_each(|attribute| {
        attribute.parse_nested_meta(|meta| take(&meta.path.require_ident()?.to_string(), &meta))
    })
}

impl TypeOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |name, meta| {
            match name {
                "name" => options.name = Some(meta.value()?.parse()?),
                "assembly" => options.assembly = Some(meta.value()?.parse()?),
                "value_type" => options.value_type = true,
                "layout" => options.layout = true,
                _ => return Err(meta.error(format!("unknown option `{name}`"))),
            }
            Ok(())
        })?;
        Ok(options)
    }
}

impl MemberOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |name, meta| {
            match name {
                "rename" => options.rename = Some(meta.value()?.parse()?),
                _ => return Err(meta.error(format!("unknown option `{name}`"))),
            }
            Ok(())
        })?;
        Ok(options)
    }
}
