//! Building a sheet of 2,000 different pictures, from their PNG files to its `.xnb`.

use contentkiln::assets::SpriteSheet;
use contentkiln::xnb;
use contentkiln_pipeline::{Options, Pipeline, Project};
use divan::Bencher;
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

const SPRITES: u32 = 2000;

fn main() {
    divan::main();
}

/// Pictures of 8 to 64 pixels a side.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join("Content.mgcb"), "/outputDir:bin\n/build:sheet.sprites");
    test_support::write(folder.path().join("sheet.sprites"), r#"{"folder": "."}"#);
    for number in 0..SPRITES {
        let [width, height, red, green, ..] = *blake3::hash(&number.to_le_bytes()).as_bytes();
        let [width, height] = [width, height].map(|side| 8 + u32::from(side) % 57);
        let picture = RgbaImage::from_fn(width, height, |x, y| Rgba([red, green, (x * y) as u8, 255]));
        picture.save(folder.path().join(format!("{number}.png"))).unwrap();
    }
    folder
}

#[divan::bench(sample_count = 10)]
fn build_sheet(bencher: Bencher) {
    let (folder, mut options) = (project(), Options::default());
    options.rebuild = true;
    bencher.bench(|| assert!(Pipeline::default().build(&Project::open(folder.path()).unwrap(), &options).is_success()));

    let SpriteSheet { texture, frames, .. } =
        xnb::from_bytes(&test_support::read(folder.path().join("bin/sheet.xnb"))).unwrap();
    let used: i32 = frames.iter().map(|frame| frame.source.width * frame.source.height).sum();
    let share = f64::from(used) / f64::from(texture.width * texture.height);
    eprintln!("\nThe pictures fill {:.1}% of {} by {} pixels.", 100.0 * share, texture.width, texture.height);
    assert!(frames.len() == SPRITES as usize && share >= 0.85);
}
