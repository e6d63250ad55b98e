//! The keywords of `.addonpart` files. An `index` counts the rows of the vehicle that takes the part.

use super::prelude::*;
use super::{Flare, Flare2, Flexbody, ForSet, MaterialKind, Prop, SetManagedMaterialsOptions, Side};

keywords!(
    Prop,
    Flexbody,
    ForSet,
    Flare,
    Flare2,
    SetManagedMaterialsOptions,
    PartMaterial,
    PartName,
    PartDescription,
    PartGuid,
    PartFileName,
    UnwantedProp,
    UnwantedFlexbody,
    UnwantedFlare,
    UnwantedExhaust,
    UnwantedMaterial,
    TweakNode,
    TweakCinecam,
    TweakWheel,
    TweakProp,
    TweakFlexbody,
    TweakMaterial,
);

section! {
    /// A managed material. Unlike in a vehicle, the specular texture comes before the damaged one.
    pub struct PartMaterial: Keyword::section("managedmaterials") {
        name: String, kind: MaterialKind, diffuse: String as Texture,
        specular: String as Texture = "-".into(), damaged: String as Texture = "-".into(),
    }

    /// The name that players see.
    pub struct PartName: Keyword::directive("addonpart_name") { name: String }

    /// The text that players see.
    pub struct PartDescription: Keyword::directive("addonpart_description") { text: String }

    /// The `guid` of a vehicle that takes the part, in either letter case.
    pub struct PartGuid: Keyword::directive("addonpart_guid") { guid: String }

    /// The file of a vehicle that takes the part, in either letter case.
    pub struct PartFileName: Keyword::directive("addonpart_filename") { file: String }

    /// Removes a prop.
    pub struct UnwantedProp: Keyword::directive("addonpart_unwanted_prop") { index: i32 }

    /// Removes a flexbody.
    pub struct UnwantedFlexbody: Keyword::directive("addonpart_unwanted_flexbody") { index: i32 }

    /// Removes a flare.
    pub struct UnwantedFlare: Keyword::directive("addonpart_unwanted_flare") { index: i32 }

    /// Removes an exhaust.
    pub struct UnwantedExhaust: Keyword::directive("addonpart_unwanted_exhaust") { index: i32 }

    /// Removes a managed material.
    pub struct UnwantedMaterial: Keyword::directive("addonpart_unwanted_managedmaterial") { name: String }

    /// Moves a node.
    pub struct TweakNode: Keyword::directive("addonpart_tweak_node") { index: i32, position: Vector3 }

    /// Moves a cinecam.
    pub struct TweakCinecam: Keyword::directive("addonpart_tweak_cinecam") { index: i32, position: Vector3 }

    /// Changes a wheel. The media are meshes or materials, as that kind of wheel has them.
    pub struct TweakWheel: Keyword::directive("addonpart_tweak_wheel") {
        index: i32, media: Media, second_media: Media = Media::default(), side: Option<Side> = None,
        tyre_radius: Option<f32> = None, rim_radius: Option<f32> = None,
    }

    /// Changes a prop.
    pub struct TweakProp: Keyword::directive("addonpart_tweak_prop") {
        index: i32, offset: Vector3, rotation: Vector3, mesh: String as Mesh,
        second_media: Media = Media::default(),
    }

    /// Changes a flexbody.
    pub struct TweakFlexbody: Keyword::directive("addonpart_tweak_flexbody") {
        index: i32, offset: Vector3, rotation: Vector3, mesh: String as Mesh,
    }

    /// Changes a managed material.
    pub struct TweakMaterial: Keyword::directive("addonpart_tweak_managedmaterial") {
        name: String, kind: MaterialKind, textures: Vec<String> as Texture,
    }
}

/// The name of a mesh if it ends in `.mesh`, and otherwise of a material.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Media(pub String);

impl Token for Media {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        use crate::ResourceKind::{Material, Mesh};
        fields.resource(if text.ends_with(b".mesh") { Mesh } else { Material });
        Self(String::read(text, fields))
    }

    fn write(&self) -> Value {
        Value::Text(self.0.clone())
    }
}
