use std::time::Duration;

use contentkiln::math::{Vector2, Vector3};
use contentkiln::save::{Encoding, Format};
use contentkiln::{Content, ron};
use contentkiln_scene::{
    Angles, Camera, DepthRange, Follow2D, FreeFlight, Lens, Object, Orbit, State, StateMachine, StateManager,
};

use crate::ms;

const OPEN: State = State::new("open", ms(300));
const SHUT: State = State::new("shut", ms(200));

#[derive(Content, Debug, PartialEq)]
struct Scene {
    cameras: Vec<Camera>,
    orbit: Orbit,
    flight: FreeFlight,
    follow: Follow2D,
    door: StateMachine,
}

fn scene() -> Scene {
    let mut map = Camera::new(Lens::orthographic(16.0, 9.0, -1.0, 1.0).unwrap());
    map.depth_range = DepthRange::MinusOneToOne;
    let mut eye = Camera::new(Lens::perspective(0.8, 1.5, 0.25, 900.0).unwrap());
    eye.set_position(Vector3::new(1.0, 2.5, -3.0));
    eye.set_angles(Angles::new(0.1, -0.2, 0.3));
    let mut orbit = Orbit::new(Vector3::UP, 7.0);
    orbit.turn(1.0, -0.5);
    let mut follow = Follow2D::new(ms(150));
    follow.bounds = Some((Vector2::ZERO, Vector2::new(640.0, 480.0)));
    let mut door = StateMachine::new(SHUT);
    door.go(OPEN).go_in(SHUT, ms(1000)).go_in(SHUT, Duration::MAX).update(Duration::from_nanos(16_666_667));
    Scene { cameras: vec![map, eye], orbit, flight: FreeFlight::new(12.0), follow, door }
}

#[test]
fn a_loaded_scene_goes_on_as_the_saved_one_does() {
    for encoding in [Encoding::Xml, Encoding::Binary] {
        let (format, mut saved) = (Format::new(1).strict(), scene());
        let mut loaded: Scene = format.from_bytes(&format.to_bytes(&saved, encoding).unwrap()).unwrap();
        assert_eq!(loaded, saved);
        let changes = loaded.door.update(ms(2000));
        assert_eq!((changes.len(), changes[0].to.time()), (2, ms(300)));
        assert_eq!(changes, saved.door.update(ms(2000)));
    }
}

#[test]
fn the_first_saves_keep_opening() {
    for name in ["scene-1.xml", "scene-1.sav"] {
        let file = test_support::read(test_support::repository("crates/contentkiln-scene/tests/scene").join(name));
        assert_eq!(Format::<Scene>::new(1).strict().from_bytes(&file), Ok(scene()), "{name}");
    }
}

#[test]
fn a_save_from_before_the_camera_gets_the_default_one() {
    #[derive(Content)]
    struct Before {}
    #[derive(Content)]
    #[content(alias = "Before")]
    struct After {
        camera: Camera,
        door: StateMachine,
    }
    let file = Format::new(1).to_bytes(&Before {}, Encoding::Binary).unwrap();
    let After { camera, door } = Format::new(1).from_bytes(&file).unwrap();
    assert_eq!((camera, door), (Camera::default(), StateMachine::default()));
}

#[test]
fn what_cannot_be_is_refused() {
    let refusal = |text| ron::from_str::<Camera>(text).unwrap_err().to_string();
    assert!(refusal("(lens: (near: 5, far: 1))").contains("in lens: the far distance 1 is not beyond"));
    assert!(refusal("(position: (0, 1e30, 0))").contains("a position within 1e12"));
    assert!(refusal("(angles: (yaw: NaN))").contains("finite angles"));
    let overdue = ron::from_str::<StateMachine>("(time_in_transition: (seconds: 1, nanoseconds: 0))");
    assert!(overdue.unwrap_err().message().contains("longer than the first transition"));
}

#[test]
fn a_managers_objects_can_be_listed_saved_and_resumed() {
    #[derive(Content, Clone, Debug, PartialEq)]
    struct Door(u8);
    struct Sky;
    impl Object<()> for Door {}
    impl Object<()> for Sky {
        fn layer(&self) -> i32 {
            -1
        }
    }
    let doors = |objects: &StateManager<()>| -> Vec<(Door, StateMachine)> {
        objects.objects::<Door>().map(|(_, door, state)| (door.clone(), state.clone())).collect()
    };

    let mut objects = StateManager::new();
    let [first, sky, second] = [objects.add(Door(1), OPEN), objects.add(Sky, OPEN), objects.add(Door(2), SHUT)];
    objects.update(ms(250), &mut ());
    assert_eq!(objects.ids().collect::<Vec<_>>(), [sky, first, second]);
    let file = Format::new(1).to_bytes(&doors(&objects), Encoding::Binary).unwrap();

    let mut loaded = StateManager::new();
    for (door, state) in Format::<Vec<(Door, StateMachine)>>::new(1).from_bytes(&file).unwrap() {
        loaded.resume(door, state);
    }
    [&mut objects, &mut loaded].into_iter().for_each(|objects| objects.update(ms(60), &mut ()));
    assert_eq!(doors(&loaded), doors(&objects));
    assert!(doors(&loaded)[0].1.rests_in(&OPEN));
}
