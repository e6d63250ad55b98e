//! XNB files, read as stock assets, as derived types and as whatever they name.
#![no_main]

use std::sync::LazyLock;

use contentkiln::assets::{Effect, Level, Model, Song, SoundEffect, SpriteFont, Terrain, Texture2D};
use contentkiln::assets::{Texture3D, TextureCube, Video};
use contentkiln::xnb::{self, Compression, Container, Encoded};
use contentkiln::{Asset, Document};
use contentkiln_fuzz::game::{self, GAME_LIB, REGISTRY, Visitor};
use contentkiln_fuzz::seeds;
use contentkiln_pipeline::Pipeline;
use contentkiln_pipeline::kind::Inspector;
use test_support::{files_under, read, repository};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| run(file));

fn plant() {
    let mut files = seeds::files(".xnb");
    files.extend(files_under(&repository("crates/contentkiln/tests"), ".xnb").iter().map(read));
    files.retain(|file| file.len() < 16 << 10);
    let packed: Vec<_> = files.iter().step_by(10).filter_map(|file| repack(file, Compression::Lzx)).collect();
    seeds::plant("xnb", files.iter().chain(&packed));
}

fn repack(file: &[u8], compression: Compression) -> Option<Vec<u8>> {
    let Container { mut target, payload, .. } = Container::open(file).ok()?;
    target.compression = compression;
    Some(Encoded::from_payload(&target, payload.into_owned()).ok()?.to_vec())
}

fn run(file: &[u8]) {
    // Unpacked once, and not for each type.
    let Some(file) = repack(file, Compression::None) else { return };
    let Ok(container) = Container::open(&file) else { return };
    let schema = game::schema(&GAME_LIB);
    if let Ok(document) = xnb::decode_dynamic(&container, &schema) {
        _ = xnb::encode_dynamic(&document, &schema, &container.target, container.readers().ok().as_deref());
    }
    _ = game::unpack(&container, &schema);
    if let Ok(texture) = xnb::from_bytes::<Texture2D>(&file) {
        _ = texture.to_rgba8(0);
    }
    if let Ok(model) = xnb::from_bytes::<Document<Model>>(&file) {
        _ = contentkiln_pipeline::model::to_glb(&model);
    }
    if let Ok(built) = xnb::from_bytes(&file) {
        contentkiln_fuzz::animation::play(&built);
    }
    // Some kinds, such as Terraria's fonts, have no public type.
    static INSPECTOR: LazyLock<Inspector> = LazyLock::new(|| Pipeline::default().inspector(&[]).unwrap());
    _ = INSPECTOR.preview(&file);
    let mut load = Load(&file);
    load.visit::<Effect>();
    load.visit::<Level>();
    load.visit::<Song>();
    load.visit::<SoundEffect>();
    load.visit::<SpriteFont>();
    load.visit::<Terrain>();
    load.visit::<Texture3D>();
    load.visit::<TextureCube>();
    load.visit::<Video>();
    game::each_type(&file, &mut load);
}

struct Load<'a>(&'a [u8]);

impl Visitor for Load<'_> {
    fn visit<A: Asset>(&mut self) {
        _ = xnb::decode::<A>(self.0, &REGISTRY);
    }
}
