//! The operations on XNA's value types. The frustum meets MonoGame's figures in the camera's tests.

use std::f32::consts::FRAC_PI_2;

use contentkiln::math::*;

fn v(x: f32, y: f32, z: f32) -> Vector3 {
    Vector3::new(x, y, z)
}

#[track_caller]
fn assert_near(a: Vector3, b: Vector3) {
    assert!(a.distance(b) < 1e-5, "{a:?} is not {b:?}");
}

fn key(position: f32, value: f32) -> CurveKey {
    CurveKey { position, value, ..Default::default() }
}

#[test]
fn curves_agree_with_monogame() {
    use CurveLoopType::*;
    let number = |value: &serde_json::Value| value.as_f64().unwrap() as f32;
    let text = String::from_utf8(test_support::read(test_support::golden("math/curves.jsonl"))).unwrap();
    assert_eq!(text.lines().count(), 5);
    for case in text.lines().map(|line| line.parse::<serde_json::Value>().unwrap()) {
        let rules = [Constant, Cycle, CycleOffset, Oscillate, Linear];
        let rule = rules.into_iter().find(|rule| case["loop"] == format!("{rule:?}")).unwrap();
        let keys = case["keys"].as_array().unwrap().iter().map(|json| CurveKey {
            tangent_in: number(&json["tangent_in"]),
            tangent_out: number(&json["tangent_out"]),
            ..key(number(&json["position"]), number(&json["value"]))
        });
        let curve = Curve { pre_loop: rule, post_loop: rule, keys: keys.collect() };
        for sample in case["samples"].as_array().unwrap() {
            let value = curve.evaluate(number(&sample[0]));
            assert!((value - number(&sample[1])).abs() < 1e-4, "{rule:?}: {sample} but we have {value}");
        }
    }
}

#[test]
fn a_step_jumps_at_the_next_key_and_a_line_follows_the_last() {
    let keys = vec![
        CurveKey { continuity: CurveContinuity::Step, tangent_out: 9.0, ..key(0.0, 1.0) },
        CurveKey { tangent_out: 2.0, ..key(5.0, 3.0) },
    ];
    let curve = Curve { keys, post_loop: CurveLoopType::Linear, ..Default::default() };
    assert_eq!([0.0, 4.9, 5.0, 7.0].map(|at| curve.evaluate(at)), [1.0, 1.0, 3.0, 7.0]);
}

#[test]
fn degenerate_curves_have_values() {
    let curve = |keys| Curve { keys, pre_loop: CurveLoopType::CycleOffset, post_loop: CurveLoopType::Oscillate };
    for at in [-1.0, 1.0, 3.0, f32::INFINITY, f32::NAN] {
        assert_eq!(curve(vec![]).evaluate(at), 0.0);
        assert_eq!(curve(vec![key(1.0, 4.0)]).evaluate(at), 4.0);
        assert_eq!(curve(vec![key(1.0, 4.0), key(1.0, 4.0)]).evaluate(at), 4.0);
    }
}

#[test]
fn the_left_transform_applies_first() {
    let (yaw, pitch) =
        (Quaternion::from_axis_angle(v(0.0, 3.0, 0.0), FRAC_PI_2), Quaternion::from_axis_angle(Vector3::RIGHT, 0.3));
    let matrix =
        Matrix::from_scale(v(1.0, 1.0, 2.0)) * Matrix::from_rotation(yaw) * Matrix::from_translation(Vector3::UP);
    assert_near(matrix.transform_point(Vector3::FORWARD), v(-2.0, 1.0, 0.0));
    assert_near(matrix.transform_direction(Vector3::FORWARD), v(-2.0, 0.0, 0.0));
    assert_near(matrix.inverse().unwrap().transform_point(v(-2.0, 1.0, 0.0)), Vector3::FORWARD);
    assert_eq!((matrix.rows[3], matrix.translation()), ([0.0, 1.0, 0.0, 1.0], Vector3::UP));
    assert_eq!(Matrix::from_scale(Vector3::UP).inverse(), None);
    assert_near(
        pitch.then(yaw).rotate(Vector3::ONE),
        Quaternion::from_yaw_pitch_roll(FRAC_PI_2, 0.3, 0.0).rotate(Vector3::ONE),
    );
    assert_near(
        Quaternion::IDENTITY.slerp(yaw.inverse(), 1.0 / 3.0).rotate(Vector3::FORWARD),
        v(0.5, 0.0, -0.75f32.sqrt()),
    );
}

#[test]
fn any_vector_with_a_direction_can_be_normalized() {
    assert!([1e-30, 5.0, 1e30].iter().all(|&y| v(0.0, y, 0.0).normalized() == Some(Vector3::UP)));
    assert!([0.0, f32::NAN, f32::INFINITY].iter().all(|&y| v(0.0, y, 0.0).normalized().is_none()));
}

#[test]
fn rays_hit_what_is_ahead() {
    let cube = BoundingBox::new(-Vector3::ONE, Vector3::ONE);
    let hits = |position, direction| {
        let ray = Ray::new(position, direction);
        [
            ray.hit_box(&cube),
            ray.hit_sphere(&BoundingSphere::new(Vector3::ZERO, 1.0)),
            ray.hit_plane(&Plane { normal: Vector3::FORWARD, d: 0.0 }),
            ray.hit_triangle([v(-1.0, -1.0, 0.0), v(1.0, -1.0, 0.0), v(0.0, 1.0, 0.0)]),
        ]
    };
    assert_eq!(hits(v(0.0, 0.0, 5.0), Vector3::FORWARD * 2.0), [Some(2.0), Some(2.0), Some(2.5), Some(2.5)]);
    assert_eq!(hits(v(0.0, 0.0, 0.5), Vector3::UP), [Some(0.0), Some(0.0), None, None]);
    assert_eq!(hits(v(1.0, 1.0, 5.0), Vector3::FORWARD), [Some(4.0), None, Some(5.0), None]);
    for direction in [-Vector3::FORWARD, Vector3::UP, Vector3::ZERO, Vector3::ONE * f32::NAN] {
        assert_eq!(hits(v(0.0, 0.0, 5.0), direction), [None; 4]);
    }
}

#[test]
fn volumes_follow_a_transform_and_meet() {
    let bounds = BoundingBox::from_points([v(2.0, 0.0, 0.0), v(0.0, 1.0, 1.0)]).unwrap();
    let matrix = Matrix::from_rotation(Quaternion::from_axis_angle(Vector3::UP, FRAC_PI_2))
        * Matrix::from_scale(v(1.0, 3.0, 1.0));
    let turned = bounds.transformed(&matrix);
    assert_near(turned.min, v(0.0, 0.0, -2.0));
    assert_near(turned.max, v(1.0, 3.0, 0.0));
    let ball = BoundingSphere::new(v(3.0, 2.0, 0.0), 1.3);
    assert!((ball.transformed(&matrix).radius - 3.9).abs() < 1e-5);
    assert!(!bounds.intersects_sphere(&ball) && bounds.intersects_sphere(&BoundingSphere { radius: 1.5, ..ball }));
    assert!(bounds.contains_point(v(2.0, 1.0, 1.0)) && !bounds.contains_point(v(2.0, 1.1, 1.0)));
    assert!(ball.intersects_sphere(&BoundingSphere::new(v(3.0, 0.0, 0.0), 1.0)));
}

#[test]
fn rectangles_exclude_their_far_edges_and_do_not_overflow() {
    let area = Rectangle::new(0, 0, 4, 4);
    assert!(area.contains(Point::new(3, 0)) && !area.contains(Point::new(4, 0)));
    assert_eq!(area.intersection(&Rectangle::new(2, -1, i32::MAX, 2)), Some(Rectangle::new(2, 0, 2, 1)));
}

#[test]
fn colours_blend() {
    assert_eq!(Color::TRANSPARENT.lerp(Color::new(200, 100, 0, 255), 0.25), Color::new(50, 25, 0, 64));
}

#[cfg(feature = "glam")]
#[test]
fn glam_types_convert_and_are_stored_as_ours() {
    use contentkiln::xnb;
    let matrix = Matrix::from_translation(v(1.0, 2.0, 3.0));
    assert_eq!(glam::Mat4::from(matrix), glam::Mat4::from_translation(glam::vec3(1.0, 2.0, 3.0)));
    let file = xnb::to_bytes(&vec![glam::Vec3::Y]).unwrap();
    assert_eq!(file, xnb::to_bytes(&vec![Vector3::UP]).unwrap());
    assert_eq!(xnb::from_bytes::<Vec<glam::Vec3>>(&file).unwrap(), [glam::Vec3::Y]);
}

#[cfg(feature = "mint")]
#[test]
fn mint_types_convert() {
    let matrix = Matrix::from_translation(v(1.0, 2.0, 3.0));
    assert_eq!(mint::ColumnMatrix4::from(matrix).w, [1.0, 2.0, 3.0, 1.0].into());
    assert_eq!(Quaternion::from(mint::Quaternion { s: 1.0, v: Vector3::ZERO.into() }), Quaternion::IDENTITY);
}
