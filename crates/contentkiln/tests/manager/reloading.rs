use contentkiln::manager::{ContentManager, Outcome};

use crate::{Room, finish, house, loaded, room};

#[test]
fn a_reload_swaps_the_value_its_resource_and_its_references() {
    let files = house(&[("hall", &["old"]), ("old", &[]), ("new", &[])]);
    let mut content = ContentManager::from_source(files.clone()).with_hook(|room: &Room| Ok(room.size * 10));
    let hall = content.load::<Room>("hall").unwrap();
    files.insert("hall.xnb", room(2, &["new"]));
    content.reload(hall);
    assert_eq!(content[hall].size, 1);
    let events = finish(&mut content);
    assert!(events.iter().any(|event| event.concerns(hall) && event.outcome == Outcome::Reloaded));
    assert_eq!((content[hall].size, content.resource(hall)), (2, Some(&20)));
    assert_eq!(loaded(&content), ["hall", "new"]);
}

#[test]
fn a_failed_reload_keeps_the_old_value() {
    for broken in [b"XNB".to_vec(), room(2, &["missing"])] {
        let files = house(&[("hall", &["old"]), ("old", &[])]);
        let mut content = ContentManager::from_source(files.clone());
        let hall = content.load::<Room>("hall").unwrap();
        files.insert("hall.xnb", broken);
        content.reload(hall);
        let events = finish(&mut content);
        assert!(events.iter().any(|event| event.concerns(hall) && matches!(event.outcome, Outcome::Failed(_))));
        assert_eq!((content[hall].size, loaded(&content)), (1, vec!["hall", "old"]));
        assert_eq!(content.load("hall"), Ok(hall));
    }
}

#[cfg(feature = "hot-reload")]
#[test]
fn watching_follows_a_file_through_damage_and_repair() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: Vec<u8>| crate::save(&folder.path().join(name), bytes);
    save("Hall.xnb", room(1, &[]));
    let mut content = ContentManager::new(folder.path());
    let hall = content.load::<Room>("hall").unwrap();
    content.watch().unwrap();
    let next_outcome = |content: &mut ContentManager| crate::next_outcome(content, hall);

    save("Hall.xnb", room(2, &["hall"]));
    assert_eq!(next_outcome(&mut content), (Outcome::Reloaded, 2));
    save("Hall.xnb", b"XNB".to_vec());
    assert!(matches!(next_outcome(&mut content), (Outcome::Failed(_), 2)));
    save("Hall.xnb", room(3, &["porch"]));
    assert!(matches!(next_outcome(&mut content), (Outcome::Failed(error), 2) if error.culprit() == "porch"));
    save("Porch.xnb", room(1, &[]));
    assert_eq!(next_outcome(&mut content), (Outcome::Reloaded, 3));
}

#[cfg(unix)]
#[test]
fn another_file_with_the_same_size_and_times_is_another_version() {
    use contentkiln::manager::{Folder, Source};

    let folder = tempfile::tempdir().unwrap();
    for name in ["a.ron", "draft"] {
        std::fs::File::create(folder.path().join(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let before = Folder::new(folder.path()).version("a.ron");
    std::fs::rename(folder.path().join("draft"), folder.path().join("a.ron")).unwrap();
    assert_ne!(Folder::new(folder.path()).version("a.ron"), before);
}
