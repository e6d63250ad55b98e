//! `--fallback-mgcb`, with a shell script in MGCB's place.
#![cfg(unix)]

use test_support::case;

use crate::common::{Scratch, dot};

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
    scratch.copy(case("custom.xnb"), "one.tmx").copy(case("custom.xnb"), "two.tmx");
    scratch.project("/reference:Tiled.dll\n/build:a.png\n/importer:TiledImporter\n/processorParam:Layers=2\n/build:one.tmx\n/build:two.tmx");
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
    scratch.write("two.tmx", "").run(BUILD).expect(1, &["the map is empty", "Content.mgcb:9", "2 built, 1 failed"]);
}

#[test]
fn a_command_that_does_not_exist_is_named() {
    mixed_project().kiln("build --fallback-mgcb no-such-mgcb").expect(1, &["cannot run no-such-mgcb", "1 built"]);
}

#[test]
fn a_failure_spares_items_of_the_same_file_name_and_is_not_hidden_by_an_old_output() {
    let scratch = mixed_project();
    scratch.copy(case("custom.xnb"), "more/two.tmx").project("/build:one.tmx\n/build:two.tmx\n/build:more/two.tmx");
    scratch.run(BUILD).expect(0, &["3 built"]);
    let run = scratch.write("two.tmx", "bad").run(BUILD);
    run.expect(1, &["two.tmx: MGCB did not build it: tile 7 is unknown", "Content.mgcb:5", "2 up to date, 1 failed"]);
}

#[test]
fn a_failure_names_a_missing_reference() {
    mixed_project().write("two.tmx", "").run(BUILD).expect(1, &["the reference Tiled.dll does not exist"]);
}

#[test]
fn an_effect_that_fna_could_not_load_is_not_handed_over() {
    let scratch = mixed_project();
    let effect = "float4 PS():COLOR0{return 1;} technique T{pass P{PixelShader=compile ps_3_0 PS();}}";
    let run = scratch.write("a.fx", effect).project("/build:a.fx").run(&[BUILD, &["--runtime", "fna"]].concat());
    run.expect(1, &["MGCB does not make either"]);
    assert!(!scratch.path("calls.log").exists());
}
