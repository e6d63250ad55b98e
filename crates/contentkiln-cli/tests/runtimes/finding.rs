//! Finding the runtime in the game's C# project.

use crate::common::{Run, Scratch, dot};

const CONTENT: &str = "Game/Content/Content.mgcb";

fn content() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(".git/HEAD", "").write("Game/Content/a.png", dot(1));
    scratch.write(CONTENT, "/outputDir:bin\n/platform:DesktopGL\n/build:a.png");
    scratch
}

fn sdk(items: &str) -> String {
    format!("<Project Sdk=\"Microsoft.NET.Sdk\">\n<ItemGroup>\n{items}\n</ItemGroup>\n</Project>")
}

fn old_style(items: &str) -> String {
    sdk(items).replace("Sdk=\"Microsoft.NET.Sdk\"", "xmlns=\"http://schemas.microsoft.com/developer/msbuild/2003\"")
}

fn package(name: &str, version: &str) -> String {
    format!("<PackageReference Include=\"{name}\" Version=\"{version}\" />")
}

fn desktop(version: &str) -> String {
    package("MonoGame.Framework.DesktopGL", version)
}

fn manifest(version: &str) -> String {
    format!("{{\"version\": 1, \"tools\": {{\n\"dotnet-mgcb\": {{\"version\": \"{version}\"}}}}}}")
}

fn explain(scratch: &Scratch, options: &str) -> Run {
    scratch.kiln(format!("build {CONTENT} --explain {options}").trim_end())
}

#[track_caller]
fn assert_finds(scratch: &Scratch, expected: &str) {
    assert_eq!(explain(scratch, "").expect(0, &[&format!("runtime: {expected}")]).err, "");
}

#[test]
fn each_kind_of_reference_names_a_runtime() {
    let hinted =
        |path: &str| format!("<Reference Include=\"MonoGame.Framework\"><HintPath>{path}</HintPath></Reference>");
    for (project, expected) in [
        (sdk(&desktop("3.8.0.1641")), "MonoGame 3.8.0.1641, which Game/Game.csproj(3) names"),
        (sdk(&desktop("[3.8.1.303, 4.0)")), "MonoGame 3.8.1.303,"),
        (sdk(&desktop("3.8.5-preview.2")), "MonoGame 3.8.5-preview.2,"),
        (sdk(&(package("MonoGame.Content.Builder.Task", "3.8.4") + &desktop("3.8.0.1641"))), "MonoGame 3.8.0.1641,"),
        (sdk(&package("MonoGame.Content.Builder.Task", "3.8.2.1105")), "MonoGame 3.8.2.1105,"),
        (
            sdk("<PackageReference Include='monogame.framework.desktopgl'><Version>3.8.3</Version></PackageReference>"),
            "MonoGame 3.8.3,",
        ),
        (sdk(&package("nkast.Xna.Framework.Graphics", "4.2.9001.*")), "KNI 4.2.9001.*,"),
        (sdk(r"<ProjectReference Include='..\FNA\FNA.Core.csproj' />"), "FNA,"),
        (sdk(r"<Reference Include='..\lib\FNA.dll' />"), "FNA,"),
        (
            old_style("<Reference Include='Microsoft.Xna.Framework, Version=4.0.0.0, Culture=neutral' />"),
            "XNA 4.0.0.0,",
        ),
        (
            old_style(&hinted(
                r"$(MonoGameInstallDirectory)\MonoGame\v3.0\Assemblies\DesktopGL\MonoGame.Framework.dll",
            )),
            "MonoGame 3.7.1,",
        ),
        (
            old_style(&hinted(
                r"..\packages\MonoGame.Framework.DesktopGL.3.8.0.1641\lib\net452\MonoGame.Framework.dll",
            )),
            "MonoGame 3.8.0.1641,",
        ),
        (sdk(&package("MonoGame.Extended", "3.8.0")), "MonoGame 3.8.5, the default"),
    ] {
        assert_finds(content().write("Game/Game.csproj", project), expected);
    }
}

#[test]
fn versions_may_be_set_elsewhere() {
    let scratch = content();
    scratch.write("Game/Game.csproj", sdk("<PackageReference Include='MonoGame.Framework.DesktopGL' />"));
    let central = sdk("<PackageVersion Include='MonoGame.Framework.DesktopGL' Version='$(MG)' />");
    scratch.write("Directory.Packages.props", central);
    scratch.write("Directory.Build.props", "<Project><PropertyGroup><MG>3.8.1.303</MG></PropertyGroup></Project>");
    assert_finds(&scratch, "MonoGame 3.8.1.303, which Directory.Packages.props(3) names");
    scratch.edit("Game/Game.csproj", " />", " VersionOverride='3.8.0.1641' />");
    assert_finds(&scratch, "MonoGame 3.8.0.1641, which Game/Game.csproj(3) names");
}

#[test]
fn a_floating_version_is_what_was_restored_or_else_what_the_manifest_pins() {
    let scratch = content();
    assert_finds(scratch.write("Game/Game.csproj", sdk(&desktop("3.8.*"))), "MonoGame 3.8.*,");
    scratch.write("Game/.config/dotnet-tools.json", manifest("3.8.2.1105"));
    assert_finds(&scratch, "MonoGame 3.8.2.1105, which Game/.config/dotnet-tools.json(2) names");
    let assets = r#"{"libraries": {"NVorbis/0.10.4": {}, "MonoGame.Framework.DesktopGL/3.8.4": {"type": "package"}}}"#;
    assert_finds(
        scratch.write("Game/obj/project.assets.json", assets),
        "MonoGame 3.8.4, which Game/obj/project.assets",
    );
}

#[test]
fn a_library_or_a_manifest_alone_is_enough() {
    let scratch = content();
    assert_finds(scratch.write(".config/dotnet-tools.json", manifest("3.8.1.303")), "MonoGame 3.8.1.303,");
    scratch.write("Game/Game.csproj", sdk(r"<ProjectReference Include='..\engine\Engine.csproj' />"));
    let circular =
        r"<ProjectReference Include='..\Game\Game.csproj' /><ProjectReference Include='..\Core\Core.csproj' />";
    scratch.write("Engine/Engine.csproj", sdk(circular)).write("Core/Core.csproj", sdk(&desktop("3.8.0.1641")));
    assert_finds(&scratch, "MonoGame 3.8.0.1641, which Core/Core.csproj(3) names");
}

#[test]
fn shared_content_is_built_for_the_project_of_its_platform() {
    let scratch = content();
    let lists = r"<MonoGameContentReference Include='..\Game\Content\Content.mgcb' />";
    scratch.write("Game/Core.csproj", sdk(&package("MonoGame.Framework.Portable", "3.7.1.189")));
    scratch.write("Desktop/Desktop.csproj", sdk(&(desktop("3.8.0.1641") + lists)));
    scratch.write("Phone/Phone.csproj", sdk(&(package("MonoGame.Framework.Android", "3.8.1.303") + lists)));
    scratch.write("Other/Other.csproj", sdk(&desktop("3.8.4")));
    assert_finds(&scratch, "MonoGame 3.8.0.1641,");
    explain(&scratch, "--platform Android").expect(0, &["runtime: MonoGame 3.8.1.303,"]);

    scratch
        .write("Ports/Fna/Fna.csproj", sdk(&format!("<Reference Include='FNA' />{}", lists.replace("..", r"..\.."))));
    scratch.write("All.slnx", r#"<Project Path="Desktop/Desktop.csproj" /><Project Path="Ports\Fna\Fna.csproj" />"#);
    explain(&scratch, "").expect(0, &["runtime: MonoGame 3.8.0.1641,", "also used with FNA", "[runtime-ambiguous]"]);
    // As under `dotnet build`.
    let mut command = scratch.command(&["build", "../../Game/Content", "--explain"]);
    assert_eq!(
        crate::common::finish(command.current_dir(scratch.path("Ports/Fna"))).expect(0, &["runtime: FNA,"]).err,
        ""
    );
}

#[test]
fn content_that_no_project_lists_is_for_the_solutions_game() {
    let scratch = content();
    scratch.write("Port/Port.csproj", sdk("<Reference Include='FNA' />"));
    assert_finds(&scratch, "MonoGame 3.8.5, the default");
    assert_finds(scratch.write("All.sln", r#"Project("{FAE0}") = "Port", "Port\Port.csproj", "{1}""#), "FNA,");
}

#[test]
fn the_option_overrides_the_project_and_a_change_builds_again() {
    let scratch = content();
    assert_finds(scratch.write("Game/Game.csproj", sdk(&desktop("3.8.0.1641"))), "MonoGame 3.8.0.1641,");
    explain(&scratch, "--runtime monogame").expect(0, &["runtime: MonoGame 3.8.0.1641,", "1 up to date"]);
    explain(&scratch, "--runtime monogame@3.7.1")
        .expect(0, &["runtime: MonoGame 3.7.1, as the options say", "1 built"]);
    explain(&scratch, "--runtime fna").expect(0, &["runtime: FNA, as the options say", "1 built"]);
    explain(&scratch, "").expect(0, &["the target changed", "1 built"]);
    explain(scratch.edit("Game/Game.csproj", "3.8.0.1641", "3.8.1.303"), "").expect(0, &["1 built"]);
}

#[test]
fn an_older_version_gets_the_nearest_with_a_warning() {
    let scratch = content();
    scratch.write("Game/Game.csproj", old_style("<Reference Include='MonoGame.Framework, Version=3.6.0.1625' />"));
    explain(&scratch, "")
        .expect(0, &["MonoGame 3.6.0.1625 is older", "builds for MonoGame 3.7.1", "[runtime-too-old]"]);
}

#[test]
fn a_project_that_cannot_be_read_is_a_warning_at_its_place() {
    let scratch = content();
    scratch.write("Game/Game.csproj", "<Project>\n<ItemGroup></Project>");
    explain(&scratch, "").expect(0, &["Game.csproj:2:", "[runtime-unknown]", "the default"]);
    assert_eq!(explain(&scratch, "--runtime fna").expect(0, &[]).err, "");
}

fn program(items: &str) -> String {
    sdk(items).replace("<ItemGroup>", "<PropertyGroup><OutputType>WinExe</OutputType></PropertyGroup><ItemGroup>")
}

fn explain_in(scratch: &Scratch, folder: &str, content: &str) -> Run {
    crate::common::finish(scratch.command(&["build", content, "--explain"]).current_dir(scratch.path(folder)))
}

#[test]
fn the_program_outranks_the_library_that_holds_the_content() {
    let scratch = content();
    let lists = r"<MonoGameContentReference Include='Content\Content.mgcb' />";
    scratch.write("Game/Game.csproj", sdk(&(desktop("3.8.0.1641") + lists)));
    let uses = r"<ProjectReference Include='..\Game\Game.csproj' />";
    scratch.write("Desk/Desk.csproj", program(&(desktop("3.8.2.1105") + uses)));
    assert_finds(&scratch, "MonoGame 3.8.2.1105,");
    explain_in(&scratch, "Game", "Content").expect(0, &["runtime: MonoGame 3.8.2.1105,"]);
    assert_finds(scratch.write("Desk/Desk.csproj", program(&format!("<Reference Include='FNA' />{uses}"))), "FNA,");
}

#[test]
fn a_port_from_xna_is_not_built_for_xna_in_silence() {
    let scratch = content();
    scratch.write("Game/Game.csproj", old_style("<Reference Include='Microsoft.Xna.Framework, Version=4.0.0.0' />"));
    explain(&scratch, "--platform DesktopGL").expect(0, &["runtime: MonoGame 3.8.5, the default"]);
    scratch
        .write("Game/Old/C.contentproj", old_style("<Compile Include='../Content/a.png'><Link>a.png</Link></Compile>"));
    scratch.kiln("build Game/Old/C.contentproj --explain").expect(0, &["runtime: XNA 4"]);
    scratch.write("Game/Port.csproj", sdk("<Reference Include='FNA' />"));
    scratch.kiln("build Game/Old/C.contentproj --explain").expect(0, &["runtime: XNA 4", "also used with FNA"]);
    scratch.kiln("build Game/Old/C.contentproj --explain --platform DesktopGL").expect(0, &["runtime: FNA"]);
}

#[test]
fn a_named_runtime_takes_its_version_from_its_own_project() {
    let scratch = content();
    scratch.write("Game/Game.csproj", sdk(&desktop("3.8.0.1641")));
    let lists = r"<MonoGameContentReference Include='Content\Content.mgcb' />";
    assert_finds(scratch.write("Game/Port.csproj", sdk(&format!("<Reference Include='FNA' />{lists}"))), "FNA,");
    explain(&scratch, "--runtime monogame").expect(0, &["runtime: MonoGame 3.8.0.1641,"]);
}

#[test]
fn an_uncertain_version_is_what_was_restored_or_else_a_warning() {
    let versions = "<PropertyGroup><V>3.8.2.1105</V><V Condition=\"'$(Old)'=='true'\">3.8.0.1641</V></PropertyGroup>";
    for properties in ["", versions] {
        let scratch = content();
        scratch.write(
            "Game/Game.csproj",
            sdk(&desktop("$(V)")).replace("<ItemGroup>", &format!("{properties}<ItemGroup>")),
        );
        explain(&scratch, "").expect(0, &["[runtime-unknown]"]);
        scratch
            .write("Game/obj/project.assets.json", r#"{"libraries": {"MonoGame.Framework.DesktopGL/3.8.0.1641": {}}}"#);
        assert_finds(&scratch, "MonoGame 3.8.0.1641,");
        assert_finds(scratch.write("Game/Game.csproj", sdk(&desktop("3.8.1.*"))), "MonoGame 3.8.1.*,");
    }
}

#[test]
fn a_project_further_up_or_in_the_current_folder_is_the_last_resort() {
    let scratch = content();
    scratch.write("Game/Content/Extension.csproj", sdk(""));
    assert_finds(scratch.write("Game/Game.csproj", sdk(&desktop("3.8.0.1641"))), "MonoGame 3.8.0.1641,");
    // As a submodule.
    scratch.write("Game/Content/.git", "");
    explain_in(&scratch, "Game", "Content").expect(0, &["runtime: MonoGame 3.8.0.1641,"]);
}

#[test]
fn old_projects_are_read_as_msbuild_reads_them() {
    let latin = [sdk(&desktop("3.8.0.1641")).as_bytes(), b"<!-- \xA9 -->"].concat();
    assert_finds(content().write("Game/Game.csproj", latin), "MonoGame 3.8.0.1641,");
    let kni = package("nkast.Xna.Framework", "3.14.9001") + &package("MonoGame.Framework.DesktopGL.9000", "3.14.9001");
    assert_finds(content().write("Game/Game.csproj", sdk(&kni)), "KNI 3.14.9001,");
}
