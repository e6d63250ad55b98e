//! The scripted run: it pauses, finishes the level, flies over the island, and uses the console and the options.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use crate::Result;
use crate::input::{Input, Key};

pub(crate) const STEP: Duration = Duration::from_nanos(16_666_667);

/// The frames in which each key is down.
const KEYS: &[(Range<u32>, Key)] = &[
    (100..101, Key::Enter),
    (150..151, Key::Escape),
    (180..181, Key::Enter),
    (200..730, Key::Right),
    (255..256, Key::Space),
    (322..323, Key::Space),
    (382..383, Key::Space),
    (435..436, Key::Space),
    (478..479, Key::Space),
    (525..526, Key::Space),
    (750..751, Key::Enter),
    (810..811, Key::Down),
    (820..821, Key::Enter),
    (1000..1001, Key::F1),
    (1020..1021, Key::Enter),
    (1030..1031, Key::Enter),
    (1040..1041, Key::Enter),
    (1060..1061, Key::F1),
    (1075..1150, Key::W),
    (1075..1095, Key::Left),
    (1160..1161, Key::Escape),
    (1180..1181, Key::Down),
    (1190..1191, Key::Enter),
    (1255..1256, Key::Down),
    (1260..1261, Key::Down),
    (1265..1266, Key::Enter),
    (1270..1271, Key::Right),
];
const TYPING: &[(u32, &str)] = &[(1015, "help"), (1025, "stats"), (1035, "gravty 0.5")];

pub(crate) fn input(frame: u32) -> Input {
    let down = KEYS.iter().filter(|(frames, _)| frames.contains(&frame));
    Input {
        held: down.clone().map(|&(_, key)| key).collect(),
        pressed: down.filter(|(frames, _)| frames.start == frame).map(|&(_, key)| key).collect(),
        typed: TYPING.iter().filter(|&&(at, _)| at == frame).map(|&(_, text)| text).collect(),
    }
}

pub(crate) fn save_screenshot(path: &Path) -> Result<()> {
    let screen = macroquad::texture::get_screen_data();
    // OpenGL's rows run upwards, and its alpha means nothing in a window.
    let rows = screen.get_image_data().chunks(screen.width()).rev();
    let pixels: Vec<u8> = rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, screen.width.into(), screen.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
