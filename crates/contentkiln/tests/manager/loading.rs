use std::sync::Arc;

use contentkiln::manager::{ContentManager, Status};
use contentkiln::{Content, Document, Objects, Shared, xnb};

use crate::{Recorder, Room, house, loaded, room};

#[test]
fn every_spelling_of_a_name_gives_one_asset() {
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join("Étage/Big.Hall.xnb"), room(7, &[]));
    let spellings = ["Étage/Big.Hall", r"étage\BIG.hall", "./ÉTAGE//big.hall", r"cellar\..\étage/./big.hall"];
    for first in spellings {
        let mut content = ContentManager::new(folder.path());
        let hall = content.load::<Room>(first).unwrap();
        assert_eq!(content[hall].size, 7);
        assert!(spellings.iter().all(|name| content.load(name) == Ok(hall)));
    }
}

#[test]
fn no_name_or_reference_leaves_the_root() {
    let source = Recorder::new(house(&[("a/hall", &["../../out"]), ("a/porch", &["/out"])]));
    let mut content = ContentManager::from_source(source.clone());
    for name in
        ["../out", r"a\..\..\out", "/out", r"\\server\out", r"C:\out", "a/.. /out", "", "a/..", "a/hall", "a/porch"]
    {
        let error = content.load::<Room>(name).unwrap_err();
        assert_eq!(error.cause().hint(), Some("name an asset by its path inside the content folder"), "{name}");
    }
    assert!(content.read_file("../out.ogg").is_err());
    assert_eq!(source.reads(), ["a/hall.xnb", "a/porch.xnb"]);
}

#[test]
fn a_missing_asset_gets_a_hint() {
    let mut content = ContentManager::from_source(house(&[("rooms/kitchen", &[])]));
    let mut message = |name| content.load::<Room>(name).unwrap_err().to_string();
    assert_eq!(
        message("rooms/kitchn"),
        "cannot load `rooms/kitchn`: there is no `rooms/kitchn.xnb` in memory; did you mean `kitchen`?"
    );
    assert!(message("room/kitchen").ends_with("did you mean `rooms`?"));
    assert!(message("rooms/kitchen.xnb").ends_with("asset names have no extension: use `kitchen`"));
    let error = ContentManager::new("no such folder").load::<Room>("hall").unwrap_err();
    assert!(error.to_string().ends_with("in the folder `no such folder`, which does not exist"), "{error}");
}

#[test]
fn the_wrong_type_does_not_spoil_the_right_one() {
    let mut content = ContentManager::from_source(house(&[("hall", &[])]));
    assert!(content.load::<String>("hall").unwrap_err().to_string().contains("expected `System.String`"));
    assert!(content.load::<Room>("hall").is_ok());
}

#[test]
fn a_cycle_is_read_once_and_freed_whole() {
    let source = Recorder::new(house(&[("up/a", &["b", "", "a"]), ("up/b", &[r"..\c"]), ("c", &["UP/A"])]));
    let mut content = ContentManager::from_source(source.clone());
    let a = content.load::<Room>("up/a").unwrap();
    let next = |room| content.follow::<Room>(&(&content[room] as &Room).doors[0].clone()).unwrap();
    assert_eq!(next(next(next(a))), a);
    assert_eq!(content.follow(&content[a].doors[1]), None);
    assert_eq!(source.reads(), ["up/a.xnb", "up/b.xnb", "c.xnb"]);

    let b = Arc::downgrade(&content.share(next(a)).unwrap());
    content.unload(a);
    assert!(b.upgrade().is_none());
    assert_eq!((content.status(a), loaded(&content)), (Status::Unloaded, vec![]));
}

#[test]
fn unloading_keeps_what_is_still_used() {
    let mut content = ContentManager::from_source(house(&[("a", &["c"]), ("b", &["c"]), ("c", &["d"]), ("d", &[])]));
    let [a, b, d] = ["a", "b", "d"].map(|name| content.load::<Room>(name).unwrap());
    content.unload(a);
    assert_eq!(loaded(&content), ["c", "d", "b"]);
    content.unload(b);
    assert_eq!(loaded(&content), ["d"]);
    content.unload_all();
    assert!(content.get(d).is_none());
    assert_ne!(content.load("d").unwrap(), d);
}

#[test]
fn a_broken_reference_fails_its_owners_until_it_is_repaired() {
    let files = house(&[("a", &["b"]), ("b", &["a", "c", "d"])]);
    let mut content = ContentManager::from_source(files.clone());
    files.insert("c.xnb", room(1, &[]));
    let error = content.load::<Room>("a").unwrap_err();
    assert!(error.to_string().starts_with("cannot load `a`, which needs `d`: there is no `d.xnb`"), "{error}");
    assert!(loaded(&content).is_empty());
    files.insert("d.xnb", room(1, &[]));
    content.load::<Room>("a").unwrap();
    assert_eq!(loaded(&content), ["a", "b", "c", "d"]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    let files = house(&[("20000", &[])]);
    (0..20_000).for_each(|n| files.insert(&format!("{n}.xnb"), room(n, &[&(n + 1).to_string()])));
    let mut content = ContentManager::from_source(files);
    let first = content.load::<Room>("0").unwrap();
    assert_eq!(content.loaded().count(), 20_001);
    content.unload(first);
    assert_eq!(content.loaded().count(), 0);
}

#[test]
fn references_in_shared_objects_are_followed() {
    #[derive(Content)]
    struct Map {
        start: Shared<Room>,
    }
    let mut objects = Objects::default();
    let start = objects.insert(xnb::from_bytes::<Room>(&room(1, &["hall"])).unwrap());
    let files = house(&[("hall", &[])]);
    files.insert("map.xnb", xnb::to_bytes(&Document::new(Map { start }, objects)).unwrap());
    let mut content = ContentManager::from_source(files);
    content.load::<Document<Map>>("map").unwrap();
    assert_eq!(loaded(&content), ["map", "hall"]);
}

#[test]
fn other_files_are_found_like_assets() {
    let files = house(&[]);
    files.insert("Music/Theme.ogg", *b"OggS");
    assert_eq!(&*ContentManager::from_source(files).read_file(r"music\theme.ogg").unwrap(), b"OggS");
}

#[test]
fn loading_stops_at_the_first_missing_reference() {
    let source = Recorder::new(house(&[("hall", &["a", "b", "c"])]));
    let mut content = ContentManager::from_source(source.clone());
    assert_eq!(content.load::<Room>("hall").unwrap_err().culprit(), "c");
    assert_eq!(source.reads(), ["hall.xnb", "c.xnb"]);
    assert!(content.progress().is_done());
}
