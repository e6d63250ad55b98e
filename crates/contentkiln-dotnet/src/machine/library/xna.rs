//! XNA's vectors, rectangles and their kin: constants, constructors and simple arithmetic.

use super::{Answer, DONE};
use crate::library::{self, XNA};
use crate::machine::arithmetic::{binary, negate, order};
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::metadata::{Callee, Operator};
use crate::types::Type;

/// The numbers of several values in a row, with structs opened.
pub(crate) fn flattened(values: &[Slot]) -> Vec<Slot> {
    let open = |value: &Slot| if let Slot::Struct(parts) = value { flattened(parts) } else { vec![value.clone()] };
    values.iter().flat_map(open).collect()
}

/// A value with the form of `pattern`, made of the next `numbers`.
pub(crate) fn shaped_like(pattern: &Slot, numbers: &mut dyn Iterator<Item = Slot>) -> Slot {
    match pattern {
        Slot::Struct(parts) => Slot::Struct(parts.iter().map(|part| shaped_like(part, numbers)).collect()),
        _ => numbers.next().unwrap_or_else(|| pattern.clone()),
    }
}

fn constant(ty: &str, name: &str) -> Option<&'static [f32]> {
    Some(match (ty, name) {
        (_, "Zero" | "Empty") => &[],
        (_, "One") => &[1.0; 4],
        (_, "UnitX") | ("Vector3", "Right") => &[1.0],
        (_, "UnitY") | ("Vector3", "Up") => &[0.0, 1.0],
        (_, "UnitZ") | ("Vector3", "Backward") => &[0.0, 0.0, 1.0],
        (_, "UnitW") | ("Quaternion", "Identity") => &[0.0, 0.0, 0.0, 1.0],
        ("Vector3", "Left") => &[-1.0],
        ("Vector3", "Down") => &[0.0, -1.0],
        ("Vector3", "Forward") => &[0.0, 0.0, -1.0],
        ("Matrix", "Identity") => &[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn xna(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (owner, name) = (&callee.owner, callee.name.as_str());
        let ty = owner.library_path().rsplit('.').next().unwrap_or_default();
        Ok(Some(match (ty, name, arguments) {
            ("MathHelper", ..) => return helper(name, arguments),
            ("GraphicsResource", "get_Name", [state]) => {
                self.items(state)?.first().ok_or_else(Stop::unsupported)?.clone()
            }
            ("BoundingFrustum", ".ctor", [this, matrix]) => self.set_field(this, 0, matrix.clone()).map(|()| DONE)?,
            ("Curve", ".ctor", [this]) => {
                let keys_type = self.shape(owner)?.fields[2].1.clone();
                let keys = self.allocate(&keys_type)?;
                self.set_field(this, 2, keys).map(|()| DONE)?
            }
            ("Curve" | "BoundingFrustum", ..) => return self.class_property(callee, arguments),
            ("CurveKeyCollection", "Add", [keys, key]) => {
                let (position, items) = (key.part(0)?.single()?, self.items_mut(keys)?);
                let is_earlier = |other: &Slot| other.part(0).and_then(Slot::single).is_ok_and(|at| at <= position);
                items.insert(items.partition_point(is_earlier), key.clone());
                DONE
            }
            _ if library::fields(owner).is_empty() => return Ok(None),
            (_, ".ctor", _)
                if ty.starts_with("ValueTuple") || ["BoundingBox", "BoundingSphere", "Ray"].contains(&ty) =>
            {
                Slot::Struct(arguments.into())
            }
            // MonoGame divides a vector by multiplying it with the reciprocal, which rounds differently.
            (_, "op_Division", [left, Slot::Single(divisor)]) if owner.library_path().starts_with(XNA) => {
                return vector(ty, "op_Multiply", &self.zero(owner)?, &[left.clone(), Slot::Single(1.0 / divisor)]);
            }
            _ => return vector(ty, name, &self.zero(owner)?, arguments),
        }))
    }

    fn class_property(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        match (callee.name.split_once('_'), arguments) {
            (Some(("get", field)), [this]) => {
                self.field_index(&callee.owner, field).and_then(|index| self.field(this, index)).map(Some)
            }
            (Some(("set", field)), [this, value]) => {
                let index = self.field_index(&callee.owner, field)?;
                self.set_field(this, index, value.clone()).map(|()| Some(DONE))
            }
            _ => Ok(None),
        }
    }

    /// `BlendState.Additive` and its like. XNA's samples store one through its `Name`.
    pub(super) fn graphics_state(&mut self, owner: &Type, name: &str) -> Answer {
        let ty = owner.library_path().strip_prefix(XNA).and_then(|path| path.strip_prefix("Graphics."));
        let Some(ty @ ("BlendState" | "SamplerState" | "DepthStencilState" | "RasterizerState")) = ty else {
            return Ok(None);
        };
        // Each is one object, so that `==` holds.
        let key = Type::library(&format!("{ty}.{name}"));
        if !self.statics.holders.contains_key(&key) {
            let state = self.add(owner.clone(), Role::Plain, Vec::new(), vec![key.library_path().into()])?;
            self.statics.holders.insert(key.clone(), state.object()?);
            self.kept = self.heap.len();
        }
        Ok(Some(Slot::Object(self.statics.holders[&key])))
    }
}

/// The methods of a struct that is a run of numbers, which `zero` shows.
fn vector(ty: &str, name: &str, zero: &Slot, arguments: &[Slot]) -> Answer {
    let (numbers, count) = (flattened(arguments), flattened(std::slice::from_ref(zero)).len());
    if let Some(unknown) = arguments.iter().find(|argument| matches!(argument, Slot::Unknown(_))) {
        return Err(unknown.unexpected());
    }
    let made = |numbers: Vec<Slot>| Ok(Some(shaped_like(zero, &mut numbers.into_iter())));
    let add = |a, b| binary(Operator::Add, a, b, false, false).map(Some);
    let is_vector = ty.starts_with("Vector") || ty == "Point";
    match (name, arguments, &numbers[..]) {
        (_, [], _) if let Some(parts) = name.strip_prefix("get_").and_then(|name| constant(ty, name)) => {
            made(parts.iter().copied().map(Slot::Single).collect())
        }
        (".ctor", _, [each]) if is_vector => made(vec![each.clone(); count]),
        (".ctor", ..) if ty == "CurveKey" || numbers.len() == count => made(numbers),
        ("op_UnaryNegation", ..) => made(numbers.iter().map(negate).collect::<Run<_>>()?),
        ("op_Equality" | "op_Inequality", [_, _], _) => {
            let (left, right) = numbers.split_at(numbers.len() / 2);
            let orders = left.iter().zip(right).map(|(a, b)| order(a, b, false)).collect::<Run<Vec<_>>>()?;
            let is_equal = orders.iter().all(|&ordering| ordering == Some(std::cmp::Ordering::Equal));
            Ok(Some((is_equal == (name == "op_Equality")).into()))
        }
        (_, [left, right], _) if is_vector && let Some(operator) = Operator::named(name) => {
            made(each(operator, left, right, count)?)
        }
        ("LengthSquared" | "Length", [_], _) if is_vector => {
            let squared = numbers.iter().map(|part| Ok(part.single()?.powi(2))).sum::<Run<f32>>()?;
            Ok(Some(Slot::Single(if name == "Length" { squared.sqrt() } else { squared })))
        }
        ("ToVector2", _, [x, y]) => Ok(Some(Slot::Struct([x.int()?, y.int()?].map(|n| Slot::Single(n as f32)).into()))),
        ("get_Left", _, [x, _, _, _]) => Ok(Some(x.clone())),
        ("get_Top", _, [_, y, _, _]) => Ok(Some(y.clone())),
        ("get_Right", _, [x, _, width, _]) => add(x, width),
        ("get_Bottom", _, [_, y, _, height]) => add(y, height),
        ("get_Location", _, [_, _, _, _]) => Ok(Some(Slot::Struct(numbers[..2].into()))),
        ("get_Size", _, [_, _, _, _]) => Ok(Some(Slot::Struct(numbers[2..].into()))),
        _ => Ok(None),
    }
}

fn each(operator: Operator, left: &Slot, right: &Slot, count: usize) -> Run<Vec<Slot>> {
    let part = |value: &Slot, index| value.part(index).unwrap_or(value).clone();
    (0..count).map(|index| binary(operator, &part(left, index), &part(right, index), false, false)).collect()
}

/// `MathHelper`.
fn helper(name: &str, arguments: &[Slot]) -> Answer {
    let holds = |a, b, wanted| Ok::<_, Stop>(order(a, b, false)? == Some(wanted));
    let (less, greater) = (std::cmp::Ordering::Less, std::cmp::Ordering::Greater);
    Ok(Some(match (name, arguments) {
        ("Min", [a, b]) => if holds(a, b, less)? { a } else { b }.clone(),
        ("Max", [a, b]) => if holds(a, b, greater)? { a } else { b }.clone(),
        ("Clamp", [value, low, high]) => {
            let capped = if holds(value, high, greater)? { high } else { value };
            if holds(capped, low, less)? { low } else { capped }.clone()
        }
        ("Lerp", [from, to, amount]) => {
            Slot::Single(from.single()? + (to.single()? - from.single()?) * amount.single()?)
        }
        ("ToRadians", [degrees]) => Slot::Single(degrees.double()?.to_radians() as f32),
        ("ToDegrees", [radians]) => Slot::Single(radians.double()?.to_degrees() as f32),
        _ => return Ok(None),
    }))
}
