//! The 3D island: a terrain and models, of which only what the camera sees is drawn.

use std::time::Duration;

use contentkiln::assets::Terrain;
use contentkiln::math::{Color, Matrix, Rectangle, Vector2, Vector3};
use contentkiln_scene::{Camera, DepthRange, FreeFlight, Lens, Orbit};
use macroquad::prelude as mq;

use super::{Request, Screen, draw_hint};
use crate::draw::{self, CANVAS, CREAM, Text};
use crate::game::Game;
use crate::gulls;
use crate::input::Key;
use crate::meshes::{Piece, SEA_LEVEL, TREE_LINE};

const SEA: Color = Color::from_argb(0xFF2B5F8F);
const TO_SUN: Vector3 = Vector3::new(-0.8, 0.1, -0.6);
const VIEWPORT: Rectangle = Rectangle::new(0, 0, CANVAS.x as i32, CANVAS.y as i32);
/// Each balloon's distance from the middle, height, and angle at the start.
const BALLOONS: [[f32; 3]; 3] = [[62.0, 31.0, 0.55], [50.0, 44.0, 2.6], [74.0, 26.0, 4.4]];

pub(super) struct Flight {
    camera: Camera,
    /// `None` once the player has taken over.
    orbit: Option<Orbit>,
    middle: Vector3,
    pines: Vec<Piece>,
    seconds: f32,
}

impl Flight {
    pub(super) fn new(game: &Game) -> Self {
        let island = &game.content[game.assets.island];
        let middle = Vector3::new(island.columns() as f32, 0.0, island.rows() as f32) * (island.spacing() / 2.0);
        let mut orbit = Orbit::new(middle + Vector3::UP * 22.0, 1.0);
        orbit.turn(0.2, -0.2);
        let mut camera = Camera::new(Lens::perspective(0.8, CANVAS.x / CANVAS.y, 1.0, 4000.0).expect("it is possible"));
        camera.depth_range = DepthRange::MinusOneToOne;
        let pines = game.content.resource(game.assets.pine).map_or(Vec::new(), |pine| plant(pine, island, middle));
        Self { camera, orbit: Some(orbit), middle, pines, seconds: 0.0 }
    }

    fn draw_sky(&self, game: &Game) {
        let far_along = |direction: Vector3| self.camera.project(self.camera.position() + direction * 1000.0, VIEWPORT);
        let horizon = far_along(Vector3::UP.cross(self.camera.right()));
        draw::sky(game, horizon.map_or(0.0, |pixel| pixel.y));
        if let Some(sun) = far_along(TO_SUN) {
            draw::glow(Vector2::new(sun.x, sun.y), 26.0, CREAM);
        }
    }

    /// Draws what is in view, and says how much that was.
    fn draw_island(&self, game: &Game) -> String {
        let frustum = self.camera.frustum();
        let draw = |pieces: &[Piece]| {
            let drawn = frustum.cull(pieces, |piece| piece.bounds).map(Piece::draw).count();
            format!("{drawn}/{}", pieces.len())
        };
        let chunks = draw(game.content.resource::<Vec<Piece>>(game.assets.island).map_or(&[], Vec::as_slice));
        let pines = draw(&self.pines);
        if let Some(balloon) = game.content.resource::<Piece>(game.assets.balloon) {
            draw(&BALLOONS.map(|[distance, height, start]| {
                let (sin, cos) = (start + self.seconds * 0.04).sin_cos();
                balloon.placed(Matrix::from_translation(
                    self.middle + Vector3::new(cos * distance, height, sin * distance),
                ))
            }));
        }
        draw(&gulls::flock(&game.content[game.assets.gull], self.middle, self.seconds));
        let below = self.camera.position();
        mq::draw_plane(mq::vec3(below.x, SEA_LEVEL, below.z), mq::Vec2::splat(2500.0), None, draw::color(SEA));
        format!("In view: {chunks} chunks, {pines} pines")
    }
}

impl Screen for Flight {
    fn update(&mut self, game: &mut Game, elapsed: Duration) -> Option<Request> {
        let (input, seconds) = (&game.input, elapsed.as_secs_f32());
        self.seconds += seconds;
        let look = Vector2::new(input.axis(Key::Right, Key::Left), input.axis(Key::Down, Key::Up));
        let thrust = Vector3::new(input.axis(Key::A, Key::D), 0.0, input.axis(Key::W, Key::S));
        if let Some(orbit) = &mut self.orbit {
            orbit.turn(seconds * 0.12, 0.0);
            orbit.distance = game.tuning().flight_distance.evaluate(self.seconds);
            orbit.apply(&mut self.camera);
        }
        if look != Vector2::ZERO || thrust != Vector3::ZERO {
            self.orbit = None;
            let flight = FreeFlight::new(40.0);
            flight.look(&mut self.camera, look.x * seconds, look.y * seconds);
            flight.fly(&mut self.camera, thrust, elapsed);
        }
        let eye = self.camera.position();
        let ground = game.content[game.assets.island].height_at(eye.x, eye.z).unwrap_or(0.0).max(SEA_LEVEL);
        self.camera.set_position(Vector3 { y: eye.y.max(ground + 3.0), ..eye });
        input.was_pressed(Key::Escape).then_some(Request::Pause)
    }

    fn draw(&self, game: &Game) {
        self.draw_sky(game);
        draw::use_view(self.camera.view_projection(), true);
        let summary = game.haze.around(game.tuning().horizon, || self.draw_island(game));
        draw::use_canvas();
        Text::new(game, 2.0, CREAM).at(&summary, 20.0, 20.0);
        draw_hint(game, "Arrows: look      WASD: fly      Esc: pause");
    }
}

/// Spreads pines in a sunflower's spiral, wherever the ground suits them.
fn plant(pine: &Piece, island: &Terrain, middle: Vector3) -> Vec<Piece> {
    const SEEDS: u16 = 1100;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let sprout = |seed: f32| {
        let (sin, cos) = (seed * GOLDEN_ANGLE).sin_cos();
        let Vector3 { x, z, .. } = middle + Vector3::new(cos, 0.0, sin) * (middle.x * (seed / f32::from(SEEDS)).sqrt());
        let y = island.height_at(x, z).filter(|height| (SEA_LEVEL + 2.0..TREE_LINE).contains(height))?;
        let is_in_a_wood = (x * 0.11).sin() + (z * 0.09).cos() + seed.sin() > -0.2;
        let scale = Matrix::from_scale(Vector3::ONE * (0.9 + 0.25 * (seed * 1.7).sin()));
        is_in_a_wood.then(|| pine.placed(scale * Matrix::from_translation(Vector3::new(x, y, z))))
    };
    (0..SEEDS).map(f32::from).filter_map(sprout).collect()
}
