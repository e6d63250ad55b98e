//! Numbering nodes anew.

use contentkiln_rig::Vehicle;

use crate::text;

/// A file with nodes of these numbers, each at an X of its place.
fn file(ids: &[i32], rest: &str) -> String {
    let rows: String = ids.iter().zip(0..).map(|(id, place)| format!("{id}, {place},0,0\n")).collect();
    format!("T\nnodes\n{rows}{rest}")
}

#[track_caller]
fn follows(ids: &[i32], before: &str, after: &str) {
    let mut vehicle = Vehicle::parse(file(ids, before));
    vehicle.renumber_nodes().unwrap();
    assert_eq!(text(&vehicle), file(&Vec::from_iter(0..ids.len() as i32), after));
    assert_eq!(vehicle.renumber_nodes().unwrap(), 0);
}

#[track_caller]
fn refusal(ids: &[i32], rest: &str) -> String {
    let mut vehicle = Vehicle::parse(file(ids, rest));
    let error = vehicle.renumber_nodes().unwrap_err();
    assert_eq!(text(&vehicle), file(ids, rest));
    error.message().into()
}

#[test]
fn each_sort_of_reference_follows_and_no_other_byte_changes() {
    let rows = |[a, b]: [u32; 2]| {
        format!(
            "beams\r\n0 ,\t{a};10 m\n; 10, 20\naxles\nw1({a} {b})\nlockgroups\n10, {b}\n\
             wheels\n10,10,2,0,{a},9999,0,0,-{b},1,1,1,f,b\nrailgroups\n20, {a}, {b}\nfixes\n500\n"
        )
    };
    follows(&[0, 10, 20], &rows([10, 20]), &rows([1, 2]));
}

#[test]
fn generated_and_named_nodes_move_with_a_removed_or_an_added_row() {
    let rows = |[named, eye]: [u32; 2]| {
        format!("nodes2\ntop,9,9,9\ncinecam\n0,0,0,top,top,top,top,top,top,top,top\nbeams\n{named},{eye}\n")
    };
    follows(&[0, 2, 3], &rows([4, 5]), &rows([3, 4]));
    follows(&[0, 1, 2, 3, -1], &rows([4, 5]), &rows([5, 6]));
    follows(&[3, 0, 1, 2], &rows([4, 5]), &rows([4, 5]));
}

#[test]
fn a_row_that_took_a_cinecams_number_keeps_its_references() {
    let rows = |id| format!("cinecam\n0,0,0,0,0,0,0,0,0,0,1\nnodes\n{id},5,5,5\nbeams\n0,{id}\n");
    follows(&[0, 1], &rows(2), &rows(3));
}

#[test]
fn a_range_shrinks_and_splits() {
    let set = |ranges| format!("flexbodies\n0,0,0,0,0,0,0,0,0,a.mesh\nforset {ranges}\n");
    follows(&[0, 1, 3, 4], &set("0-3, 4 ;all"), &set("0-2, 3 ;all"));
    follows(&[0, 1, -1, 2, 3], &set("0-1,1-3"), &set("0-1,1, 3-4"));
}

#[test]
fn a_reference_that_cannot_follow_stops_all() {
    assert!(refusal(&[0, 2, 3], "beams\n0,1\n").contains("no node has the number 1"));
    assert!(refusal(&[0, 1, 1], "beams\n0,1\n").contains("two rows have the number 1"));
    assert!(refusal(&[0, 5], "nodes2\n1,9,9,9\nbeams\n0,5\n").contains("other nodes"));
    assert!(refusal(&[0, 2], "id, x, y, z\n").contains("has no number"));
    let late = "cinecam\n0,0,0,0,0,0,0,0,0,0,0\nnodes\n7,5,5,5\nlockgroups\n1,7\n";
    assert!(refusal(&[0], late).contains("as the running game does"));
    let long = format!("beams\n0,{}0\n", " ".repeat(1996));
    assert!(refusal(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0], &long).contains("longer than the game reads"));
}
