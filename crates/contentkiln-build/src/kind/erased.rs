//! Twins of [`AssetKind`] with no type parameters, for the pipeline's list.

use std::any::Any;

use contentkiln::Asset;
use contentkiln::schema::{Schema, TypeRef};
use contentkiln::xnb::{self, Encoded};

use super::{AssetFile, AssetKind, Facts, Packer, Preview, Shape, Unpacker};
use crate::Result;
#[cfg(feature = "unpack")]
use crate::diff::Change;

pub(crate) trait AnyKind: Send + Sync {
    fn name(&self) -> &'static str;
    fn asset_type(&self, schema: &Schema) -> TypeRef;
    fn read(&self, file: &AssetFile) -> contentkiln::Result<Box<dyn AnyAsset + '_>>;
    fn pack(&self, packer: &mut Packer) -> Result<Encoded>;
}

/// A decoded asset with its kind.
pub(crate) trait AnyAsset {
    fn category(&self) -> &'static str;
    fn shape(&self) -> &'static str;
    fn facts(&self) -> Facts;
    fn check(&self) -> Result<()>;
    fn references(&self) -> Vec<String>;
    fn companion(&self) -> Option<String>;
    fn preview(self: Box<Self>, file: &AssetFile) -> Result<Preview>;
    fn unpack(self: Box<Self>, unpacker: &mut Unpacker) -> Result<()>;
    fn replace_companion(self: Box<Self>, file: Vec<u8>, packer: &mut Packer) -> Result<(Encoded, Vec<u8>)>;
    fn into_any(self: Box<Self>) -> Box<dyn Any>;
    #[cfg(feature = "unpack")]
    fn compare(self: Box<Self>, new: Box<dyn Any>, files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>>;
}

impl<K: AssetKind> AnyKind for K {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn asset_type(&self, schema: &Schema) -> TypeRef {
        schema.of::<<K::Asset as Asset>::Root>()
    }

    fn read(&self, file: &AssetFile) -> contentkiln::Result<Box<dyn AnyAsset + '_>> {
        Ok(Box::new(Decoded { kind: self, asset: xnb::decode_container(file.container, &file.schema)? }))
    }

    fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        let asset = AssetKind::pack(self, packer)?;
        packer.encode(&asset)
    }
}

struct Decoded<'a, K: AssetKind> {
    kind: &'a K,
    asset: K::Asset,
}

impl<K: AssetKind> AnyAsset for Decoded<'_, K> {
    fn category(&self) -> &'static str {
        K::CATEGORY
    }

    fn shape(&self) -> &'static str {
        K::Preview::NAME
    }

    fn facts(&self) -> Facts {
        self.kind.facts(&self.asset)
    }

    fn check(&self) -> Result<()> {
        self.kind.check(&self.asset)
    }

    fn references(&self) -> Vec<String> {
        self.kind.references(&self.asset)
    }

    fn companion(&self) -> Option<String> {
        self.kind.companion(&self.asset)
    }

    fn preview(self: Box<Self>, file: &AssetFile) -> Result<Preview> {
        Ok(self.kind.preview(self.asset, file)?.into())
    }

    fn unpack(self: Box<Self>, unpacker: &mut Unpacker) -> Result<()> {
        self.kind.unpack(self.asset, unpacker)
    }

    fn replace_companion(mut self: Box<Self>, file: Vec<u8>, packer: &mut Packer) -> Result<(Encoded, Vec<u8>)> {
        let file = self.kind.replace_companion(&mut self.asset, file, packer)?;
        Ok((packer.encode(&self.asset)?, file))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        Box::new(self.asset)
    }

    #[cfg(feature = "unpack")]
    fn compare(self: Box<Self>, new: Box<dyn Any>, files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        let Ok(new) = new.downcast() else { return Ok(None) };
        self.kind.compare([self.asset, *new], files)
    }
}
