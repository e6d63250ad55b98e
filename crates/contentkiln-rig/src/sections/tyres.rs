//! The nodes and beams that wheels generate.
//!
//! A wheel is one or two *bands* of nodes. In each, the nodes alternate between a `near` ring,
//! round the axle node with the lower Z, and a `far` ring round the other.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::{FlexbodyWheel, Hub, Wheel2};
use crate::extend::Builder;

/// Spring and damping.
type Stiffness = [f32; 2];

struct Axle {
    near: usize,
    far: usize,
    direction: Vec3,
    rays: usize,
    first_node: usize,
    /// The rigidity node, and whether it is closer to the near end.
    rigidity: Option<(usize, bool)>,
}

#[derive(Clone, Copy)]
struct Band {
    first: usize,
    rays: usize,
}

impl Band {
    fn near(self, ray: usize) -> usize {
        self.first + 2 * (ray % self.rays)
    }

    fn far(self, ray: usize) -> usize {
        self.near(ray) + 1
    }

    /// The four beams that join a ray to itself and to the next.
    fn ring(self, ray: usize) -> [[usize; 2]; 4] {
        let (near, far, next_near) = (self.near(ray), self.far(ray), self.near(ray + 1));
        [[near, far], [near, next_near], [far, self.far(ray + 1)], [far, next_near]]
    }
}

fn position(rig: &Builder, node: usize) -> Vec3 {
    Vec3::from_array(rig.nodes()[node].position.into())
}

fn add(rig: &mut Builder, stiffness: Stiffness, beams: impl IntoIterator<Item = [usize; 2]>) {
    for nodes in beams {
        rig.add_beam(nodes, stiffness);
    }
}

impl Axle {
    fn of(rig: &Builder, hub: &Hub) -> Option<Self> {
        let [a, b] = hub.axle.each_ref().map(|node| rig.resolve(node));
        let (near, far) = if position(rig, a).z <= position(rig, b).z { (a, b) } else { (b, a) };
        let rigidity = hub.rigidity.0.as_ref().map(|node| rig.resolve(node)).map(|node| {
            let distance = |end| position(rig, node).distance(position(rig, end));
            (node, distance(near) < distance(far))
        });
        let direction = (position(rig, far) - position(rig, near)).normalize_or(Vec3::Z);
        Some(Self { near, far, direction, rays: hub.ray_count(), first_node: rig.first_node()?, rigidity })
    }

    /// The direction of angle 0.
    fn perpendicular(&self) -> Vec3 {
        self.direction.cross(Vec3::X).try_normalize().unwrap_or_else(|| self.direction.cross(Vec3::Y))
    }

    /// Places a band. For the near and the far ring, `offsets` are in half rays and `masses` are for the whole ring.
    fn place(&self, rig: &mut Builder, band: usize, spoke: Vec3, offsets: [usize; 2], masses: [f32; 2]) -> Band {
        let band = Band { first: self.first_node + band * 2 * self.rays, rays: self.rays };
        let centres = [position(rig, self.near), position(rig, self.far)];
        for (ray, side) in (0..self.rays).flat_map(|ray| [(ray, 0), (ray, 1)]) {
            let angle = -PI * (2 * ray + offsets[side]) as f32 / self.rays as f32;
            let node = rig.node_mut(band.near(ray) + side);
            node.position = (centres[side] + Quat::from_axis_angle(self.direction, angle) * spoke).to_array().into();
            node.mass = Some(masses[side] / self.rays as f32);
        }
        band
    }

    fn spokes(&self, band: Band, ray: usize) -> [[usize; 2]; 4] {
        let (near, far) = (band.near(ray), band.far(ray));
        [[self.near, near], [self.far, far], [self.far, near], [self.near, far]]
    }

    fn rigidity_beam(&self, band: Band, ray: usize) -> Option<[usize; 2]> {
        self.rigidity.map(|(node, is_near)| [node, if is_near { band.near(ray) } else { band.far(ray) }])
    }
}

pub(super) fn simple(rig: &mut Builder, hub: &Hub, radius: f32, spokes: Stiffness, ring: Stiffness) {
    let Some(axle) = Axle::of(rig, hub) else { return };
    let tyre = axle.place(rig, 0, axle.perpendicular() * radius, [0, 1], [hub.mass / 2.0; 2]);
    for ray in 0..axle.rays {
        add(rig, spokes, axle.spokes(tyre, ray));
        add(rig, ring, tyre.ring(ray));
        add(rig, spokes, axle.rigidity_beam(tyre, ray));
    }
}

pub(super) fn with_rim(rig: &mut Builder, wheel: &Wheel2) {
    let Some(axle) = Axle::of(rig, &wheel.hub) else { return };
    let mass = wheel.hub.mass;
    let rim = axle.place(rig, 0, Vec3::Y * wheel.rim_radius, [0, 0], [mass / 4.0; 2]);
    let tyre = axle.place(rig, 1, Vec3::Y * wheel.tyre_radius, [1, 1], [0.67 * mass / 2.0, 0.33 * mass / 2.0]);
    let (hard, soft) = ([wheel.rim_spring, wheel.rim_damping], [wheel.tyre_spring, wheel.tyre_damping]);
    for ray in 0..axle.rays {
        let next = ray + 1;
        add(rig, hard, axle.spokes(rim, ray));
        // The game makes the first spoke twice.
        add(rig, hard, [[axle.near, rim.near(ray)], [rim.near(ray), rim.far(next)]]);
        add(rig, hard, rim.ring(ray));
        add(rig, hard, axle.rigidity_beam(rim, ray));
        let anchors = [tyre.near(next), tyre.far(next), rim.near(ray), rim.near(next), rim.far(ray), rim.far(next)];
        for node in [tyre.near(ray), tyre.far(ray)] {
            add(rig, soft, anchors.map(|anchor| [node, anchor]));
        }
        add(rig, soft, [[axle.near, tyre.near(ray)], [axle.far, tyre.far(ray)]]);
    }
}

pub(super) fn flexible(rig: &mut Builder, wheel: &FlexbodyWheel) {
    let Some(axle) = Axle::of(rig, &wheel.hub) else { return };
    let masses = [wheel.hub.mass / 4.0; 2];
    let rim = axle.place(rig, 0, axle.perpendicular() * wheel.rim_radius, [0, 1], masses);
    let tyre = axle.place(rig, 1, axle.perpendicular() * wheel.tyre_radius, [1, 2], masses);
    let (hard, wall) = ([wheel.rim_spring, wheel.rim_damping], [wheel.tyre_spring / 2.0, wheel.tyre_damping]);
    for ray in 0..axle.rays {
        let previous = ray + axle.rays - 1;
        add(rig, hard, axle.spokes(rim, ray));
        add(rig, hard, rim.ring(ray));
        add(rig, wall, [tyre.near(ray), tyre.far(previous), tyre.near(previous)].map(|node| [rim.near(ray), node]));
        add(rig, wall, [tyre.near(ray), tyre.far(ray), tyre.far(previous)].map(|node| [rim.far(ray), node]));
        add(rig, rig.default_stiffness(), tyre.ring(ray));
        add(rig, wall, [[axle.near, tyre.near(ray)], [axle.far, tyre.far(ray)]]);
        let target = |is_near| if is_near && ray == 0 { tyre.near(ray) } else { tyre.far(ray) };
        let rigidity = axle.rigidity.map(|(node, is_near)| [node, target(is_near)]);
        add(rig, [wheel.tyre_spring, wheel.tyre_damping], rigidity);
    }
}
