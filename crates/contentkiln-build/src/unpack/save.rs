//! A save's editable form. An XML save is its own. A binary one becomes text, and its side file keeps the original,
//! whose types give the text its meaning again.

use std::path::Path;

use contentkiln::Registry;
use contentkiln::convert::Source;
use contentkiln::save::{Encoding, Stored};
use contentkiln::xnb::Target;
use serde::{Deserialize, Serialize};

use super::choice::Unpacked;
use super::parts::{Part, Parts};
use super::side::{self, EmbeddedBytes, Form, SideFile};
use super::{DataFormat, Packer};
use crate::kind::Save;
use crate::{Diagnostic, Result};

/// Its kind in a side file.
pub(super) const KIND: &str = "kiln-save";

#[derive(Serialize, Deserialize)]
struct Fields {
    /// That of the save's own name, if it has one.
    extension: String,
    /// That of the editable file.
    format: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    binary: Option<EmbeddedBytes>,
}

pub(super) fn unpack(file: &[u8], name: &Path, format: DataFormat, registry: &Registry) -> Result<Unpacked> {
    let save = Save::open(file, registry)?;
    let (format, text, binary) = match save.stored.encoding() {
        Encoding::Xml => (DataFormat::Xml, file.to_vec(), None),
        _ => (format, verified_text(&save, file, format)?.into_bytes(), Some(EmbeddedBytes::new(file))),
    };
    let mut parts = Parts::default();
    parts.add(&format!(".{}", format.name()), Part::Bytes(text));
    let extension = name.extension().unwrap_or_default().to_string_lossy().into_owned();
    let fields = side::fields_of(&Fields { extension, format: format.name().to_owned(), binary })?;
    let mut side = SideFile::new(&Target::default(), Vec::new(), Form::new(KIND, fields));
    side.original = Some(side::fingerprint(&[file]));
    Ok(Unpacked { side, parts })
}

/// Fails unless the text packs to a save that has the same values.
fn verified_text(save: &Save, file: &[u8], format: DataFormat) -> Result<String> {
    let to_text = |file| {
        let mut conversion = save.conversion(Source::Save(file));
        match format {
            DataFormat::Json => conversion.to_json(),
            DataFormat::Xml => conversion.to_xml(),
            DataFormat::Ron => conversion.to_ron(),
        }
    };
    let text = to_text(file)?;
    let packed = save.conversion(format.source(&text)).to_save(Encoding::Binary, save.stored.version());
    if !packed.as_ref().is_ok_and(|packed| packed == file || to_text(packed).is_ok_and(|again| again == text)) {
        let message = format!("as {} this save would not pack back to the same values", format.name().to_uppercase());
        return Err(Diagnostic::error(message).with_hint("try another `--format`"));
    }
    Ok(text)
}

/// The extension of the save that a side file is for, if it is for one.
pub(super) fn extension(side: &SideFile) -> Option<&str> {
    let extension = side.asset.fields.get("extension").filter(|_| side.asset.kind == KIND)?.as_str()?;
    Some(extension).filter(|extension| !extension.contains(['/', '\\', ':']))
}

pub(super) fn pack(packer: &mut Packer) -> Result<Vec<u8>> {
    let (Fields { format, binary, .. }, registry) = (packer.fields()?, packer.schema.registry());
    let format = DataFormat::named(&format).filter(|_| packer.side.and_then(extension).is_some());
    let format =
        format.ok_or_else(|| Diagnostic::error("the side file is damaged").with_hint("unpack the save again"))?;
    let (editable, mut warnings) = (format!(".{}", format.name()), Vec::new());
    let file = match binary {
        None => packer.read(&editable, |file| Ok(Stored::from_bytes(file, registry).map(|_| file.to_vec())?))?,
        Some(original) => {
            let original = original.bytes_within(packer.memory_budget())?;
            let save = Save::open(&original, registry)?;
            packer.read_text(&editable, |text| {
                let mut conversion = save.conversion(format.source(text));
                let file = conversion.to_save(Encoding::Binary, save.stored.version())?;
                warnings = conversion.take_warnings();
                Ok(file)
            })?
        }
    };
    warnings.into_iter().for_each(|warning| packer.warn(warning.into()));
    Ok(file)
}
