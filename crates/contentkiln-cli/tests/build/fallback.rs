//! `--fallback-mgcb`, with a shell script in MGCB's place.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::xnb;
use test_support::case;

use crate::common::{Run, Scratch, dot, finish};
use crate::watch::Watching;

/// Logs its call, and "builds" each item by copying it, with a second file beside it. An empty source fails,
/// and so does one that says `bad`. It prints progress and both kinds of error as MGCB does.
const STAND_IN: &str = r#"
items="${2#/@:}"
{ cat "$items"; printf '\nend of call\n'; } >> calls.log
out=$(sed -n 's|^/outputDir:||p' "$items")
mkdir -p "$out"
sed -n 's|^/build:||p' "$items" | { status=0; while IFS=';' read -r source name || [ -n "$source" ]; do
    echo "00:00:00.143 [I] $source"
    mkdir -p "$(dirname "$out/$name")"
    if grep -qx bad "$source"; then printf '\t%s\ntile 7 is unknown\n' "$source"; status=1
    elif [ -s "$source" ]; then cmp -s "$source" "$out/$name" || cp "$source" "$out/$name"; echo extra > "$out/$name.txt"
    else echo "$source: error: the map is empty" >&2; status=1; fi
done; exit $status; }
"#;

fn mixed_project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("fake mgcb.sh", STAND_IN).write("a.png", dot(1));
    scratch.copy(case("custom.xnb"), "one.oel").copy(case("custom.xnb"), "two.oel");
    scratch.project("/reference:Tiled.dll\n/build:a.png\n/importer:TiledImporter\n/processorParam:Layers=2\n/build:one.oel\n/build:two.oel");
    scratch
}

const BUILD: &[&str] = &["build", "--fallback-mgcb", "sh \"fake mgcb.sh\""];

#[test]
fn exactly_the_items_that_need_it_go_in_one_call() {
    let scratch = mixed_project();
    scratch.kiln("build").expect(1, &["--fallback-mgcb", "1 built, 2 failed"]);
    scratch.run(BUILD).expect(0, &["2 built, 1 up to date"]);
    let calls = scratch.text("calls.log");
    assert_eq!((calls.matches("end of call").count(), calls.matches("/build:").count()), (1, 2));
    assert!(
        calls.contains("Tiled.dll\n/importer:TiledImporter\n/processor:\n/processorParam:Layers=2\n")
            && !calls.contains("a.png")
    );
    assert_eq!(scratch.list("bin"), ["a.xnb", "one.xnb", "one.xnb.txt", "two.xnb", "two.xnb.txt"]);
    scratch.run(BUILD).expect(0, &["0 built, 3 up to date"]);

    scratch.project("/build:a.png").run(BUILD).expect(0, &["4 removed"]);
    assert_eq!(scratch.text("calls.log").matches("end of call").count(), 2);
}

#[test]
fn its_failure_fails_only_that_item() {
    let scratch = mixed_project();
    scratch.write("two.oel", "").run(BUILD).expect(1, &["the map is empty", "Content.mgcb:9", "2 built, 1 failed"]);
}

#[test]
fn an_attached_watch_keeps_a_broken_save_from_mgcb() {
    let scratch = mixed_project();
    scratch.copy(case("custom.xnb"), "refused.png").project("/build:a.png\n/build:refused.png");
    let mut command = scratch.command(&["watch", "--attached", BUILD[1], BUILD[2]]);
    command.stdin(Stdio::piped());
    let watching = Watching::of(command);
    scratch.write("calls.log", "");
    crate::watch::save(&scratch, "a.png", "");
    // What MGCB has built is still given to it, so that does not fail.
    watching.until("1 up to date, 1 failed");
    assert!(!scratch.text("calls.log").contains("a.png"));
    assert!(scratch.text("calls.log").contains("refused.png"));
}

#[test]
fn a_command_that_does_not_exist_is_named() {
    let run = mixed_project().kiln("build --fallback-mgcb no-such-mgcb");
    let run = run.expect(1, &["which did not start: cannot run no-such-mgcb", "1 built"]);
    assert!(!run.err.contains("--fallback-mgcb"), "{}", run.err);
}

#[test]
fn a_failure_spares_items_of_the_same_file_name_and_is_not_hidden_by_an_old_output() {
    let scratch = mixed_project();
    scratch.copy(case("custom.xnb"), "more/two.oel").project("/build:one.oel\n/build:two.oel\n/build:more/two.oel");
    scratch.run(BUILD).expect(0, &["3 built"]);
    let run = scratch.write("two.oel", "bad").run(BUILD);
    run.expect(1, &["two.oel: MGCB did not build it: tile 7 is unknown", "Content.mgcb:5", "2 up to date, 1 failed"]);
}

#[test]
fn a_failure_names_a_missing_reference() {
    mixed_project().write("two.oel", "").run(BUILD).expect(1, &["the reference Tiled.dll does not exist"]);
}

#[test]
fn an_effect_that_fna_could_not_load_is_not_handed_over() {
    let scratch = mixed_project();
    let effect = "float4 PS(int n:COLOR0):COLOR0{return n&1;} technique T{pass P{PixelShader=compile ps_3_0 PS();}}";
    let run = scratch.write("a.fx", effect).project("/build:a.fx").run(&[BUILD, &["--runtime", "fna"]].concat());
    run.expect(1, &["needs shader model 4"]);
    assert!(!scratch.path("calls.log").exists());
}

/// The stand-in builds this by copying, so what our importer refuses must be an XNB file.
fn refused_picture(xnb: impl AsRef<[u8]>) -> Scratch {
    let scratch = mixed_project();
    scratch.write("odd.png", xnb).project("/build:a.png\n/build:odd.png");
    scratch
}

#[test]
fn whatever_a_stock_importer_refuses_is_handed_over_with_a_warning() {
    let scratch = refused_picture(test_support::read(case("custom.xnb")));
    scratch.kiln("build").expect(1, &["1 built, 1 failed"]);
    scratch.run(BUILD).expect(0, &["warning", "so MGCB built it", "1 built, 1 up to date"]);
    assert_eq!(scratch.read("bin/odd.xnb"), scratch.read("odd.png"));
}

#[test]
fn an_asset_that_another_asks_for_is_handed_over_too() {
    let scratch = refused_picture(test_support::read(case("custom.xnb")));
    let level =
        r#"<Level width="1" height="1"><Textures><TextureResource name="t" filename="odd.png"/></Textures></Level>"#;
    scratch.write("a.lvl", level).project("/build:a.lvl").run(BUILD).expect(0, &["2 built"]);
    assert!(scratch.text("calls.log").contains("odd.png;t.xnb"));
}

#[test]
fn if_mgcb_fails_too_both_errors_are_shown() {
    let scratch = mixed_project();
    scratch.write("n.xml", "bad").project("/build:n.xml");
    let own = scratch.kiln("/@:Content.mgcb").expect(1, &["n.xml(1,1): error"]).err;
    let run = scratch.run(&["/@:Content.mgcb", BUILD[1], BUILD[2]]).expect(1, &[&own, "tile 7 is unknown"]);
    assert!(!run.err.contains("--fallback-mgcb"), "{}", run.err);
}

#[test]
fn a_missing_file_a_tool_that_mgcb_lacks_and_a_blocked_output_are_not_handed_over() {
    let scratch = mixed_project();
    scratch.write("a.lvl", "<Cave/>").write("a.xnb", "mine").project("/build:gone.png\n/build:a.lvl;b\n/build:a.png");
    scratch.run(&[BUILD, &["--out", "."]].concat()).expect(1, &["3 failed"]);
    assert!(!scratch.path("calls.log").exists());
}

#[test]
fn what_mgcb_makes_for_another_runtime_is_refused() {
    let mut texture: Texture2D = xnb::from_bytes(&test_support::read(case("mips.xnb"))).unwrap();
    (texture.format, texture.width, texture.height) = (SurfaceFormat::RgbEtc1, 4, 4);
    texture.levels = vec![vec![0; 8].into()];
    let scratch = refused_picture(xnb::to_bytes(&texture).unwrap());
    scratch.run(&[BUILD, &["--runtime", "fna"]].concat()).expect(1, &["which FNA cannot load"]);
    scratch.run(BUILD).expect(0, &[]);
}

#[test]
fn mgcb_gets_the_platform_as_the_project_spells_it() {
    let scratch = mixed_project();
    scratch.run(&[BUILD, &["--platform", "WindowsDX12"]].concat()).expect(0, &[]);
    assert!(scratch.text("calls.log").contains("/platform:WindowsDX12\n"));
}

/// Keeps records and prints as MGCB 3.8.4 does. Each item reads `shared.txt`, asks for `child.png` and warns.
const RECORDING: &str = r#"
echo "$@" >> "$LOG"
[ "$1" = tool ] && exit 0
[ "$1" = mgcb ] && shift
items="${2#/@:}"; cd "${3#/workingDir:}"
out=$(sed -n 's|^/outputDir:||p' "$items"); obj=$(sed -n 's|^/intermediateDir:||p' "$items")
mkdir -p "$out" "$obj"
record() { printf '<PipelineBuildEvent><SourceFile>%s</SourceFile>%s</PipelineBuildEvent>' "$2" "$3" > "$obj/$1.mgcontent"; }
sed -n 's|^/build:||p' "$items" | while IFS=';' read -r source name || [ -n "$source" ]; do
    [ -f "$out/$name" ] && continue
    printf '%s\n\ta plain message\n%s(3,4): the layer is empty\n' "$source" "$source"
    grep -qx bad shared.txt && echo "$PWD/shared.txt(1,2): no such tile" && exit 1
    cp "$source" "$out/$name"; cp child.png "$out/child_0.xnb"; cp shared.txt "$out/$name.txt"
    record child_0 "$PWD/child.png"
    record "${name%.xnb}" "$source" "<Dependencies><string>shared.txt</string></Dependencies>
        <BuildAsset><string>$out/child_0.xnb</string></BuildAsset><BuildOutput><string>$out/$name.txt</string></BuildOutput>"
done
"#;

/// A game whose `dotnet` is that script.
struct Game(Scratch);

impl Game {
    fn new() -> Self {
        let scratch = mixed_project();
        scratch.write("tools/dotnet", format!("#!/bin/sh{RECORDING}")).write("shared.txt", "1").write("log", "");
        std::fs::set_permissions(scratch.path("tools/dotnet"), PermissionsExt::from_mode(0o755)).unwrap();
        scratch.copy(case("custom.xnb"), "child.png").write("Tiled.dll", "1");
        let game = Self(scratch);
        game.use_package("MonoGame.Framework.DesktopGL", "3.8.2.1105");
        game
    }

    fn use_package(&self, name: &str, version: &str) {
        let item = format!(r#"<PackageReference Include="{name}" Version="{version}"/>"#);
        self.0.write("Game.csproj", format!("<Project><ItemGroup>{item}</ItemGroup></Project>"));
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let path = format!("{}:{}", self.0.path("tools").display(), std::env::var("PATH").unwrap());
        let mut command = self.0.command(arguments);
        command.args(["--fallback-mgcb", "auto"]).env("PATH", path).env("LOG", self.0.path("log"));
        command
    }

    fn build(&self, options: &[&str]) -> Run {
        finish(self.command(&["build", "--message-format", "msbuild"]).args(options))
    }

    fn runs_of_mgcb(&self) -> usize {
        self.0.text("log").matches("mgcb /quiet").count()
    }

    fn restored_manifest(&self) -> String {
        let name = self.0.list("obj").into_iter().find(|name| name.ends_with("dotnet-tools.json")).unwrap();
        self.0.text(&format!("obj/{name}"))
    }
}

#[test]
fn mgcb_starts_only_if_something_that_its_items_use_has_changed() {
    let game = Game::new();
    let warning = "one.oel(3,4): warning: the layer is empty";
    let run = game.build(&[]).expect(0, &["3 built", warning, "[mgcb-warning]"]);
    assert!(!run.err.contains("plain message"), "{}", run.err);
    assert_eq!(game.0.list("bin"), ["a.xnb", "child_0.xnb", "one.xnb", "one.xnb.txt", "two.xnb", "two.xnb.txt"]);
    game.0.write("a.png", dot(2));
    game.build(&[]).expect(0, &["1 built, 2 up to date", warning]);
    assert_eq!(game.runs_of_mgcb(), 1);

    let changes: [(&dyn Fn(), &str); 7] = [
        (&|| _ = game.0.write("shared.txt", "2"), "2 built"),
        (&|| _ = game.0.copy(case("mips.xnb"), "child.png"), "2 built"),
        (&|| _ = game.0.write("Tiled.dll", "2"), "2 built"),
        (&|| _ = game.0.edit("Content.mgcb", "Layers=2", "Layers=3"), "2 built"),
        (&|| game.use_package("MonoGame.Framework.DesktopGL", "3.8.2.1106"), "2 built"),
        (&|| _ = game.0.copy(case("mips.xnb"), "two.oel"), "1 built"),
        (&|| std::fs::remove_file(game.0.path("bin/two.xnb.txt")).unwrap(), "1 built"),
    ];
    for ((change, built), runs) in changes.into_iter().zip(2..) {
        change();
        game.build(&[]).expect(0, &[built, warning]);
        game.build(&[]).expect(0, &["0 built", warning]);
        assert_eq!(game.runs_of_mgcb(), runs);
    }
    assert_eq!(
        (game.0.text("bin/two.xnb.txt"), game.0.read("bin/child_0.xnb")),
        ("2".into(), game.0.read("child.png"))
    );
    assert_eq!(game.0.text("log").matches("tool restore").count(), 2);

    game.0.edit("Content.mgcb", "\n/build:two.oel", "");
    game.build(&[]).expect(0, &["2 up to date, 2 removed"]);
    game.0.kiln("build").expect(1, &["--fallback-mgcb auto"]);
    assert_eq!(game.runs_of_mgcb(), 8);
}

#[test]
fn another_checkout_takes_mgcbs_results_from_the_cache() {
    let (first, second, cache) = (Game::new(), Game::new(), Scratch::new());
    let folder = cache.path("");
    let options = ["--cache", folder.to_str().unwrap()];
    first.build(&options).expect(0, &["3 built"]);
    second.build(&options).expect(0, &["3 from the cache", "the layer is empty"]);
    assert_eq!((second.0.contents("bin"), second.0.text("log")), (first.0.contents("bin"), String::new()));
    second.0.write("shared.txt", "2");
    second.build(&options).expect(0, &["2 built"]);
}

#[test]
fn watching_follows_what_a_processor_read_also_after_it_has_failed() {
    let game = Game::new();
    game.0.write("game/C.mgcb", "/workingDir:..\n/outputDir:bin\n/build:one.oel");
    let watching = Watching::of(game.command(&["watch", "game"]));
    for (text, news) in [("2", "1 built"), ("bad", "1 failed"), ("3", "1 built")] {
        crate::watch::save(&game.0, "shared.txt", text);
        watching.until(news);
    }
    assert_eq!(game.0.text("bin/one.xnb.txt"), "3");
}

#[test]
fn an_error_of_mgcbs_keeps_its_file_and_line() {
    let game = Game::new();
    game.0.write("shared.txt", "bad");
    game.build(&[]).expect(1, &["shared.txt(1,2): error: MGCB did not build it: no such tile", "2 failed"]);
}

#[test]
fn auto_takes_the_manifests_version_or_else_the_games() {
    let game = Game::new();
    game.build(&[]).expect(0, &[]);
    assert!(game.restored_manifest().contains(r#""dotnet-mgcb":{"version":"3.8.2.1105""#));
    for (package, version, refusal) in [
        ("MonoGame.Framework.DesktopGL", "3.8.*", "run `dotnet restore`"),
        ("MonoGame.Framework.DesktopGL", "3.7.1.189", "has no MGCB that .NET can restore"),
        ("nkast.Xna.Framework", "4.2.9001", "has no MGCB that .NET can restore"),
        ("Other", "1.0", "no game project or tool manifest names a version"),
    ] {
        game.use_package(package, version);
        game.build(&[]).expect(1, &[refusal]);
    }
    game.0.write(".config/dotnet-tools.json", r#"{"tools": {"dotnet-mgcb": {"version": "3.8.5-preview.1"}}}"#);
    game.build(&[]).expect(0, &[]);
    assert!(game.restored_manifest().contains("3.8.5-preview.1"));
}
