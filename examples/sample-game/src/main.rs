//! Ember: roll a coal home to its kiln, or fly over an island.
//!
//! `game.rs` loads the content, `stage.rs` fades between the screens, and `screens/` holds them.

mod arguments;
mod draw;
mod game;
mod gulls;
mod input;
mod meshes;
mod names;
mod overlay;
mod physics;
mod profile;
mod screens;
mod script;
mod sprites;
mod stage;
mod tuning;

use std::error::Error;
use std::process::{self, ExitCode};
use std::time::Duration;

use contentkiln_scene::StateManager;
use macroquad::time::get_frame_time;
use macroquad::window::{Conf, clear_background, next_frame};

use arguments::Arguments;
use game::Game;
use input::Input;
use overlay::Overlay;
use stage::Stage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// After a stall, the game slows down rather than leaps.
const LONGEST_STEP: Duration = Duration::from_millis(100);

fn main() -> ExitCode {
    let arguments = match Arguments::parse(std::env::args_os().skip(1)) {
        Ok(Some(arguments)) => arguments,
        Ok(None) => {
            println!("{}", arguments::USAGE);
            return ExitCode::SUCCESS;
        }
        Err(error) => {
            eprintln!("error: {error}\n\n{}", arguments::USAGE);
            return ExitCode::from(2);
        }
    };
    let (window_width, window_height) = (draw::CANVAS.x as i32, draw::CANVAS.y as i32);
    let window = Conf { window_title: "Ember".to_owned(), window_width, window_height, ..Conf::default() };
    macroquad::Window::from_config(window, async {
        if let Err(error) = run(arguments).await {
            eprintln!("error: {error}");
            process::exit(1);
        }
    });
    ExitCode::SUCCESS
}

async fn run(arguments: Arguments) -> Result<()> {
    let mut game = Game::new(&arguments)?;
    let mut overlay = Overlay::new();
    let mut stages = StateManager::new();
    stages.add(Stage::new(Box::new(screens::Loading::default())), stage::SHOWN);

    for frame in 1.. {
        let frame_time = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        let (input, elapsed) = match arguments.frames {
            Some(_) => (script::input(frame), script::STEP),
            None => (Input::from_keyboard(), frame_time.min(LONGEST_STEP)),
        };
        game.input = input;
        game.update_content()?;
        overlay.update(&mut game, elapsed);
        stages.update(elapsed, &mut game);

        let is_last = stages.is_empty() || arguments.frames == Some(frame);
        // On the way to a screenshot nobody is watching, so most frames need no picture.
        if arguments.screenshot.is_some() && !is_last && frame % 30 != 0 {
            continue;
        }
        overlay.stats.record(frame_time);
        clear_background(draw::color(draw::NIGHT));
        draw::use_canvas();
        stages.draw(&mut game);
        overlay.draw(&game);
        if is_last {
            break;
        }
        next_frame().await;
    }
    arguments.screenshot.as_deref().map_or(Ok(()), script::save_screenshot)
}
