//! A level's bodies in Box2D. Everything that crosses this module's border is in pixels.

use std::cell::RefCell;
use std::rc::Rc;

use box2d_rs::b2_body::{B2body, B2bodyDef, B2bodyType, BodyPtr};
use box2d_rs::b2_fixture::B2fixtureDef;
use box2d_rs::b2_math::B2vec2;
use box2d_rs::b2_shape::B2shapeDynTrait;
use box2d_rs::b2_world::{B2world, B2worldPtr};
use box2d_rs::b2rs_common::UserDataType;
use box2d_rs::shapes::b2_circle_shape::B2circleShape;
use box2d_rs::shapes::b2_polygon_shape::B2polygonShape;
use contentkiln::math::Vector2;

use crate::Result;

const PIXELS_PER_METRE: f32 = 16.0;

#[derive(Clone, Default)]
struct NoUserData;

impl UserDataType for NoUserData {
    type Fixture = ();
    type Body = ();
    type Joint = ();
}

pub(crate) struct World(B2worldPtr<NoUserData>);

pub(crate) struct Body(BodyPtr<NoUserData>);

impl World {
    pub(crate) fn new() -> Self {
        Self(B2world::new(B2vec2::zero()))
    }

    /// A convex body around `origin`. Without a mass it stays in place.
    pub(crate) fn add_polygon(&self, origin: Vector2, corners: &[Vector2], mass: Option<f32>) -> Result<Body> {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let area = edges.map(|(from, to)| from.x * to.y - from.y * to.x).sum::<f32>().abs() / 2.0;
        if corners.len() > 8 || area < 1.0 {
            return Err("a body of the level has no area or over eight corners, and is left out".into());
        }
        let mut shape = B2polygonShape::default();
        shape.set(&corners.iter().map(|&corner| to_metres(corner)).collect::<Vec<_>>());
        Ok(self.add(origin, shape, mass))
    }

    pub(crate) fn add_ball(&self, center: Vector2, radius: f32, mass: f32) -> Body {
        let mut shape = B2circleShape::default();
        shape.base.m_radius = radius / PIXELS_PER_METRE;
        self.add(center, shape, Some(mass))
    }

    fn add(&self, origin: Vector2, shape: impl B2shapeDynTrait + 'static, mass: Option<f32>) -> Body {
        let body_type = if mass.is_some() { B2bodyType::B2DynamicBody } else { B2bodyType::B2StaticBody };
        let definition = B2bodyDef { body_type, position: to_metres(origin), ..Default::default() };
        let body = B2world::create_body(self.0.clone(), &definition);
        let mut at_unit_density = Default::default();
        shape.compute_mass(&mut at_unit_density, 1.0);
        let density = mass.unwrap_or(0.0) / at_unit_density.mass;
        let shape = Some(Rc::new(RefCell::new(shape)) as _);
        B2body::create_fixture(body.clone(), &B2fixtureDef { shape, density, friction: 0.6, ..Default::default() });
        Body(body)
    }

    pub(crate) fn step(&self, seconds: f32, gravity: f32) {
        let mut world = self.0.borrow_mut();
        world.set_gravity(to_metres(Vector2::new(0.0, gravity)));
        world.step(seconds, 8, 3);
    }

    /// Whether the line enters a body. One that it starts in does not count.
    pub(crate) fn is_blocked(&self, from: Vector2, to: Vector2) -> bool {
        let mut is_hit = false;
        let stop_at_first = |_, _, _, _| {
            is_hit = true;
            0.0
        };
        self.0.borrow().ray_cast(stop_at_first, to_metres(from), to_metres(to));
        is_hit
    }
}

impl Body {
    pub(crate) fn position(&self) -> Vector2 {
        to_pixels(self.0.borrow().get_position())
    }

    pub(crate) fn angle(&self) -> f32 {
        self.0.borrow().get_angle()
    }

    pub(crate) fn velocity(&self) -> Vector2 {
        to_pixels(self.0.borrow().get_linear_velocity())
    }

    pub(crate) fn set_velocity(&self, velocity: Vector2) {
        self.0.borrow_mut().set_linear_velocity(to_metres(velocity));
    }
}

fn to_metres(pixels: Vector2) -> B2vec2 {
    B2vec2::new(pixels.x / PIXELS_PER_METRE, pixels.y / PIXELS_PER_METRE)
}

fn to_pixels(metres: B2vec2) -> Vector2 {
    Vector2::new(metres.x, metres.y) * PIXELS_PER_METRE
}
