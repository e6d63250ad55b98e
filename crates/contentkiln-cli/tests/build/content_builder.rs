//! The command line of MonoGame's Content Builder.

use contentkiln::xnb::{Compression, Container, Platform, Profile};

use crate::common::{Scratch, dot, xml};

const BUILD: &str = "build -p Android -s Game/Assets -o out -i temp";

fn assets() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("Game/Assets/art/a.png", dot(1)).write("Game/Assets/n.xml", xml("int", "7"));
    scratch.write("Game/Assets/.hidden.png", "");
    scratch
}

#[test]
fn files_land_in_content_with_the_builders_defaults_and_options() {
    let scratch = assets();
    let target = |name| {
        let target = Container::open(&scratch.read(name)).unwrap().target;
        (target.platform, target.profile, target.compression)
    };
    scratch.kiln(BUILD).expect(0, &["2 built"]);
    assert_eq!(scratch.list("out"), ["Content/art/a.xnb", "Content/n.xnb"]);
    assert_eq!(target("out/Content/n.xnb"), (Platform::Android, Profile::HiDef, Compression::None));

    scratch.write("Game/Assets/n.xml", xml("string", &"a".repeat(500)));
    scratch.kiln("build --workingDir Game --src Assets -g Reach --compress").expect(0, &["2 built"]);
    assert_eq!(target("Game/bin/Content/Content/n.xnb"), (Platform::DesktopGL, Profile::Reach, Compression::Lz4));
}

#[test]
fn outputs_of_removed_files_go_unless_cleaning_is_skipped() {
    let scratch = assets();
    scratch.kiln(BUILD).expect(0, &[]);
    std::fs::remove_file(scratch.path("Game/Assets/n.xml")).unwrap();
    scratch.kiln(&format!("{BUILD} --skip-clean --rebuild")).expect(0, &["1 built in"]);
    scratch.kiln(BUILD).expect(0, &["1 up to date, 1 removed"]);
}

#[test]
fn messages_have_the_builders_marks_and_unread_rules_are_named() {
    let scratch = assets();
    scratch.write("Game/Assets/n.xml", xml("int", "seven")).write("Game/Builder/Builder.cs", "");
    scratch.kiln(BUILD).expect(1, &["[E] Game/Assets/n.xml(2,", "[W] Game/Builder/Builder.cs: warning: the rules"]);
    let run = scratch.kiln(&format!("{BUILD} -l Error")).expect(1, &["[E] "]);
    assert_eq!((run.out.as_str(), run.err.lines().count()), ("", 1));
    scratch.kiln("build -s Nowhere").expect(1, &["[E] ", "Nowhere"]);
}
