//! What `host.mjs` calls. Text and bytes cross in one buffer, the mailbox, and a function that leaves
//! something there gives its length.
#![expect(unsafe_code, reason = "exported names are FFI")]

mod game;

use std::cell::RefCell;
use std::time::Duration;

use game::Game;

thread_local! {
    static GAME: RefCell<Game> = RefCell::new(Game::new());
    static MAILBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn post(bytes: impl Into<Vec<u8>>) -> usize {
    MAILBOX.set(bytes.into());
    MAILBOX.with_borrow(Vec::len)
}

fn post_error(result: contentkiln::Result<()>) -> usize {
    post(result.err().map(|error| error.to_string()).unwrap_or_default())
}

/// Gives the mailbox this length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn mailbox(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|mail| {
        mail.resize(length, 0);
        mail.as_mut_ptr()
    })
}

/// Takes the paths of the server's files, one on each line.
#[unsafe(no_mangle)]
pub extern "C" fn announce() {
    let paths = String::from_utf8_lossy(&MAILBOX.take()).into_owned();
    GAME.with_borrow(|game| paths.lines().for_each(|path| game.downloads.announce(path)));
}

/// Leaves the paths to fetch, one on each line.
#[unsafe(no_mangle)]
pub extern "C" fn requests() -> usize {
    post(GAME.with_borrow(|game| game.downloads.take_requests().join("\n")))
}

/// Takes a path and, behind it, the body of the response to it.
#[unsafe(no_mangle)]
pub extern "C" fn answer(path_length: usize, status: u32) {
    let mail = MAILBOX.take();
    let (path, body) = (String::from_utf8_lossy(&mail[..path_length]), &mail[path_length..]);
    GAME.with_borrow(|game| match status {
        200 => game.downloads.insert(&path, body),
        404 => game.downloads.not_found(&path),
        _ => game.downloads.fail(&path, format!("status {status}")),
    });
}

/// Takes a zip archive, and leaves an error if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn add_mod() -> usize {
    post_error(GAME.with_borrow_mut(|game| game.add_mod(MAILBOX.take())))
}

/// Runs a frame, and leaves what it shows.
#[unsafe(no_mangle)]
pub extern "C" fn frame(milliseconds: u32) -> usize {
    post(GAME.with_borrow_mut(|game| game.frame(Duration::from_millis(milliseconds.into()))))
}

/// Leaves a save.
#[unsafe(no_mangle)]
pub extern "C" fn save() -> usize {
    post(GAME.with_borrow(Game::save).expect("a camera and a state can always be saved"))
}

/// Takes a save, and leaves an error if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn restore() -> usize {
    post_error(GAME.with_borrow_mut(|game| game.restore(&MAILBOX.take())))
}
