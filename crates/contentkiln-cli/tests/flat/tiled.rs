//! Tiled's maps, against what its own rasterizer draws.

use std::time::Duration;

use contentkiln::assets::{LayerKind, MapLevel, ObjectShape, PropertyValue, TileMap};
use contentkiln::math::{Color, Point, Rectangle, Vector2};

use crate::canvas::{Canvas, points};
use crate::common::Scratch;
use crate::{build, map, maps};

const GRIDS: [&str; 6] =
    ["orthogonal", "isometric", "staggered-rows", "staggered-columns", "hexagonal-rows", "hexagonal-columns"];

fn differences(scratch: &Scratch, name: &str, milliseconds: u64, expected: &str, tolerance: u8) -> usize {
    let drawn = Canvas::of_map(&scratch.path("bin"), name, Duration::from_millis(milliseconds));
    drawn.differences(&Canvas::open(scratch.path(&format!("expected/{expected}.png"))), tolerance)
}

fn text(text: &str) -> PropertyValue {
    PropertyValue::Text(text.to_owned())
}

#[test]
fn every_orientation_is_drawn_as_tiled_draws_it() {
    let scratch = maps();
    assert_eq!(build(&scratch, "*.tmx *.tmj").expect(0, &[]).err, "");
    for name in GRIDS.into_iter().chain(["infinite", "orthogonal-json", "infinite-json", "hexagonal-rows-json"]) {
        assert_eq!(differences(&scratch, name, 0, name.trim_end_matches("-json"), 0), 0, "{name}");
    }
    for milliseconds in [150, 450] {
        assert_eq!(differences(&scratch, "orthogonal", milliseconds, "orthogonal-later", 0), 0);
    }
    assert!(differences(&scratch, "orthogonal", 350, "orthogonal-later", 0) > 0);
    // Tiled rounds after each step of tinting and fading.
    assert_eq!(differences(&scratch, "tinted", 0, "tinted", 2), 0);
}

#[test]
fn json_means_what_xml_means() {
    let scratch = maps();
    let from_xml = map(&scratch, "orthogonal.tmx");
    scratch.edit("orthogonal-json.tmj", "ground.tsx", "ground.tsj").edit("sets/chest.tx", "ground.tsx", "ground.tsj");
    let mut from_json = map(&scratch, "orthogonal-json.tmj");
    from_json.levels[0].name = "orthogonal".to_owned();
    assert_eq!(from_json, from_xml);

    scratch.write("sets/chest.tx", r#"{"type": "template", "object": {"name": "box", "width": 3, "ellipse": true}}"#);
    let boxed = map(&scratch, "orthogonal.tmx");
    let object = boxed.levels[0].objects().find(|object| object.id == "1").unwrap();
    assert_eq!((&*object.name, object.size.x, object.shape), ("box", 3.0, ObjectShape::Ellipse));
}

#[test]
fn a_position_leads_back_to_its_cell() {
    let scratch = maps();
    for name in GRIDS {
        let grid = map(&scratch, &format!("{name}.tmx")).levels[0].layers[0].grid;
        let size = Vector2::new(grid.cell_size.x as f32, grid.cell_size.y as f32);
        for cell in points(Rectangle::new(-3, -3, 6, 6)) {
            // The middle, and just inside each of a diamond's tips.
            for share in [[0.5, 0.5], [0.02, 0.5], [0.98, 0.5], [0.5, 0.02], [0.5, 0.98]] {
                assert_eq!(grid.cell_at(grid.cell_corner(cell) + size * Vector2::from(share)), cell, "{name}");
            }
            assert_eq!(grid.cell_at(grid.cell_corner(cell) + size * 0.02) == cell, name == "orthogonal", "{name}");
        }
    }
}

#[test]
fn layers_and_properties_reach_the_game() {
    let built = map(&maps(), "orthogonal.tmx");
    let level: &MapLevel = built.level("orthogonal").unwrap();
    assert_eq!((level.bounds, level.background), (Rectangle::new(0, 0, 64, 48), Color::new(16, 32, 48, 255)));
    let values: Vec<_> = level.properties.0.iter().map(|property| property.value.clone()).collect();
    let light = PropertyValue::Color(Color::new(255, 128, 0, 128));
    assert_eq!(values, [PropertyValue::Bool(true), PropertyValue::Float(9.5), text("Two\nlines"), light, text("2")]);

    let member = level.layer("base64").unwrap();
    assert_eq!((member.parent, level.layers[2].kind), (Some(2), LayerKind::Group));
    assert_eq!(member.offset, Vector2::new(2.0, -2.0));
    assert_eq!(level.parallax_shift(member, Vector2::new(10.0, 10.0)), Vector2::new(5.0, 0.0));
    let tile = built.tile(member.tiles_by_cell()[&Point::new(1, 5)]).unwrap();
    assert_eq!((&*tile.class, tile.shapes[0].size), ("chest", Vector2::new(6.0, 5.0)));

    let flips = level.layer("flips").unwrap();
    let in_view = built.quads(flips, Rectangle::new(3, 11, 2, 2), Duration::ZERO);
    assert_eq!(in_view.map(|quad| quad.center).collect::<Vec<_>>(), [Vector2::new(4.0, 12.0)]);
}

#[test]
fn objects_have_their_shapes_and_what_they_inherit() {
    use ObjectShape::{Ellipse, Point, Polygon, Polyline, Rectangle, Text};
    let scratch = maps();
    let loot = r#"<property name="loot" type="class" propertytype="Loot"><properties>
        <property name="item" type="list"><item type="int" value="4"/></property></properties></property>"#;
    scratch.edit("orthogonal.tmx", r#"value="7"/>"#, &format!(r#"value="7"/>{loot}"#));
    let TileMap { levels, .. } = map(&scratch, "orthogonal.tmx");
    let chest = &levels[0].layer("things").unwrap().objects[1];
    assert_eq!((&*chest.name, &*chest.class, chest.size.x), ("chest", "chest", 16.0));
    assert_eq!(chest.properties.get("gold"), Some(&PropertyValue::Int(7)));
    assert_eq!(chest.properties.get("sound"), Some(&text("sets/creak.wav")));
    let Some(PropertyValue::Class(loot)) = chest.properties.get("loot") else { panic!("{chest:?}") };
    assert_eq!((loot.get("count"), &*chest.properties.0[2].type_name), (Some(&PropertyValue::Int(1)), "Loot"));
    assert!(matches!(loot.get("item"), Some(PropertyValue::List(items)) if items[0].value == PropertyValue::Int(4)));

    let shapes = &levels[0].layer("shapes").unwrap().objects;
    let outlines: Vec<_> = shapes.iter().map(|object| object.shape).collect();
    assert_eq!(outlines, [Rectangle, Ellipse, Point, Polygon, Polyline, Text]);
    assert_eq!(shapes[3].points[2], Vector2::new(2.0, 3.5));
    assert_eq!(
        (&*shapes[5].text, shapes[5].text_style.get("pixelsize")),
        ("Fish & chips", Some(&PropertyValue::Int(9)))
    );
}

#[test]
fn a_tile_may_be_a_part_of_its_picture_and_fit_its_cell() {
    let scratch = maps();
    scratch.edit("orthogonal.tmx", r#"<tile id="4">"#, r#"<tile id="4" x="2" y="1" width="4" height="2">"#);
    scratch.edit(
        "orthogonal.tmx",
        "objectalignment",
        r#"tilerendersize="grid" fillmode="preserve-aspect-fit" objectalignment"#,
    );
    let built = map(&scratch, "orthogonal.tmx");
    let layer = built.levels[0].layer("flips").unwrap();
    let placed = layer.tiles.iter().find(|placed| placed.cell == Point::new(1, 4)).unwrap();
    let quad = built.tile_quad(layer, placed, Duration::ZERO).unwrap();
    assert_eq!(quad.picture.source, Rectangle::new(2, 1, 4, 2));
    assert_eq!([quad.corners()[0], quad.corners()[2]], [Vector2::new(8.0, 34.0), Vector2::new(16.0, 38.0)]);
}

#[test]
fn files_saved_on_windows_give_the_same() {
    for name in ["orthogonal.tmx", "orthogonal-json.tmj"] {
        let scratch = maps();
        let expected = map(&scratch, name);
        scratch.edit("sets/ground.tsx", "../art/ground.png", "..\\Art\\Ground.PNG");
        for file in [name, "sets/ground.tsx", "sets/chest.tx"] {
            scratch.write(file, format!("\u{FEFF}{}", scratch.text(file).replace('\n', "\r\n")));
        }
        assert_eq!(map(&scratch, name), expected);
    }
}

#[test]
fn a_mistake_is_an_error_at_its_place() {
    let (xml, json, nested) = ("orthogonal.tmx", "orthogonal-json.tmj", "<group>".repeat(70) + &"</group>".repeat(70));
    for (file, old, new, expected) in [
        (xml, "sets/ground.tsx", "gone.tsx", "orthogonal.tmx(19,24): error: gone.tsx not found"),
        (xml, "sets/chest.tx", "gone.tx", "orthogonal.tmx(51,18): error: gone.tx not found"),
        (xml, " <group", " <fog/><group", "orthogonal.tmx(33,2): error: `fog` is not a known type of layer"),
        (xml, " <group", &format!(" {nested}<group"), "error: groups may be nested 64 deep"),
        (xml, "\"orthogonal", "\"oblique", "orthogonal.tmx(2,20): error: the orientation `oblique` is not supported"),
        (xml, "1,5,1,", "1,5,", "orthogonal.tmx(24,3): error: the layer's data has fewer tiles than its 48"),
        (xml, "n=\"zlib", "n=\"zstd", "orthogonal.tmx(41,4): error: the layer's data is damaged"),
        (xml, "flips\" width=\"8", "flips\" width=\"2000000000", "orthogonal.tmx(23,2): error: the tiles would take"),
        (xml, "9.5", "9,5", "orthogonal.tmx(5,41): error: `gravity` must be a number, not `9,5`"),
        (xml, "tilewidth=\"8", "tilewidth=\"0", "error: `tilewidth` must be 1 or more"),
        (xml, "</map>", "", "error: this is not valid XML"),
        ("sets/ground.tsx", "ground.png", "gone.png", "ground.tsx(3,9): error: ../art/gone.png not found"),
        ("sets/ground.tsx", "../art/ground.png", "chest.tx", "chest.tx: "),
        ("sets/chest.tx", "gid=\"2", "gid=\"x", "chest.tx(4,23): error: `gid` must be an integer"),
        ("sets/chest.tx", "ground.tsx", "chest.tx", "chest.tx(2,1): error: expected `<tileset>`"),
        (json, "\"imagelayer", "\"fog", ",17): error: `fog` is not a known type of layer"),
        (json, "ground.tsx", "gone.tsx", ",19): error: sets/gone.tsx not found"),
    ] {
        build(maps().edit(file, old, new), if file == json { json } else { xml }).expect(1, &[expected]);
    }
}

#[test]
fn what_is_left_out_gets_a_warning() {
    let (xml, tileset) = ("orthogonal.tmx", "sets/ground.tsx");
    for (file, old, new, expected) in [
        (xml, "name=\"flips\"", "mode=\"add\"", "orthogonal.tmx(23,16): warning: `mode` is left out"),
        (xml, "1,5,1,", "1,3,1,", "(23,2): warning: tiles that are in none of the tilesets are left out"),
        (tileset, " <image", " <fog/><image", "ground.tsx(3,2): warning: `<fog>` is left out"),
        (tileset, "tileid=\"0", "tileid=\"9", "warning: an animation shows tile 9"),
        (tileset, "columns=\"2", "columns=\"1", "warning: the picture has 2 columns of tiles, but had 1"),
    ] {
        build(maps().edit(file, old, new), xml).expect(0, &[expected]);
    }
}

const CLASSES: &str = r#"{"folders": ["../maps"], "propertyTypes": [
  {"name": "Mood", "type": "enum", "storageType": "string", "values": ["Calm", "Wild"]},
  {"name": "Body", "type": "class", "useAs": ["property"], "members": [
    {"name": "mass", "type": "float", "value": 1.5}, {"name": "solid", "type": "bool", "value": true}]},
  {"name": "Rat", "type": "class", "useAs": ["object"], "members": [
    {"name": "body", "type": "class", "propertyType": "Body", "value": {"solid": false}},
    {"name": "cry", "type": "file", "value": "eek.wav"},
    {"name": "hp", "type": "int", "value": 6},
    {"name": "mood", "type": "string", "propertyType": "Mood", "value": "Calm"}]}]}"#;

/// Two rats on a layer that may not be one. The second sets some members.
const RATS: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
  <objectgroup class="Rat"><object id="1" type="Rat"/><object id="2" type="Rat"><properties>
    <property name="hp" type="int" value="9"/>
    <property name="body" type="class" propertytype="Body">
      <properties><property name="mass" type="float" value="4"/></properties></property>
  </properties></object></objectgroup></map>"#;

#[test]
fn classes_have_the_defaults_of_their_project() {
    use PropertyValue::{Bool, Class, Float, Int};
    let scratch = Scratch::new();
    let layer = || map(&scratch, "maps/rats.tmx").levels.remove(0).layers.remove(0);
    scratch.write("maps/rats.tmx", RATS).write("other/a.tiled-project", CLASSES.replace("../maps", "."));
    assert_eq!(layer().objects[0].properties.0, []);

    scratch.write("editor/a.tiled-project", CLASSES);
    let built = layer();
    assert_eq!(built.properties.0, []);
    for (rat, (hp, mass)) in built.objects.iter().zip([(6, 1.5), (9, 4.0)]) {
        let [body, rest @ ..] = &rat.properties.0[..] else { panic!("{rat:?}") };
        let rest = Vec::from_iter(rest.iter().map(|it| (&*it.name, &*it.type_name, it.value.clone())));
        assert_eq!(
            rest,
            [("cry", "file", text("../editor/eek.wav")), ("hp", "", Int(hp)), ("mood", "Mood", text("Calm"))]
        );
        let Class(body) = &body.value else { panic!("{body:?}") };
        assert_eq!(Vec::from_iter(body.0.iter().map(|it| it.value.clone())), [Float(mass), Bool(false)]);
    }

    scratch.edit("editor/a.tiled-project", r#""value": 6"#, r#""value": 7"#);
    assert_eq!(layer().objects[0].properties.0[2].value, Int(7));
    scratch.edit("editor/a.tiled-project", r#""propertyType": "Body""#, r#""propertyType": "Rat""#);
    build(&scratch, "maps/rats.tmx").expect(1, &["a.tiled-project", "cannot have itself as a member"]);
    scratch.edit("editor/a.tiled-project", r#""value": 7"#, r#""value": "many""#);
    build(&scratch, "maps/rats.tmx").expect(1, &["a.tiled-project(8,"]);
}

#[test]
fn a_project_outside_the_content_gets_a_warning_if_it_has_defaults_for_the_map() {
    let scratch = Scratch::new();
    scratch.write("a.tiled-project", CLASSES).write("Content/rats.tmx", RATS);
    scratch.kiln("build Content").expect(0, &["class defaults in a.tiled-project are left out", "[data-dropped]"]);
    scratch.write("a.tiled-project", CLASSES.replace("Rat", "Cat").replace("Body", "Fur"));
    assert_eq!(scratch.kiln("build Content").expect(0, &[]).err, "");
}
