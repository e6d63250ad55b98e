//! Collada files that are odd, damaged or too large. `golden` compares sound ones with MGCB's models.

use crate::{Scratch, assert_contains, codes, corners, edited, first_material, messages};

/// A scene of these nodes, which may use the mesh `#m`: the corners of a unit square, joined by `polygons`.
fn square(polygons: &str, nodes: &str) -> String {
    format!(
        "<COLLADA><library_geometries><geometry id='m'><mesh>
<source id='s'><float_array id='a'>0 0 0 1 0 0 1 1 0 0 1 0</float_array>
<technique_common><accessor source='#a' count='4' stride='3'/></technique_common></source>
<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>
{polygons}
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id='root'>{nodes}</visual_scene></library_visual_scenes></COLLADA>"
    )
}

const FAN: &str = "<trifans><input semantic='VERTEX' source='#v'/><p>0 1 2 3</p></trifans>";
const USE: &str = "<node id='n'><instance_geometry url='#m'/></node>";

#[test]
fn a_fan_is_triangles_around_its_first_corner() {
    let model = Scratch::new().write("a.dae", square(FAN, USE)).model("a.dae", "");
    let corners: Vec<_> = corners(&model).iter().map(|corner| [corner.x as u8, corner.y as u8]).collect();
    assert_eq!(corners, [[1, 1], [1, 0], [0, 0], [0, 1], [1, 1], [0, 0]]);
}

#[test]
fn encodings_line_ends_and_spellings_do_not_change_the_model() {
    let scratch = Scratch::new();
    let yard = scratch.text("formats/yard.dae");
    let built = |file: &[u8]| {
        scratch.write("a.DAE", file).model("a.DAE", "");
        scratch.read("bin/a.xnb")
    };
    let expected = built(yard.as_bytes());
    let wide = format!("\u{FEFF}{}", edited(&yard, "utf-8", "utf-16"));
    assert_eq!(built(&wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    for variant in [
        format!("\u{FEFF}{}", yard.replace('\n', "\r\n")),
        edited(&yard, "cl%6Fth.png", r"file:///C:\Art\CLOTH.PNG"),
        edited(&yard, "0.25 7 1", "0,25 <!-- u --> 7 <![CDATA[1]]>"),
    ] {
        assert_eq!(built(variant.as_bytes()), expected);
    }
}

#[test]
fn shininess_is_read_only_as_in_xna() {
    let scratch = Scratch::new();
    scratch.write("a.dae", edited(&scratch.text("formats/yard.dae"), r##"target="#cloth""##, r##"target="#glass""##));
    for (parameters, wanted) in [("", "specular_power: 16.0"), ("XnaCompatible=True", "specular_power: 40.0")] {
        assert_contains(&format!("{:?}", first_material(&scratch.model("a.dae", parameters))), wanted);
    }
}

#[test]
fn what_is_left_out_is_a_warning() {
    let scratch = Scratch::new();
    let yard = scratch.text("formats/yard.dae");
    assert_eq!(messages(&scratch.build("formats/yard.dae formats/reed.dae", "")), "");
    let animation = "<library_animations><animation><channel/></animation></library_animations><scene>";
    let morph = "<library_controllers><controller><morph/></controller></library_controllers><scene>";
    for (old, new, code) in [
        ("<scene>", animation, "model-animation-dropped"),
        ("<scene>", morph, "model-morph-dropped"),
        ("<lookat>", "<instance_light url='#sun'/><lookat>", "model-camera-light-dropped"),
        ("<lookat>", "<skew>45 0 1 0 1 0 0</skew><lookat>", "model-geometry-dropped"),
        ("<lookat>", "<instance_geometry url='#gone'/><lookat>", "model-geometry-dropped"),
        ("<triangles", "<lines count='1'/><triangles", "model-geometry-dropped"),
        ("<vcount>", "<input semantic='TEXTANGENT' source='#normals'/><vcount>", "model-channel-dropped"),
        ("</lambert>", "<specular><texture texture='sampler'/></specular></lambert>", "model-material-dropped"),
        ("input_set=\"0\"", "input_set=\"1\"", "model-material-dropped"),
        ("\"#cloth\"", "\"#silk\"", "model-material-missing"),
        ("RGB_ZERO\"><color>0.2 0.4 0.6 1", "A_ONE\"><color>1 1 1 0", "model-malformed"),
        ("meter=\"0.5\"", "meter=\"half\"", "model-malformed"),
    ] {
        assert_eq!(codes(&scratch.write("a.dae", edited(&yard, old, new)).build("a.dae", "")), [code], "{new}");
    }
}

#[test]
fn a_mistake_is_an_error_at_its_element() {
    let scratch = Scratch::new();
    let (yard, reed) = (scratch.text("formats/yard.dae"), scratch.text("formats/reed.dae"));
    let holed = square("<polygons><ph/></polygons>", USE);
    for (text, wanted) in [
        ("<svg/>".to_owned(), "(1,1): error: in `svg`: this is not a Collada file"),
        (yard[..yard.len() / 2].to_owned(), "this is not valid XML"),
        (edited(&yard, "\"1.4.1\"", "\"1.3.0\""), "(2,1): error: Collada 1.3.0 is not supported"),
        (edited(&yard, "2 3 1<", "2 3 x<"), "(27,9): error: in `float_array`: `x` is not a number"),
        (edited(&yard, "count=\"7\"", "count=\"4000000000\""), "12000000000 numbers are needed, and the array has 21"),
        (edited(&yard, "<p>0 1 3", "<p>0 1 7"), "in `triangles`: value 7 is asked for, and the source has 7"),
        (
            edited(&yard, "<vcount>5", "<vcount>6"),
            "(51,7): error: in `polylist`: 6 corners are needed, and there are 5",
        ),
        (edited(&yard, "\"#normals\"", "\"#gone\""), "(53,9): error: in `input`: there is no `source` with the id"),
        (edited(&yard, "\"#panel\"", "\"b.dae#panel\""), "another file, `b.dae#panel`, is not supported"),
        (edited(&yard, "<scale>", "<instance_node url='#panel'/><scale>"), "or one is inside itself"),
        (edited(&yard, "cl%6Fth.png", "silk.png"), "the texture silk.png was not found"),
        (edited(&reed, "tip idle", "top idle"), "(20,9): error: in `Name_array`: the scene has no node `top`"),
        (edited(&reed, "source=\"#blade\"", "source=\"#bend\""), "does not lead to a geometry"),
        (holed, "(5,11): error: a polygon with holes is not supported"),
    ] {
        assert_contains(&scratch.write("a.dae", text).failure("a.dae", ""), wanted);
    }
}

#[test]
fn no_error_is_blamed_on_another_importer_of_models() {
    let scratch = Scratch::new();
    scratch.write("a.dae", "<COLLADA/>").write("Other.mgcb", "/importer:FbxImporter\n/build:a.dae");
    let said = messages(&scratch.run("Other.mgcb"));
    assert_contains(&said, "there is no `library_visual_scenes/visual_scene`");
    assert!(!said.contains("OpenAssetImporter"), "{said}");
}

#[test]
fn white_space_before_the_counts_of_a_skin_moves_no_weights() {
    let scratch = Scratch::new();
    let reed = scratch.text("formats/reed.dae");
    scratch.write("a.dae", &reed).write("b.dae", edited(&reed, "<vcount>1 1", "<vcount>\n 1 1"));
    assert_eq!(messages(&scratch.build("a.dae b.dae", "")), "");
    assert_eq!(scratch.read("bin/a.xnb"), scratch.read("bin/b.xnb"));
}

#[test]
fn deep_nodes_and_copies_of_copies_are_refused() {
    let scratch = Scratch::new();
    let deep = "<node>".repeat(100_000) + &"</node>".repeat(100_000);
    assert_contains(&scratch.write("a.dae", square(FAN, &deep)).failure("a.dae", ""), "nest more than");
    let name = "n".repeat(1000);
    let pair =
        |at| format!("<node id='{name}{at}'>{}</node>", format!("<instance_node url='#{name}{}'/>", at + 1).repeat(2));
    let pairs: String = (0..64).map(pair).collect();
    assert_contains(&scratch.write("a.dae", square(FAN, &pairs)).failure("a.dae", ""), "would take more than 512 MiB");
}
