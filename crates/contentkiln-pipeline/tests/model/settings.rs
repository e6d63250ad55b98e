//! The parameters of `ModelProcessor`.

use contentkiln::assets::{Material, SurfaceFormat, Texture2D, VertexUsage};

use crate::{Scratch, assert_contains, corners, first_material, messages};

#[test]
fn texture_parameters_reach_the_texture() {
    let scratch = Scratch::new();
    let texture = |parameters: &str| {
        scratch.model("tent.obj", parameters);
        scratch.load::<Texture2D>("cloth_0")
    };
    let image = image::RgbaImage::from_pixel(4, 4, [200, 100, 50, 128].into());
    image.save(scratch.0.path().join("cloth.png")).unwrap();
    let default = texture("");
    assert_eq!((default.format, default.levels.len()), (SurfaceFormat::Dxt5, 3));

    let plain = |more: &str| texture(&format!("TextureFormat=Color GenerateMipmaps=False {more}"));
    assert_eq!((plain("").levels.len(), &plain("").levels[0][..4]), (1, &[100, 50, 25, 128][..]));
    assert_eq!(plain("PremultiplyTextureAlpha=False").levels[0][..4], [200, 100, 50, 128]);
    assert_eq!(plain("ColorKeyColor=200,100,50,128").levels[0][..4], [0; 4]);
    assert_eq!(plain("ColorKeyColor=200,100,50,128 ColorKeyEnabled=False").levels[0][3], 128);
    image::RgbaImage::new(3, 5).save(scratch.0.path().join("cloth.png")).unwrap();
    assert_eq!(plain("ResizeTexturesToPowerOfTwo=True").height, 8);
}

#[test]
fn each_default_effect_is_made_or_says_what_it_lacks() {
    let scratch = Scratch::new();
    let worm = |effect: &str| scratch.model("formats/worm.x", &format!("DefaultEffect={effect}"));
    assert!(matches!(first_material(&worm("AlphaTestEffect")), Material::AlphaTest(of) if of.alpha == 1.0));
    assert!(matches!(first_material(&worm("EnvironmentMapEffect")), Material::EnvironmentMap(_)));
    assert_contains(&scratch.failure("formats/worm.x", "DefaultEffect=DualTextureEffect"), "a second set");
    assert_contains(&scratch.failure("tent.obj", "DefaultEffect=SkinnedEffect"), "`Canvas`: SkinnedEffect needs skin");
    assert_contains(&scratch.failure("triangle.obj", "GenerateTangentFrames=True"), "needs texture coordinates");
    assert_contains(&scratch.failure("triangle.obj", "Scale=0"), "must not be 0");

    let two_sets =
        scratch.text("formats/sail.gltf").replace(r#""TEXCOORD_0": 1"#, r#""TEXCOORD_0": 1, "TEXCOORD_1": 1"#);
    let sail =
        scratch.write("formats/sail.gltf", two_sets).model("formats/sail.gltf", "DefaultEffect=DualTextureEffect");
    assert!(matches!(first_material(&sail), Material::DualTexture(_)));
}

#[test]
fn winding_is_swapped_only_where_mgcb_is_not_followed() {
    let scratch = Scratch::new();
    let mut expected = corners(&scratch.model("triangle.obj", ""));
    assert_contains(
        &messages(&scratch.build("triangle.obj", "SwapWindingOrder=True")),
        "`SwapWindingOrder` is ignored",
    );
    assert_eq!(corners(&scratch.load("triangle")), expected);
    expected.reverse();
    assert_eq!(corners(&scratch.model("triangle.obj", "SwapWindingOrder=True XnaCompatible=True")), expected);
}

#[test]
fn xna_compatible_keeps_opacity_and_shininess_and_premultiplies() {
    let scratch = Scratch::new();
    scratch.write("formats/worm.x", scratch.text("formats/worm.x").replace("0.5;0.5;1.0;;", "0.5;0.5;0.25;;"));
    assert_contains(&messages(&scratch.build("formats/worm.x", "")), "`Body`: the opacity of a material is ignored");
    let worm = scratch.model("formats/worm.x", "XnaCompatible=True");
    assert!(matches!(first_material(&worm), Material::Basic(of) if (of.alpha, of.specular_power) == (0.25, 8.0)));
    let geometry = worm.geometry(&worm.meshes[0], &worm.meshes[0].parts[0]).unwrap();
    let translucent = geometry.channel(VertexUsage::Color, 0).unwrap().find(|color| color[3] < 1.0).unwrap();
    assert_eq!(translucent.map(|channel| (channel * 255.0).round()), [25.0, 51.0, 127.0, 127.0]);
}

#[test]
fn xna_compatible_keeps_the_triangles_that_mgcb_loses() {
    let scratch = Scratch::new();
    scratch.write("speck.obj", "v 0 0 0\nv 0.001 0 0\nv 0 0.001 0\nf 1 2 3\n");
    scratch.write("rooted.x", scratch.text("arm.x").replacen("Frame Root {", "", 1));
    for (file, warning, kept) in
        [("speck.obj", "the smallest triangles", 3), ("rooted.x", "`Upper`: the mesh on the root is lost", 12)]
    {
        assert_contains(&messages(&scratch.build(file, "")), warning);
        assert!(corners(&scratch.model(file, "")).len() < kept);
        assert_eq!(corners(&scratch.model(file, "XnaCompatible=True")).len(), kept);
    }
}

#[cfg(feature = "fbx")]
#[test]
fn xna_compatible_places_pivoted_nodes_as_the_file_says() {
    use contentkiln::math::Vector3;

    let scratch = Scratch::new();
    let turned = r#"P: "PreRotation", "Vector3D", "Vector", "",0,0,90
        P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3"#;
    let flag =
        scratch.text("formats/flag.fbx").replace(r#"P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3"#, turned);
    scratch.write("formats/flag.fbx", flag);
    let marker = |parameters| {
        let flag = scratch.model("formats/flag.fbx", parameters);
        flag.bones[flag.find_bone("Marker").unwrap()].transform.transform_point(Vector3::default())
    };
    assert_contains(
        &messages(&scratch.build("formats/flag.fbx", "")),
        "`Marker` and 1 more: the node is not placed where the file says",
    );
    assert!(marker("").distance(Vector3::new(-2.0, 1.0, 3.0)) < 1e-6);
    assert_eq!(marker("XnaCompatible=True"), Vector3::new(1.0, 2.0, 3.0));
}
