//! Mods.

use contentkiln::manager::{ContentManager, Folder};

use crate::{Room, files, house, room};

#[test]
fn the_topmost_layer_wins_whatever_its_format_and_spelling() {
    let game = files(&[
        ("rooms/hall.ron", r#"(size: 1, doors: ["kitchen", "cellar"])"#),
        ("rooms/kitchen.ron", "(size: 1, doors: [])"),
        ("theme.ogg", "game"),
    ]);
    game.insert("rooms/cellar.xnb", room(1, &[]));
    let first = files(&[("Rooms/Cellar.json", r#"{"size": 2, "doors": ["hall"]}"#), ("Theme.ogg", "mod")]);
    first.insert("rooms/kitchen.xnb", room(2, &[]));
    let second = files(&[]);
    second.insert("ROOMS/KITCHEN.XNB", room(3, &[]));

    let mut content = ContentManager::from_source(game).with_layer(first).with_layer(second);
    let rooms = ["rooms/hall", "rooms/cellar", "rooms/kitchen"].map(|name| content.load::<Room>(name).unwrap());
    assert_eq!(rooms.map(|room| content[room].size), [1, 2, 3]);
    assert_eq!(content.follow(&content[rooms[1]].doors[0]), Some(rooms[0]));
    assert_eq!(&*content.read_file("theme.ogg").unwrap(), b"mod");
}

#[test]
fn a_missing_asset_is_compared_with_those_of_every_layer() {
    let mut content = ContentManager::from_source(house(&[("rooms/kitchen", &[])])).with_layer(Folder::new("nowhere"));
    assert_eq!(
        content.load::<Room>("rooms/kitchn").unwrap_err().cause().to_string(),
        "there is no `rooms/kitchn.xnb` in memory or the folder `nowhere`, which does not exist; \
         did you mean `kitchen`?"
    );
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_mod_takes_over_and_lets_go_while_the_game_runs() {
    use contentkiln::manager::Outcome;

    let folder = tempfile::tempdir().unwrap();
    let mut content = ContentManager::from_source(house(&[("hall", &[])])).with_layer(Folder::new(folder.path()));
    let hall = content.load::<Room>("hall").unwrap();
    content.watch().unwrap();
    crate::save(&folder.path().join("HALL.xnb"), room(2, &[]));
    assert_eq!(crate::next_outcome(&mut content, hall), (Outcome::Reloaded, 2));
    std::fs::remove_file(folder.path().join("HALL.xnb")).unwrap();
    assert_eq!(crate::next_outcome(&mut content, hall), (Outcome::Reloaded, 1));
}
