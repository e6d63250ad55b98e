//! What every screen shares: the content, the input and the player's profile.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use contentkiln::Document;
use contentkiln::assets::{AnimatedModel, Level, Model, SpriteFont, SpriteSheet, Terrain, Texture2D};
use contentkiln::manager::{ContentManager, Handle, Outcome};
use contentkiln_scene::LineKind;

use crate::arguments::Arguments;
use crate::input::Input;
use crate::names::{self, island, level, sky};
use crate::profile::ProfileFile;
use crate::tuning::Tuning;
use crate::{Result, draw, meshes};

/// The time that a frame may spend on making GPU resources.
const UPLOAD_BUDGET: Duration = Duration::from_millis(2);

pub(crate) struct Game {
    pub(crate) content: ContentManager,
    pub(crate) assets: Assets,
    pub(crate) input: Input,
    pub(crate) profile: ProfileFile,
    /// Lines on their way to the console.
    pub(crate) messages: Vec<(LineKind, String)>,
    /// Set from the console.
    pub(crate) gravity_scale: f32,
    pub(crate) haze: meshes::Haze,
    upload_budget: Duration,
    has_loaded: bool,
}

pub(crate) struct Assets {
    pub(crate) font: Handle<SpriteFont>,
    pub(crate) tuning: Handle<Tuning>,
    pub(crate) level: Handle<Level>,
    pub(crate) twinkle: Handle<SpriteSheet>,
    /// From the furthest to the nearest.
    pub(crate) backdrop: [Handle<Texture2D>; 3],
    pub(crate) island: Handle<Terrain>,
    pub(crate) pine: Handle<Document<Model>>,
    pub(crate) balloon: Handle<Document<Model>>,
    pub(crate) gull: Handle<Document<AnimatedModel>>,
}

impl Game {
    pub(crate) fn new(arguments: &Arguments) -> Result<Self> {
        let mut content = ContentManager::new(arguments.content.clone().unwrap_or_else(content_folder))
            .with_hook(draw::upload)
            .with_hook(|font: &SpriteFont| draw::upload(&font.texture))
            .with_hook(|sheet: &SpriteSheet| draw::upload(&sheet.texture))
            .with_hook(meshes::from_terrain)
            .with_hook(meshes::from_model);
        let mut upload_budget = UPLOAD_BUDGET;
        if arguments.frames.is_some() {
            // Exactly one asset a frame, so that a scripted run is the same on every machine.
            (content, upload_budget) = (content.with_threads(0), Duration::ZERO);
        }
        content.watch()?;

        let assets = Assets {
            // The loading screen itself needs the first two.
            font: names::FONT.load(&mut content)?,
            tuning: names::TUNING.load(&mut content)?,
            twinkle: level::TWINKLE.load(&mut content)?,
            level: level::MEADOW.load_in_background(&mut content),
            backdrop: [sky::CLOUDS, sky::MOUNTAINS, sky::HILLS].map(|name| name.load_in_background(&mut content)),
            island: island::GROUND.load_in_background(&mut content),
            pine: island::PINE.load_in_background(&mut content),
            balloon: island::BALLOON.load_in_background(&mut content),
            gull: island::GULL.load_in_background(&mut content),
        };
        Ok(Self {
            content,
            assets,
            input: Input::default(),
            profile: ProfileFile::open(arguments)?,
            messages: Vec::new(),
            gravity_scale: 1.0,
            haze: meshes::Haze::new()?,
            upload_budget,
            has_loaded: false,
        })
    }

    /// A failure ends the game only while it first loads. Later on there is an old value to go on with.
    pub(crate) fn update_content(&mut self) -> Result<()> {
        for event in self.content.update(self.upload_budget) {
            match &event.outcome {
                Outcome::Loaded => {}
                Outcome::Failed(error) if !self.has_loaded => return Err(error.clone().into()),
                Outcome::Failed(error) => self.messages.push((LineKind::Error, error.to_string())),
                _ => self.messages.push((LineKind::Output, event.to_string())),
            }
        }
        self.has_loaded |= self.content.progress().is_done();
        Ok(())
    }

    /// Shows an error in the console, and lets the game go on.
    pub(crate) fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.messages.push((LineKind::Error, error.to_string()))).ok()
    }

    pub(crate) fn tuning(&self) -> &Tuning {
        &self.content[self.assets.tuning]
    }

    /// One of the level's textures, on the GPU.
    pub(crate) fn picture(&self, name: &str) -> Option<&draw::GpuTexture> {
        self.content.resource(self.content.follow_name::<Texture2D>(self.assets.level, name)?)
    }
}

/// Beside the program in a shipped game, and otherwise where `build.rs` put it.
fn content_folder() -> PathBuf {
    let shipped = env::current_exe().ok().map(|program| program.with_file_name("content"));
    shipped.filter(|folder| folder.is_dir()).unwrap_or_else(|| env!("CONTENT_DIR").into())
}
