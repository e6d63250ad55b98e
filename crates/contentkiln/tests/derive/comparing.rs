//! Checking a source against a built file, which is done in chunks.

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Container, Target};
use contentkiln::{Asset, json};

fn fits<A: Asset>(source: &A, file: &[u8]) -> bool {
    let (text, schema) = (json::to_string(source).unwrap(), Schema::default());
    let container = Container::open(file).unwrap();
    Conversion::new(Source::Json(&text), &schema).check_against(&container, &Target::default()).is_ok()
}

#[test]
fn any_difference_is_found_in_any_chunk() {
    let rows: Vec<Vec<String>> = (0..3).map(|row| (0..2000).map(|item| format!("{row} {item:50}")).collect()).collect();
    let file = xnb::to_bytes(&rows).unwrap();
    assert!(fits(&rows, &file));
    let edits: [fn(&mut Vec<Vec<String>>); 6] = [
        |rows| rows[0][0].replace_range(..1, "x"),
        |rows| rows[1][1500].replace_range(..1, "x"),
        |rows| rows[2][1999].replace_range(..1, "x"),
        |rows| rows[2].truncate(1999),
        |rows| rows[2].push(String::new()),
        |rows| rows.push(Vec::new()),
    ];
    for edit in edits {
        let mut edited = rows.clone();
        edit(&mut edited);
        assert!(!fits(&edited, &file));
    }
}

#[test]
fn a_count_is_checked_after_its_chunk_is_gone() {
    let items = vec!["x".repeat(100); 2000];
    let mut file = xnb::to_bytes(&items).unwrap();
    let count = file.windows(4).position(|bytes| bytes == 2000_i32.to_le_bytes()).unwrap();
    file[count] += 1;
    assert!(!fits(&items, &file));
}

#[test]
fn the_readers_and_the_end_of_the_file_count_too() {
    let file = xnb::to_bytes(&vec![1_i32]).unwrap();
    assert!(fits(&vec![1_i32], &file));
    assert!(!fits(&vec![1_u32], &file));
    assert!(!fits(&vec![1_i32], &[file, vec![0]].concat()));
}
