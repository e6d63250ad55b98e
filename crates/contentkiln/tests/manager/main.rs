//! The content manager, as a game uses it.

#[cfg(feature = "zip")]
mod archives;
mod background;
mod downloads;
mod layers;
mod loading;
mod reloading;
mod sources;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

#[cfg(feature = "hot-reload")]
use contentkiln::manager;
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

fn files(texts: &[(&str, &str)]) -> Memory {
    let files = Memory::default();
    texts.iter().for_each(|&(path, text)| files.insert(path, text));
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

/// Replaces a file in one step, so that a watcher sees one change.
#[cfg(feature = "hot-reload")]
fn save(file: &std::path::Path, bytes: impl AsRef<[u8]>) {
    test_support::write(file.with_file_name("saving"), bytes);
    std::fs::rename(file.with_file_name("saving"), file).unwrap();
}

/// The next news of a room, and its size then.
#[cfg(feature = "hot-reload")]
fn next_outcome(content: &mut ContentManager, room: manager::Handle<Room>) -> (manager::Outcome, i32) {
    let events = update_until(content, |_, events| events.iter().any(|event| event.concerns(room)));
    (events.into_iter().find(|event| event.concerns(room)).unwrap().outcome, content[room].size)
}

fn loaded(content: &ContentManager) -> Vec<&str> {
    content.loaded().collect()
}
