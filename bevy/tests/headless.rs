//! A Bevy app with no window, which loads in the background.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, Assets, Handle, RecursiveDependencyLoadState};
use contentkiln::assets::{Level, Texture2D};
use contentkiln::{Asset, Content, External, xnb};
use contentkiln_bevy::{ContentApp, Kiln};

#[derive(Content)]
struct Monster {
    health: u32,
    loot: Vec<External<Item>>,
    #[content(default)]
    rival: Option<External<Monster>>,
}

#[derive(Content)]
struct Item {
    price: u32,
    icon: External<Texture2D>,
}

/// Built by MonoGame, and 20 pixels wide.
const ICON: &[u8] = include_bytes!("../../tests/golden/texture/expected/dxt_opaque_20x12.xnb");
const RAT: &str = r#"(health: 6, loot: ["../items/tail"])"#;

struct Game {
    app: App,
    files: Dir,
}

impl Game {
    /// Its files are in memory, as the default asset source and as `mod://`.
    fn new() -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        for id in [AssetSourceId::Default, "mod".into()] {
            let root = files.clone();
            let reader = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
            app.register_asset_source(id, reader);
        }
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
        app.add_content::<Monster>().add_content::<Item>().add_content::<Texture2D>();
        let game = Self { app, files };
        game.write("monsters/rat.ron", RAT);
        game.write("items/tail.json", r#"{ "price": 2, "icon": "icon" }"#);
        game.write("items/tail.xnb", xnb::to_bytes(&Item { price: 1, icon: External::new("icon") }).unwrap());
        game.write("items/icon.xnb", ICON);
        game
    }

    fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(path), bytes.into());
    }

    fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    fn get<T: Asset>(&self, handle: &Handle<Kiln<T>>) -> Option<&Kiln<T>> {
        self.app.world().resource::<Assets<Kiln<T>>>().get(handle)
    }

    fn run_until<T>(&mut self, outcome: impl Fn(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.app.update();
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            assert!(start.elapsed() < Duration::from_secs(20), "the app is stuck");
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Waits for the asset and all that it leads to.
    fn load<T: Asset>(&mut self, path: &'static str) -> Result<Handle<Kiln<T>>, String> {
        let handle = self.server().load(path);
        self.run_until(|game| match game.server().recursive_dependency_load_state(&handle) {
            RecursiveDependencyLoadState::Loaded => Some(Ok(handle.clone())),
            RecursiveDependencyLoadState::Failed(error) => Some(Err(error.to_string())),
            _ => None,
        })
    }

    fn loot(&self, monster: &Handle<Kiln<Monster>>) -> Handle<Kiln<Item>> {
        let monster = self.get(monster).unwrap();
        monster.follow(&monster.loot[0]).unwrap()
    }
}

#[test]
fn references_are_dependencies_that_come_and_go_with_their_owner() {
    let mut game = Game::new();
    let rat = game.load::<Monster>("monsters/rat.ron").unwrap();
    let tail = game.get(&game.loot(&rat)).unwrap();
    assert_eq!((tail.price, game.get(&tail.follow(&tail.icon).unwrap()).unwrap().width), (2, 20));
    drop(rat);
    game.run_until(|game| game.app.world().resource::<Assets<Kiln<Texture2D>>>().is_empty().then_some(()));
}

#[test]
fn a_built_file_leads_to_built_files_of_its_own_asset_source() {
    let mut game = Game::new();
    let rat = Monster { health: 6, loot: vec![External::new(r"..\items\tail")], rival: None };
    game.write("monsters/rat.xnb", xnb::to_bytes(&rat).unwrap());
    let rat = game.load::<Monster>("mod://monsters/rat.xnb").unwrap();
    let tail = game.loot(&rat);
    assert_eq!((game.get(&tail).unwrap().price, &*tail.path().unwrap().to_string()), (1, "mod://items/tail.xnb"));
}

#[test]
fn a_reload_takes_an_edit_and_keeps_the_old_value_over_a_broken_one() {
    let mut game = Game::new();
    let rat = game.load::<Monster>("monsters/rat.ron").unwrap();
    game.write("monsters/rat.ron", "(loot: [],\n health: -1)");
    game.server().reload("monsters/rat.ron");
    let failure = game.run_until(|game| match game.server().load_state(&rat) {
        bevy_asset::LoadState::Failed(error) => Some(error.to_string()),
        _ => None,
    });
    assert!(failure.contains("monsters/rat.ron: line 2, column 10: in health"), "{failure}");
    assert_eq!(game.get(&rat).unwrap().health, 6);

    game.write("monsters/rat.ron", RAT.replace('6', "9"));
    game.server().reload("monsters/rat.ron");
    game.run_until(|game| (game.get(&rat)?.health == 9).then_some(()));
}

#[test]
fn assets_in_a_cycle_each_load() {
    let mut game = Game::new();
    game.write("cat.ron", r#"(health: 1, loot: [], rival: "dog")"#);
    game.write("dog.ron", r#"(health: 2, loot: [], rival: "cat")"#);
    let cat = game.server().load::<Kiln<Monster>>("cat.ron");
    let rival = |game: &Game, of: &Handle<Kiln<Monster>>| game.get(of).and_then(|it| it.follow(it.rival.as_ref()?));
    assert_eq!(game.run_until(|game| rival(game, &rival(game, &cat)?)), cat);
}

#[test]
fn a_level_brings_its_textures() {
    let mut game = Game::new();
    game.app.add_content::<Level>().add_content::<Level>();
    let mut level = Level::default();
    level.textures.push("icon".into());
    game.write("items/shop.xnb", xnb::to_bytes(&level).unwrap());
    let level = game.load::<Level>("items/shop.xnb").unwrap();
    let icon = game.get(&level).unwrap().follow_name::<Texture2D>("icon").unwrap();
    assert_eq!(game.get(&icon).unwrap().width, 20);
}

#[test]
fn a_reference_that_cannot_be_followed_says_why() {
    let mut game = Game::new();
    game.app.add_content::<Vec<External<String>>>();
    game.write("story.ron", r#"["intro"]"#);
    let error = game.load::<Vec<External<String>>>("story.ron").unwrap_err();
    assert!(error.contains("story.ron: line 1, column 2") && error.contains("add_content::<"), "{error}");

    game.write("items/tail.ron", "");
    for (path, name, cause) in [
        ("a.ron", "../outside", "leads out of the content folder"),
        ("b.ron", "items/tail", "both `items/tail.ron` and `items/tail.json`"),
        ("c.ron", "items/tale", "items/tale.xnb"),
    ] {
        game.write(path, format!(r#"(health: 1, loot: ["{name}"])"#));
        let error = game.load::<Monster>(path).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
