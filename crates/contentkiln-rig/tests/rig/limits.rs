//! Files that are too large, or that are small and ask for much.

use contentkiln::xnb;
use contentkiln_rig::Vehicle;
use contentkiln_rig::sections::Globals;

use crate::{findings, vehicle};

const TOO_LARGE: &str = "a vehicle may have at most 8 MiB and 1000000 lines";

#[test]
fn a_file_that_is_too_large_is_kept_but_not_read() {
    for source in ["\n".repeat(1_000_001), "x".repeat((8 << 20) + 1)] {
        let vehicle = Vehicle::parse(source.as_bytes());
        assert!(vehicle.as_bytes() == source.as_bytes());
        assert_eq!(vehicle.ensure_readable().unwrap_err().message(), TOO_LARGE);
        assert_eq!(findings(&vehicle), ["limit "]);
        assert_eq!(xnb::from_bytes::<Vehicle>(&xnb::to_bytes(&vehicle).unwrap()).unwrap_err().message(), TOO_LARGE);
    }
}

#[test]
fn an_edit_cannot_pass_the_limit() {
    let mut vehicle = Vehicle::parse(format!("T{}", "\n".repeat(1_000_000)));
    assert_eq!(vehicle.ensure_readable(), Ok(()));
    assert_eq!(vehicle.push(Globals::default()).unwrap_err().message(), TOO_LARGE);
}

#[test]
fn a_check_stops_after_100_000_mistakes() {
    let found = vehicle(&format!("beams\n{}", "8,9\n".repeat(60_000))).check();
    let last = found.last().unwrap();
    assert_eq!((found.len(), last.code, last.line), (100_001, "limit", 50_008));
}

#[test]
fn long_names_get_only_a_few_suggestions() {
    let name = |number| format!("{}{number}", "n".repeat(100));
    let nodes: String = (0..1000).map(|number| format!("{},2,2,2\n", name(number))).collect();
    let found = vehicle(&format!("nodes2\n{nodes}beams\n{}", format!("0,{}x\n", name(7)).repeat(100))).check();
    let hints: Vec<_> = found.iter().filter(|found| found.code == "unknown-node").map(|found| &found.hint).collect();
    assert_eq!((hints.len(), hints[0], hints[99]), (100, &Some(format!("did you mean `{}`?", name(7))), &None));
}

#[test]
fn one_long_cell_does_not_pad_the_other_rows() {
    let long = "n".repeat(65);
    let formatted = vehicle(&format!("beams\n{long},1\n0,1\n10,1\n")).formatted();
    assert!(str::from_utf8(formatted.as_bytes()).unwrap().ends_with(&format!("{long}, 1\n0,  1\n10, 1\n")));
}
