use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use contentkiln::math::{BoundingSphere, Containment, Rectangle, Vector2, Vector3, Vector4};
use contentkiln_scene::{Angles, Axes, Camera, DepthRange, Follow2D, FreeFlight, Lens, Orbit};
use proptest::prelude::*;

use crate::{assert_near, ms, seeded};

const VIEWPORT: Rectangle = Rectangle::new(10, 20, 800, 600);

fn point() -> impl Strategy<Value = Vector3> {
    prop::array::uniform3(-100f32..100.0).prop_map(Vector3::from)
}

/// Often straight up or down, or very nearly.
fn direction() -> impl Strategy<Value = Vector3> {
    let level = prop::sample::select(vec![0.0, 1e-7, 1e-5, 1e-3, 1.0, 1.0]);
    (point(), level).prop_filter_map("no length", |(way, level)| (way * Vector3::new(level, 1.0, level)).normalized())
}

fn angles() -> impl Strategy<Value = Angles> {
    prop::array::uniform3(-7f32..7.0).prop_map(|[yaw, pitch, roll]| Angles::new(yaw, pitch, roll))
}

fn camera() -> impl Strategy<Value = Camera> {
    let lenses =
        [Lens::perspective(1.0, 1.5, 1.0, 500.0).unwrap(), Lens::orthographic(40.0, 30.0, -5.0, 500.0).unwrap()];
    (point(), angles(), 0..2usize).prop_map(move |(position, angles, lens)| {
        let mut camera = Camera::new(lenses[lens]);
        camera.set_position(position);
        camera.set_angles(angles);
        camera
    })
}

fn awkward_number() -> impl Strategy<Value = f32> {
    let sizes = vec![0.0, 1e-40, 1e-6, 1.0, 3.0, 1e12, f32::MAX, f32::INFINITY, f32::NAN];
    (prop::sample::select(sizes), 0..4).prop_map(|(size, sign)| if sign == 0 { -size } else { size })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn look_at_faces_the_target_and_is_level(mut camera in camera(), direction in direction()) {
        camera.look_at(camera.position() + direction * 50.0);
        assert_near(camera.forward(), direction, 1e-4);
        prop_assert!(camera.right().y.abs() < 1e-5 && camera.up().y > -1e-5);
    }

    #[test]
    fn a_small_turn_after_set_direction_is_small(
        mut camera in camera(), direction in direction(), nudge in angles(), own: bool,
    ) {
        camera.set_direction(direction);
        let before = camera.clone();
        let nudge = Angles::new(nudge.yaw * 1e-4, nudge.pitch * 1e-4, nudge.roll * 1e-4);
        camera.turn(nudge, if own { Axes::Own } else { Axes::World });
        assert_near(camera.forward(), before.forward(), 2e-3);
        assert_near(camera.up(), before.up(), 2e-3);
    }

    #[test]
    fn a_pixel_leads_back_to_its_point(camera in camera(), x in -5f32..5.0, y in -5f32..5.0, ahead in 20f32..100.0) {
        let point = camera.world().transform_point(Vector3::new(x, y, -ahead));
        let pixel = camera.project(point, VIEWPORT).unwrap();
        assert_near(camera.unproject(pixel, VIEWPORT).unwrap(), point, 0.01);
        let ray = camera.picking_ray(Vector2::new(pixel.x, pixel.y), VIEWPORT).unwrap();
        assert_near(ray.at(ray.position.distance(point)), point, 0.01);
        prop_assert_eq!(camera.frustum().contains(point), Containment::Contains);
    }

    #[test]
    fn nothing_yields_nan(calls in prop::collection::vec((0..9, prop::array::uniform4(awkward_number())), 1..60)) {
        let mut camera = Camera::default();
        for (call, [a, b, c, d]) in calls {
            let (vector, angles) = (Vector3::new(a, b, c), Angles::new(a, b, c));
            match call {
                0 => camera.set_position(vector),
                1 => camera.set_angles(angles),
                2 => camera.move_by(vector, Axes::Own),
                3 => camera.turn(angles, Axes::World),
                4 => camera.look_at(vector),
                5 => camera.set_rotation([a, b, c, d].into()),
                6 => camera.lens = Lens::perspective(a, b, c, d).unwrap_or(camera.lens),
                7 => camera.lens = Lens::orthographic(a, b, c, d).unwrap_or(camera.lens),
                _ => FreeFlight::new(d).fly(&mut camera, vector, ms(10)),
            }
            let results = format!(
                "{:?}",
                (
                    (camera.world(), camera.view_projection(), camera.frustum().planes(), camera.frustum().corners()),
                    (camera.project(vector, VIEWPORT), camera.unproject(vector, VIEWPORT)),
                    camera.picking_ray(Vector2::new(a, b), Rectangle::new(0, 0, c as i32, d as i32)),
                )
            );
            prop_assert!(!results.contains("NaN") && !results.contains("inf"), "{results}");
        }
    }
}

#[test]
fn looking_straight_down_keeps_the_heading() {
    let mut camera = Camera::default();
    camera.set_direction(Vector3::RIGHT);
    camera.set_direction(-Vector3::UP);
    assert_near(camera.up(), Vector3::RIGHT, 1e-6);
    camera.turn(Angles::new(0.0, FRAC_PI_2, 0.0), Axes::Own);
    assert_near(camera.forward(), Vector3::RIGHT, 1e-6);
}

#[test]
fn own_axes_follow_the_camera_and_the_worlds_do_not() {
    for (axes, forward, position) in
        [(Axes::Own, Vector3::UP, -Vector3::RIGHT), (Axes::World, -Vector3::RIGHT, Vector3::FORWARD)]
    {
        let mut camera = Camera::default();
        camera.turn(Angles::new(FRAC_PI_2, 0.0, 0.0), axes);
        camera.move_by(Vector3::FORWARD, axes);
        camera.turn(Angles::new(0.0, FRAC_PI_2, 0.0), axes);
        assert_near(camera.forward(), forward, 1e-6);
        assert_near(camera.position(), position, 1e-6);
    }
}

#[test]
fn opengl_depth_runs_from_minus_one() {
    for lens in [Lens::perspective(1.0, 1.0, 2.0, 10.0), Lens::orthographic(1.0, 1.0, 2.0, 10.0)] {
        let mut camera = Camera::new(lens.unwrap());
        camera.depth_range = DepthRange::MinusOneToOne;
        let clip = [-2.0, -10.0].map(|z| camera.view_projection().transform(Vector4::new(0.0, 0.0, z, 1.0)));
        assert_eq!(clip.map(|clip| clip.z / clip.w), [-1.0, 1.0]);
        assert!(
            camera.frustum().intersects(Vector3::FORWARD * 2.1) && !camera.frustum().intersects(Vector3::FORWARD * 1.9)
        );
    }
}

#[test]
fn a_very_distant_far_plane_hides_nothing() {
    let frustum = Camera::new(Lens::perspective(1.0, 1.0, 0.01, 1e9).unwrap()).frustum();
    assert_eq!(frustum.contains(BoundingSphere::new(Vector3::FORWARD * 1e8, 1.0)), Containment::Contains);
}

#[test]
fn impossible_lenses_are_errors() {
    for (lens, cause) in [
        (Lens::perspective(60.0, 1.0, 1.0, 2.0), "angles are in radians"),
        (Lens::perspective(PI, 1.0, 1.0, 2.0), "the field of view"),
        (Lens::perspective(1.0, 1.0, 0.0, 2.0), "the near distance is 0"),
        (Lens::perspective(1.0, 1.0, 2.0, 2.0), "not beyond the near distance"),
        (Lens::default().with_aspect(f32::NAN), "the aspect ratio is NaN"),
        (Lens::orthographic(0.0, 1.0, 0.0, 1.0), "the width is 0"),
        (Lens::orthographic(1.0, 1.0, 0.0, f32::INFINITY), "the far distance is inf"),
    ] {
        assert!(lens.clone().unwrap_err().to_string().contains(cause), "{lens:?}");
    }
    assert_eq!(Camera::default().project(-Vector3::FORWARD, VIEWPORT), None);
}

#[test]
fn an_orbit_stops_at_its_limits() {
    let (mut orbit, mut camera) = (Orbit::new(Vector3::RIGHT, 4.0), Camera::default());
    orbit.distance_limits = 1.0..=6.0;
    orbit.turn(1.0, -9.0);
    orbit.zoom(2.0);
    orbit.apply(&mut camera);
    assert_near(camera.position(), Vector3::new(1.0, 6.0, 0.0), 1e-5);
    assert_near(camera.forward(), -Vector3::UP, 1e-6);
}

#[test]
fn free_flight_is_no_faster_on_a_diagonal() {
    let (flight, mut camera) = (FreeFlight::new(10.0), Camera::default());
    flight.look(&mut camera, 0.0, 9.0);
    flight.fly(&mut camera, Vector3::new(3.0, 0.0, -4.0), ms(500));
    assert_near(camera.position(), Vector3::new(3.0, 4.0, 0.0), 1e-5);
}

#[test]
fn following_ignores_the_frame_rate_and_stays_in_bounds() {
    let mut follow = Follow2D::new(ms(100));
    follow.dead_zone = Vector2::ONE;
    for frames in [1, 20] {
        let mut camera = Camera::new(Lens::orthographic(16.0, 9.0, 0.0, 1.0).unwrap());
        (0..frames).for_each(|_| follow.update(&mut camera, Vector2::new(9.0, 0.5), ms(200 / frames)));
        assert_near(camera.position(), Vector3::new(6.0, 0.0, 0.0), 1e-4);

        let mut bounded = follow.clone();
        bounded.bounds = Some((Vector2::ZERO, Vector2::new(100.0, 4.0)));
        bounded.update(&mut camera, Vector2::new(500.0, 500.0), Duration::MAX);
        assert_eq!(camera.position(), Vector3::new(92.0, 2.0, 0.0));
    }
}
