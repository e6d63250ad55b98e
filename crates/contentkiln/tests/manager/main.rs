//! The content manager, as a game uses it.

mod background;
mod loading;
mod reloading;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use contentkiln::manager::{ContentManager, Event, Memory, Source};
use contentkiln::{Blob, Content, External, xnb};

#[derive(Content, Debug)]
struct Room {
    size: i32,
    doors: Vec<External<Room>>,
}

fn room(size: i32, doors: &[&str]) -> Vec<u8> {
    xnb::to_bytes(&Room { size, doors: doors.iter().copied().map(External::new).collect() }).unwrap()
}

/// Rooms of size 1, each with its doors.
fn house(rooms: &[(&str, &[&str])]) -> Memory {
    let files = Memory::default();
    rooms.iter().for_each(|(name, doors)| files.insert(&format!("{name}.xnb"), room(1, doors)));
    files
}

/// Notes each path that is read, and can neither list nor tell versions.
#[derive(Clone)]
struct Recorder(Memory, Arc<Mutex<Vec<String>>>);

impl Recorder {
    fn new(files: Memory) -> Self {
        Self(files, Arc::default())
    }

    fn reads(&self) -> Vec<String> {
        self.1.lock().unwrap().clone()
    }
}

impl Source for Recorder {
    fn read(&self, path: &str) -> io::Result<Blob> {
        self.1.lock().unwrap().push(path.to_owned());
        self.0.read(path)
    }
}

fn update_until(content: &mut ContentManager, is_over: impl Fn(&ContentManager, &[Event]) -> bool) -> Vec<Event> {
    let (start, mut events) = (Instant::now(), Vec::new());
    loop {
        events.extend(content.update(Duration::from_millis(1)));
        if is_over(content, &events) {
            return events;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "the manager is stuck after {events:?}");
        thread::yield_now();
    }
}

fn finish(content: &mut ContentManager) -> Vec<Event> {
    update_until(content, |content, _| content.progress().is_done())
}

fn loaded(content: &ContentManager) -> Vec<&str> {
    content.loaded().collect()
}
