//! What loading a whole project in the background costs the game's thread in each frame.
//!
//! `cargo bench -p contentkiln --bench manager -- FOLDER` loads the built benchmark project in
//! `FOLDER`. Without one, it loads textures that it makes up.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use contentkiln::assets::{SoundEffect, Texture2D};
use contentkiln::manager::{ContentManager, Outcome};
use contentkiln::math::{Rectangle, Vector2};
use contentkiln::xnb;

const FRAME: Duration = Duration::from_micros(16_667);
const BUDGET: Duration = Duration::from_micros(500);
const RUNS: usize = 5;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let given = env::args().skip(1).find(|argument| !argument.starts_with('-')).map(PathBuf::from);
    let folder = given.filter(|folder| folder.is_dir()).unwrap_or_else(|| make_up_textures(scratch.path()));
    let name = |file: &PathBuf| file.strip_prefix(&folder).unwrap().with_extension("").to_str().unwrap().to_owned();
    let names: Vec<_> = test_support::files_under(&folder, ".xnb").iter().map(name).collect();

    println!("{} assets in {}", names.len(), folder.display());
    println!("{:>8} {:>12} {:>14} {:>14}", "frames", "asking", "median update", "worst update");
    for _ in 0..RUNS {
        let mut content = ContentManager::new(&folder);
        let start = Instant::now();
        names.iter().for_each(|name| ask_for(&mut content, name));
        let asking = start.elapsed();

        let (mut updates, mut loaded) = (Vec::new(), 0);
        while !content.progress().is_done() {
            thread::sleep(FRAME);
            let start = Instant::now();
            for event in content.update(BUDGET) {
                assert_eq!(event.outcome, Outcome::Loaded);
                loaded += 1;
            }
            updates.push(start.elapsed());
        }
        assert_eq!(loaded, names.len());
        updates.sort();
        let (frames, median, worst) = (updates.len(), updates[updates.len() / 2], updates[updates.len() - 1]);
        println!("{frames:>8} {asking:>12.1?} {median:>14.1?} {worst:>14.1?}");
    }
}

/// The project's tables take turns at five types.
fn ask_for(content: &mut ContentManager, name: &str) {
    match name.rsplit_once("table").and_then(|(_, number)| number.parse::<u32>().ok()).map(|number| number % 5) {
        Some(0) => _ = content.load_in_background::<HashMap<String, String>>(name),
        Some(1) => _ = content.load_in_background::<Box<[Vector2]>>(name),
        Some(2) => _ = content.load_in_background::<Box<[i32]>>(name),
        Some(3) => _ = content.load_in_background::<HashMap<String, Rectangle>>(name),
        Some(_) => _ = content.load_in_background::<Vec<String>>(name),
        None if name.starts_with("sounds") => _ = content.load_in_background::<SoundEffect>(name),
        None => _ = content.load_in_background::<Texture2D>(name),
    }
}

fn make_up_textures(folder: &Path) -> PathBuf {
    let file = xnb::to_bytes(&Texture2D::from_rgba8(256, 256, vec![128; 256 * 256 * 4])).unwrap();
    (0..470).for_each(|number| test_support::write(folder.join(format!("sprite{number}.xnb")), &file));
    folder.to_owned()
}
