//! The 2D level. The pictures called `ember`, `spark` and `kiln` are the player, pickups and the goal.

use std::sync::Arc;
use std::time::Duration;

use contentkiln::assets::{Level, TextureInstance};
use contentkiln::math::{Matrix, Vector2, Vector3};
use contentkiln_scene::{Camera, Follow2D, Lens};

use super::{MainMenu, Request, Screen, ZOOM, draw_backdrop, draw_hint, go_to};
use crate::draw::{self, CANVAS, CREAM, FLAME, NIGHT, Text};
use crate::game::Game;
use crate::input::Key;
use crate::physics::{Body, World};
use crate::sprites;

/// Physics takes steps of one length, whatever the frame rate.
const STEP: Duration = Duration::from_nanos(8_333_333);
const RADIUS: f32 = 7.0;
/// How near the ember must come to a spark or the kiln.
const REACH: f32 = 16.0;

pub(super) struct Play {
    level: Arc<Level>,
    world: World,
    ember: Body,
    things: Vec<Thing>,
    camera: Camera,
    follow: Follow2D,
    sparks: usize,
    time: Duration,
    unstepped: Duration,
    is_home: bool,
}

/// A picture, and the body that carries it.
struct Thing {
    picture: TextureInstance,
    body: Option<Body>,
}

impl Thing {
    fn size(&self) -> Vector2 {
        Vector2::new(self.picture.width as f32, self.picture.height as f32)
    }

    fn center(&self) -> Vector2 {
        self.body.as_ref().map_or(self.picture.position + self.size() / 2.0, Body::position)
    }

    fn is_reached(&self, name: &str, from: Vector2) -> bool {
        self.picture.name == name && self.center().distance(from) < REACH + self.size().y / 4.0
    }
}

impl Play {
    pub(super) fn new(game: &mut Game) -> Self {
        let level = game.content.share(game.assets.level).expect("the loading screen waited for it");
        let world = World::new();
        let mut things: Vec<_> = level.instances.iter().cloned().map(|picture| Thing { picture, body: None }).collect();
        for polygon in &level.polygons {
            let mass = (!polygon.is_static).then_some(polygon.mass);
            game.report(world.add_polygon(Vector2::ZERO, &polygon.vertices, mass));
        }
        for rectangle in &level.rectangles {
            let half = Vector2::new(rectangle.width, rectangle.height) / 2.0;
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|side| half * Vector2::from(side));
            let mass = (!rectangle.is_static).then_some(rectangle.mass);
            let body = game.report(world.add_polygon(rectangle.position + half, &corners, mass));
            if mass.is_some()
                && let Some(thing) = things.iter_mut().find(|thing| thing.picture.position == rectangle.position)
            {
                thing.body = body;
            }
        }
        let start = things.extract_if(.., |thing| thing.picture.name == "ember").last();
        let ember = world.add_ball(start.map_or(Vector2::ZERO, |thing| thing.center()), RADIUS, 1.0);

        let lens = Lens::orthographic(CANVAS.x / ZOOM, CANVAS.y / ZOOM, -1.0, 1.0).expect("the canvas has a size");
        let (mut camera, mut follow) = (Camera::new(lens), Follow2D::new(Duration::from_millis(120)));
        follow.dead_zone = Vector2::new(12.0, 30.0);
        follow.bounds = Some((Vector2::ZERO, Vector2::new(level.width as f32, level.height as f32)));
        follow.update(&mut camera, ember.position(), Duration::MAX);
        let (time, unstepped) = (Duration::ZERO, Duration::ZERO);
        Self { level, world, ember, things, camera, follow, sparks: 0, time, unstepped, is_home: false }
    }

    fn jump(&self, speed: f32) {
        let center = self.ember.position();
        let has_footing = |side| self.world.is_blocked(center, center + Vector2::new(side, RADIUS + 3.0));
        if [-RADIUS, 0.0, RADIUS].into_iter().any(has_footing) {
            self.ember.set_velocity(Vector2::new(self.ember.velocity().x, -speed));
        }
    }

    fn step(&mut self, game: &Game) {
        let (tuning, seconds, velocity) = (game.tuning(), STEP.as_secs_f32(), self.ember.velocity());
        let wanted = if self.is_home { 0.0 } else { game.input.axis(Key::Left, Key::Right) * tuning.top_speed };
        let most = tuning.acceleration * seconds;
        self.ember.set_velocity(velocity + Vector2::new((wanted - velocity.x).max(-most).min(most), 0.0));
        self.world.step(seconds, tuning.gravity * game.gravity_scale);

        let ember = self.ember.position();
        self.sparks += self.things.extract_if(.., |thing| thing.is_reached("spark", ember)).count();
        self.is_home |= self.things.iter().any(|thing| thing.is_reached("kiln", ember));
        self.time += if self.is_home { Duration::ZERO } else { STEP };
    }

    fn record(&self, game: &mut Game) {
        let saved = game.profile.change(|profile| {
            profile.best_time = Some(profile.best_time.map_or(self.time, |best| best.min(self.time)));
            profile.most_sparks = profile.most_sparks.max(self.sparks);
        });
        game.report(saved);
    }

    fn draw_world(&self, game: &Game) {
        // Levels count Y downwards. Whole pixels of the canvas keep the art from shimmering.
        let (mut camera, [x, y, z]) = (self.camera.clone(), self.camera.position().into());
        camera.set_position(Vector3::new((x * ZOOM).round(), (y * ZOOM).round(), z) / ZOOM);
        draw::use_view(camera.view_projection() * Matrix::from_scale(Vector3::new(1.0, -1.0, 1.0)), false);
        for thing in &self.things {
            let Some(texture) = game.picture(&thing.picture.name) else { continue };
            let mut center = thing.center();
            if thing.picture.name == "spark" {
                center.y += (self.time.as_secs_f32() * 3.0 + center.x).sin() * 2.0;
                draw::glow(center, 6.0, draw::faded(FLAME, 0.3));
                sprites::draw(&game.content, game.assets.twinkle, "spark", self.time, center);
                continue;
            }
            draw::tiles(
                texture,
                center - thing.size() / 2.0,
                thing.size(),
                thing.body.as_ref().map_or(0.0, Body::angle),
            );
        }
        if let Some(texture) = game.picture("ember") {
            let (center, half) = (self.ember.position(), Vector2::ONE * RADIUS);
            draw::glow(center, RADIUS * 1.4, draw::faded(FLAME, 0.35));
            draw::tiles(texture, center - half, half * 2.0, self.ember.angle());
        }
        draw::use_canvas();
    }
}

impl Screen for Play {
    fn update(&mut self, game: &mut Game, elapsed: Duration) -> Option<Request> {
        let was_edited = !std::ptr::eq(&*self.level, &game.content[game.assets.level]);
        if was_edited || self.ember.position().y > self.level.height as f32 + 64.0 {
            return go_to(Self::new(game));
        }
        if game.input.was_pressed(Key::Space) {
            self.jump(game.tuning().jump_speed);
        }
        let was_home = self.is_home;
        self.unstepped += elapsed;
        while let Some(rest) = self.unstepped.checked_sub(STEP) {
            self.unstepped = rest;
            self.step(game);
        }
        self.follow.update(&mut self.camera, self.ember.position(), elapsed);
        if self.is_home && !was_home {
            self.record(game);
        }
        if self.is_home && game.input.was_pressed(Key::Enter) {
            return go_to(MainMenu::new());
        }
        game.input.was_pressed(Key::Escape).then_some(Request::Pause)
    }

    fn draw(&self, game: &Game) {
        draw_backdrop(game, self.camera.position().x);
        self.draw_world(game);
        let total = self.level.instances.iter().filter(|picture| picture.name == "spark").count();
        if let Some(spark) = game.picture("spark") {
            draw::sprite(spark, Vector2::new(21.0, 18.0), ZOOM);
        }
        let score = format!("{}/{total}     {:.1} s", self.sparks, self.time.as_secs_f32());
        Text::new(game, 3.0, CREAM).at(&score, 60.0, 21.0);
        if self.is_home {
            draw::fill(Vector2::new(0.0, 84.0), Vector2::new(CANVAS.x, 90.0), draw::faded(NIGHT, 0.8));
            Text::new(game, 6.0, FLAME).centered("Home and warm!", 105.0);
        }
        draw_hint(game, if self.is_home { "Enter: menu" } else { "Arrows: roll      Space: jump      Esc: pause" });
    }
}
