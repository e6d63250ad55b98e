//! XNA's project files.

use contentkiln::assets::Texture2D;

use crate::common::{Scratch, dot, png};

fn project(items: &str) -> String {
    format!(
        "\u{FEFF}<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n\
         <Project xmlns=\"http://schemas.microsoft.com/developer/msbuild/2003\">\r\n<ItemGroup>\r\n{items}</ItemGroup></Project>"
    )
}

#[test]
fn names_parameters_links_and_copies() {
    let scratch = Scratch::new();
    scratch.write("game/art/a (1).png", png(2, 2, &[[9; 4]; 4])).write("shared/sky.png", dot(1));
    scratch.write("game/map.txt", "#").write("game/notes.txt", "");
    let items = r#"
        <Reference Include="Microsoft.Xna.Framework.Content.Pipeline.TextureImporter, Version=4.0.0.0" />
        <Compile Include="Art\a %281%29.png">
          <Name>hero</Name><Importer>TextureImporter</Importer><Processor>TextureProcessor</Processor>
          <ProcessorParameters_GenerateMipmaps>True</ProcessorParameters_GenerateMipmaps>
          <ProcessorParameters_ColorKeyColor>0, 0, 0, 255</ProcessorParameters_ColorKeyColor>
        </Compile>
        <Compile Include="..\shared\sky.png"><Link>Backdrops\sky.png</Link><Name>sky.day</Name></Compile>
        <None Include="map.txt"><CopyToOutputDirectory>PreserveNewest</CopyToOutputDirectory></None>
        <None Include="notes.txt" /><Folder Include="Empty\" />"#;
    scratch.write("game/Content.contentproj", project(items)).kiln("build game --out bin").expect(0, &[]);
    assert_eq!(scratch.list("bin"), ["Art/hero.xnb", "Backdrops/sky.day.xnb", "map.txt"]);
    assert_eq!(scratch.load::<Texture2D>("bin/Art/hero.xnb").levels.len(), 2);
}

#[test]
fn errors_have_the_projects_line() {
    let scratch = Scratch::new();
    let build = |items| scratch.write("C.contentproj", project(items)).kiln("build --message-format msbuild");
    build("\n\n<Compile Include=\"gone.png\" />").expect(1, &["C.contentproj(6): error: gone.png not found"]);
    build("<Compile Include=\"a.png\">").expect(1, &["C.contentproj(4,", "not valid XML"]);
}

#[test]
fn a_link_may_keep_each_files_own_name() {
    let scratch = Scratch::new();
    scratch.write("art/a.png", dot(1)).write("art/x/b.png", dot(1)).write("c.png", dot(1));
    let build = |items| scratch.write("C.contentproj", project(items)).kiln("build --out bin");
    let items = r#"
        <Compile Include="art\**\*.png" Exclude="x"><Link>ui\%(RecursiveDir)%(Filename)%(Extension)</Link></Compile>
        <Compile Include="c.png"><Link>top\%(FileName)%(Extension)</Link></Compile>"#;
    build(items).expect(0, &["`Exclude` is not evaluated"]);
    assert_eq!(scratch.list("bin"), ["top/c.xnb", "ui/a.xnb", "ui/x/b.xnb"]);
    build(r#"<Compile Include="c.png" Link="%(Identity)" />"#).expect(1, &["%(Identity) cannot be evaluated"]);
}

#[test]
fn the_first_texture_processors_of_xna_still_build() {
    let scratch = Scratch::new();
    let items = r#"
        <Compile Include="a.png"><Name>sprite</Name><Processor>SpriteTextureProcessor</Processor></Compile>
        <Compile Include="a.png"><Name>skin</Name><Processor>ModelTextureProcessor</Processor></Compile>"#;
    scratch.write("a.png", png(8, 8, &[[255; 4]; 64])).write("C.contentproj", project(items));
    scratch.kiln("build --out bin").expect(0, &[]);
    let shape = |name| {
        let texture = scratch.load::<Texture2D>(name);
        (texture.levels.len(), texture.levels[0].len())
    };
    assert_eq!([shape("bin/sprite.xnb"), shape("bin/skin.xnb")], [(1, 256), (4, 32)]);
}

#[test]
fn endless_nesting_and_attributes_are_refused() {
    let scratch = Scratch::new();
    let build = |items: String| scratch.write("C.contentproj", project(&items)).kiln("build");
    build("<ItemGroup><None Include='a'/>".repeat(50_000) + &"</ItemGroup>".repeat(50_000)).expect(1, &["256 deep"]);
    let attributes: String = (0..60_000).map(|number| format!(" a{number}='>'")).collect();
    build(format!("<None{attributes}/>")).expect(1, &["may have 1000 attributes", "C.contentproj:4"]);
}
