//! `kiln info`, `unpack` and `pack`.

mod animation;
mod bad_input;
mod blender;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod diff;
mod foreign;
mod kinds;
mod limits;
mod maps;
mod models;
mod mods;
mod odd_files;
mod places;
mod round_trips;
mod saves;
mod songs;
mod sounds;
mod terraria;
mod textures;
mod wave_banks;

use contentkiln::Asset;
use contentkiln::xnb::{self, Container};
use contentkiln_pipeline::texture::{Bitmap, TextureContent};

use crate::common::Scratch;

fn payload(file: &[u8]) -> Vec<u8> {
    Container::open(file).unwrap().payload.into_owned()
}

/// A scratch folder in which `file` is `a.xnb`, unpacked into `edit`.
fn unpacked(file: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.xnb", file).kiln("unpack a.xnb --out edit").expect(0, &[]);
    scratch
}

fn unpacked_asset<A: Asset>(asset: &A) -> Scratch {
    unpacked(xnb::to_bytes(asset).unwrap())
}

#[track_caller]
fn repacked<A: Asset>(scratch: &Scratch) -> A {
    scratch.kiln("pack edit --out new").expect(0, &[]);
    scratch.load("new/a.xnb")
}

fn picture(scratch: &Scratch, name: &str) -> Bitmap {
    TextureContent::decode(&scratch.read(name)).unwrap().into_bitmap().unwrap()
}

fn paint(scratch: &Scratch, name: &str, change: impl FnOnce(&mut [[u8; 4]])) {
    let mut picture = picture(scratch, name);
    change(picture.pixels_mut());
    scratch.write(name, common::png(picture.width(), picture.height(), picture.pixels()));
}
