//! Twins of the typed traits, for the pipeline's lists.

use std::any::{Any, TypeId, type_name};
use std::path::Path;

use contentkiln::schema::{Schema, TypeRef};

use super::{Importer, Output, Processor, Settings, Xnb};
use crate::project::Parameter;
use crate::{Context, Diagnostic, Result};

/// What an importer made.
pub(crate) struct Data {
    value: Box<dyn Any>,
    type_name: &'static str,
}

impl Data {
    pub(crate) fn new<T: 'static>(value: T) -> Self {
        Self { value: Box::new(value), type_name: type_name::<T>() }
    }

    pub(crate) fn id(&self) -> TypeId {
        (*self.value).type_id()
    }

    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }

    pub(crate) fn take<T: 'static>(self) -> Result<T> {
        let short =
            |name: &'static str| if name.contains('<') { name } else { name.rsplit("::").next().unwrap_or(name) };
        self.value.downcast().map(|value| *value).map_err(|_| {
            let (made, wanted) = (short(self.type_name), short(type_name::<T>()));
            if TypeId::of::<T>() == TypeId::of::<Xnb>() {
                return Diagnostic::error(format!("the importer makes `{made}`, which cannot be written as it is"))
                    .with_code("wrong-processor")
                    .with_hint("name a processor, or add a type of your own with `Pipeline::add_type`");
            }
            Diagnostic::error(format!("the importer makes `{made}`, but the processor needs `{wanted}`"))
                .with_code("wrong-processor")
                .with_hint("an `/importer` or `/processor` line holds for all items after it, until the next one")
        })
    }
}

pub(crate) trait AnyImporter: Send + Sync {
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];
    fn recognises(&self, source: &Path) -> bool;
    fn default_processor(&self) -> &'static str;
    fn version(&self) -> u32;
    fn run(&self, context: &mut Context) -> Result<Data>;

    /// The type that it makes, if that is known.
    fn makes(&self) -> Option<TypeId> {
        None
    }
}

impl<I: Importer> AnyImporter for I {
    fn name(&self) -> &'static str {
        I::NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        I::EXTENSIONS
    }

    fn recognises(&self, source: &Path) -> bool {
        Importer::recognises(self, source)
    }

    fn default_processor(&self) -> &'static str {
        I::DEFAULT_PROCESSOR
    }

    fn version(&self) -> u32 {
        I::VERSION
    }

    fn run(&self, context: &mut Context) -> Result<Data> {
        self.import(context).map(Data::new)
    }

    fn makes(&self) -> Option<TypeId> {
        Some(TypeId::of::<I::Output>())
    }
}

pub(crate) trait AnyProcessor: Send + Sync {
    fn name(&self) -> &'static str;
    fn version(&self) -> u32;
    /// The type of its assets and what Rust calls that, unless it varies.
    fn output(&self, schema: &Schema) -> Option<(TypeRef, &'static str)>;
    fn settings(&self, parameters: &[Parameter]) -> Settings;
    fn run(&self, data: Data, settings: &Settings, context: &mut Context) -> Result<Xnb>;

    fn is_listed(&self) -> bool {
        true
    }

    /// The type that it needs, if that is known.
    fn needs(&self) -> Option<TypeId> {
        None
    }
}

impl<P: Processor> AnyProcessor for P {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn version(&self) -> u32 {
        P::VERSION
    }

    fn output(&self, schema: &Schema) -> Option<(TypeRef, &'static str)> {
        Some((<P::Output as Output>::asset_type(schema)?, type_name::<P::Output>()))
    }

    fn settings(&self, parameters: &[Parameter]) -> Settings {
        Settings::fill::<P::Settings>(P::NAME, parameters)
    }

    fn run(&self, data: Data, settings: &Settings, context: &mut Context) -> Result<Xnb> {
        let input = context.pipeline().convert::<P::Input>(data, context)?;
        context.begin_processing();
        self.process(input, settings.get()?, context)?.into_xnb(context)
    }

    fn is_listed(&self) -> bool {
        P::IS_LISTED
    }

    fn needs(&self) -> Option<TypeId> {
        Some(TypeId::of::<P::Input>())
    }
}
