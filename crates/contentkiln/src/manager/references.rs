//! The other assets that a file refers to.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::decode::{self, AssetType};
use super::names;
use crate::{Asset, Error, Location, text};

/// Another asset that a [`Decoded`](super::Decoded) one needs.
#[derive(Clone)]
pub struct Reference {
    pub(super) name: String,
    pub(super) ty: AssetType,
    /// Whether its failure is also that of the asset that refers to it.
    pub(super) is_required: bool,
    /// Where a source first names it.
    pub(super) mention: Option<(Arc<Path>, Location)>,
}

impl Reference {
    /// Its name from the root, as [`External::name_from_root`](crate::External::name_from_root) gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `T` of the `External<T>`.
    pub fn asset_type(&self) -> TypeId {
        self.ty.id
    }

    /// The same, for messages.
    pub fn type_name(&self) -> &'static str {
        self.ty.name
    }

    /// The paths at which its source may be. There are none for a stock asset, which must be built.
    pub fn source_files(&self) -> Vec<String> {
        self.ty.source_files(&self.name)
    }

    /// The path of its built file.
    pub fn built_file(&self) -> String {
        decode::built_file(&self.name)
    }

    /// Points an error that has no file of its own at the line that makes this reference.
    pub fn blame(&self, error: Error) -> Error {
        match &self.mention {
            Some((file, location)) if error.file().is_none() => error.in_file(&**file).moved_to(*location),
            _ => error,
        }
    }
}

impl fmt::Debug for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reference({:?}: {})", self.name, self.ty.name)
    }
}

/// The references that a decoder has met, each once. The default notes none.
#[derive(Default)]
pub(crate) struct Links {
    /// The name of the asset being read.
    owner: Option<Arc<str>>,
    found: Vec<Reference>,
    /// Where each was first met.
    offsets: HashMap<(String, TypeId), usize>,
}

impl Links {
    pub(super) fn of(owner: &str) -> Self {
        Self { owner: Some(owner.into()), ..Self::default() }
    }

    /// Notes a reference to the asset `name`, and gives the name of the asset that it is relative to.
    pub(crate) fn note<A: Asset>(&mut self, name: &str, offset: usize) -> Option<Arc<str>> {
        self.add(name, AssetType::of::<A>, true, offset)
    }

    /// Notes an asset that is loaded with its owner, but that the owner can do without.
    pub(crate) fn note_optional<A: Asset>(&mut self, name: &str) {
        self.add(name, AssetType::of::<A>, false, 0);
    }

    fn add(&mut self, name: &str, ty: fn() -> AssetType, is_required: bool, offset: usize) -> Option<Arc<str>> {
        let owner = self.owner.clone().filter(|_| !name.is_empty())?;
        let (name, ty) = (names::resolve(Some(&owner), name), ty());
        self.offsets.entry((name.clone(), ty.id)).or_insert_with(|| {
            self.found.push(Reference { name, ty, is_required, mention: None });
            offset
        });
        Some(owner)
    }

    pub(super) fn into_references(self) -> Vec<Reference> {
        self.found
    }

    /// Tells each of `references` where `source`, which these links were noted in, names it.
    pub(super) fn locate(&self, references: &mut [Reference], file: &Path, source: &str) {
        let with_offset = |reference: &Reference| self.offsets.get(&(reference.name.clone(), reference.ty.id)).copied();
        let mut mentioned: Vec<_> = references.iter_mut().filter_map(|it| Some((with_offset(it)?, it))).collect();
        mentioned.sort_by_key(|(offset, _)| *offset);

        // Each is counted on from the one before, since counting from the start would be quadratic.
        let file = Arc::<Path>::from(file);
        let (mut start, mut line, mut column) = (0, 1, 1);
        for (offset, reference) in mentioned {
            let end = source.floor_char_boundary(offset);
            (line, column) = match text::line_and_column(&source[start..], end - start) {
                (1, columns) => (line, column + columns - 1),
                (lines, column) => (line + lines - 1, column),
            };
            start = end;
            reference.mention = Some((file.clone(), Location::Text { line, column }));
        }
    }
}
