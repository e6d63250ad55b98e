use std::borrow::Cow;

use super::decode::SaveDecoder;
use super::table::Outline;
use super::wire::{self, Input};
use super::{Encoding, LAYOUT, Loaded, NUMBERS, describe};
use crate::schema::{Schema, TypeName, TypeRef};
use crate::walk::{self, AsDecoder, Encoder, Purpose, Transcoder};
use crate::xml::{ReadOptions, XmlDecoder};
use crate::{Asset, Content, Error, Registry, Result, text};

/// A save that is undamaged, but not yet read as any type. A migration gets one, and a tool can open one.
pub struct Stored<'a> {
    pub(super) layout: u32,
    version: u32,
    body: Body<'a>,
    registry: &'a Registry,
}

enum Body<'a> {
    Xml(Cow<'a, str>),
    Binary(Input<'a>),
}

impl<'a> Stored<'a> {
    /// Whether a file that has this `start` is meant as a save. A few hundred bytes are enough.
    pub fn is_save(start: &[u8]) -> bool {
        // Without its zeros, UTF-16 reads as ASCII.
        let text: String = start.iter().take(1024).filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        let root = text.split_once("<XnaContent").and_then(|(_, rest)| rest.split('>').next());
        start.starts_with(wire::MAGIC)
            || (!start.starts_with(b"XNB") && root.is_some_and(|tag| tag.contains(NUMBERS[0])))
    }

    /// Opens a save of any type. It fails if the file is damaged, or has a layout that only a later release knows.
    pub fn from_bytes(file: &'a [u8], registry: &'a Registry) -> Result<Self> {
        let stored = Self::open(file, registry)?;
        stored.check().and_then(|()| stored.check_layout()).map(|()| stored)
    }

    /// Fails only if the file is damaged, or is no save at all. [`Stored::check`] finds the rest of the damage.
    pub(crate) fn open(file: &'a [u8], registry: &'a Registry) -> Result<Self> {
        if file.starts_with(wire::MAGIC) {
            let (layout, version, body) = wire::unseal(file)?;
            return Ok(Self { layout, version, body: Body::Binary(body), registry });
        }
        let text = text::decode(file)?;
        if !text.trim_start().starts_with('<') {
            let cause = if file.is_empty() { "the save is empty" } else { "the file does not start as a save does" };
            return Err(wire::damage(cause, 0));
        }
        let [layout, version] = XmlDecoder::root_numbers(&text, NUMBERS)?;
        Ok(Self { layout, version, body: Body::Xml(text), registry })
    }

    /// Fails if the file is damaged.
    pub(super) fn check(&self) -> Result<()> {
        if let Body::Xml(text) = &self.body { XmlDecoder::check_syntax(text) } else { Ok(()) }
    }

    fn check_layout(&self) -> Result<()> {
        if self.layout > LAYOUT {
            return Err(Error::unsupported(format!("a save of layout {} is not read", self.layout)));
        }
        Ok(())
    }

    /// How it is written.
    pub fn encoding(&self) -> Encoding {
        if let Body::Xml(_) = self.body { Encoding::Xml } else { Encoding::Binary }
    }

    /// The name of its root's type, if it has one that can be read.
    pub fn type_name(&self) -> Option<TypeName> {
        let schema = Schema::new(self.registry);
        let name = match &self.body {
            Body::Xml(text) => xml_decoder(text, &schema, schema.object()).and_then(|mut input| input.root_name()),
            Body::Binary(body) => Outline::read(*body).and_then(|outline| outline.root_name()),
        };
        name.ok()?
    }

    /// Describes the types of a binary save into `schema`, as far as its values show them, and gives that of its root.
    /// With that, a [`Conversion`](crate::convert::Conversion) makes text of the save, and a save of the text. An XML
    /// save describes no types.
    pub fn describe(&self, schema: &Schema) -> Result<Option<TypeRef>> {
        let Body::Binary(body) = self.body else { return Ok(None) };
        describe::root(&Outline::read(body)?, schema).map(Some)
    }

    /// The version that it was saved with.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as `T`, whatever its own type was called. `T` needs only the members that are wanted,
    /// and one save can be read as several types.
    pub fn read<T: Asset>(&self) -> Result<T> {
        self.read_checking(&Schema::new(self.registry), &|_| Ok(())).map(|loaded| loaded.value)
    }

    /// Members may be missing, so only the name tells a save of `T` from one of anything else.
    pub(super) fn read_named<T: Asset>(&self) -> Result<Loaded<T>> {
        let schema = Schema::new(self.registry);
        let root = schema.of::<T::Root>();
        self.read_checking(&schema, &|name| {
            if T::Root::IS_CHOICE || [root, schema.without_nullable(root)].iter().any(|&ty| schema.is_named(ty, name)) {
                return Ok(());
            }
            Err(Error::new(format!("expected a save of `{}`, found one of `{name}`", schema.name(root)))
                .with_hint(format!("if the type was renamed, add #[content(alias = \"{}\")]", name.plain_path())))
        })
    }

    fn read_checking<T: Asset>(
        &self,
        schema: &Schema,
        check_name: &dyn Fn(&TypeName) -> Result<()>,
    ) -> Result<Loaded<T>> {
        let root = schema.of::<T::Root>();
        let (value, changes) = match &self.body {
            Body::Xml(text) => {
                let open = || xml_decoder(text, schema, root);
                open()?.check_root_name(check_name)?;
                walk::run(open, root, walk::read::asset)?
            }
            Body::Binary(body) => {
                let outline = Outline::read(*body)?;
                outline.check_root_name(check_name)?;
                walk::run(|| Ok(SaveDecoder::new(&outline, schema)), root, walk::read::asset)?
            }
        };
        Ok(Loaded { value, changes, damage: None })
    }

    /// Walks it as a `root`, whatever its own type was called.
    pub(crate) fn transcode(
        &self,
        walk: &mut Transcoder,
        out: &mut dyn Encoder,
        root: TypeRef,
    ) -> Result<((), Vec<Error>)> {
        let schema = out.state().schema;
        self.check_layout()?;
        match &self.body {
            Body::Xml(text) => {
                walk::run(|| xml_decoder(text, schema, root), root, |input| walk.document(input.as_dyn(), out, root))
            }
            Body::Binary(body) => {
                let outline = Outline::read(*body)?;
                walk::run(
                    || Ok(SaveDecoder::new(&outline, schema)),
                    root,
                    |input| walk.document(input.as_dyn(), out, root),
                )
            }
        }
    }
}

fn xml_decoder<'a>(text: &'a str, schema: &'a Schema, root: TypeRef) -> Result<XmlDecoder<'a>> {
    XmlDecoder::new(text, schema, &ReadOptions { root: Some(root), asset_name: None }, Purpose::Save)
}

impl std::fmt::Debug for Stored<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stored").field("version", &self.version).finish_non_exhaustive()
    }
}
