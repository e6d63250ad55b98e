//! Models as glTF.

use contentkiln::Document;
use contentkiln::assets::Model;
use contentkiln::xnb::{Container, Encoded};
use serde::{Deserialize, Serialize};

use super::super::parts::{Part, Parts};
use super::super::side::{Kept, fingerprint};
use super::Packer;
use crate::{Diagnostic, Result};

#[derive(Serialize, Deserialize)]
pub(in super::super) struct ModelForm {
    fingerprint: String,
    payload: Kept,
}

pub(super) fn unpack(model: &Document<Model>, file: &Container, parts: &mut Parts) -> Result<ModelForm> {
    let glb = crate::model::to_glb(model)?;
    let form = ModelForm { fingerprint: fingerprint(&[&glb]), payload: Kept::new(&file.payload) };
    parts.add(".glb", Part::Bytes(glb));
    Ok(form)
}

impl ModelForm {
    pub(super) fn pack(&self, packer: &Packer) -> Result<Encoded> {
        packer.parts.read(".glb", |glb| {
            if fingerprint(&[glb]) != self.fingerprint {
                return Err(Diagnostic::error("this model was edited, and an edited glTF cannot be packed")
                    .with_hint("make a new model from it with `kiln build`"));
            }
            Ok(Encoded::from_payload(&packer.target, self.payload.bytes()?)?)
        })
    }
}
