use contentkiln::Location;
use contentkiln::assets::{Level, LevelPolygon, LevelRectangle, Texture2D, TextureInstance};
use contentkiln::math::Vector2;
use contentkiln::xnb::Container;

use crate::{Scratch, assert_contains, messages, rebuilt};

const CAVE: &str = r#"<Level width="800" height="600">
  <CollisionEntities>
    <PolygonCollisionEntity mass="2.5f"><Vertex x="0" y="0"/><Vertex x="40" y="0"/><Vertex x="40" y="25"/></PolygonCollisionEntity>
    <RectangleCollisionEntity x="0f" y="560.0f" width="800" height="40" mass="1" static="true"/>
  </CollisionEntities>
  <TextureInstances><TextureInstance name="crate" x="10.0f" y="20" width="64.0f" height="32F"/></TextureInstances>
  <Textures><TextureResource name="crate" filename="C:\art\box.png"/></Textures>
</Level>"#;

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("levels/cave.lvl", CAVE).write("art/box.png", scratch.read("cloth.png"));
    scratch
}

#[test]
fn a_level_builds_with_its_texture_beside_it() {
    let scratch = project();
    scratch.write("levels/lower.lvl", CAVE.to_lowercase());
    assert_eq!(messages(&scratch.build("levels/cave.lvl levels/lower.lvl", "")), "");

    let mut expected = Level::default();
    (expected.width, expected.height) = (800, 600);
    let vertices = [[0.0, 0.0], [40.0, 0.0], [40.0, 25.0]].map(Vector2::from).into();
    expected.polygons.push(LevelPolygon { mass: 2.5, vertices, is_static: false });
    let position = Vector2::new(0.0, 560.0);
    expected.rectangles.push(LevelRectangle { mass: 1.0, position, width: 800.0, height: 40.0, is_static: true });
    let position = Vector2::new(10.0, 20.0);
    expected.instances.push(TextureInstance { name: "crate".into(), position, width: 64, height: 32 });
    expected.textures.push("crate".into());
    assert_eq!(scratch.load::<Level>("levels/cave"), expected);
    assert_eq!(scratch.load::<Level>("levels/lower"), expected);
    assert_eq!(scratch.load::<Texture2D>("levels/crate").width, u32::from(scratch.read("cloth.png")[19]));
}

#[test]
fn a_texture_is_built_once_and_rebuilt_alone() {
    let scratch = project();
    scratch.write("levels/twin.lvl", CAVE);
    let build = || scratch.build("levels/cave.lvl levels/twin.lvl", "");
    assert_eq!(rebuilt(&build()), ["levels/cave", "levels/twin", "levels/crate"]);
    scratch.write("art/box.png", test_support::read(test_support::golden("texture/cutout32.png")));
    assert_eq!(rebuilt(&build()), ["levels/crate"]);
}

#[test]
fn a_missing_texture_is_a_warning_until_it_turns_up() {
    let scratch = Scratch::new();
    let report = scratch.write("cave.lvl", CAVE).build("cave.lvl", "");
    assert_eq!(rebuilt(&report), ["cave"]);
    assert_contains(&messages(&report), "cave.lvl(7,13): warning: the file of texture `crate` was not found");
    scratch.write("far/away/Box.png", scratch.read("cloth.png"));
    assert_eq!(rebuilt(&scratch.build("cave.lvl", "")), ["cave", "crate"]);
}

#[test]
fn each_missing_texture_has_its_own_place() {
    let scratch = Scratch::new();
    let texture = |name| format!("<TextureResource name='{name}' filename='{name}.png'/>");
    let [a, b, c, d] = ["é", "b", "c", "d"].map(texture);
    scratch.write("a.lvl", format!("<Level width='1' height='1'><Textures>{a}{b}\r\n\r\n {c}{d}</Textures></Level>"));
    let report = scratch.build("a.lvl", "");
    let places: Vec<_> = report.diagnostics().map(|warning| warning.location().unwrap()).collect();
    assert_eq!(places, [(1, 39), (1, 83), (3, 2), (3, 46)].map(|(line, column)| Location::Text { line, column }));
}

#[test]
fn a_parameter_names_the_reader() {
    let scratch = project();
    assert_eq!(messages(&scratch.build("levels/cave.lvl", "ReaderName=Game.StageReader,Game")), "");
    let readers = Container::open(&scratch.read("bin/levels/cave.xnb")).unwrap().readers().unwrap();
    assert_eq!(readers[0].name, "Game.StageReader,Game");
}

#[test]
fn each_fault_is_an_error_at_its_line() {
    let scratch = project();
    for (right, wrong, wanted) in [
        (r#"name="crate" x"#, r#"name="crat" x"#, "(6,38): error: texture `crat` is not declared"),
        (r#"<Vertex x="0" y="0"/>"#, "", "(3,5): error: a polygon needs at least three vertices, not 2"),
        ("64.0f", "64.5f", "(6,68): error: `width` must be a whole number of pixels, not `64.5f`"),
        ("2.5f", "2,5", "write a point"),
        ("2.5f", "NaN", "`mass` must be a number"),
        (r#" mass="1""#, "", "(4,5): error: `RectangleCollisionEntity` needs the attribute `mass`"),
        (r#""true"/>"#, r#""true"><Vertex/></RectangleCollisionEntity>"#, "`Vertex` cannot be inside `Rectangle"),
        (r#"y="25"/>"#, r#"y="25"><Vertex x="1" y="1"/></Vertex>"#, "`Vertex` cannot be inside `Vertex`"),
        (r#"x="0f""#, r#"x="0f" X="5""#, "(4,38): error: `x` is given twice"),
        ("2.5f", "-2.5f", "(3,29): error: `mass` must be 0 or more, not -2.5"),
        (r#"height="40""#, r#"height="-40""#, "`height` must be 0 or more, not -40"),
        (r#"height="600""#, r#"height="-600""#, "(1,20): error: `height` must be 0 or more"),
        (
            "</Textures>",
            r#"<TextureResource name="Crate" filename="box.png"/></Textures>"#,
            "`crate` and `Crate` would be one file",
        ),
        ("true", "yes", "must be true or false"),
        ("<Rectangle", "<Rectangel", "did you mean `RectangleCollisionEntity`?"),
        (r#""crate""#, r#""../../crate""#, "(7,13): error: `../../crate` is not a name inside the output folder"),
    ] {
        assert_contains(
            &scratch.write("levels/cave.lvl", CAVE.replace(right, wrong)).failure("levels/cave.lvl", ""),
            wanted,
        );
    }
}

#[test]
fn an_editors_own_attribute_is_not_taken_for_ours() {
    let scratch = project();
    scratch.write("cave.lvl", CAVE.replace("<Level", r#"<Level xmlns:editor="urn:editor" editor:width="1""#));
    assert_eq!(messages(&scratch.build("cave.lvl", "")), "");
    assert_eq!(scratch.load::<Level>("cave").width, 800);
}

#[test]
fn a_texture_must_be_an_image() {
    let scratch = project();
    scratch.write("cave.lvl", CAVE.replace(r"C:\art\box.png", "tent.obj")).failure("cave.lvl", "");
    assert!(!scratch.0.path().join("bin/crate.xnb").exists());
}

#[test]
fn an_instance_may_be_mirrored() {
    let scratch = project();
    scratch.write("levels/cave.lvl", CAVE.replace("64.0f", "-64"));
    assert_eq!(messages(&scratch.build("levels/cave.lvl", "")), "");
    assert_eq!(scratch.load::<Level>("levels/cave").instances[0].width, -64);
}
