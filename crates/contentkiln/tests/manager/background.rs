use std::rc::Rc;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{io, thread};

use contentkiln::manager::{ContentManager, Memory, Outcome, Source, Status};
use contentkiln::{Blob, Error};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Recorder, Room, finish, house, loaded, room};

/// Holds `slow.xnb` back until it is told to go on, and panics on `bomb.xnb`.
struct Awkward(Memory, Mutex<Receiver<()>>);

impl Source for Awkward {
    fn read(&self, path: &str) -> io::Result<Blob> {
        assert!(path != "bomb.xnb", "boom");
        if path == "slow.xnb" {
            self.1.lock().unwrap().recv().unwrap();
        }
        self.0.read(path)
    }
}

#[test]
fn a_slow_file_holds_up_neither_the_frame_nor_a_direct_load() {
    let (gate, opened) = mpsc::channel();
    let source = Awkward(house(&[("slow", &[]), ("quick", &[])]), Mutex::new(opened));
    let mut content = ContentManager::from_source(source).with_threads(1);
    let [slow, quick] = ["slow", "quick"].map(|name| content.load_in_background::<Room>(name));
    assert!(content.update(Duration::MAX).is_empty());
    assert_eq!(content.load("quick"), Ok(quick));
    assert_eq!((content.status(slow), content.progress().fraction()), (Status::Loading, 0.5));

    gate.send(()).unwrap();
    assert_eq!(content.load("slow"), Ok(slow));
    let events = finish(&mut content);
    assert!(events.len() == 2 && events[0].concerns(quick) && events[1].concerns(slow));
}

#[test]
fn a_panic_fails_one_asset() {
    let source = Awkward(house(&[("hall", &[])]), Mutex::new(mpsc::channel().1));
    let mut content = ContentManager::from_source(source).with_threads(1);
    let [bomb, hall] = ["bomb", "hall"].map(|name| content.load_in_background::<Room>(name));
    finish(&mut content);
    assert!(matches!(content.status(bomb), Status::Failed(error) if error.to_string().ends_with("panicked: boom")));
    assert_eq!(content.status(hall), Status::Ready);
}

#[test]
fn a_spent_budget_takes_in_one_asset_and_owners_wait_for_their_references() {
    let mut content = ContentManager::from_source(house(&[("a", &["b"]), ("b", &["c"]), ("c", &[])])).with_threads(0);
    let a = content.load_in_background::<Room>("a");
    for expected in [(1, 2), (2, 3), (3, 3)] {
        assert!(content.get(a).is_none());
        content.update(Duration::ZERO);
        assert_eq!((content.progress().done, content.progress().total), expected);
    }
    assert_eq!(loaded(&content), ["a", "b", "c"]);
    content.load_in_background::<Room>("d");
    assert_eq!((content.progress().done, content.progress().total), (0, 1));
}

#[test]
fn hooks_run_on_the_games_thread_and_their_results_go_with_the_asset() {
    let files = house(&[("hall", &[])]);
    files.insert("huge.xnb", room(9000, &[]));
    let device = Rc::new(thread::current().id());
    let in_hook = device.clone();
    let mut content = ContentManager::from_source(files).with_hook(move |room: &Room| {
        assert_eq!(thread::current().id(), *in_hook);
        if room.size > 100 { Err(Error::new("too large")) } else { Ok(in_hook.clone()) }
    });
    let [hall, huge] = ["hall", "huge"].map(|name| content.load_in_background::<Room>(name));
    let events = finish(&mut content);
    assert_eq!(content.resource(hall), Some(&device));
    let outcome = &events.iter().find(|event| event.concerns(huge)).unwrap().outcome;
    assert!(matches!(outcome, Outcome::Failed(error) if error.to_string() == "cannot load `huge`: too large"));
    assert_eq!(Rc::strong_count(&device), 3);
    content.unload(hall);
    assert_eq!(Rc::strong_count(&device), 2);
}

#[test]
fn a_hook_that_panics_fails_only_its_asset() {
    let files = house(&[("hall", &[])]);
    files.insert("huge.xnb", room(9000, &[]));
    let mut content = ContentManager::from_source(files).with_hook(|room: &Room| {
        assert!(room.size <= 100, "too large");
        Ok(())
    });
    for _ in 0..2 {
        let error = content.load::<Room>("huge").unwrap_err();
        assert_eq!(error.to_string(), "cannot load `huge`: its hook panicked: too large");
    }
    assert!(content.load::<Room>("hall").is_ok());
}

#[test]
fn unloading_cancels_a_reading() {
    let source = Recorder::new(house(&[("a", &[]), ("b", &[])]));
    let mut content = ContentManager::from_source(source.clone()).with_threads(0);
    let [a, _] = ["a", "b"].map(|name| content.load_in_background::<Room>(name));
    content.unload(a);
    finish(&mut content);
    assert_eq!(source.reads(), ["b.xnb"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Rooms 0 to 5 exist and room 6 does not.
    #[test]
    fn any_order_of_calls_ends_with_exactly_the_sound_assets_ready(
        doors in prop::collection::vec(prop::collection::vec(0..7usize, 0..3), 6),
        calls in prop::collection::vec((0..5, 0..7usize), 1..24),
        threads in 0..3usize,
    ) {
        let names = ["0", "1", "2", "3", "4", "5", "6"];
        let files = Memory::default();
        for (name, doors) in names.iter().zip(&doors) {
            files.insert(&format!("{name}.xnb"), room(1, &doors.iter().map(|&n| names[n]).collect::<Vec<_>>()));
        }
        let is_sound = |start: usize| {
            let mut reached = vec![start];
            for _ in 0..6 {
                reached.extend(reached.clone().iter().filter_map(|&n| doors.get(n)).flatten());
            }
            !reached.contains(&6)
        };

        let mut content = ContentManager::from_source(files).with_threads(threads);
        let mut handles = [None; 7];
        for (call, n) in calls {
            match call {
                0 => {
                    let handle = content.load::<Room>(names[n]).ok();
                    prop_assert_eq!(handle.is_some(), is_sound(n));
                    handles[n] = handle.or(handles[n]);
                }
                1 => handles[n] = Some(content.load_in_background(names[n])),
                2 => handles[n].take().into_iter().for_each(|handle| content.unload(handle)),
                3 => handles[n].into_iter().for_each(|handle| content.reload(handle)),
                _ => _ = content.update(Duration::ZERO),
            }
        }
        finish(&mut content);
        for (n, handle) in handles.iter().enumerate().filter_map(|(n, handle)| Some((n, (*handle)?))) {
            match content.status(handle) {
                Status::Ready => {
                    prop_assert!(is_sound(n));
                    prop_assert!(content[handle].doors.iter().all(|door| content.get(content.follow(door).unwrap()).is_some()));
                }
                Status::Failed(error) => prop_assert!(!is_sound(n) && error.culprit() == "6"),
                other => prop_assert!(false, "room {n} is {other:?}"),
            }
        }
        handles.into_iter().flatten().for_each(|handle| content.unload(handle));
        prop_assert!(loaded(&content).is_empty());
    }
}
