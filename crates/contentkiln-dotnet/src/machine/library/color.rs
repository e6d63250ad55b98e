//! XNA's `Color`, held as `0xAABBGGRR`.

use contentkiln::math::Color;

use super::Answer;
use super::xna::flattened;
use crate::machine::{Run, Slot};

fn named(name: &str) -> Option<Slot> {
    Color::from_name(name).map(|color| packed([color.r, color.g, color.b, color.a].map(i32::from)))
}

fn packed(channels: [i32; 4]) -> Slot {
    Slot::Int(i32::from_le_bytes(channels.map(|channel| channel.clamp(0, 255) as u8)))
}

fn channels(color: &Slot) -> Run<[i32; 4]> {
    Ok(color.int()?.to_le_bytes().map(i32::from))
}

/// A channel given from 0 to 255, or as a float from 0 to 1.
fn channel(value: &Slot) -> Run<i32> {
    if let Slot::Single(fraction) = value { Ok((fraction * 255.0) as i32) } else { value.int() }
}

/// A setter gives the changed colour.
pub(super) fn call(name: &str, arguments: &[Slot]) -> Answer {
    let position = |name: &str| ["R", "G", "B", "A"].iter().position(|own| *own == name);
    let (role, member) = name.split_once('_').unwrap_or((name, ""));
    Ok(Some(match (role, member, &flattened(arguments)[..]) {
        ("get", _, []) => return Ok(named(member)),
        (".ctor", _, [value]) | ("get", "PackedValue", [value]) => Slot::Int(value.int()?),
        (".ctor", _, [color, alpha]) => {
            let [red, green, blue, _] = channels(color)?;
            packed([red, green, blue, channel(alpha)?])
        }
        (".ctor", _, [red, green, blue]) => packed([channel(red)?, channel(green)?, channel(blue)?, 255]),
        (".ctor", _, [red, green, blue, alpha]) => {
            packed([channel(red)?, channel(green)?, channel(blue)?, channel(alpha)?])
        }
        ("get", _, [color]) if let Some(position) = position(member) => Slot::Int(channels(color)?[position]),
        ("set", _, [color, value]) if let Some(position) = position(member) => {
            let mut channels = channels(color)?;
            channels[position] = value.int()?;
            packed(channels)
        }
        ("op", "Multiply", [color, Slot::Single(scale)] | [Slot::Single(scale), color])
        | ("Multiply", _, [color, Slot::Single(scale)]) => {
            packed(channels(color)?.map(|own| (own as f32 * scale) as i32))
        }
        ("op", "Equality" | "Inequality", [a, b]) => ((a.int()? == b.int()?) == (member == "Equality")).into(),
        ("FromNonPremultiplied", _, [Slot::Int(red), Slot::Int(green), Slot::Int(blue), Slot::Int(alpha)]) => {
            let [red, green, blue] = [red, green, blue].map(|own| own.wrapping_mul(*alpha) / 255);
            packed([red, green, blue, *alpha])
        }
        ("Lerp", _, [from, to, amount]) => {
            let (from, to, amount) = (channels(from)?, channels(to)?, amount.single()?.clamp(0.0, 1.0));
            packed(std::array::from_fn(|at| (from[at] as f32 + (to[at] - from[at]) as f32 * amount) as i32))
        }
        ("ToVector3" | "ToVector4", _, [color]) => {
            let fractions = channels(color)?.map(|own| Slot::Single(own as f32 / 255.0));
            Slot::Struct(fractions[..if role == "ToVector3" { 3 } else { 4 }].into())
        }
        _ => return Ok(None),
    }))
}
