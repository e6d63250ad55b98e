//! Blend modes, by the formulas of the W3C's "Compositing and Blending".

use glam::Vec3;

use super::Pixel;

/// Each function takes what is below, and then what is above, with channels from 0 to 1.
#[derive(Clone, Copy)]
pub(super) enum Blend {
    Normal,
    EachChannel(fn(f32, f32) -> f32),
    WholeColor(fn(Vec3, Vec3) -> Vec3),
}

impl Blend {
    pub(super) fn numbered(mode: u16) -> Option<Self> {
        use Blend::{EachChannel, Normal, WholeColor};
        Some(match mode {
            0 => Normal,
            1 => EachChannel(|below, above| below * above),
            2 => EachChannel(screen),
            3 => EachChannel(|below, above| hard_light(above, below)),
            4 => EachChannel(f32::min),
            5 => EachChannel(f32::max),
            6 => EachChannel(|below, above| divide(below, 1.0 - above)),
            7 => EachChannel(|below, above| 1.0 - divide(1.0 - below, above)),
            8 => EachChannel(hard_light),
            9 => EachChannel(soft_light),
            10 => EachChannel(|below, above| (below - above).abs()),
            11 => EachChannel(|below, above| below + above - 2.0 * below * above),
            12 => WholeColor(|below, above| as_light_as(as_saturated_as(above, below), below)),
            13 => WholeColor(|below, above| as_light_as(as_saturated_as(below, above), below)),
            14 => WholeColor(|below, above| as_light_as(above, below)),
            15 => WholeColor(as_light_as),
            16 => EachChannel(|below, above| below + above),
            17 => EachChannel(|below, above| below - above),
            18 => EachChannel(divide),
            _ => return None,
        })
    }

    pub(super) fn apply(self, below: Pixel, above: Pixel, opacity: u8) -> Pixel {
        let alpha = product(above[3], opacity);
        if alpha == 0 {
            return below;
        }
        let color = |[red, green, blue, _]: Pixel| Vec3::from([red, green, blue].map(fraction));
        let blended = match self {
            Self::Normal => return over(below, [above[0], above[1], above[2], alpha]),
            Self::EachChannel(blend) => Vec3::from([0, 1, 2].map(|at| blend(fraction(below[at]), fraction(above[at])))),
            Self::WholeColor(blend) => blend(color(below), color(above)),
        };
        // The mode fades out as what is below gets transparent, though more slowly in Aseprite than by the W3C.
        let cover = fraction(below[3]);
        let strength = 1.0 - (1.0 - cover) * (1.0 - cover * fraction(alpha));
        let mixed = color(above).lerp(blended.clamp(Vec3::ZERO, Vec3::ONE), strength);
        let [red, green, blue] = mixed.to_array().map(|channel| (channel * 255.0).round() as u8);
        over(below, [red, green, blue, alpha])
    }
}

/// Of two fractions of 255.
pub(super) fn product(one: u8, other: u8) -> u8 {
    ((u32::from(one) * u32::from(other) + 127) / 255) as u8
}

fn fraction(channel: u8) -> f32 {
    f32::from(channel) / 255.0
}

/// `above` must not be fully transparent.
fn over(below: Pixel, above: Pixel) -> Pixel {
    let alpha = above[3] + (below[3] - product(below[3], above[3]));
    let channel = |at: usize| {
        let change = i32::from(above[at]) - i32::from(below[at]);
        (i32::from(below[at]) + change * i32::from(above[3]) / i32::from(alpha)) as u8
    };
    [channel(0), channel(1), channel(2), alpha]
}

fn screen(below: f32, above: f32) -> f32 {
    below + above - below * above
}

fn divide(below: f32, above: f32) -> f32 {
    if below == 0.0 { 0.0 } else { (below / above).min(1.0) }
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 { below * 2.0 * above } else { screen(below, 2.0 * above - 1.0) }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let lightest = if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    let room = if above <= 0.5 { below * (1.0 - below) } else { lightest - below };
    below + (2.0 * above - 1.0) * room
}

fn as_saturated_as(color: Vec3, model: Vec3) -> Vec3 {
    let spread = |color: Vec3| color.max_element() - color.min_element();
    if spread(color) == 0.0 { Vec3::ZERO } else { (color - color.min_element()) * spread(model) / spread(color) }
}

fn as_light_as(color: Vec3, model: Vec3) -> Vec3 {
    let luminosity = |color: Vec3| color.dot(Vec3::new(0.3, 0.59, 0.11));
    let (gray, tone) = (luminosity(model), color - luminosity(color));
    // The tone is weakened until every channel fits.
    let fit = |room: f32, needed: f32| if needed > room.max(0.0) { room / needed } else { 1.0 };
    gray + tone * fit(gray, -tone.min_element()).min(fit(1.0 - gray, tone.max_element()))
}
