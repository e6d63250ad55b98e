//! The least that a build of the benchmark project can cost: decoding its sources on all cores, and
//! writing as many bytes as a build does. Run it in the project's folder: `floor OUTPUT_DIR`.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Mutex;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let output_dir = std::env::args().nth(1).ok_or("name an output folder")?;
    fs::create_dir_all(&output_dir)?;
    let project = fs::read_to_string("Content.mgcb")?;
    let item = |block: &str| Some((block.rsplit_once("/build:")?.1.trim().to_owned(), block.contains("Mipmaps=True")));
    let mut items: Vec<_> = project.split("#begin").filter_map(item).collect();
    items.sort_by_cached_key(|(source, _)| fs::metadata(source).map_or(0, |about| about.len()));
    let queue = Mutex::new(items.into_iter().rev().enumerate());
    let next = || queue.lock().ok()?.next();
    let work = || {
        let mut pixels = Vec::new();
        std::iter::from_fn(next).try_for_each(|(number, (source, has_mips))| {
            convert(&source, has_mips, &Path::new(&output_dir).join(number.to_string()), &mut pixels)
        })
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..std::thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a thread panicked")?)
    })
}

fn convert(source: &str, has_mips: bool, output: &Path, pixels: &mut Vec<u8>) -> Result<()> {
    let (file, mut output) = (fs::read(source)?, File::create(output)?);
    if !source.ends_with(".png") {
        return Ok(output.write_all(&file)?);
    }
    let mut png = png::Decoder::new(Cursor::new(file)).read_info()?;
    let size = png.info().width as usize * png.info().height as usize * 4;
    pixels.resize(pixels.len().max(size), 0);
    png.next_frame(pixels)?;
    output.write_all(&pixels[..size])?;
    Ok(output.write_all(&pixels[..if has_mips { size / 3 } else { 0 }])?)
}
