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
