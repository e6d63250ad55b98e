//! Files that are not there yet.

use std::cell::Cell;
use std::time::Duration;

use contentkiln::manager::{ContentManager, Downloads, Status};

use crate::{Room, finish, house, loaded, room};

fn start() -> (ContentManager, Downloads) {
    let downloads = Downloads::default();
    (ContentManager::from_source(downloads.clone()).with_threads(0), downloads)
}

/// Runs a few frames, and gives what they requested.
fn requests(content: &mut ContentManager, downloads: &Downloads) -> Vec<String> {
    (0..3).for_each(|_| _ = content.update(Duration::MAX));
    downloads.take_requests()
}

#[test]
fn an_asset_waits_for_its_file_and_then_for_those_of_its_references() {
    let (mut content, downloads) = start();
    downloads.announce("Up/Attic.ron");
    let hall = content.load_in_background::<Room>("hall");
    assert_eq!(requests(&mut content, &downloads), ["hall.xnb"]);
    downloads.insert("hall.xnb", room(1, &["up/attic", "porch"]));
    assert_eq!(requests(&mut content, &downloads), ["Up/Attic.ron", "porch.xnb"]);
    downloads.insert("porch.xnb", room(1, &[]));
    assert!(requests(&mut content, &downloads).is_empty());
    assert_eq!((content.status(hall), content.progress().done, content.progress().total), (Status::Loading, 2, 3));
    downloads.insert("Up/Attic.ron", r#"(size: 1, doors: ["../hall"])"#);
    finish(&mut content);
    assert_eq!(loaded(&content), ["hall", "up/attic", "porch"]);

    downloads.free();
    content.reload(hall);
    assert_eq!(requests(&mut content, &downloads), ["hall.xnb"]);
}

#[test]
fn a_failed_download_is_requested_again_and_a_missing_one_is_not() {
    let (mut content, downloads) = start();
    let hall = content.load_in_background::<Room>("hall");
    requests(&mut content, &downloads);
    downloads.fail("hall.xnb", "status 503");
    assert!(requests(&mut content, &downloads).is_empty());
    assert!(matches!(content.status(hall), Status::Failed(error) if error.to_string().ends_with("status 503")));

    content.load_in_background::<Room>("hall");
    assert_eq!(requests(&mut content, &downloads), ["hall.xnb"]);
    downloads.not_found("hall.xnb");
    requests(&mut content, &downloads);
    let error = content.load::<Room>("hall").unwrap_err();
    assert_eq!(error.cause().message(), "there is no `hall.xnb` in the downloads");
    assert!(requests(&mut content, &downloads).is_empty());
}

#[test]
fn a_layer_below_answers_only_once_the_download_is_known_to_be_missing() {
    let downloads = Downloads::default();
    let mut content = ContentManager::from_source(house(&[("hall", &[])])).with_layer(downloads.clone());
    assert!(content.load::<Room>("hall").is_err());
    downloads.not_found("hall.xnb");
    assert!(content.load::<Room>("hall").is_ok());
}

#[test]
fn a_direct_load_neither_waits_nor_spoils_the_one_in_the_background() {
    for threads in [0, 2] {
        let downloads = Downloads::default();
        let mut content = ContentManager::from_source(downloads.clone()).with_threads(threads);
        downloads.insert("hall.xnb", room(1, &["porch"]));
        let hall = content.load_in_background::<Room>("hall");
        let error = content.load::<Room>("hall").unwrap_err();
        assert_eq!((error.culprit(), error.cause().message()), ("porch", "its file has not arrived yet"));
        content.update(Duration::MAX);
        assert_eq!(content.status(hall), Status::Loading);
        downloads.insert("porch.xnb", room(1, &[]));
        assert_eq!(content.load("hall"), Ok(hall));
        assert!(content.progress().is_done());
    }
}

#[test]
fn the_games_own_clock_measures_the_budget() {
    let now = Cell::new(0);
    let tick = move || Duration::from_millis(now.replace(now.get() + 1));
    let names = ["a", "b", "c", "d", "e"];
    let files = house(&names.map(|name| (name, &[][..])));
    let mut content = ContentManager::from_source(files).with_threads(0).with_clock(tick);
    names.iter().for_each(|name| _ = content.load_in_background::<Room>(name));
    assert_eq!(content.update(Duration::from_millis(3)).len(), 3);
}
