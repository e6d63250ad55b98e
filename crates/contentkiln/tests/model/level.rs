use contentkiln::assets::{Level, LevelPolygon, LevelRectangle, TextureInstance};
use contentkiln::math::Vector2;
use contentkiln::schema::Schema;
use contentkiln::{Registry, xnb};

fn level() -> Level {
    let mut level = Level::default();
    (level.width, level.height) = (800, 600);
    level.polygons.push(LevelPolygon { mass: 2.5, vertices: vec![Vector2::new(1.0, 2.0)], is_static: false });
    let position = Vector2::new(3.0, 4.0);
    level.rectangles.push(LevelRectangle { mass: 1.0, position, width: 8.0, height: 7.0, is_static: true });
    level.instances.push(TextureInstance { name: "a".into(), position, width: 64, height: 32 });
    level.textures.push("a".into());
    level
}

#[test]
fn the_body_is_what_existing_games_read_and_then_the_flags() {
    let ints = |numbers: &[i32]| bytemuck::cast_slice::<_, u8>(numbers).to_vec();
    let floats = |numbers: &[f32]| bytemuck::cast_slice::<_, u8>(numbers).to_vec();
    let body = [
        [ints(&[600, 800])].concat(),
        [ints(&[1]), floats(&[2.5]), ints(&[1]), floats(&[1.0, 2.0])].concat(),
        [ints(&[1]), floats(&[1.0, 3.0, 4.0, 7.0, 8.0])].concat(),
        [ints(&[1]), b"\x01a".to_vec(), floats(&[3.0, 4.0]), ints(&[32, 64])].concat(),
        [ints(&[1]), b"\x01a".to_vec()].concat(),
        vec![0, 1],
    ];
    let file = xnb::to_bytes(&level()).unwrap();
    let reader = b"\x01\x55PhysicsGameEngine.XmlLevelReader, PhysicsGameEngine, Version=1.0.0.0, Culture=neutral";
    assert_eq!(file[10..], [&reader[..], &[0, 0, 0, 0, 0, 1], &body.concat()].concat());
    assert_eq!(xnb::from_bytes::<Level>(&file).unwrap(), level());
}

#[test]
fn a_file_without_flags_loads_and_stays_as_it_is() {
    let mut file = xnb::to_bytes(&level()).unwrap();
    file.truncate(file.len() - 2);
    file[6] -= 2;
    let mut old: Level = xnb::from_bytes(&file).unwrap();
    assert!(!old.rectangles[0].is_static);
    assert_eq!(xnb::to_bytes(&old).unwrap(), file);

    old.rectangles[0].is_static = true;
    assert_eq!(xnb::from_bytes::<Level>(&xnb::to_bytes(&old).unwrap()).unwrap(), level());
}

#[test]
fn another_reader_can_be_named_and_registered() {
    let mut renamed = level();
    renamed.reader = Some("Game.StageReader, Game".into());
    let file = xnb::to_bytes(&renamed).unwrap();
    assert_eq!(xnb::Container::open(&file).unwrap().readers().unwrap()[0].name, "Game.StageReader, Game");
    assert!(xnb::from_bytes::<Level>(&file).unwrap_err().message().contains("Game.StageReader"));

    let mut registry = Registry::default();
    registry.add_reader::<Level>("Game.StageReader");
    assert_eq!(xnb::decode::<Level>(&file, &registry).unwrap(), level());
    let (before, after) = crate::repack(&file, &Schema::new(&registry));
    assert_eq!(before, after);
}
