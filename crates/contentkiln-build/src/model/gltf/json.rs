//! The part of glTF 2.0's JSON that a model is made from.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty),+ $(,)? })+) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* pub(super) $field: $ty),+
        }
    )+};
}

objects! {
    Header { asset: Asset, extensions_required: Vec<String> }
    Asset { version: String, generator: serde_json::Value }
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        /// Each is an `Animation`, and is parsed only for an animated model.
        animations: Vec<Box<RawValue>>,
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
        camera: Option<IgnoredAny>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    }
    Mesh { name: String, primitives: Vec<Primitive> }
    Primitive { attributes: HashMap<String, usize>, indices: Option<usize>, material: Option<usize>, mode: Option<u32>, targets: Vec<IgnoredAny> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Sampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Sampler { input: usize, output: usize, interpolation: Option<String> }
    Material {
        name: Option<Box<RawValue>>,
        pbr_metallic_roughness: Pbr,
        emissive_factor: [f32; 3],
        emissive_texture: Option<IgnoredAny>,
        normal_texture: Option<IgnoredAny>,
        occlusion_texture: Option<IgnoredAny>,
        alpha_mode: String,
        extensions: MaterialExtensions,
    }
    Pbr {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<IgnoredAny>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        specular_glossiness_texture: Option<IgnoredAny>,
    }
    TextureUse { index: usize, tex_coord: usize, extensions: TextureUseExtensions }
    TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    Texture { source: Option<usize>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "MSFT_texture_dds")]
        dds: TextureSource,
    }
    TextureSource { source: Option<usize> }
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
