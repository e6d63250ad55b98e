//! LDtk's projects.

use std::time::Duration;

use contentkiln::assets::{MapQuad, PropertyValue};
use contentkiln::math::{Color, Point, Rectangle, Vector2};

use crate::{build, map, maps};

const LEVEL: &str = "world/Cave.ldtkl";

/// The source, and where its top left and bottom right corners go.
fn placing(quad: MapQuad) -> (Rectangle, [[f32; 2]; 2]) {
    (quad.picture.source, [quad.corners()[0].into(), quad.corners()[2].into()])
}

#[test]
fn every_level_of_every_world_is_there() {
    let world = map(&maps(), "world.ldtk");
    let places: Vec<_> = world.levels.iter().map(|it| (&*it.world, &*it.name, it.position.into(), it.depth)).collect();
    assert_eq!(places, [("Above", "Field", [0, 0], 0), ("Above", "Cave", [24, 0], 0), ("Below", "Pit", [32, -8], 1)]);
    let cave = world.level(&world.levels[2].neighbors[0]).unwrap();
    assert_eq!(cave.properties.get("music"), Some(&PropertyValue::Text("songs/cave.ogg".to_owned())));

    let field = &world.levels[0];
    let background: Vec<_> = world.quads(&field.layers[0], field.bounds, Duration::ZERO).map(placing).collect();
    assert_eq!(background, [(Rectangle::new(0, 0, 12, 6), [[0.0, 0.0], [24.0, 12.0]])]);
}

#[test]
fn an_auto_layer_has_its_tiles_and_its_numbers() {
    let world = map(&maps(), "world.ldtk");
    let walls = &world.levels[1].layers[0];
    assert_eq!([[0, 0], [1, 0], [1, 1], [2, 0], [0, -1]].map(|cell| walls.value_at(cell.into())), [1, 0, 2, 0, 0]);
    assert_eq!(walls.properties.get("wall"), Some(&PropertyValue::Int(1)));

    let quad = world.tile_quad(walls, &walls.tiles[1], Duration::ZERO).unwrap();
    assert_eq!(placing(quad), (Rectangle::new(11, 11, 8, 8), [[15.0, 9.0], [7.0, 17.0]]));
    assert_eq!(quad.color.a, 25);
    let tile = world.tile(walls.tiles_by_cell()[&Point::new(1, 1)]).unwrap();
    assert_eq!(tile.properties.get("data"), Some(&PropertyValue::Text("slippery".to_owned())));
    assert!(matches!(tile.properties.get("tags"), Some(PropertyValue::List(tags)) if tags.len() == 1));
}

#[test]
fn a_tile_that_does_not_fill_its_cell_goes_by_the_layers_pivot() {
    let scratch = maps();
    scratch.edit(LEVEL, r#""__gridSize": 8, "__opacity": 0.5"#, r#""__gridSize": 16, "__opacity": 0.5"#);
    scratch.edit("world.ldtk", r#""uid": 2,"#, r#""uid": 2, "tilePivotX": 0.5, "tilePivotY": 1,"#);
    let world = map(&scratch, "world.ldtk");
    let walls = &world.levels[1].layers[0];
    assert_eq!(placing(world.tile_quad(walls, &walls.tiles[0], Duration::ZERO).unwrap()).1, [[5.0, 8.0], [13.0, 16.0]]);
}

#[test]
fn an_entity_has_its_fields_and_its_tile() {
    use PropertyValue::{Class, Float, Int, List, Null, Text};
    let world = map(&maps(), "world.ldtk");
    let things = &world.levels[1].layers[1];
    let bat = &things.objects[0];
    assert_eq!((&*bat.class, things.parallax), ("Bat", Vector2::new(0.75, 1.0)));
    let quad = world.object_quad(things, bat, Duration::ZERO).unwrap();
    assert_eq!(placing(quad), (Rectangle::new(1, 1, 18, 8), [[3.5, 12.0], [12.5, 16.0]]));

    let values: Vec<_> = bat.properties.0.iter().map(|field| &field.value).collect();
    let [Float(speed), List(drops), Class(nest), Text(mate), PropertyValue::Color(glow), List(tags)] = values[..]
    else {
        panic!("{values:?}")
    };
    assert_eq!((*speed, nest.get("cx"), mate, *glow), (2.0, Some(&Int(1)), &bat.id, Color::new(255, 128, 0, 255)));
    assert_eq!((&*drops[0].type_name, &drops[0].value, &drops[1].value), ("Item", &Text("Key".into()), &Null));
    assert_eq!(tags[0].value, Text("enemy".into()));
}

#[test]
fn a_mistake_or_a_loss_is_reported_at_its_place() {
    for (status, file, old, new, expected) in [
        (1, "world.ldtk", "ground.png", "gone.png", "world.ldtk(5,54): error: art/gone.png not found"),
        (1, "world.ldtk", "Cave.ldtkl", "Gone.ldtkl", "world.ldtk(20,28): error: world/Gone.ldtkl not found"),
        (1, "world.ldtk", "1.5.3", "0.6.0", "world.ldtk(2,18): error: files of LDtk 0.6.0 are not supported"),
        (1, LEVEL, "\"IntGrid", "\"Fog", "Cave.ldtkl(18,46): error: unknown variant `Fog`"),
        (1, LEVEL, "[1, 0, 0, 2]", "[1]", "Cave.ldtkl(18,5): error: the layer's data has fewer tiles than its 4"),
        (1, LEVEL, "DefUid\": 1", "DefUid\": 9", "Cave.ldtkl(18,5): error: the project has no tileset 9"),
        (1, LEVEL, "\"__value\": 2", "\"__value\": \"2\"", "Cave.ldtkl(11,"),
        (0, LEVEL, "[11, 11]", "[31, 11]", "(18,5): warning: tiles that are outside their tileset's picture"),
        (0, "world.ldtk", "\"art/ground.png\"", "null", "warning: the tiles of a tileset that has no file"),
        (0, "world.ldtk", "FitInside", "NineSlice", "warning: the tile of `Bat` is stretched, in place of NineSlice"),
    ] {
        build(maps().edit(file, old, new), "world.ldtk").expect(status, &[expected]);
    }
}
