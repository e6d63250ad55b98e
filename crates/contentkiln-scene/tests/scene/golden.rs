//! The camera and the frustum against figures that MonoGame computed.

use contentkiln::math::{BoundingBox, BoundingSphere, Matrix, Rectangle, Vector3};
use contentkiln_scene::{Angles, Camera, Lens};
use serde_json::Value;

use crate::assert_near;

fn number(json: &Value) -> f32 {
    json.as_f64().unwrap() as f32
}

fn vector(json: &Value) -> Vector3 {
    [0, 1, 2].map(|index| number(&json[index])).into()
}

#[track_caller]
fn assert_matrix(ours: Matrix, json: &Value) {
    for (index, part) in <[f32; 16]>::from(ours).into_iter().enumerate() {
        let tolerance = if index < 12 { 1e-5 } else { 1e-4 };
        assert!((part - number(&json[index])).abs() < tolerance, "{ours:?} is not {json}");
    }
}

fn cases() -> Vec<(Camera, Value)> {
    let text = String::from_utf8(test_support::read(test_support::golden("math/cameras.jsonl"))).unwrap();
    assert_eq!(text.lines().count(), 24);
    let case = |line: &str| {
        let case: Value = line.parse().unwrap();
        let of = |key: &str| number(&case["lens"][key]);
        let lens = match case["lens"]["kind"].as_str() {
            Some("perspective") => Lens::perspective(of("fov_y"), of("aspect"), of("near"), of("far")),
            _ => Lens::orthographic(of("width"), of("height"), of("near"), of("far")),
        };
        let mut camera = Camera::new(lens.unwrap());
        camera.set_position(vector(&case["position"]));
        camera.set_angles(Angles::new(number(&case["yaw"]), number(&case["pitch"]), number(&case["roll"])));
        (camera, case)
    };
    text.lines().map(case).collect()
}

#[test]
fn matrices() {
    for (mut camera, case) in cases() {
        assert_matrix(camera.view(), &case["view"]);
        assert_matrix(camera.world().inverse().unwrap(), &case["view"]);
        assert_matrix(camera.projection(), &case["projection"]);
        camera.look_at(vector(&case["look_at"]["target"]));
        assert_matrix(camera.view(), &case["look_at"]["view"]);
    }
}

#[test]
fn projected_points() {
    let viewport = Rectangle::new(0, 0, 1280, 720);
    for (camera, case) in cases() {
        let (world, screen) = (vector(&case["project"]["world"]), vector(&case["project"]["screen"]));
        let pixel = camera.project(world, viewport).unwrap();
        assert_near(pixel, screen, 0.01);
        assert!((pixel.z - screen.z).abs() < 1e-6);
        assert_near(camera.unproject(screen, viewport).unwrap(), world, world.distance(camera.position()) * 1e-3);
    }
}

#[test]
fn frustum_corners() {
    for (camera, case) in cases() {
        for (index, corner) in camera.frustum().corners().unwrap().into_iter().enumerate() {
            // The far plane is the difference of two close numbers, so rounding grows with far / near.
            let rounding = 1e-5 + 1e-6 * camera.lens.far() / camera.lens.near();
            assert_near(corner, vector(&case["corners"][index]), 1e-4 + corner.distance(camera.position()) * rounding);
        }
    }
}

#[test]
fn spheres_and_boxes() {
    let sphere = |json: &Value| BoundingSphere::new(vector(&json["center"]), number(&json["radius"]));
    let cuboid = |json: &Value| BoundingBox::new(vector(&json["min"]), vector(&json["max"]));
    let is_seen = |json: &&Value| json["result"] != "Disjoint";
    for (camera, case) in cases() {
        let frustum = camera.frustum();
        let (spheres, boxes) = (case["spheres"].as_array().unwrap(), case["boxes"].as_array().unwrap());
        spheres.iter().for_each(|json| assert_eq!(json["result"], format!("{:?}", frustum.contains(sphere(json)))));
        boxes.iter().for_each(|json| assert_eq!(json["result"], format!("{:?}", frustum.contains(cuboid(json)))));
        assert!(frustum.cull(spheres, |json| sphere(json)).eq(spheres.iter().filter(is_seen)));
        assert!(frustum.cull(boxes, |json| cuboid(json)).eq(boxes.iter().filter(is_seen)));
    }
}
