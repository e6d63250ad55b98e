//! Each step of building a texture, in pixels a second.

use contentkiln::assets::SurfaceFormat::{self, Astc4X4Rgba, Bgra4444, Dxt1, Dxt5, Rgba8Etc2};
use contentkiln_pipeline::texture::{Bitmap, TextureContent};
use divan::Bencher;
use divan::counter::ItemsCount;

fn main() {
    // One thread, so that the figures compare across machines.
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    divan::main();
}

/// Grainy gradients inside a disc with a soft edge.
fn picture(side: u32) -> Bitmap {
    let pixel = |index: u32| {
        let (x, y, middle) = (index % side, index / side, f64::from(side / 2));
        let grain = (x / 2 * 7919 + y / 2 * 104_729).wrapping_mul(2_654_435_761) >> 29;
        let inside = middle * 1.3 - (f64::from(x) - middle).hypot(f64::from(y) - middle);
        let [r, g, b] = [x, y, (x + y) / 2].map(|along| (along * 240 / side + grain) as u8);
        [r, g, b, (inside * 40.0) as u8]
    };
    Bitmap::new(side, side, (0..side * side).map(pixel).collect()).unwrap()
}

fn with_picture<R>(bencher: Bencher, side: u32, work: impl Fn(Bitmap) -> R + Sync) {
    let picture = picture(side);
    bencher.counter(ItemsCount::new(side * side)).with_inputs(|| picture.clone()).bench_values(work);
}

#[divan::bench(sample_count = 20)]
fn decode_png(bencher: Bencher) {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1024, 1024);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(picture(1024).pixels().as_flattened()).unwrap();
    bencher.counter(ItemsCount::new(1024 * 1024_u32)).bench(|| TextureContent::decode(&file).unwrap());
}

#[divan::bench(sample_count = 20)]
fn premultiply(bencher: Bencher) {
    with_picture(bencher, 1024, |mut picture| {
        picture.premultiply();
        picture
    });
}

/// A power of two is averaged, and an odd size goes through Catmull-Rom.
#[divan::bench(args = [1024, 1023], sample_count = 20)]
fn mipmaps(bencher: Bencher, side: u32) {
    with_picture(bencher, side, |picture| picture.mipmaps());
}

#[divan::bench(args = [Bgra4444, Dxt1, Dxt5, Rgba8Etc2, Astc4X4Rgba], sample_count = 5)]
fn encode(bencher: Bencher, format: SurfaceFormat) {
    with_picture(bencher, 1024, |picture| picture.encode(format).unwrap());
}
