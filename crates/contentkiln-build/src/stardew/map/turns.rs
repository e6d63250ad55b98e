//! Flipped and rotated tiles. tBIN has no such thing, but SMAPI draws a cell as two of its properties say.

use super::model::{Properties, Value};
use crate::tile_data::{DIAGONAL, HORIZONTAL, VERTICAL};

/// XNA's `SpriteEffects`: 1 swaps left and right, and 2 top and bottom.
const FLIP: &str = "@Flip";
/// Degrees clockwise, after the flip.
const ROTATION: &str = "@Rotation";

/// Tiled's flags, with the flip and the rotation that SMAPI gives such a tile of a `.tmx` file.
const TURNS: [(u32, [i32; 2]); 7] = [
    (HORIZONTAL, [1, 0]),
    (VERTICAL, [2, 0]),
    (HORIZONTAL | VERTICAL, [0, 180]),
    (DIAGONAL, [2, 90]),
    (DIAGONAL | HORIZONTAL, [0, 90]),
    (DIAGONAL | VERTICAL, [0, -90]),
    (DIAGONAL | HORIZONTAL | VERTICAL, [2, -90]),
];

/// A zero is left out.
fn stored(number: i32) -> Option<Value> {
    (number != 0).then_some(Value::Int(number))
}

/// The properties that stand for the flags in a tile's number.
pub(super) fn properties_of(gid: u32) -> Properties {
    let flags = gid & (HORIZONTAL | VERTICAL | DIAGONAL);
    let numbers = TURNS.iter().find(|turn| turn.0 == flags).map_or([0, 0], |turn| turn.1);
    [FLIP, ROTATION].into_iter().zip(numbers).filter_map(|(key, number)| Some((key.into(), stored(number)?))).collect()
}

/// The reverse of [`properties_of`]. It is 0 for any other values, which then stay properties.
pub(super) fn flags_of(properties: &Properties) -> u32 {
    let own = [FLIP, ROTATION].map(|key| properties.get(key).cloned());
    TURNS.iter().find(|turn| turn.1.map(stored) == own).map_or(0, |turn| turn.0)
}

/// The properties that [`flags_of`] does not stand for.
pub(super) fn others(properties: &Properties) -> Vec<(&str, &Value)> {
    let has_flags = flags_of(properties) != 0;
    let all = properties.iter().map(|(key, value)| (key.as_str(), value));
    all.filter(|(key, _)| !has_flags || ![FLIP, ROTATION].contains(key)).collect()
}

/// Whether a cell is drawn with left and right swapped, and by how many degrees it is then turned.
pub(super) fn drawn(properties: &Properties) -> (bool, i32) {
    let [flip, degrees] = [FLIP, ROTATION].map(|key| match properties.get(key) {
        Some(Value::Int(number)) => *number,
        Some(Value::Text(text)) => text.trim().parse().unwrap_or(0),
        _ => 0,
    });
    // Upside down is mirrored and turned by half.
    let is_upside_down = flip & 2 != 0;
    ((flip & 1 != 0) != is_upside_down, (degrees % 360 + if is_upside_down { 180 } else { 0 }).rem_euclid(360))
}
