//! FBX, OBJ, glTF, Collada, 3DS and DirectX `.x` files become XNA's `Model`, and a `Model` becomes GLB.
//! [`AnimatedModelProcessor`] keeps their animations too.
//!
//! A processor of your own can let the stock one do the work and then add to the result:
//!
//! ```
//! use contentkiln::{Document, assets::Model, xnb::AnyValue};
//! use contentkiln_build::model::{ModelProcessor, ModelSettings, Scene};
//! use contentkiln_build::{Context, Processor, Result};
//!
//! struct NamedModelProcessor;
//!
//! impl Processor for NamedModelProcessor {
//!     const NAME: &str = "NamedModelProcessor";
//!     type Input = Scene;
//!     type Settings = ModelSettings;
//!     type Output = Document<Model>;
//!
//!     fn process(&self, scene: Scene, settings: &ModelSettings, context: &mut Context) -> Result<Self::Output> {
//!         let mut model = ModelProcessor.process(scene, settings, context)?;
//!         model.tag = Some(AnyValue::new(&context.asset_name().to_owned())?);
//!         Ok(model)
//!     }
//! }
//! ```

mod animated;
mod channels;
mod collada;
#[cfg(feature = "unpack")]
mod diff;
mod embedded;
#[cfg(feature = "fbx")]
mod fbx;
mod frames;
mod glb;
pub(crate) mod glb_file;
mod gltf;
mod hierarchy;
mod import;
mod job;
mod kind;
mod materials;
mod max3ds;
mod motion;
mod obj;
mod process;
mod reorder;
mod scene;
mod settings;
mod skeleton;
mod surface;
mod triangulate;
mod warning;
mod x;

pub use animated::{AnimatedModelProcessor, AnimatedScene};
pub use glb::to_glb;
pub use process::ModelProcessor;
pub use scene::Scene;
pub use settings::{DefaultEffect, ModelSettings};

use crate::Pipeline;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/models.md")]
struct Manual;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    animated::register(pipeline);
    import::add_importers(pipeline);
    pipeline.add_importer(embedded::ModelImagesImporter).add_processor(embedded::ModelImageProcessor);
    pipeline.add_processor(ModelProcessor);
}
