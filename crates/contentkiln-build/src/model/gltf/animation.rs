//! glTF's animations, whose samplers are tracks as they stand.

use contentkiln::assets::{BoneProperty, Interpolation, Track};
use contentkiln::math::Vector4;
use contentkiln_support::text::clip;

use super::accessor::Accessor;
use super::file::{File, item, parse};
use super::json::{Animation, Sampler};
use crate::model::scene::Scene;
use crate::model::warning;
use crate::{Diagnostic, Result};

/// `places` are those of each of the file's nodes among the scene's.
pub(super) fn read(file: &File, places: &[Vec<usize>], scene: &mut Scene) -> Result<()> {
    for text in &file.root.animations {
        let Animation { name, channels, samplers } = parse(text.get(), true)?;
        let mut tracks = Vec::new();
        for channel in channels {
            let (node, property) = match (channel.target.node, channel.target.path.as_str()) {
                (Some(node), "translation") => (node, BoneProperty::Translation),
                (Some(node), "rotation") => (node, BoneProperty::Rotation),
                (Some(node), "scale") => (node, BoneProperty::Scale),
                _ => {
                    scene.warnings.add(warning::other_animations());
                    continue;
                }
            };
            let sampler = item(&samplers, channel.sampler, "sampler")?;
            for &place in item(places, node, "node")? {
                tracks.push(track(file, sampler, place, property, scene)?);
            }
        }
        scene.add_clip(&name, tracks, None)?;
    }
    Ok(())
}

fn track(file: &File, sampler: &Sampler, node: usize, property: BoneProperty, scene: &mut Scene) -> Result<Track> {
    let interpolation = match sampler.interpolation.as_deref() {
        Some("STEP") => Interpolation::Step,
        Some("LINEAR") | None => Interpolation::Linear,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(Diagnostic::error(format!("`{}` is not an interpolation of glTF", clip(other)))),
    };
    let Sampler { input, output, .. } = *sampler;
    let count = |accessor| item(&file.root.accessors, accessor, "accessor").map(|accessor| accessor.count);
    let (keys, values) = (count(input)?, count(output)?);
    scene.reserve_keys(keys)?;
    let needed = keys * interpolation.values_per_key();
    if values != needed {
        let problem = format!("accessor {output} has {values} values, and the keys in accessor {input} need {needed}");
        return Err(Diagnostic::error(problem));
    }
    let vector = |numbers: [f64; 4]| Vector4::from(numbers.map(|number| number as f32));
    let values = match property {
        BoneProperty::Rotation => Accessor::open(file, output)?.all(vector),
        _ => Accessor::open(file, output)?.all(|[x, y, z]| vector([x, y, z, 0.0])),
    };
    let times = Accessor::open(file, input)?.all(|[time]| time as f32);
    Ok(Track { bone: node as u32, property, interpolation, times, values })
}
