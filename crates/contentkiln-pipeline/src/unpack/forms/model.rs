//! Models as glTF.

use contentkiln::Document;
use contentkiln::assets::Model;
use contentkiln::xnb::{self, Compression, Container, Encoded};
use serde::{Deserialize, Serialize};

use super::super::parts::{Part, Parts};
use super::super::side::{Kept, fingerprint};
use super::Packer;
use crate::model::{apply_edits, to_glb};
use crate::{Diagnostic, Result};

/// A larger model is kept raw.
const MAX_PAYLOAD: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(in super::super) struct ModelForm {
    fingerprint: String,
    /// glTF has no place for tags, effects' settings or the layout of buffers, so edits are applied to this.
    payload: Kept,
}

pub(super) fn unpack(model: &Document<Model>, file: &Container, parts: &mut Parts) -> Result<ModelForm> {
    if file.payload.len() > MAX_PAYLOAD {
        return Err(Diagnostic::error(format!("the model takes more than {} MiB", MAX_PAYLOAD >> 20)));
    }
    let glb = to_glb(model)?;
    let form = ModelForm { fingerprint: fingerprint(&[&glb]), payload: Kept::new(&file.payload) };
    parts.add(".glb", Part::Bytes(glb));
    Ok(form)
}

impl ModelForm {
    pub(super) fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        let payload = self.payload.bytes(MAX_PAYLOAD)?;
        packer.parts.read(".glb", |glb| {
            if fingerprint(&[glb]) == self.fingerprint {
                return Ok(Encoded::from_payload(&packer.target, payload)?);
            }
            let mut plain = packer.target;
            plain.compression = Compression::None;
            let original = Encoded::from_payload(&plain, payload)?.to_vec();
            let mut model: Document<Model> = xnb::decode(&original, packer.schema.registry())?;
            if !apply_edits(&mut model, glb)? {
                return Err(Diagnostic::error("this edit cannot be packed: none of it has a place in an XNA model")
                    .with_hint("unpack the model again if you meant to change nothing"));
            }
            packer.encode(&model)
        })
    }
}
