//! From the bytes of a source or a built file to an asset and its references.

use std::any::{Any, TypeId, type_name};
use std::mem;
use std::path::Path;
use std::sync::Arc;

use super::names;
use super::references::{Links, Reference};
use crate::notation::{Notation, NotationDecoder};
use crate::schema::{Schema, TypeRef};
use crate::walk::{self, Decoder, Purpose};
use crate::xml::{ReadOptions, XmlDecoder};
use crate::xnb::{self, Container, Reader, Target};
use crate::{Asset, Content, Error, Registry, Result, text};

#[derive(Clone, Copy)]
enum Syntax {
    Notation(Notation),
    Xml,
}

/// The extensions of sources.
const SOURCES: [(&str, Syntax); 4] = [
    ("ron", Syntax::Notation(Notation::Ron)),
    ("json", Syntax::Notation(Notation::Json)),
    ("jsonc", Syntax::Notation(Notation::Json)),
    ("xml", Syntax::Xml),
];

/// One file, read as the manager reads it. This is for engines that have an asset system of their own.
///
/// ```
/// use contentkiln::External;
/// use contentkiln::manager::Decoded;
///
/// let file = br#"["../items/sword"]"#;
/// let loot = Decoded::<Vec<External<String>>>::read("monsters/loot.ron", file, &Default::default())?;
/// assert_eq!(loot.references[0].built_file(), "items/sword.xnb");
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Decoded<T> {
    /// The value.
    pub asset: T,
    /// The assets that it refers to, each once.
    pub references: Vec<Reference>,
    /// Places in a source that may not mean what they were meant to.
    pub warnings: Vec<Error>,
}

impl<T: Asset> Decoded<T> {
    /// Reads the file whose `path` from the root is given. Its extension says what the format is.
    ///
    /// A reference that leads out of the root is an error. Such a texture of a level is left out.
    pub fn read(path: &str, bytes: &[u8], registry: &Registry) -> Result<Self> {
        let input = Input { path: &names::resolve(None, path), shown: Path::new(path), bytes, registry };
        let mut decoded = decode(&input)?;
        decoded.references.retain(|reference| reference.is_required || names::normalize(&reference.name).is_ok());
        for reference in &decoded.references {
            names::normalize(&reference.name).map_err(|error| reference.blame(error).in_file(path))?;
        }
        Ok(decoded)
    }
}

pub(super) struct Input<'a> {
    /// From the root.
    pub(super) path: &'a str,
    /// What messages call the file.
    pub(super) shown: &'a Path,
    pub(super) bytes: &'a [u8],
    pub(super) registry: &'a Registry,
}

pub(super) type Erased = Decoded<Arc<dyn Any + Send + Sync>>;

/// An asset's Rust type, as a value.
#[derive(Clone, Copy)]
pub(super) struct AssetType {
    pub(super) id: TypeId,
    pub(super) name: &'static str,
    root: TypeId,
    describe: fn(&Schema) -> TypeRef,
    pub(super) decode: fn(&Input) -> Result<Erased>,
}

impl AssetType {
    pub(super) fn of<A: Asset>() -> Self {
        let decode = |input: &Input| -> Result<Erased> {
            let Decoded { asset, references, warnings } = decode::<A>(input)?;
            Ok(Decoded { asset: Arc::new(asset), references, warnings })
        };
        let (root, describe) = (TypeId::of::<A::Root>(), <A::Root>::describe);
        Self { id: TypeId::of::<A>(), name: type_name::<A>(), root, describe, decode }
    }

    /// A stock asset has none: the `hero.json` beside the texture `hero.xnb` is some other program's.
    pub(super) fn source_files(&self, name: &str) -> Vec<String> {
        if Registry::default().has_type(self.root) {
            return Vec::new();
        }
        SOURCES.iter().map(|(extension, _)| format!("{name}.{extension}")).collect()
    }

    /// Whether a file that does not load may never have been meant to: it may be another program's, or an importer's.
    pub(super) fn may_be_foreign(&self, input: &Input) -> bool {
        let Ok(source) = text::decode(input.bytes) else { return true };
        let schema = Schema::new(input.registry);
        let root = (self.describe)(&schema);
        let options = ReadOptions { root: Some(root), asset_name: None };
        let has_other_type =
            |input: &mut dyn Decoder| input.standalone(None).is_ok() && input.open(schema.standalone(root)).is_err();
        match syntax_of(input.path) {
            Some(Syntax::Xml) => match XmlDecoder::new(&source, &schema, &options, Purpose::Source) {
                Ok(mut input) => has_other_type(&mut input),
                Err(_) => !source.contains("<XnaContent"),
            },
            // Bad syntax is no use to any program, so it is somebody's edit.
            Some(Syntax::Notation(notation)) => {
                let names_a_type = source.contains("\"$kiln\"") || source.contains("#![type");
                NotationDecoder::new(notation, &source, &schema, &options, Purpose::Source)
                    .and_then(NotationDecoder::checked)
                    .is_ok_and(|mut input| !names_a_type || has_other_type(&mut input))
            }
            None => false,
        }
    }
}

fn syntax_of(path: &str) -> Option<Syntax> {
    let (_, extension) = path.rsplit_once('.')?;
    SOURCES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|&(_, syntax)| syntax)
}

pub(super) fn is_source(path: &str) -> bool {
    syntax_of(path).is_some()
}

pub(super) fn built_file(name: &str) -> String {
    format!("{name}.xnb")
}

fn decode<A: Asset>(input: &Input) -> Result<Decoded<A>> {
    let (name, extension) = input.path.rsplit_once('.').unwrap_or((input.path, ""));
    let schema = Schema::new(input.registry);
    let result = match syntax_of(input.path) {
        Some(syntax) => from_source(syntax, input, name, &schema),
        None if extension.eq_ignore_ascii_case("xnb") => from_built(input.bytes, name, &schema),
        None => Err(Error::unsupported("only .ron, .json, .jsonc, .xml and .xnb files can be loaded")),
    };
    result.map_err(|error| in_file(&error, input.shown))
}

fn from_built<A: Asset>(file: &[u8], name: &str, schema: &Schema) -> Result<Decoded<A>> {
    let container = Container::open_within(file, schema.registry().memory_budget())?;
    let (asset, links) = Reader::run(&container, schema, |input| read_linked(input, name))?;
    Ok(Decoded { asset, references: links.into_references(), warnings: Vec::new() })
}

fn from_source<A: Asset>(syntax: Syntax, input: &Input, name: &str, schema: &Schema) -> Result<Decoded<A>> {
    let (source, root) = (text::decode(input.bytes)?, schema.of::<A::Root>());
    let asset_name = |file: &str| names::of_xml_reference(name, file);
    let options = ReadOptions { root: Some(root), asset_name: Some(&asset_name) };
    let ((parsed, mentions), warnings) = match syntax {
        Syntax::Notation(notation) => {
            let open = || NotationDecoder::new(notation, &source, schema, &options, Purpose::Source);
            walk::run(open, root, |input| read_linked::<A, dyn Decoder>(input, name))?
        }
        Syntax::Xml => {
            let open = || XmlDecoder::new(&source, schema, &options, Purpose::Source);
            walk::run(open, root, |input| read_linked::<A, dyn Decoder>(input, name))?
        }
    };

    // Built in memory, so that the game gets just what it will get when it ships. That includes the
    // references that the text does not hold, such as those in defaults.
    let built = xnb::encode_with_readers(&parsed, schema, &Target::default(), None)?.to_vec();
    drop(parsed);
    let mut decoded = from_built(&built, name, schema)?;
    mentions.locate(&mut decoded.references, input.shown, &source);
    decoded.warnings = warnings.into_iter().map(|warning| warning.into_warning().in_file(input.shown)).collect();
    Ok(decoded)
}

fn read_linked<'a, A: Asset, D: Decoder<'a> + ?Sized>(input: &mut D, name: &str) -> Result<(A, Links)> {
    input.state().links = Links::of(name);
    let asset = walk::read::asset(input)?;
    Ok((asset, mem::take(&mut input.state().links)))
}

fn in_file(error: &Error, file: &Path) -> Error {
    let later = error.later_errors().iter().map(|later| later.clone().in_file(file)).collect();
    error.clone().in_file(file).followed_by(later)
}
