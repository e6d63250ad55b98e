//! Each kind of finding, its place and its fix.

use contentkiln_rig::extend::{Keyword, letters};
use contentkiln_rig::{Fixes, Grammar, Options, Vehicle, section};

use crate::{START, findings, rest, text, vehicle};

#[test]
fn each_mistake_is_found_once_at_its_token() {
    for (source, expected) in [
        ("beams\n0, frame\n", "unknown-node frame"),
        ("globals\n1.2.3, 0\n", "bad-number 1.2.3"),
        ("globals\n1e99, 0\n", "bad-number 1e99"),
        ("end\nbeems\n0,1\n1,2\n", "unknown-keyword beems"),
        ("contacters\nbaems\n0,1\n", "unknown-keyword baems"),
        ("beams\nset_beam_default 1, 2\n", "unknown-keyword set_beam_default"),
        ("beams ;frame\n0,1\n", "misplaced-keyword beams"),
        ("5,2,2,2\n6,3,3,3\nbeams\n5,6\n", "numbering 5"),
        ("nodes2\na,2,2,2\na,3,3,3\n", "duplicate-node a"),
        ("beams\n0,1\n1,0,i\n", "duplicate-beam 1,0,i"),
        ("beams\n2,2\n", "zero-length-beam 2,2"),
        ("4,0,0,1\nhydros\n1,4,0.1\n", "zero-length-beam 1,4,0.1"),
        ("4,2,2,2,b,50\n", "surplus 50"),
        ("4,2,2,2,n ;tip\n", "trailing-comment ;tip"),
        ("shocks\n0,1,2\n", "dropped-row 0,1,2"),
        ("shocks\n0,1,1,1,1,1,1,l\n", "bad-option l"),
        ("commands\n0,1,1,1,1,1,85\n", "bad-value 85"),
        ("commands\n0,1,1,1,1,1,2,pc\n", "bad-option pc"),
        ("shocks2\n0,1,1,1,1,1,1,-1,1,1,1,1,1\n", "bad-value -1"),
        ("comment\nend_comment\n0,1\n1,2\n", "unclaimed 0,1"),
        ("rigidifiers\n", "obsolete rigidifiers"),
        ("end_section\n", "dropped-row end_section"),
        ("nodes2\na,2,2,2\nrailgroups\n1,0, a\n", "unknown-node  a"),
        ("wheels\n1,1,2000000000,0,1,9999,0,0,2,1,1,1,f,b\n", "limit 1,1,2000000000,0,1,9999,0,0,2,1,1,1,f,b"),
        (&format!("cameras\n{}3,2,1\n", "0,1,2\n".repeat(10)), "limit 3,2,1"),
    ] {
        assert_eq!(findings(&vehicle(source)), [expected], "{source}");
    }
}

#[test]
fn a_sound_file_has_no_findings_and_a_loose_node_has_one() {
    let beams = "beams\n0,1,i ; past the last argument\n1,2\n";
    assert_eq!(vehicle(&format!("{beams}fixes\n3\nengine\n1,2,3,4,5,6,7,-1\nend\n")).check(), []);
    let found: Vec<_> =
        vehicle(beams).check().into_iter().map(|found| (found.code, found.line, found.column)).collect();
    assert_eq!(found, [("loose-node", 6, 1)]);
}

#[test]
fn safe_fixes_keep_the_meaning_and_the_others_restore_the_intent() {
    let mut vehicle = vehicle("beams\r\n0,1 ;top\r\n1,2,ix\r\nbrakes\r\n5.5f, 1o0\r\nshoks\r\n0,1,1,1,1,1,1,l\r\n");
    vehicle.fix(Fixes::Safe);
    assert!(
        rest(&vehicle).starts_with("beams\r\n;top\n0,1\r\n1,2,i\r\nbrakes\r\n5.5, 1o0\r\nshoks"),
        "{:?}",
        rest(&vehicle)
    );
    vehicle.fix(Fixes::All);
    assert!(rest(&vehicle).ends_with("shocks\r\n0,1,1,1,1,1,1,L\r\n"));
}

#[test]
fn files_saved_in_other_ways_are_named_and_can_be_converted() {
    let utf16: Vec<u8> = format!("\u{FEFF}{START}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in [utf16, START.replace('\n', "\r").into(), format!("\u{FEFF}{START}").into()] {
        let mut vehicle = Vehicle::parse(source);
        assert_eq!(vehicle.check()[0].code, "encoding");
        vehicle.fix(Fixes::All);
        assert_eq!(text(&vehicle), START);
    }
}

#[test]
fn the_end_of_an_overlong_comment_is_a_row() {
    let vehicle = vehicle(&format!("beams\n;{}0,1\n", "x".repeat(1998)));
    assert_eq!(vehicle.counts()["beams"], 1);
    assert!(findings(&vehicle)[0].starts_with("long-line"));
}

#[test]
fn a_part_has_real_comments_and_needs_its_forset_in_quotes() {
    let part = Grammar::addon_part().parse("flexbodies ; one\n1,2,3,0,0,0,0,0,0,a.mesh // body\nforset 1-5\n");
    assert_eq!(findings(&part), ["dropped-row forset 1-5"]);
}

#[test]
fn a_word_becomes_a_header_only_if_the_rows_below_suit_it() {
    for source in ["globals\n1, 2\nglobeams\n1, 2, 0.5, tracks/beam\n", "beams\n0,1\ntires\n;front\n1,2\ncar\n2,3\n"] {
        let mut vehicle = vehicle(source);
        let unknown = vehicle.check().into_iter().find(|finding| finding.code == "unknown-keyword").unwrap();
        assert_eq!(unknown.hint, None);
        vehicle.fix(Fixes::All);
        assert_eq!(rest(&vehicle), source);
    }
    let mut vehicle = vehicle("end\nglobls\n1, 2, paint ;kg\nbeems\nend\n");
    vehicle.fix(Fixes::All);
    assert!(rest(&vehicle).starts_with("end\nglobals\n") && rest(&vehicle).ends_with("beams\nend\n"));
}

#[test]
fn a_file_that_is_not_text_is_refused() {
    assert!(Vehicle::parse(&b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"[..]).ensure_readable().is_err());
}

#[test]
#[allow(unreachable_pub, reason = "the macro declares public types")]
fn a_fix_that_would_change_the_meaning_does_not_hold_back_the_others() {
    section! {
        pub struct Lamp: Keyword::section("lamps") { options: Options<{ letters("author") }>, size: f32 }
    }

    // Without its `f`, the long line would be cut one byte later. Without its `x`, the lamp is an author.
    let long = format!("5f{}12", " ".repeat(1996));
    let source = |suffix| format!("{START}globals\n1{suffix}, 2\nbrakes\n{long}\nlamps\nauthorx 3{suffix}\n");
    let mut vehicle = Grammar::vehicle().with::<Lamp>().parse(source("f"));
    assert_eq!(vehicle.check().iter().filter(|finding| finding.fix.is_some()).count(), 2);
    assert_eq!(vehicle.fix(Fixes::Safe), 2);
    assert_eq!(text(&vehicle), source(""));
}

#[test]
fn a_no_break_space_is_named_and_can_be_replaced() {
    let kept = "; a\u{A0}b\ndescription\nà\u{A0}b\nend_description\nauthor à 1 b\n";
    let mut vehicle = vehicle(&format!("{kept}author\u{A0}frame 1 me\nglobals\n1,\u{A0}2\n"));
    assert!(findings(&vehicle).contains(&"encoding \u{A0}".into()));
    vehicle.fix(Fixes::All);
    assert_eq!(rest(&vehicle), format!("{kept}author frame 1 me\nglobals\n1, 2\n"));
}

#[test]
fn a_comment_that_lost_its_mark_is_one_finding() {
    let sound = format!("{START}beams\n0,1\n1,2\n2,3\nglobals\n1,2\nnodes2\ntop,5,5,5\nbeams\ntop,0\n");
    for (header, comment) in [
        ("nodes\n", "id, x, y, z, options"),
        ("1,0,0,1\n", "---- the rear axle, part 2 ----"),
        ("beams\n", "node1, node2, options"),
        ("globals\n", "dry mass, cargo mass, material"),
        ("nodes2\n", "name, x, y, z"),
    ] {
        let with = |mark| sound.replacen(header, &format!("{header}{mark}{comment}\n"), 1);
        let mut vehicle = Vehicle::parse(with(""));
        assert_eq!(vehicle.check().iter().map(|found| found.code).collect::<Vec<_>>(), ["lost-comment"], "{comment}");
        vehicle.fix(Fixes::All);
        assert_eq!(text(&vehicle), with(";"));
    }
    let misspelt = vehicle("nodes2\nfront,5,5,5\nmiddle,6,6,6\nbeams\nfrnot,midle\n");
    assert_eq!(findings(&misspelt), ["unknown-node frnot", "unknown-node midle"]);
}
