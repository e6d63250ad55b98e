//! Sources in JSON and RON. Games keep many files of their own in both, so ours must say that they are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use contentkiln::convert::Source;
use contentkiln::{Asset, Registry, json, ron};

use crate::{Context, Importer, Result, files};

/// How much of a file is searched for its declaration, on every build.
const HEAD_SIZE: u64 = 64 << 10;

/// The text of a JSON or RON file. The processor that follows decides what it is read as.
pub(crate) struct NotationSource {
    text: String,
    is_ron: bool,
}

impl NotationSource {
    pub(super) fn source(&self) -> Source<'_> {
        if self.is_ron { Source::Ron(&self.text) } else { Source::Json(&self.text) }
    }

    pub(crate) fn decode<A: Asset>(&self, registry: &Registry) -> Result<A> {
        Ok(if self.is_ron { ron::decode(&self.text, registry)? } else { json::decode(&self.text, registry)? })
    }
}

pub(crate) struct DataImporter;

impl Importer for DataImporter {
    // Projects have importers of their own that are called `JsonImporter`.
    const NAME: &str = "KilnDataImporter";
    const EXTENSIONS: &[&str] = &["json", "jsonc", "ron"];
    type Output = NotationSource;

    fn recognises(&self, source: &Path) -> bool {
        let mut head = Vec::new();
        if File::open(source).and_then(|file| file.take(HEAD_SIZE).read_to_end(&mut head)).is_err() {
            return false;
        }
        declares_type(source, &head)
    }

    fn import(&self, context: &mut Context) -> Result<NotationSource> {
        Ok(NotationSource { text: context.read_source_text()?, is_ron: is_ron(context.source()) })
    }
}

/// Whether a JSON or RON file with these contents says that it is ours.
pub(crate) fn declares_type(source: &Path, contents: &[u8]) -> bool {
    // Without its zero bytes, UTF-16 spells the declaration as UTF-8 does.
    let head = contents.iter().take(HEAD_SIZE as usize).filter(|byte| **byte != 0 && !byte.is_ascii_whitespace());
    let declaration: &[u8] = if is_ron(source) { b"#![type=" } else { b"\"$kiln\":" };
    memchr::memmem::find(&head.copied().collect::<Vec<_>>(), declaration).is_some()
}

fn is_ron(source: &Path) -> bool {
    files::extension(source) == "ron"
}
