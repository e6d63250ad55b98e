//! From any format to any other, for tools that know types only by their descriptions.
//!
//! Values go straight from one to the other, so a conversion takes little more memory than its input and output.
//!
//! ```
//! use contentkiln::convert::{Conversion, Source};
//! use contentkiln::schema::Schema;
//! use contentkiln::xnb::{self, Target};
//!
//! let (text, schema) = (r#"{ "$kiln": "int[]", "$value": [1, 2] }"#, Schema::default());
//! let file = Conversion::new(Source::Json(text), &schema).to_xnb(&Target::default(), None)?;
//! assert_eq!(xnb::from_bytes::<Vec<i32>>(&file.to_vec())?, [1, 2]);
//! # Ok::<(), contentkiln::Error>(())
//! ```

use crate::notation::{Notation, NotationDecoder, NotationEncoder};
use crate::save::{self, Encoding, SaveEncoder, Stored};
use crate::schema::{Dynamic, Schema, TypeRef};
use crate::walk::{
    self, AsDecoder, Decoder, Discard, Encoder, Positions, Purpose, Transcoder, ValueDecoder, ValueEncoder,
};
pub use crate::walk::{Contents, GameCode};
use crate::xml::{ReadOptions, XmlDecoder, XmlEncoder};
use crate::xnb::{Compression, Container, Encoded, Reader, ReaderEntry, Target, Writer};
use crate::{Error, Location, MemoryBudget, Result};

/// What a [`Conversion`] reads.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A built file.
    Xnb(&'a Container<'a>),
    /// XnaContent XML.
    Xml(&'a str),
    /// JSON.
    Json(&'a str),
    /// RON.
    Ron(&'a str),
    /// A save in either encoding. It is read as [`ReadOptions::root`], which must be given.
    Save(&'a [u8]),
    /// Dynamic values.
    Values(&'a Dynamic),
}

impl Source<'_> {
    fn locate(self, error: Error, positions: &Positions) -> Error {
        let (Self::Xml(text) | Self::Json(text) | Self::Ron(text)) = self else { return error };
        let offset = positions.find(&error);
        error.at(Location::in_text(text, offset))
    }
}

/// A source, and how to read it. Each `to_` method converts it once.
pub struct Conversion<'a> {
    source: Source<'a>,
    schema: &'a Schema,
    options: ReadOptions<'a>,
    is_unpacked: bool,
    names_components: bool,
    code: Option<&'a mut dyn GameCode>,
    warnings: Vec<Error>,
}

impl<'a> Conversion<'a> {
    /// Reads whatever types `source` names, as far as `schema` can find them.
    pub fn new(source: Source<'a>, schema: &'a Schema) -> Self {
        Self {
            source,
            schema,
            options: ReadOptions::default(),
            is_unpacked: false,
            names_components: false,
            code: None,
            warnings: Vec::new(),
        }
    }

    /// Sets the root's type, and how XML names other assets.
    #[must_use]
    pub fn with_options(self, options: ReadOptions<'a>) -> Self {
        Self { options, ..self }
    }

    /// Gives the values that a game's own `code` would make of the source.
    #[must_use]
    pub fn with_code(self, code: &'a mut dyn GameCode) -> Self {
        Self { code: Some(code), ..self }
    }

    /// Takes text to be the image of a built file, and not its source. JSON and RON then have all the members that
    /// XNB has, and XML leaves none out, so that none of a type's defaults is needed.
    #[must_use]
    pub fn unpacked(self) -> Self {
        Self { is_unpacked: true, ..self }
    }

    /// Has JSON and RON name the parts of vectors, rectangles and the like, for people to read. Not all of those names
    /// are read back.
    #[must_use]
    pub fn with_named_components(self) -> Self {
        Self { names_components: true, ..self }
    }

    /// The places where the latest conversion dropped data, as MonoGame drops it.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }

    /// Reads all of the source, and so finds any damage, but keeps none of its values.
    pub fn scan(&mut self) -> Result<Contents> {
        self.convert(|schema| Ok(Discard::new(schema))).map(|out| out.contents)
    }

    /// The type of the source's asset. Its members are not read, so they may have mistakes.
    pub fn asset_type(&mut self) -> Result<TypeRef> {
        let (schema, options, purpose) = (self.schema, self.options, self.text_purpose());
        let place = schema.standalone(options.root.unwrap_or_else(|| schema.object()));
        let mut input: Box<dyn Decoder<'a> + 'a> = match self.source {
            Source::Xml(text) => Box::new(XmlDecoder::new(text, schema, &options, Purpose::Source)?),
            Source::Json(text) => {
                Box::new(NotationDecoder::new(Notation::Json, text, schema, &options, purpose)?.checked()?)
            }
            Source::Ron(text) => {
                Box::new(NotationDecoder::new(Notation::Ron, text, schema, &options, purpose)?.checked()?)
            }
            Source::Xnb(container) => return crate::xnb::asset_type(container, schema),
            Source::Values(document) => return Ok(document.root.ty),
            Source::Save(_) => return Ok(place.ty),
        };
        let opened = input.standalone(None).and_then(|()| input.open(place));
        opened.map(|ty| ty.unwrap_or(place.ty)).map_err(|error| input.locate(error))
    }

    /// Writes XNB. Given the `readers` of an earlier file, it keeps their names and order.
    pub fn to_xnb(&mut self, target: &Target, readers: Option<&[ReaderEntry]>) -> Result<Encoded> {
        let size = self.likely_size();
        let new = |schema| {
            let mut out = Writer::new(schema, target, readers);
            out.reserve(size);
            Ok(out)
        };
        self.convert(new)?.finish()
    }

    /// Fails unless [`Conversion::to_xnb`], given the readers of `file`, would write its very payload. That is
    /// compared as it is made, and so takes no memory.
    pub fn check_against(&mut self, file: &'a Container, target: &Target) -> Result<()> {
        self.convert(|schema| Writer::comparing(schema, target, file))?.finish_comparing()
    }

    /// Writes XnaContent XML.
    pub fn to_xml(&mut self) -> Result<String> {
        let (may_omit, size) = (!self.is_unpacked, self.likely_size());
        let new = |schema| {
            let mut out = XmlEncoder::new(schema, Purpose::Source, &[]);
            out.may_omit = may_omit;
            out.reserve(size);
            Ok(out)
        };
        self.convert(new)?.finish()
    }

    /// Writes JSON.
    pub fn to_json(&mut self) -> Result<String> {
        self.write_notation(Notation::Json)
    }

    /// Writes RON.
    pub fn to_ron(&mut self) -> Result<String> {
        self.write_notation(Notation::Ron)
    }

    /// Writes a save that has the game's `version`.
    pub fn to_save(&mut self, encoding: Encoding, version: u32) -> Result<Vec<u8>> {
        match encoding {
            Encoding::Xml => {
                self.convert(|schema| Ok(save::xml_encoder(schema, version)))?.finish().map(String::into_bytes)
            }
            Encoding::Binary => self.convert(|schema| Ok(SaveEncoder::new(schema)))?.finish(version),
        }
    }

    /// Makes dynamic values.
    pub fn to_values(&mut self) -> Result<Dynamic> {
        self.convert(|schema| Ok(ValueEncoder::new(schema))).map(ValueEncoder::into_document)
    }

    fn write_notation(&mut self, notation: Notation) -> Result<String> {
        let (purpose, size, names_components) = (self.text_purpose(), self.likely_size(), self.names_components);
        let new = |schema| {
            let mut out = NotationEncoder::new(notation, schema, purpose);
            out.names_components = names_components;
            out.reserve(size);
            Ok(out)
        };
        self.convert(new).map(NotationEncoder::finish)
    }

    fn text_purpose(&self) -> Purpose {
        if self.is_unpacked { Purpose::Unpacked } else { Purpose::Source }
    }

    /// Room that is never written to costs nothing, where growing the output would hold two copies of it.
    fn likely_size(&self) -> usize {
        match self.source {
            Source::Xnb(container) => container.payload.len().saturating_mul(8).min(self.budget().remaining()),
            Source::Xml(text) | Source::Json(text) | Source::Ron(text) => text.len(),
            Source::Save(_) | Source::Values(_) => 0,
        }
    }

    /// What the output may take.
    fn budget(&self) -> MemoryBudget {
        self.schema.registry().memory_budget().for_input(match self.source {
            // Unpacking it has already multiplied its size.
            Source::Xnb(container) if container.target.compression != Compression::None => 0,
            Source::Xnb(container) => container.payload.len(),
            Source::Xml(text) | Source::Json(text) | Source::Ron(text) => text.len(),
            Source::Save(file) => file.len(),
            Source::Values(_) => usize::MAX,
        })
    }

    fn convert<E: Encoder<'a>>(&mut self, new: impl Fn(&'a Schema) -> Result<E>) -> Result<E> {
        let (mut out, mut code) = (new(self.schema)?, self.code.take());
        let mut walk = Transcoder::default();
        walk.code = code.as_deref_mut().map(|code| code as &mut dyn GameCode);
        let mut result = self.walk(&mut walk, &mut out);
        if walk.needs_document
            && let Some(code) = code.as_deref_mut()
        {
            out = new(self.schema)?;
            result = self.walk_whole(code, &mut out);
        }
        self.code = code;
        result.map(|()| out)
    }

    /// Any setter may reach any shared object, so the game's code gets all of them at once.
    fn walk_whole(&mut self, code: &mut dyn GameCode, out: &mut dyn Encoder<'a>) -> Result<()> {
        let (mut document, positions) = self.tree()?;
        let source = self.source;
        let locate = |error| source.locate(error, &positions);
        let warnings = code.run_document(&mut document).map_err(locate)?;
        self.warnings.extend(warnings.into_iter().map(locate));
        out.state().budget = self.budget();
        let mut input = ValueDecoder::new(self.schema, &document);
        Transcoder::default().document(&mut input as &mut dyn Decoder, out, document.root.ty).map_err(locate)
    }

    /// The source's values as it has them, and where each stands.
    pub(crate) fn tree(&mut self) -> Result<(Dynamic, Positions)> {
        let (mut walk, mut out) = (Transcoder::default(), ValueEncoder::new(self.schema));
        walk.positions = Some(Positions::default());
        self.walk(&mut walk, &mut out)?;
        Ok((out.into_document(), walk.positions.unwrap_or_default()))
    }

    fn walk(&mut self, walk: &mut Transcoder, out: &mut dyn Encoder<'a>) -> Result<()> {
        let (schema, options, purpose) = (self.schema, &self.options, self.text_purpose());
        let root = match (options.root, self.source) {
            (Some(root), _) => root,
            (None, Source::Values(document)) => document.root.ty,
            (None, _) => schema.object(),
        };
        out.state().budget = self.budget();
        let mut notation = |notation, text| {
            let open = || NotationDecoder::new(notation, text, schema, options, purpose);
            walk::run(open, root, |input| walk.document(input.as_dyn(), out, root))
        };
        ((), self.warnings) = match self.source {
            Source::Json(text) => notation(Notation::Json, text)?,
            Source::Ron(text) => notation(Notation::Ron, text)?,
            Source::Xml(text) => {
                let open = || XmlDecoder::new(text, schema, options, Purpose::Source);
                // Building XML is the main job, so it gets code of its own.
                walk::run(open, root, |input| match out.as_xnb() {
                    Some(writer) => walk.document(input, writer, root),
                    None => walk.document(input.as_dyn(), out, root),
                })?
            }
            Source::Xnb(container) => {
                let open = || Reader::new(container, schema);
                walk::run(open, root, |input| walk.document(input.as_dyn(), out, root))?
            }
            Source::Values(document) => {
                let open = || Ok(ValueDecoder::new(schema, document));
                walk::run(open, root, |input| walk.document(input.as_dyn(), out, root))?
            }
            Source::Save(file) => Stored::open(file, schema.registry())?.transcode(walk, out, root)?,
        };
        Ok(())
    }
}
