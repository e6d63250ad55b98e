//! The forms that an asset can be unpacked in: its kind's own, game data as text, or the raw payload.

pub(super) mod data;

use contentkiln::schema::{Schema, TypeName};
use contentkiln::xnb::Encoded;
use serde_json::{Map, Value as Json};

use super::parts::{Part, Parts};
use super::side::{self, Form, SideFile};
use super::{DataFormat, Packer, Unpacker};
use crate::kind::{AnyAsset, AnyKind, AssetFile, Inspector};
use crate::{Diagnostic, Result};
pub(crate) use data::as_text;

const RAW: &str = "raw";
const RAW_SUFFIX: &str = ".raw";

/// `None` if the kind has no form of its own.
pub(super) fn unpack_own(
    kind: &dyn AnyKind,
    asset: Box<dyn AnyAsset + '_>,
    file: &AssetFile,
) -> Result<Option<(Form, Parts)>> {
    let mut unpacker = Unpacker::new(file);
    asset.unpack(&mut unpacker)?;
    let (parts, fields) = unpacker.finish()?;
    if parts.held.is_empty() {
        return Ok(None);
    }
    if kind.name() == RAW || DataFormat::named(kind.name()).is_some() {
        return Err(Diagnostic::error(format!("a kind cannot have the name `{}`", kind.name())));
    }
    Ok(Some((Form::new(kind.name(), fields), parts)))
}

/// The files of a kind's own form, for looking at.
pub(crate) struct OwnFiles {
    /// Each with its suffix.
    pub(crate) files: Vec<(String, Part)>,
    /// What people may edit in the side file.
    pub(crate) settings: Map<String, Json>,
    /// Whether the two are all that the asset is made from.
    pub(crate) is_whole: bool,
}

impl OwnFiles {
    /// `None` if the asset has no such form.
    pub(crate) fn of(file: &AssetFile, inspector: &Inspector) -> Option<Self> {
        let kind = inspector.kind_of(file).ok()??;
        let (mut form, parts) = unpack_own(kind, kind.read(file).ok()?, file).ok()??;
        let (is_whole, values) = (!form.has_original(), form.fields.shift_remove(side::VALUES));
        let mut settings = if is_whole { form.fields } else { Map::new() };
        // The lists and groups are fingerprints and stored bytes.
        settings.retain(|_, value| !value.is_array() && !value.is_object());
        if let Some(Json::Object(values)) = values {
            settings.extend(values);
        }
        Some(Self { files: parts.held, settings, is_whole })
    }
}

pub(super) fn unpack_raw(payload: Vec<u8>, reason: &str) -> (Form, Parts) {
    let mut parts = Parts::default();
    parts.add(RAW_SUFFIX, Part::Bytes(payload));
    (Form::new(RAW, Map::from_iter([("reason".to_owned(), reason.into())])), parts)
}

pub(super) fn pack(form: &Form, inspector: &Inspector, packer: &mut Packer) -> Result<Encoded> {
    match form.kind.as_str() {
        name if let Some(format) = DataFormat::named(name) => data::pack(format, packer),
        RAW => packer.read(RAW_SUFFIX, |payload| Ok(Encoded::from_payload(&packer.target, payload.to_vec())?)),
        name => {
            let kind = inspector.kind_named(name).ok_or_else(|| {
                Diagnostic::error(format!("the asset kind `{}` is unknown", contentkiln_support::text::clip(name)))
                    .with_code("unknown-kind")
                    .with_hint("pack it with the program that unpacked it")
            })?;
            match packer.original_if_unedited()? {
                Some(file) => Ok(file),
                None => kind.pack(packer),
            }
        }
    }
}

/// The kind to ask for a packed asset's companion, unless the side file shows that there is none.
pub(super) fn kind_with_companion<'a>(
    side: &SideFile,
    inspector: &'a Inspector,
    schema: &Schema,
) -> Option<&'a dyn AnyKind> {
    if side.asset.kind != DataFormat::Json.name() {
        return side.companion.as_ref().and(inspector.kind_named(&side.asset.kind));
    }
    // Older side files do not name a companion.
    let name = TypeName::parse(side.asset.fields.get("type")?.as_str()?).ok()?;
    inspector.kind_of_type(schema.resolve(&name).ok()?, schema)
}

/// Says what would help with a type that nothing describes.
pub(crate) fn explain_unknown(error: contentkiln::Error) -> Diagnostic {
    let is_missing_type = error.kind() == contentkiln::ErrorKind::UnknownType;
    let diagnostic = Diagnostic::from(error);
    if is_missing_type {
        diagnostic.with_hint("name the game's assembly with `--reference`, or its schema file with `--schema`")
    } else {
        diagnostic
    }
}
