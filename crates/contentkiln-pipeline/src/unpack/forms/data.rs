//! Game data as JSON or as XnaContent XML.

use contentkiln::schema::{Schema, TypeName};
use contentkiln::xml::{self, ReadOptions};
use contentkiln::xnb::{self, Container, Encoded};
use serde::{Deserialize, Serialize};

use super::super::json;
use super::super::parts::{Part, Parts};
use super::{Packer, explain_unknown};
use crate::{Diagnostic, Result};

#[derive(Serialize, Deserialize)]
pub(in super::super) struct JsonForm {
    #[serde(rename = "type")]
    type_name: String,
}

pub(super) fn unpack_json(file: &Container, schema: &Schema, parts: &mut Parts) -> Result<JsonForm> {
    let document = &xnb::decode_dynamic(file, schema)?;
    parts.add(".json", Part::Bytes(json::pretty(&json::write::document(document, schema)?)?));
    Ok(JsonForm { type_name: schema.name(document.root.ty).to_string() })
}

impl JsonForm {
    pub(super) fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        let ty = packer.schema.resolve(&TypeName::parse(&self.type_name)?).map_err(explain_unknown)?;
        packer.parts.read_text(".json", |text| {
            let document = json::read::document(&json::parse(text)?, ty, packer.schema)
                .map_err(|error| json::locate(error, text))?;
            packer.try_encode(&document).map_err(|error| json::locate(error, text))
        })
    }
}

pub(super) fn unpack_xml(file: &Container, schema: &Schema, parts: &mut Parts) -> Result<()> {
    let document = &xnb::decode_dynamic(file, schema)?;
    parts.add(".xml", Part::Bytes(xml::encode_dynamic_in_full(document, schema)?.into_bytes()));
    Ok(())
}

pub(super) fn pack_xml(packer: &mut Packer) -> Result<Encoded> {
    packer.parts.read_text(".xml", |text| {
        let parsed = xml::decode_dynamic(text, packer.schema, &ReadOptions::default()).map_err(explain_unknown)?;
        packer.warnings.extend(parsed.warnings.into_iter().map(|warning| Diagnostic::from(warning).into_warning()));
        Ok(packer.try_encode(&parsed.document).map_err(|error| parsed.source.locate(error))?)
    })
}
