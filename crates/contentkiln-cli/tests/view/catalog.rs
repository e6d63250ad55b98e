//! What is listed for each kind of path, and what is sent of it.

use contentkiln::assets::{Song, SoundEffect, Texture2D, WaveFormat};
use contentkiln::xnb::{self, Platform, Target};
use serde_json::json;

use crate::common::{Scratch, dot, png, xml};
use crate::running::{Server, each, level, texture};

#[test]
fn a_folder_of_built_files_is_followed_and_left_as_it_is() {
    let scratch = Scratch::new();
    scratch.write("art/Wall.xnb", texture(2, [0; 4])).write("maps/one.xnb", level(&["..\\ART\\wall", "lost"]));
    scratch.write("cut.xnb", &texture(2, [0; 4])[..20]).write("loose.png", dot(1));
    let before = scratch.list("");
    let viewer = Server::view(&scratch, ".");
    let catalog = viewer.catalog();
    assert_eq!(each(&catalog, "name"), ["art/Wall.xnb", "cut.xnb", "loose.png", "maps/one.xnb"]);
    assert_eq!(each(&catalog, "kind"), ["texture", "failed", "texture", "level"]);
    let uses = json!([{"written": "..\\ART\\wall", "name": "art/Wall.xnb"}, {"written": "lost", "name": null}]);
    assert_eq!(catalog["assets"][3]["uses"], uses);
    assert_eq!(catalog["problems"][0]["place"], "cut.xnb, byte 6");
    assert_eq!(scratch.list(""), before);

    scratch.write("cut.xnb", texture(3, [0; 4]));
    std::fs::remove_file(scratch.path("loose.png")).unwrap();
    viewer.catalog_when(|catalog| {
        each(catalog, "caption") == ["2 × 2", "3 × 3", "0 bodies"] && catalog["problems"] == json!([])
    });
}

#[test]
fn one_file_brings_only_what_it_uses() {
    let scratch = Scratch::new();
    scratch.write("maps/one.xnb", level(&["wall", "../above"]));
    for name in ["maps/wall.xnb", "maps/other.xnb", "above.xnb"] {
        scratch.write(name, texture(1, [0; 4]));
    }
    let viewer = Server::view(&scratch, "maps/one.xnb");
    viewer.catalog_when(|catalog| each(catalog, "name") == ["one.xnb", "wall.xnb"]);
    assert_eq!(viewer.get("/api/pixels?name=other.xnb").status, 404);
}

#[test]
fn a_folder_of_sources_is_built_even_after_an_earlier_build() {
    let scratch = Scratch::new();
    scratch.write("hero.png", dot(1)).kiln("build").expect(0, &[]);
    let catalog = Server::view(&scratch, ".").catalog();
    assert_eq!(each(&catalog, "name"), ["hero.xnb"]);
    assert_eq!(catalog["assets"][0]["sources"], json!(["hero.png"]));
}

#[test]
fn a_song_is_as_large_as_its_music() {
    let song = xnb::to_bytes(&Song { file: "tune.ogg".to_owned(), duration_ms: 1 }).unwrap();
    let scratch = Scratch::new();
    scratch.write("tune.xnb", &song).write("tune.ogg", [0; 1000]);
    assert_eq!(Server::view(&scratch, "tune.xnb").catalog()["assets"][0]["size"], song.len() + 1000);
    // Where the music is listed itself, it is not counted twice.
    assert_eq!(Server::view(&scratch, ".").catalog()["assets"][1]["size"], song.len());
}

#[test]
fn a_build_error_comes_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("count.xml", xml("int", "many")).project("/build:count.xml");
    let catalog = Server::view(&scratch, "Content.mgcb").catalog();
    assert_eq!(each(&catalog, "kind"), ["failed"]);
    let [problem] = &catalog["problems"].as_array().unwrap()[..] else { panic!("{catalog}") };
    assert!(problem["place"].as_str().unwrap().starts_with("count.xml:2:"), "{problem}");
    let line: String = [0, 1].map(|half| problem["excerpt"][half].as_str().unwrap()).concat();
    assert_eq!(line, "  <Asset Type=\"int\">many</Asset>");
}

#[test]
fn pixels_are_sent_as_stored_or_averaged() {
    let pixels = [[10, 20, 30, 0], [30, 40, 50, 100], [7, 7, 7, 7]].concat();
    let scratch = Scratch::new();
    scratch.write("a.xnb", xnb::to_bytes(&Texture2D::from_rgba8(3, 1, pixels.clone())).unwrap());
    let viewer = Server::view(&scratch, "a.xnb");
    viewer.catalog();
    assert_eq!(viewer.get("/api/pixels?name=a.xnb").body, [&[3, 0, 0, 0, 1, 0, 0, 0], &pixels[..]].concat());
    assert_eq!(viewer.get("/api/pixels?name=a.xnb&fit=2").body, [2, 0, 0, 0, 1, 0, 0, 0, 20, 30, 40, 50, 7, 7, 7, 7]);
}

#[test]
fn a_loose_vehicle_is_shown_through_its_kind() {
    let scratch = Scratch::new();
    scratch.write("cart.truck", "Cart\nnodes\n0, 0, 0, 0\n1, 2, 0, 0\nbeams\n0, 1\nend\n");
    let viewer = Server::view(&scratch, "cart.truck");
    let catalog = viewer.catalog();
    assert_eq!(["kind", "shape", "caption"].map(|member| each(&catalog, member)[0]), ["vehicle", "mesh", "Cart"]);
    assert_eq!(viewer.get("/api/facts?name=cart.truck").json()["asset"]["beams"], 1);
    assert!(viewer.get("/api/geometry?name=cart.truck").text().contains(r#""group":"beams","shape":"lines""#));
}

#[test]
fn an_xbox_sound_is_sent_with_its_bytes_in_a_wav_files_order() {
    let sound = SoundEffect::new(WaveFormat::pcm(1, 8000, 16), vec![1, 2, 3, 4].into(), 2);
    let mut target = Target::default();
    target.platform = Platform::Xbox360;
    let scratch = Scratch::new();
    scratch.write("a.xnb", xnb::encode(&sound, &target, &Default::default()).unwrap().to_vec());
    let viewer = Server::view(&scratch, "a.xnb");
    viewer.catalog();
    assert!(viewer.get("/api/media?name=a.xnb").body.ends_with(&[2, 1, 4, 3]));
}

#[test]
fn a_build_and_its_view_take_the_memory_limit() {
    let scratch = Scratch::new();
    scratch.write("flat.png", png(1024, 512, &vec![[9, 9, 9, 255]; 1024 * 512])).project("/compress\n/build:flat.png");
    scratch.kiln("/@:Content.mgcb --memory-limit 64").expect(0, &[]);
    for (limit, kind) in [("1", "failed"), ("3", "texture")] {
        let mut command = scratch.command(&["view", "bin", "--memory-limit", limit]);
        assert_eq!(each(&Server::start(&mut command, "http://127.0.0.1:").catalog(), "kind"), [kind]);
    }
}

#[test]
fn a_folder_of_saves_is_shown_with_no_types() {
    use contentkiln::save::{Encoding, Format};

    let scratch = Scratch::new();
    for (name, encoding) in [("a.dat", Encoding::Binary), ("b.xml", Encoding::Xml)] {
        scratch.write(name, Format::new(2).to_bytes(&vec![7], encoding).unwrap());
    }
    let viewer = Server::view(&scratch, ".");
    let catalog = viewer.catalog();
    assert_eq!(each(&catalog, "kind"), ["save", "save"]);
    assert_eq!(each(&catalog, "shape"), ["tree", "text"]);
    assert_eq!(viewer.get("/api/preview?name=a.dat").body, br#"{"items":[{"literal":"7"}]}"#);
}
