//! Reading a file for the asset server, and asking it for the files that this one refers to.

use std::any::{TypeId, type_name};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_asset::io::{AssetReaderError, AssetSourceId, Reader};
use bevy_asset::{AssetLoader, AssetPath, AssetServer, AssetServerMode, LoadContext, UntypedHandle};
use bevy_ecs::resource::Resource;
use bevy_reflect::TypePath;
use contentkiln::manager::{Decoded, Reference};
use contentkiln::{Asset, Error, Registry, Result};

use crate::Kiln;

/// For each `T` that the app has added, the type `Kiln<T>`. All its loaders share them.
#[derive(Resource, Clone, Default)]
pub(crate) struct AddedTypes(Arc<Mutex<HashMap<TypeId, TypeId>>>);

impl AddedTypes {
    /// Whether it is new.
    pub(crate) fn add(&self, content: TypeId, wrapped: TypeId) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(content, wrapped).is_none()
    }

    fn wrapped(&self, reference: &Reference) -> Result<TypeId> {
        let types = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        types.get(&reference.asset_type()).copied().ok_or_else(|| {
            Error::new(format!("`{}` has a type that the app has not added", reference.name()))
                .with_hint(format!("call `add_content::<{}>()`", reference.type_name()))
        })
    }
}

/// It claims no extension, so `.ron` and `.json` stay free for other loaders. Bevy chooses it by the handle's type.
pub(crate) struct Loader<T> {
    /// To see which files exist. A `LoadContext` can only tell by making them dependencies of the reading itself,
    /// which would reload an asset with each one that it refers to.
    server: AssetServer,
    types: AddedTypes,
    registry: Registry,
    asset: PhantomData<fn() -> T>,
}

impl<T> Loader<T> {
    pub(crate) fn new(server: AssetServer, types: AddedTypes, registry: Registry) -> Self {
        Self { server, types, registry, asset: PhantomData }
    }

    async fn request(&self, reference: &Reference, context: &mut LoadContext<'_>) -> Result<UntypedHandle> {
        let (ty, source) = (self.types.wrapped(reference)?, context.path().source().clone_owned());
        // Built files lead only to built files, so a shipped game searches for nothing.
        let is_built = context.path().path().extension().is_some_and(|it| it.eq_ignore_ascii_case("xnb"));
        let mut found = Vec::new();
        for file in if is_built { Vec::new() } else { reference.source_files() } {
            if self.exists(&source, &file).await? {
                found.push(file);
            }
        }
        if let [one, other, ..] = found.as_slice() {
            let error = Error::new(format!("there are both `{one}` and `{other}`"));
            return Err(error.with_hint("remove or rename one, since an edit to it would not show"));
        }
        let file = found.pop().unwrap_or_else(|| reference.built_file());
        Ok(context.load_builder().load_erased(ty, AssetPath::from_path_buf(file.into()).with_source(source)))
    }

    async fn exists(&self, source: &AssetSourceId<'_>, file: &str) -> Result<bool> {
        let source = self.server.get_source(source).map_err(unreadable)?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().map_err(unreadable)?,
        };
        match reader.read(Path::new(file)).await {
            Ok(_) => Ok(true),
            Err(AssetReaderError::NotFound(_)) => Ok(false),
            Err(error) => Err(unreadable(error)),
        }
    }
}

impl<T: Asset> AssetLoader for Loader<T> {
    type Asset = Kiln<T>;
    type Settings = ();
    type Error = Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Kiln<T>> {
        let path = context.path().path().to_string_lossy().into_owned();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(unreadable)?;
        let decoded = Decoded::read(&path, &bytes, &self.registry)?;
        decoded.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));

        let mut references = HashMap::new();
        for reference in &decoded.references {
            let handle = self.request(reference, context).await.map_err(|error| reference.blame(error))?;
            references.insert((reference.name().to_owned(), reference.asset_type()), handle);
        }
        Ok(Kiln { asset: decoded.asset, path, references })
    }
}

impl<T: 'static> TypePath for Loader<T> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}

fn unreadable(cause: impl ToString) -> Error {
    Error::new(cause.to_string())
}
