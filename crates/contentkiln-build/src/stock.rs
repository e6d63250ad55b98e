//! The asset kinds that come with the pipeline, and what stands in for those whose features are off.

use std::path::Path;

use crate::data::PassThroughProcessor;
use crate::diagnostic::needs_feature;
use crate::extend::{AnyImporter, Data};
use crate::{Context, Pipeline, Processor, Result};

struct Feature {
    name: &'static str,
    /// `None` if the feature is off.
    register: Option<fn(&mut Pipeline)>,
    /// Of the files that its importers take.
    extensions: &'static [&'static str],
}

macro_rules! feature {
    ($name:literal, [$($module:ident),*], $extensions:expr) => {
        Feature {
            name: $name,
            #[cfg(feature = $name)]
            register: Some(|_pipeline| { $(crate::$module::register(_pipeline);)* }),
            #[cfg(not(feature = $name))]
            register: None,
            extensions: &$extensions,
        }
    };
}

const FEATURES: &[Feature] = &[
    feature!("font", [font], ["spritefont"]),
    feature!("audio", [audio], ["wav", "ogg", "mp3", "wma", "flac", "aiff", "aif"]),
    feature!(
        "vehicle",
        [vehicle],
        ["truck", "car", "load", "trailer", "airplane", "boat", "train", "fixed", "machine", "addonpart"]
    ),
    feature!("video", [video], ["wmv", "mp4", "ogv"]),
    feature!("model", [model], ["fbx", "x", "obj", "gltf", "glb", "dae", "3ds"]),
    feature!("level", [level], ["lvl"]),
    feature!("terrain", [terrain], []),
    feature!("sprite-sheet", [aseprite, sprite_sheet], ["ase", "aseprite", "sprites"]),
    feature!("tile-map", [tile_map], ["ldtk", "tmj", "tmx"]),
    feature!("effect", [effect], ["fx"]),
    feature!("libraries", [], []),
];

pub(crate) fn add_to(pipeline: &mut Pipeline) {
    crate::data::register(pipeline);
    crate::texture::register(pipeline);
    for Feature { name, register, extensions } in FEATURES {
        match register {
            Some(register) => register(pipeline),
            None => pipeline.add_left_out(LeftOut { feature: name, extensions }),
        }
    }
    #[cfg(feature = "unpack")]
    {
        crate::stardew::register(pipeline);
        crate::terraria::register(pipeline);
    }
}

/// For a name of an importer or a processor that is not known.
pub(crate) fn hint_of_features() -> Option<String> {
    let off: Vec<_> = FEATURES.iter().filter(|feature| feature.register.is_none()).map(|it| it.name).collect();
    let hint = format!("it may need one of the features of contentkiln-build that are off: {}", off.join(", "));
    (!off.is_empty()).then_some(hint)
}

/// Refuses a kind's files by name. With no importer for them, a build of a folder would leave them out.
pub(crate) struct LeftOut {
    feature: &'static str,
    extensions: &'static [&'static str],
}

impl AnyImporter for LeftOut {
    fn name(&self) -> &'static str {
        self.feature
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn default_processor(&self) -> &'static str {
        PassThroughProcessor::NAME
    }

    fn version(&self) -> u32 {
        0
    }

    fn run(&self, _: &mut Context) -> Result<Data> {
        Err(needs_feature(self.feature).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_feature_lists_the_extensions_of_its_importers() {
        for Feature { name, register, extensions } in FEATURES {
            let Some(register) = register else { continue };
            let mut pipeline = Pipeline::default();
            let before = pipeline.extensions().count();
            register(&mut pipeline);
            let (mut added, mut listed) = (Vec::from_iter(pipeline.extensions().skip(before)), extensions.to_vec());
            added.sort();
            listed.sort();
            assert_eq!(added, listed, "{name}");
        }
    }
}
