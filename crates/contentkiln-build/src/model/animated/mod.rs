//! Models that keep their skeleton and their clips.
//!
//! Every mesh gets a skin, so one effect draws them all: a rigid mesh is one whose vertices follow a single bone.

mod batch;
mod glb;
mod kind;
mod process;
mod scene;

pub use process::AnimatedModelProcessor;
pub use scene::AnimatedScene;

use super::import::read_for;
use super::scene::{Purpose, Scene};
use crate::Pipeline;

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(kind::AnimatedModelKind).add_processor(AnimatedModelProcessor);
    // An importer does not know its processor, and reads a file as a `Model` needs it. So the file is read again.
    pipeline.add_conversion(|_: Scene, context| {
        let mut scene = AnimatedScene::new(read_for(Purpose::AnimatedModel, context)?)?;
        scene.source.warnings.report(context);
        Ok(scene)
    });
}
