//! Runs the game on a virtual X server and looks at what it shows.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use contentkiln_pipeline::{Options, Pipeline, Project};
use tempfile::TempDir;

#[path = "../src/tuning.rs"]
mod tuning;

const WIDTH: usize = 960;
const HEIGHT: usize = 540;

// Frames of the scripted run.
const LOADING: u32 = 17;
const FADING: u32 = 52;
const MENU: u32 = 95;
const PAUSED: u32 = 175;
const PLAYING: u32 = 320;
const HOME: u32 = 745;
const FLYING: u32 = 990;
const CONSOLE: u32 = 1050;
const MENU_AGAIN: u32 = 1250;
const OPTIONS: u32 = 1275;

// Colours as `0xRRGGBB`.
const FLAME: u32 = 0xFFB43D;
const CREAM: u32 = 0xFFF1DC;
const NIGHT: u32 = 0x1C1430;
const ROSE: u32 = 0xFF7D8A;
const GRASS: u32 = 0x62A857;
const CRATE: u32 = 0xCF8A4E;
const BRICK: u32 = 0xBD5F48;

/// Ends the process with the test, even one that fails.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    fn start() -> Option<Self> {
        test_support::has_program("Xvfb").then_some(())?;
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        server.arg(format!("{WIDTH}x{HEIGHT}x24")).arg("-fbdir").arg(folder.path());
        // It complains about each display that is taken before it finds a free one.
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        Some(Self { _server: server, display: format!(":{number}"), folder })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn game(&self) -> Command {
        let mut game = Command::new(env!("CARGO_BIN_EXE_sample-game"));
        game.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").arg("--profile").arg(self.path("profile.xml"));
        game
    }

    /// A frame of the scripted run.
    fn screenshot(&self, frame: u32) -> Picture {
        let file = self.path("screenshot.png");
        let run = self.game().args(["--frames", &frame.to_string(), "--screenshot"]).arg(&file).output().unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let mut reader = png::Decoder::new(Cursor::new(test_support::read(file))).read_info().unwrap();
        let mut bytes = vec![0; WIDTH * HEIGHT * 3];
        assert_eq!(reader.next_frame(&mut bytes).unwrap().buffer_size(), bytes.len());
        Picture(bytes.as_chunks().0.iter().map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b])).collect())
    }

    /// Waits until the server's own screen has a patch of `color`.
    fn wait_for(&self, color: u32) {
        let start = Instant::now();
        loop {
            let dump = test_support::read(self.path("Xvfb_screen0"));
            let pixels = dump[dump.len() - WIDTH * HEIGHT * 4..].as_chunks().0.iter();
            if Picture(pixels.map(|&pixel| u32::from_le_bytes(pixel)).collect()).count(color) > 1000 {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "{color:06X} never showed");
            thread::sleep(Duration::from_millis(200));
        }
    }
}

struct Picture(Vec<u32>);

impl Picture {
    /// Drivers round differently, so nearly equal counts too.
    fn count(&self, color: u32) -> usize {
        let [_, r, g, b] = color.to_be_bytes();
        self.count_where(|red, green, blue| red.abs_diff(r) < 3 && green.abs_diff(g) < 3 && blue.abs_diff(b) < 3)
    }

    fn count_where(&self, test: impl Fn(u8, u8, u8) -> bool) -> usize {
        self.0.iter().map(|pixel| pixel.to_be_bytes()).filter(|&[_, r, g, b]| test(r, g, b)).count()
    }

    /// Checks that there are at least so many pixels of each colour, or for 0, none.
    #[track_caller]
    fn expect(&self, amounts: &[(u32, usize)]) {
        for &(color, least) in amounts {
            let count = self.count(color);
            assert!(count >= least && (count == 0) == (least == 0), "{count} pixels are {color:06X}, not {least}");
        }
    }
}

#[test]
fn loading_leads_to_the_menu() {
    let Some(desktop) = Desktop::start() else { return };
    desktop.screenshot(LOADING).expect(&[(NIGHT, 480_000), (GRASS, 0)]);
    let fading = desktop.screenshot(FADING);
    fading.expect(&[(FLAME, 0), (GRASS, 0)]);
    assert!(fading.count_where(|red, _, _| red > 80) > 50_000);
    desktop.screenshot(MENU).expect(&[(FLAME, 12_000), (CREAM, 5000), (GRASS, 5000), (BRICK, 2000), (CRATE, 0)]);
}

#[test]
fn the_level_can_be_won_and_the_result_is_saved() {
    let Some(desktop) = Desktop::start() else { return };
    desktop.screenshot(PLAYING).expect(&[(GRASS, 3000), (CRATE, 1000), (BRICK, 0)]);
    assert!(!desktop.path("profile.xml").exists());
    desktop.screenshot(HOME).expect(&[(BRICK, 1000), (FLAME, 4000)]);
    let profile = fs::read_to_string(desktop.path("profile.xml")).unwrap();
    assert!(profile.contains("<best_time>PT") && !profile.contains("<most_sparks>0"), "{profile}");

    let paused = desktop.screenshot(PAUSED);
    paused.expect(&[(CREAM, 3000), (GRASS, 0), (BRICK, 0)]);
    assert!(paused.count_where(|red, _, _| red < 100) > 480_000);
}

#[test]
fn the_island_shows_and_the_console_answers() {
    let Some(desktop) = Desktop::start() else { return };
    let island = desktop.screenshot(FLYING);
    let (land, sea) = (island.count_where(|r, g, b| g > r && g > b), island.count_where(|r, g, b| b > g && g > r));
    assert!(land > 20_000 && sea > 20_000, "{land} pixels of land and {sea} of sea");
    island.expect(&[(ROSE, 0)]);
    desktop.screenshot(CONSOLE).expect(&[(ROSE, 500), (FLAME, 2000)]);
    desktop.screenshot(MENU_AGAIN).expect(&[(ROSE, 0), (GRASS, 5000), (BRICK, 2000)]);
}

#[test]
fn the_options_page_turns_off_the_statistics_that_the_console_turned_on() {
    let Some(desktop) = Desktop::start() else { return };
    desktop.screenshot(OPTIONS).expect(&[(FLAME, 12_000), (GRASS, 5000)]);
    let profile = fs::read_to_string(desktop.path("profile.xml")).unwrap();
    assert!(profile.contains("<shows_stats>false"), "{profile}");
}

#[test]
fn a_rebuild_changes_the_running_game() {
    let Some(desktop) = Desktop::start() else { return };
    let (sources, built) = (desktop.path("sources"), desktop.path("built"));
    test_support::copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("content"), &sources);
    let build = || {
        let mut options = Options::default();
        options.output_dir = Some(built.clone());
        let report =
            Pipeline::default().add_type::<tuning::Tuning>().build(&Project::open(&sources).unwrap(), &options);
        assert_eq!(report.diagnostics().next(), None);
    };
    build();
    let _game = Process(desktop.game().arg("--content").arg(&built).spawn().unwrap());
    desktop.wait_for(GRASS);

    let (sky, horizon) = ("FF3A2F6B", "FFFFAE86");
    let tuning = fs::read_to_string(sources.join("tuning.xml")).unwrap();
    test_support::write(sources.join("tuning.xml"), tuning.replace(sky, "FF00E0E0").replace(horizon, "FF00E0E0"));
    build();
    desktop.wait_for(0x00E0E0);

    fs::copy(sources.join("level/crate.png"), sources.join("level/grass.png")).unwrap();
    build();
    desktop.wait_for(CRATE);

    // The console opens with the error, and the old texture stays.
    test_support::write(built.join("level/grass.xnb"), "XNB");
    desktop.wait_for(ROSE);
    desktop.wait_for(CRATE);
}
