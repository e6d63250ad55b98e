//! The facts and the view of a save, which needs none of the game's types.

use std::io::Read;
use std::path::Path;

use contentkiln::convert::{Conversion, Source};
use contentkiln::save::{Encoding, Stored};
use contentkiln::schema::{Schema, TypeRef};
use contentkiln::xml::ReadOptions;
use contentkiln::{Registry, xnb};
use contentkiln_support::text;

use super::{Facts, Preview, Shape, Summary, Text, Tree, data};
use crate::{Result, files};

/// Whether the file at `path` starts as a save does, whatever its name is.
pub fn holds_save(path: &Path) -> bool {
    const LONGEST_START: u64 = 1024;
    let mut start = Vec::new();
    files::open(path).and_then(|(file, _)| file.take(LONGEST_START).read_to_end(&mut start)).is_ok()
        && Stored::is_save(&start)
}

/// A save, with the types that it describes.
pub(crate) struct Save<'a> {
    file: &'a [u8],
    pub(crate) stored: Stored<'a>,
    schema: Schema,
    /// An XML save describes none.
    root: Option<TypeRef>,
}

impl<'a> Save<'a> {
    pub(crate) fn open(file: &'a [u8], registry: &'a Registry) -> Result<Self> {
        let (stored, schema) = (Stored::from_bytes(file, registry)?, Schema::new(registry));
        Ok(Self { root: stored.describe(&schema)?, file, stored, schema })
    }

    /// A conversion of the save, or of its editable text, by the save's types.
    pub(crate) fn conversion<'c>(&'c self, source: Source<'c>) -> Conversion<'c> {
        let mut options = ReadOptions::default();
        options.root = self.root;
        Conversion::new(source, &self.schema).with_options(options).unpacked()
    }

    pub(super) fn summary(&self) -> Result<Summary> {
        let (encoding, shape) = match self.stored.encoding() {
            Encoding::Xml => ("xml", Text::NAME),
            _ => self.conversion(Source::Save(self.file)).scan().map(|_| ("binary", Tree::NAME))?,
        };
        let version = self.stored.version();
        Ok(Summary {
            target: xnb::Target::default(),
            payload_size: self.file.len(),
            readers: Vec::new(),
            type_name: Ok(self.stored.type_name().map_or_else(|| "null".to_owned(), |name| name.to_string())),
            category: "save",
            shape,
            facts: Facts::new(format!("version {version}")).with("encoding", encoding).with("save_version", version),
            references: Vec::new(),
            companion: None,
            damage: None,
            is_save: true,
        })
    }

    pub(super) fn preview(&self) -> Result<Preview> {
        match self.stored.encoding() {
            Encoding::Xml => Ok(Text::new(text::decode(self.file)?).into()),
            _ => Ok(data::tree_of(self.conversion(Source::Save(self.file)))?.into()),
        }
    }
}
