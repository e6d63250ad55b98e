//! Real vehicles, against what the game's own parser made of them.

use std::collections::BTreeMap;
use std::path::Path;

use contentkiln_rig::{Fixes, Vehicle};
use test_support::{corpus, read};

fn table(path: &Path) -> Vec<Vec<String>> {
    let text = String::from_utf8(read(path)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn comments(vehicle: &Vehicle) -> Vec<&[u8]> {
    let lines = vehicle.as_bytes().split(|&byte| byte == b'\n');
    lines.filter_map(|line| Some(line[line.iter().position(|&byte| byte == b';')?..].trim_ascii_end())).collect()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_files_keep_their_bytes_counts_comments_and_meaning() {
    let folder = corpus("truck");
    let rows = table(&folder.join("counts.tsv"));
    let mut files = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for row in &rows {
        files.entry(&row[0]).or_default().insert(&row[1], row[2].parse().unwrap());
    }
    assert_eq!(files.len(), 57);
    for (name, counts) in files {
        let source = read(folder.join(name));
        let vehicle = Vehicle::parse(&source[..]);
        assert!(vehicle.as_bytes() == source, "{name}");
        assert_eq!(vehicle.counts(), counts, "{name}");

        let formatted = vehicle.formatted();
        assert_eq!(formatted.counts(), counts, "{name}");
        assert!(formatted.means_the_same_as(&vehicle), "{name}");
        assert!(comments(&formatted) == comments(&vehicle), "{name}");
        assert!(formatted.formatted() == formatted, "{name}");

        let mut fixed = vehicle.clone();
        fixed.fix(Fixes::Safe);
        assert!(fixed.means_the_same_as(&vehicle), "{name}");
        assert!(fixed.check().iter().filter_map(|found| found.fix.as_ref()).all(|fix| !fix.keeps_meaning()), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn each_place_that_the_game_warns_of_is_reported() {
    let folder = corpus("truck");
    let warnings = table(&folder.join("warnings.tsv"));
    assert_eq!(warnings.len(), 49);
    for warning in warnings {
        let (_, place) = warning[2].split_once("src line:").or_else(|| warning[2].split_once(':')).unwrap();
        let line: usize = place.split([' ', ',']).next().unwrap().parse().unwrap();
        let findings = Vehicle::parse(read(folder.join(&warning[0]))).check();
        assert!(findings.iter().any(|finding| finding.line == line), "{warning:?}");
    }
}
