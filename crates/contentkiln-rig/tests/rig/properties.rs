//! What holds for any input.

use contentkiln::xnb;
use contentkiln_rig::{Fix, Fixes, Grammar, Vehicle};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Lines made of the format's own pieces, which reach far more code than random bytes do.
fn plausible_file() -> impl Strategy<Value = Vec<u8>> {
    let keywords: Vec<_> = Grammar::vehicle().keywords().chain(Grammar::addon_part().keywords()).collect();
    let words =
        "0 1 2 3 -1 9999 4.0 1e 0.5 2000000000 a é s l h ; ;x // / \" \"q\" \r w1(0 1) d(o) verts: 1-2 mode: beams";
    let separators = vec![",", ", ", " ", "\t", ":", "|", ",,", ""];
    let argument = (select(words.split(' ').collect::<Vec<_>>()), select(separators));
    let row = || {
        prop::collection::vec(argument.clone(), 0..22)
            .prop_map(|row| row.iter().flat_map(|&(a, b)| [a, b]).collect::<String>())
    };
    let block = (select(keywords), select(vec!["\n", " ", "\r\n"]), row(), row());
    prop::collection::vec(block, 0..8).prop_map(|blocks| {
        let blocks = blocks.iter().map(|(keyword, gap, first, second)| format!("{keyword}{gap}{first}\n{second}\n"));
        (crate::START.to_owned() + &blocks.collect::<String>()).into()
    })
}

fn holds_for(source: &[u8]) {
    for grammar in [Grammar::vehicle(), Grammar::addon_part(), Grammar::empty()] {
        let vehicle = grammar.parse(source);
        let shown = String::from_utf8_lossy(source);
        assert!(vehicle.as_bytes() == source);
        let formatted = vehicle.formatted();
        assert!(formatted.means_the_same_as(&vehicle), "{shown:?}");
        assert!(formatted.formatted() == formatted, "{shown:?}");
        assert!(vehicle.check().iter().all(|finding| source.get(finding.span.clone()).is_some()));
        assert!(vehicle.resources().iter().all(|resource| !resource.name.is_empty()));
        let rig = vehicle.rig();
        assert!(rig.beams.iter().flat_map(|beam| beam.nodes).all(|node| node < rig.nodes.len()));
        let mut fixed = vehicle.clone();
        fixed.fix(Fixes::Safe);
        assert!(fixed.means_the_same_as(&vehicle), "{shown:?}");
        let offered = fixed.check().into_iter().filter_map(|finding| finding.fix);
        assert_eq!(offered.filter(Fix::keeps_meaning).count(), 0, "{shown:?}");
        fixed.fix(Fixes::All);
        if fixed.renumber_nodes().is_ok() {
            assert_eq!(fixed.renumber_nodes().unwrap(), 0, "{shown:?}");
        }
    }
    let stored = xnb::to_bytes(&Vehicle::parse(source)).unwrap();
    assert!(xnb::from_bytes::<Vehicle>(&stored).unwrap().as_bytes() == source);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 400, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_bytes_round_trip(source in prop::collection::vec(any::<u8>(), 0..400)) {
        holds_for(&source);
    }

    #[test]
    fn plausible_files_round_trip(source in plausible_file()) {
        holds_for(&source);
    }

    #[test]
    fn floats_read_as_the_standard_library_reads_them(digits in -999_999_999_999_i64..999_999_999_999, decimals in 0..9_i32) {
        let text = format!("{:.*}", decimals as usize, digits as f64 / 10_f64.powi(decimals));
        let vehicle = Vehicle::parse(format!("T\nbrakes\n{text}"));
        prop_assert_eq!(crate::only::<contentkiln_rig::sections::Brakes>(&vehicle).force, text.parse::<f64>().unwrap() as f32);
    }
}
