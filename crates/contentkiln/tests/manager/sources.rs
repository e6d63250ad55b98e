//! Loading with no build step.

use std::time::Duration;

use contentkiln::assets::{Level, Texture2D};
use contentkiln::manager::{ContentManager, Decoded, Memory, Outcome, Status};
use contentkiln::math::Color;
use contentkiln::{Content, External, Location, Registry, xnb};

use crate::{Room, files, finish, loaded, room};

const XML: &str = r##"<XnaContent>
  <Asset><size>3</size><doors><Item><Reference>#a</Reference></Item></doors></Asset>
  <ExternalReferences><ExternalReference ID="#a">PATH</ExternalReference></ExternalReferences>
</XnaContent>"##;

fn texture() -> Vec<u8> {
    test_support::read(&test_support::files_under(&test_support::golden("texture"), ".xnb")[0])
}

#[test]
fn references_lead_through_every_format() {
    let files = files(&[
        ("a.ron", r#"(size: 1, doors: ["Up/B"])"#),
        ("up/b.JSON", "\u{feff}{\"size\": 2,\r\n\"doors\": [\"..\\\\c\"]}"),
        ("c.xml", &XML.replace("PATH", "d.xnb")),
        ("e.jsonc", r#"{"size": 5, "doors": ["a"]} // round again"#),
    ]);
    files.insert("d.xnb", room(4, &["e"]));
    let mut content = ContentManager::from_source(files);
    let first = content.load::<Room>("a").unwrap();
    let tour = std::iter::successors(Some(first), |&room| content.follow(&content[room].doors[0]));
    assert_eq!(tour.take(6).map(|room| content[room].size).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 1]);
}

#[test]
fn a_source_wins_over_a_built_file_in_any_spelling() {
    for source in ["rooms/hall.ron", "rooms/Hall.RON"] {
        let files = files(&[(source, "(size: 2, doors: [])")]);
        files.insert("rooms/hall.xnb", room(1, &[]));
        let mut content = ContentManager::from_source(files);
        let hall = content.load::<Room>("rooms/hall").unwrap();
        assert_eq!(content[hall].size, 2, "{source}");
    }
}

#[test]
fn a_broken_source_is_not_passed_over_for_the_built_file() {
    for (path, text) in [
        ("hall.ron", "(size: "),
        ("hall.ron", r#"#![type = "Room"] (szie: 2, doors: [])"#),
        ("hall.json", r#"{"$kiln": "Room", "szie": 2}"#),
        ("hall.xml", "<XnaContent><Asset><szie>2</szie></Asset></XnaContent>"),
        ("hall.xml", "<XnaContent "),
    ] {
        let files = files(&[(path, text)]);
        files.insert("hall.xnb", room(1, &[]));
        let error = ContentManager::from_source(files).load::<Room>("hall").unwrap_err();
        assert_eq!(error.cause().file(), Some(path.as_ref()));
    }
}

#[test]
fn a_foreign_file_does_not_hide_the_built_one() {
    let foreign = [
        ("hall.json", r#"{"frames": [], "size": {"w": 1}}"#),
        ("hall.xml", "<?xml version='1.0'?><TextureAtlas/>"),
        ("hall.json", r#"{"$kiln": "Blueprint", "walls": 4}"#),
        ("hall.ron", r#"#![type = "Blueprint"] (walls: 4)"#),
        ("hall.xml", r#"<XnaContent><Asset Type="Blueprint"/></XnaContent>"#),
    ];
    for others in foreign.chunks(1).chain([&foreign[..2]]) {
        let (built, beside) = (crate::house(&[("hall", &[])]), files(others));
        beside.insert("hall.xnb", room(1, &[]));
        let layered = ContentManager::from_source(built).with_layer(files(others));
        for mut content in [ContentManager::from_source(beside), layered] {
            let hall = content.load::<Room>("hall").unwrap();
            assert_eq!(content[hall].size, 1);
            let [event] = &content.update(Duration::ZERO)[..] else { panic!("{others:?} gave no one warning") };
            assert!(matches!(&event.outcome, Outcome::Warning(warning) if warning.code() == "source-passed-over"));
            assert!(event.to_string().contains(others[0].0), "{event}");
        }
    }
    let error = ContentManager::from_source(files(&[foreign[0], ("hall.xnb", "")])).load::<Room>("hall").unwrap_err();
    assert_eq!(error.cause().later_errors().last().unwrap().file(), Some("hall.xnb".as_ref()));
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_built_file_behind_a_foreign_one_is_watched() {
    let files = files(&[("hall.json", r#"{"frames": []}"#)]);
    files.insert("hall.xnb", room(1, &[]));
    let mut content = ContentManager::from_source(files.clone());
    let hall = content.load::<Room>("hall").unwrap();
    content.watch().unwrap();
    files.insert("hall.xnb", room(2, &[]));
    crate::update_until(&mut content, |content, _| content[hall].size == 2);
}

#[test]
fn two_sources_of_one_asset_are_refused() {
    let files = files(&[("hall.ron", "(size: 1, doors: [])"), ("Hall.json", r#"{"size": 2, "doors": []}"#)]);
    let error = ContentManager::from_source(files).load::<Room>("hall").unwrap_err();
    assert_eq!(error.cause().message(), "memory has both `hall.ron` and `Hall.json`");
}

#[test]
fn files_that_come_and_go_between_loads_are_seen() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut content = ContentManager::new(folder.path());
    let mut size = || {
        content.unload_all();
        content.load::<Room>("hall").map(|hall| content[hall].size).ok()
    };
    assert_eq!(size(), None);
    test_support::write(path("Hall.json"), r#"{"size": 1, "doors": []}"#);
    assert_eq!(size(), Some(1));
    test_support::write(path("hall.ron"), "(size: 2, doors: [])");
    std::fs::remove_file(path("Hall.json")).unwrap();
    assert_eq!(size(), Some(2));
    test_support::write(path("hall.xnb"), room(3, &[]));
    std::fs::remove_file(path("hall.ron")).unwrap();
    assert_eq!(size(), Some(3));
}

#[test]
fn a_stock_asset_comes_only_from_its_built_file() {
    let files = files(&[("hero.json", r#"{"frames": []}"#), ("villain.png", "")]);
    files.insert("hero.xnb", texture());
    let mut content = ContentManager::from_source(files);
    assert!(content.load::<Texture2D>("hero").is_ok());
    assert_eq!(
        content.load::<Texture2D>("villain").unwrap_err().cause().to_string(),
        "there is no `villain.xnb` in memory; `villain.png` has to be built first"
    );
}

#[test]
fn each_mistake_has_its_file_line_and_column() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rooms").join("hall.ron");
    test_support::write(&file, "(\n  size: \"big\",\n  doors: [],\n  roof: 1,\n)");
    let message = ContentManager::new(folder.path()).load::<Room>("rooms/hall").unwrap_err().to_string();
    let (lines, file): (Vec<_>, _) = (message.lines().collect(), file.display());
    assert!(
        lines[0].starts_with(&format!("cannot load `rooms/hall`: {file}: line 2, column 9: in size:")),
        "{message}"
    );
    assert!(lines[1].starts_with(&format!("{file}: line 4, column 3:")), "{message}");
}

#[test]
fn a_misspelt_reference_is_shown_where_it_is_made() {
    let files = files(&[
        ("hall.ron", "(size: 1, doors: [\"rooms/b\"])"),
        ("rooms/b.ron", "(doors: [\r\n \"é\", \"kitchen\", \"kitchn\",\r\n \"kitchn\"], size: 1)"),
        ("rooms/kitchen.ron", "(size: 1, doors: [])"),
        ("rooms/é.ron", "(size: 1, doors: [])"),
    ]);
    assert_eq!(
        ContentManager::from_source(files).load::<Room>("hall").unwrap_err().to_string(),
        "cannot load `hall`, which needs `rooms/kitchn`: rooms/b.ron: line 2, column 18: \
         there is no `rooms/kitchn.ron` in memory; did you mean `kitchen`?"
    );
}

#[test]
fn an_xml_reference_into_the_output_folder_means_the_asset_itself() {
    for path in ["../rooms/b.xnb", "../bin/rooms/b.xnb", r"..\bin\DesktopGL\rooms\b.XNB"] {
        let files = files(&[("rooms/a.xml", &XML.replace("PATH", path)), ("rooms/b.ron", "(size: 2, doors: [])")]);
        files.insert("bin/rooms/b.xnb", room(1, &[]));
        let mut content = ContentManager::from_source(files);
        content.load::<Room>("rooms/a").unwrap();
        assert_eq!(loaded(&content), ["rooms/a", "rooms/b"], "{path}");
    }
}

#[test]
fn references_that_the_text_leaves_out_are_loaded_too() {
    #[derive(Content)]
    struct Sign {
        language: String,
        #[content(external = language)]
        words: External<String>,
        #[content(default = External::new("post"))]
        post: External<String>,
    }
    let files =
        files(&[("ui/sign.ron", r#"(language: "fr")"#), ("ui/fr.ron", r#""Halte""#), ("ui/post.ron", r#""oak""#)]);
    let mut content = ContentManager::from_source(files);
    let sign = content.load::<Sign>("ui/sign").unwrap();
    let Sign { words, post, .. } = &content[sign];
    assert_eq!([words, post].map(|text| &*content[content.follow(text).unwrap()]), ["Halte", "oak"]);
}

#[test]
fn a_doubtful_value_loads_with_a_warning() {
    let mut content = ContentManager::from_source(files(&[("sky.ron", "[\n\"FF8800\"]")]));
    content.load::<Vec<Color>>("sky").unwrap();
    let events = content.update(Duration::ZERO);
    assert!(matches!(events.as_slice(), [event] if matches!(event.outcome, Outcome::Warning(_))), "{events:?}");
    assert!(events[0].to_string().starts_with("warning: sky.ron: line 2, column 1:"), "{}", events[0]);
}

#[test]
fn a_level_brings_its_textures_and_can_do_without_one() {
    let mut level = Level::default();
    level.textures = ["crate", "lost", "grass"].map(String::from).into();
    let files = Memory::default();
    files.insert("cave/level.xnb", xnb::to_bytes(&level).unwrap());
    ["cave/crate.xnb", "cave/Grass.xnb"].iter().for_each(|path| files.insert(path, texture()));
    for in_background in [false, true] {
        let mut content = ContentManager::from_source(files.clone());
        if in_background {
            content.load_in_background::<Level>("cave/level");
            finish(&mut content);
        }
        let level = content.load::<Level>("cave/level").unwrap();
        let status = |name| content.status(content.follow_name::<Texture2D>(level, name).unwrap());
        assert!(matches!(["crate", "lost", "grass"].map(status), [Status::Ready, Status::Failed(_), Status::Ready]));
        content.unload(level);
        assert!(loaded(&content).is_empty());
    }
}

#[test]
fn another_engine_gets_each_reference_once_and_none_that_leaves_the_root() {
    let read = |text: &str| Decoded::<Room>::read("up/a.ron", text.as_bytes(), &Registry::default());
    let references = read(r#"(size: 1, doors: ["b", "", "../c", "./b"])"#).unwrap().references;
    assert_eq!(references.iter().map(|it| it.name()).collect::<Vec<_>>(), ["up/b", "c"]);
    assert_eq!(references[1].source_files(), ["c.ron", "c.json", "c.jsonc", "c.xml"]);
    let error = read(r#"(size: 1, doors: ["../../c"])"#).unwrap_err();
    assert_eq!(error.location(), Some(Location::Text { line: 1, column: 19 }));

    let mut level = Level::default();
    level.textures = [r"C:\art\crate", "grass"].map(String::from).into();
    let level = Decoded::<Level>::read("a.xnb", &xnb::to_bytes(&level).unwrap(), &Registry::default()).unwrap();
    assert_eq!(level.references.iter().map(|it| it.name()).collect::<Vec<_>>(), ["grass"]);
}

#[cfg(feature = "hot-reload")]
#[test]
fn watching_follows_a_source_that_appears_breaks_and_goes() {
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join("hall.xnb"), room(1, &[]));
    let mut content = ContentManager::new(folder.path());
    let hall = content.load::<Room>("hall").unwrap();
    content.watch().unwrap();
    let source = folder.path().join("Hall.ron");

    crate::save(&source, "(size: 2, doors: [])");
    assert_eq!(crate::next_outcome(&mut content, hall), (Outcome::Reloaded, 2));
    crate::save(&source, "(size: 3,\n doors: 7)");
    let (Outcome::Failed(error), 2) = crate::next_outcome(&mut content, hall) else { panic!("the edit was taken") };
    assert_eq!(error.cause().file(), Some(&*source));
    assert_eq!(error.cause().location(), Some(Location::Text { line: 2, column: 9 }));
    std::fs::remove_file(source).unwrap();
    assert_eq!(crate::next_outcome(&mut content, hall), (Outcome::Reloaded, 1));
}
