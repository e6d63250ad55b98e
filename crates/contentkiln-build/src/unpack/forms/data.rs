//! Game data as JSON, RON or XnaContent XML.

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::{Schema, TypeName, TypeRef};
use contentkiln::xml::ReadOptions;
use contentkiln::xnb::{self, Container, Encoded};
use serde::{Deserialize, Serialize};
use serde_json::Map;

use super::super::DataFormat;
use super::super::parts::{Part, Parts};
use super::super::side::{self, Form};
use super::{Packer, explain_unknown};
use crate::kind::AssetFile;
use crate::{Diagnostic, Result};

/// What the side file keeps. XML names its own type.
#[derive(Serialize, Deserialize)]
struct Fields {
    #[serde(rename = "type")]
    type_name: String,
}

impl DataFormat {
    pub(in super::super) fn named(name: &str) -> Option<Self> {
        [Self::Json, Self::Xml, Self::Ron].into_iter().find(|format| format.name() == name)
    }

    pub(in super::super) fn source(self, text: &str) -> Source<'_> {
        match self {
            Self::Json => Source::Json(text),
            Self::Xml => Source::Xml(text),
            Self::Ron => Source::Ron(text),
        }
    }

    /// Its kind in a side file, and its file's extension.
    pub(in super::super) fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Xml => "xml",
            Self::Ron => "ron",
        }
    }
}

fn conversion<'a>(source: Source<'a>, schema: &'a Schema, root: Option<TypeRef>) -> Conversion<'a> {
    let mut options = ReadOptions::default();
    options.root = root;
    Conversion::new(source, schema).with_options(options).unpacked()
}

/// The conversion of a built file to its editable text.
pub(crate) fn as_text<'a>(file: &'a AssetFile) -> Result<Conversion<'a>> {
    let root = xnb::asset_type(file.container, &file.schema)?;
    Ok(conversion(Source::Xnb(file.container), &file.schema, Some(root)))
}

pub(in super::super) fn unpack(file: &AssetFile, format: DataFormat) -> Result<(Form, Parts)> {
    let type_name = file.schema.name(xnb::asset_type(file.container, &file.schema)?).to_string();
    let (text, fields) = match format {
        DataFormat::Json => (as_text(file)?.to_json()?, side::fields_of(&Fields { type_name })?),
        DataFormat::Ron => (as_text(file)?.to_ron()?, side::fields_of(&Fields { type_name })?),
        DataFormat::Xml => (as_text(file)?.to_xml()?, Map::new()),
    };
    let mut parts = Parts::default();
    parts.add(&format!(".{}", format.name()), Part::Bytes(text.into_bytes()));
    Ok((Form::new(format.name(), fields), parts))
}

pub(super) fn pack(format: DataFormat, packer: &mut Packer) -> Result<Encoded> {
    let root = root_type(format, packer)?;
    packer.parts.read_text(&format!(".{}", format.name()), |text| pack_text(format.source(text), root, packer))
}

/// Fails unless [`pack`] would give the payload of `file`.
pub(in super::super) fn check(format: DataFormat, packer: &Packer, file: &Container) -> Result<()> {
    let root = root_type(format, packer)?;
    packer.read_text(&format!(".{}", format.name()), |text| {
        let mut conversion = conversion(format.source(text), packer.schema, root);
        conversion.check_against(file, &packer.target).map_err(explain_unknown)
    })
}

fn root_type(format: DataFormat, packer: &Packer) -> Result<Option<TypeRef>> {
    if format == DataFormat::Xml {
        return Ok(None);
    }
    let name = TypeName::parse(&packer.fields::<Fields>()?.type_name)?;
    packer.schema.resolve(&name).map(Some).map_err(explain_unknown)
}

pub(in super::super) fn pack_text(source: Source, root: Option<TypeRef>, packer: &mut Packer) -> Result<Encoded> {
    let mut conversion = conversion(source, packer.schema, root);
    let file = conversion.to_xnb(&packer.target, packer.readers.as_deref()).map_err(explain_unknown)?;
    packer
        .warnings
        .extend(conversion.take_warnings().into_iter().map(|warning| Diagnostic::from(warning).into_warning()));
    Ok(file)
}
