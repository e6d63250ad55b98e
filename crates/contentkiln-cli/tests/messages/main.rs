//! Codes, `--allow` and `--deny-warnings`, one message for one cause, and advice that fits.

#[path = "../common/mod.rs"]
mod common;

use common::{Scratch, dot, xml};
use serde_json::Value;
use test_support::{case, files_under, golden, read, repository};

fn diagnostics(json: &str) -> Vec<Value> {
    let lines = json.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["kind"] == "diagnostic").collect()
}

/// Five files of XML data.
fn data(reference: &str, type_name: &str, content: &str) -> Scratch {
    let scratch = Scratch::new();
    for number in 0..5 {
        scratch.write(&format!("{number}.xml"), xml(type_name, content));
    }
    scratch.project(&format!("{reference}\n/build:*.xml"));
    scratch
}

#[test]
fn a_warning_can_be_allowed_or_denied_by_its_code() {
    let scratch = data("", "Microsoft.Xna.Framework.Point", "1 2 3");
    // The second time, the warnings come from the record.
    for _ in 0..2 {
        scratch.kiln("build").expect(0, &["`3` is ignored", "[xml-ignored]"]);
    }
    assert_eq!(diagnostics(&scratch.kiln("build --message-format json").out)[0]["code"], "xml-ignored");
    scratch.kiln("build --deny-warnings --quiet").expect(1, &["`3` is ignored", "there are 5 warnings"]);
    scratch.kiln("/@:Content.mgcb --deny-warnings --allow data-dropped").expect(1, &["[xml-ignored]"]);
    for line in ["build --deny-warnings --allow xml-ignored", "/@:Content.mgcb --allow=a,xml-ignored --deny-warnings"] {
        assert_eq!(scratch.kiln(line).expect(0, &[]).err, "");
    }
    scratch.kiln("build --allow xml-ignroed").expect(0, &["did you mean `xml-ignored`?"]);
}

#[test]
fn the_manual_has_every_code() {
    let text_of = |path: &std::path::PathBuf| String::from_utf8(read(path)).unwrap();
    let manual: String = files_under(&repository("docs"), ".md").iter().map(text_of).collect();
    let sources = [
        "contentkiln",
        "contentkiln-cli",
        "contentkiln-codegen",
        "contentkiln-dotnet",
        "contentkiln-fx",
        "contentkiln-build",
    ];
    let files = sources.iter().flat_map(|name| files_under(&repository("crates").join(name).join("src"), ".rs"));
    let source: String = files.map(|file| text_of(&file)).collect();
    let codes: Vec<_> = source.split("_code(\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(codes.len() > 50);
    let missing: Vec<_> = codes.iter().filter(|code| !manual.contains(&format!("`{code}`"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn an_error_cannot_be_allowed() {
    let scratch = data("", "byte", "256");
    assert_eq!(diagnostics(&scratch.kiln("build --message-format json").out)[0]["code"], "import-failed");
    scratch.kiln("build --allow import-failed").expect(1, &["0.xml", "4.xml", "out of range"]);
}

#[test]
fn a_vehicles_warnings_can_be_allowed_or_denied() {
    let scratch = Scratch::new();
    scratch.write("a.truck", "\u{FEFF}Cart\nnodes\n0,0,0,0\nend\n");
    let codes = diagnostics(&scratch.kiln("rig check a.truck --message-format json").expect(0, &[]).out);
    let codes: Vec<_> = codes.iter().map(|it| it["code"].as_str().unwrap()).collect();
    assert!(codes.contains(&"encoding"), "{codes:?}");
    scratch.kiln("rig check a.truck --deny-warnings").expect(1, &["[encoding]"]);
    let run = scratch.kiln(&format!("rig check a.truck --deny-warnings --allow {}", codes.join(",")));
    assert_eq!(run.expect(0, &["0 warnings"]).err, "");
}

#[test]
fn one_cause_is_one_message_with_a_count() {
    let dll = |path: std::path::PathBuf| format!("/reference:{}", path.display());
    let missing_one_of_two = dll(golden("xml/GameLib.dll")) + "\n/reference:Gone.dll";
    for (scratch, status, cause) in [
        (data(&missing_one_of_two, "GameLib.Flee", ""), 0, "cannot read the assembly"),
        (data("/reference:Gone.dll", "GameLib.Flee", ""), 1, "cannot read the assembly"),
        (
            data(&dll(case("runtimes/ForMonoGame.dll")), "G.HandWritten", "<Number>1</Number>"),
            1,
            "`G.HandWriter` stores",
        ),
    ] {
        for format in ["human", "msbuild"] {
            let run = scratch.kiln(&format!("build --message-format {format}"));
            let run = run.expect(status, &["5 times in all, also for 1.xml, 2.xml, 3.xml and others"]);
            assert_eq!(run.err.matches(cause).count(), 1, "{}", run.err);
            assert!(!run.err.contains("Rust"), "{}", run.err);
        }
        assert_eq!(diagnostics(&scratch.kiln("build --message-format json").out).len(), 5);
    }
}

#[test]
fn a_file_reports_all_its_mistakes() {
    let scratch = Scratch::new();
    let flees = "\n<Item><size>big</size></Item>\n<Item><szie>1</szie></Item>\n<Item><size>2</size></Item>\n<Item><size /></Item>";
    scratch.write("a.xml", xml("GameLib.Flee[]", flees)).copy(golden("xml/GameLib.dll"), "GameLib.dll");
    let run =
        scratch.project("/reference:GameLib.dll\n/build:a.xml").kiln("build --message-format json").expect(1, &[]);
    let found = diagnostics(&run.out);
    let places: Vec<_> =
        found.iter().map(|it| (it["line"].as_u64().unwrap(), &it["message"].as_str().unwrap()[..6])).collect();
    assert_eq!(places, [(3, "in [0]"), (4, "in [1]"), (6, "in [3]")], "{}", run.out);
}

#[test]
fn nothing_is_reported_behind_broken_syntax() {
    let scratch = Scratch::new();
    scratch.write("a.xml", xml("string[]", "<Item>a</Itme><Item><b /></Item>"));
    let run = scratch.project("/build:a.xml").kiln("build --message-format json").expect(1, &["found `</Itme>`"]);
    assert_eq!(diagnostics(&run.out).len(), 1);
}

#[test]
fn advice_fits_the_kind_of_game() {
    let scratch = data("", "Game.Item", "");
    scratch.kiln("build").expect(1, &["/reference:Game.dll"]);
    let run = scratch.write("Cargo.toml", "").kiln("build").expect(1, &["add_type"]);
    assert!(!run.err.contains("/reference"), "{}", run.err);
}

#[test]
fn a_modder_gets_no_advice_about_rust() {
    let scratch = Scratch::new();
    let mut font = test_support::read(golden("font/expected/sans12.xnb"));
    let last_reader = b"Vector3Reader";
    let table_end =
        font.windows(last_reader.len()).position(|window| window == last_reader).unwrap() + last_reader.len();
    // After the reader's version, the count of shared objects and the font's tag comes the texture's tag.
    font[table_end + 6] = 0;
    let run = scratch.write("a.xnb", font).kiln("unpack a.xnb --out edit").expect(0, &["kept raw", "found null"]);
    assert!(!run.err.contains("Option"), "{}", run.err);
}

#[test]
fn a_suggestion_is_made_only_if_it_is_likely() {
    let scratch = Scratch::new();
    scratch.write("final-boss.png", dot(1)).write("a.tmx", "");
    let run = scratch.project("/build:final-boss-song.mp3\n/importer:TiledMapImporter\n/build:a.tmx").kiln("build");
    assert!(!run.expect(1, &["2 failed"]).err.contains("did you mean"));
}

#[test]
fn a_byte_that_does_not_decode_is_an_error_at_its_place() {
    let scratch = Scratch::new();
    scratch.write("a.xml", b"<XnaContent>\n<!-- \xA9 --><Asset Type='string'>Caf\xC3\xA9</Asset></XnaContent>");
    scratch.write("Content.mgcb", b"# \xA9 2010\n/build:a.xml");
    scratch
        .kiln("/@:Content.mgcb")
        .expect(1, &["a.xml(2,6): error: this byte is not valid UTF-8", "save the file as UTF-8"]);
    scratch.write("Content.mgcb", b"# \xA9 2010\n/build:caf\xE9.xml");
    scratch.kiln("/@:Content.mgcb").expect(1, &["Content.mgcb(2,11): error: this byte is not valid UTF-8"]);
}

#[test]
fn keys_that_dotnet_calls_equal_are_refused_in_every_format() {
    let scratch = Scratch::new();
    scratch.project("/build:a.xml");
    let entry = |key: &str| format!("\n<Item><Key{key}</Key><Value>1</Value></Item>");
    for (key_type, first, other, equal, edit) in [
        ("float", ">0", ">5", ">-0", ["5", "-0"]),
        ("decimal", ">1.0", ">5", ">1.00", ["5", "1.00"]),
        ("object", " Type='int'>7", " Type='int'>5", " Type='int'>7", ["5", "7"]),
        ("Microsoft.Xna.Framework.Vector2", ">0 1", ">5 1", ">-0 1", ["5", "-0"]),
    ] {
        let dictionary = format!("System.Collections.Generic.Dictionary[{key_type},int]");
        scratch.write("a.xml", xml(&dictionary, &(entry(first) + &entry(equal))));
        scratch.kiln("/@:Content.mgcb").expect(1, &["a.xml(4,", "this key is already in the dictionary"]);
        scratch.write("a.xml", xml(&dictionary, &(entry(first) + &entry(other)))).kiln("build").expect(0, &[]);
        scratch.kiln("unpack bin --out edit --force").expect(0, &[]);
        scratch.edit("edit/a.json", edit[0], edit[1]).kiln("pack edit --out packed").expect(1, &["a.json:", "key"]);
    }
    let pairs = contentkiln::Pairs(vec![(0.0_f32, 1), (-0.0, 2)]);
    assert_eq!(contentkiln::xnb::to_bytes(&pairs).unwrap_err().code(), "repeated-key");
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_written_fail_the_command() {
    let scratch = Scratch::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run =
        common::finish(scratch.write("a.truck", "Cart\nend\n").command(&["rig", "stats", "a.truck"]).stdout(full));
    run.expect(1, &["cannot write to standard output"]);
}
