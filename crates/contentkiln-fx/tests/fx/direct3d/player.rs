//! Runs `player.c` under Wine, once for all tests.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use crate::opengl::Picture;

#[derive(Default)]
pub(crate) struct Request(Vec<u8>);

impl Request {
    pub(crate) fn words(&mut self, words: &[usize]) -> &mut Self {
        self.0.extend(words.iter().flat_map(|&word| (word as u32).to_le_bytes()));
        self
    }

    pub(crate) fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.words(&[bytes.len()]).0.extend(bytes);
        self
    }

    pub(crate) fn floats(&mut self, floats: &[f32]) -> &mut Self {
        self.blob(&floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>())
    }

    /// The answer's pictures: one, or else all up to an empty one.
    pub(crate) fn send(&self, has_several: bool) -> Vec<Picture> {
        static PLAYER: Mutex<Option<Child>> = Mutex::new(None);
        let mut running = PLAYER.lock().unwrap_or_else(PoisonError::into_inner);
        // After a failure it is not put back, so the next test starts another.
        let mut player = running.take().unwrap_or_else(start);
        player.stdin.as_mut().unwrap().write_all(&self.0).unwrap();
        let mut pictures = Vec::from_iter(Some(answer(&mut player)));
        while has_several && pictures.pop_if(|last| last.is_empty()).is_none() {
            pictures.push(answer(&mut player));
        }
        *running = Some(player);
        pictures
    }
}

fn answer(player: &mut Child) -> Picture {
    let mut read = |size: usize| {
        let mut bytes = vec![0; size];
        player.stdout.as_mut().unwrap().read_exact(&mut bytes).expect("the player answers");
        bytes
    };
    let header = super::words(&read(8));
    let data = read(header[1] as usize);
    assert_eq!(header[0], 0, "Direct3D refused {}", String::from_utf8_lossy(&data));
    super::words(&data).as_chunks().0.iter().map(|pixel: &[u32; 4]| pixel.map(f32::from_bits)).collect()
}

const COMPILER: &str = "x86_64-w64-mingw32-gcc";

pub(crate) fn is_available() -> bool {
    static IS_THERE: LazyLock<bool> =
        LazyLock::new(|| ["wine", "xvfb-run", COMPILER].into_iter().all(test_support::has_program));
    *IS_THERE
}

/// It ends when its input does.
fn start() -> Child {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("direct3d");
    // Processes that test at the same time would share the program and Wine's folder, so they take turns.
    static TURN: OnceLock<File> = OnceLock::new();
    TURN.get_or_init(|| {
        std::fs::create_dir_all(&folder).unwrap();
        File::create(folder.join("lock")).and_then(|file| file.lock().map(|()| file)).unwrap()
    });
    let (source, program) = (folder.join("player.c"), folder.join("player.exe"));
    test_support::write(&source, include_str!("player.c"));
    let mut compiler = Command::new(COMPILER);
    compiler.args(["-Wall", "-Wextra", "-Werror", "-o"]).args([&program, &source]).args([
        "-ld3d11",
        "-ld3d9",
        "-ld3dx9_43",
    ]);
    assert!(compiler.status().unwrap().success());
    let mut wine = Command::new("xvfb-run");
    // `xvfb-run` would mix Wine's messages into the answers.
    wine.args(["--auto-servernum", "sh", "-c", "exec wine player.exe 2>wine.log"]).current_dir(&folder);
    wine.env("WINEPREFIX", folder.join("prefix")).env("WINEDLLOVERRIDES", "mscoree=;mshtml=;winedbg.exe=");
    wine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}
