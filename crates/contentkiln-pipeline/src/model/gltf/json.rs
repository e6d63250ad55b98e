//! The part of glTF 2.0's JSON that a model is made from.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

macro_rules! objects {
    ($($name:ident { $($field:ident: $ty:ty),+ $(,)? })+) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $(pub(super) $field: $ty),+
        }
    )+};
}

objects! {
    Header { asset: Asset, extensions_required: Vec<String> }
    Asset { version: String }
    Root {
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<IgnoredAny>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    Scene { nodes: Vec<usize> }
    Node {
        name: String,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    }
    Mesh { name: String, primitives: Vec<Primitive> }
    Primitive { attributes: HashMap<String, usize>, indices: Option<usize>, material: Option<usize>, mode: Option<u32>, targets: Vec<IgnoredAny> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Material { pbr_metallic_roughness: Pbr, emissive_factor: [f32; 3], emissive_texture: Option<TextureUse>, alpha_mode: String }
    Pbr { base_color_factor: Option<[f32; 4]>, base_color_texture: Option<TextureUse> }
    TextureUse { index: usize, tex_coord: usize, extensions: serde_json::Map<String, serde_json::Value> }
    Texture { source: Option<usize> }
    Image { uri: Option<String>, buffer_view: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Buffer { uri: Option<String> }
}
