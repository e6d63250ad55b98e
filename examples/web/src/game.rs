//! The game, which knows nothing of JavaScript. It draws by writing lines.

use std::time::Duration;

use contentkiln::assets::Texture2D;
use contentkiln::manager::{ContentManager, Downloads, Handle, Outcome, Zip};
use contentkiln::math::Vector3;
use contentkiln::save::{Encoding, Format};
use contentkiln::{Content, External, Result};
use contentkiln_scene::{Camera, FreeFlight, State, StateMachine};

const SHOWN: State = State::new("shown", Duration::from_secs(1));

#[derive(Content)]
struct Stage {
    title: String,
    picture: External<Texture2D>,
    next: Option<External<Stage>>,
}

#[derive(Content, Default)]
struct Progress {
    camera: Camera,
    fade: StateMachine,
}

pub(crate) struct Game {
    pub(crate) downloads: Downloads,
    content: ContentManager,
    stage: Handle<Stage>,
    progress: Progress,
}

impl Game {
    pub(crate) fn new() -> Self {
        let downloads = Downloads::default();
        let mut content = ContentManager::from_source(downloads.clone())
            .with_hook(|texture: &Texture2D| Ok(texture.to_rgba8(0)?.into_owned()));
        let stage = content.load_in_background("levels/first");
        let mut progress = Progress::default();
        progress.fade.go(SHOWN);
        Self { downloads, content, stage, progress }
    }

    pub(crate) fn add_mod(&mut self, archive: Vec<u8>) -> Result<()> {
        self.content.add_layer(Zip::from_bytes("mod.zip", archive)?);
        Ok(())
    }

    pub(crate) fn frame(&mut self, elapsed: Duration) -> String {
        let events = self.content.update(Duration::from_millis(2));
        if let Some(problem) = events.iter().rfind(|event| matches!(event.outcome, Outcome::Failed(_))) {
            return problem.to_string();
        }
        self.play(elapsed).unwrap_or_else(|| format!("loading {:.0}%", self.content.progress().fraction() * 100.0))
    }

    fn play(&mut self, elapsed: Duration) -> Option<String> {
        let Self { content, progress: Progress { camera, fade }, .. } = self;
        let stage = content.get(self.stage)?;
        let next = &content[content.follow(stage.next.as_ref()?)?];
        let pixels = content.resource::<Vec<u8>>(content.follow(&stage.picture)?)?.len() / 4;
        fade.update(elapsed);
        FreeFlight::new(4.0).fly(camera, Vector3::FORWARD, elapsed);
        let (light, depth) = (fade.weight(&SHOWN), camera.position().z);
        Some(format!("{}, then {}: {pixels} pixels, light {light}, camera at {depth}", stage.title, next.title))
    }

    pub(crate) fn save(&self) -> Result<Vec<u8>> {
        Format::new(1).to_bytes(&self.progress, Encoding::Binary)
    }

    pub(crate) fn restore(&mut self, save: &[u8]) -> Result<()> {
        self.progress = Format::new(1).from_bytes(save)?;
        Ok(())
    }
}
