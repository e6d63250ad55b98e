//! What editors are told of a place in a file.

use contentkiln_rig::{Column, Grammar, ResourceKind, Takes};

use crate::{START, text, vehicle};

/// The column at the `^`.
fn column(rest: &str) -> Option<Column> {
    vehicle(&rest.replace('^', "")).column_at(START.len() + rest.find('^').unwrap())
}

fn name(rest: &str) -> Option<String> {
    column(rest).map(|column| column.names[column.index].clone())
}

#[test]
fn every_keyword_and_every_column_has_a_meaning() {
    // Between them, these reach the fields that depend on an earlier one.
    let words = ["1", "l", "s", "u", "dashboard", "beacon", "autocalc", "flexmesh_standard", "timer"];
    let mut columns = 0;
    for (grammar, title) in [(Grammar::vehicle(), "T\n"), (Grammar::addon_part(), "")] {
        for keyword in grammar.keywords() {
            assert!(grammar.meaning(keyword).is_some_and(|it| it.ends_with('.')), "{keyword}");
            for (word, gap) in words.iter().flat_map(|word| [(word, " "), (word, "\n")]) {
                let text = format!("{title}{keyword}{gap}{}", [*word; 24].join(","));
                let vehicle = grammar.parse(text.as_str());
                for column in text.match_indices(word).filter_map(|(at, _)| vehicle.column_at(at)) {
                    assert!(column.meaning.is_some(), "{keyword} {}", column.names[column.index]);
                    columns += 1;
                }
            }
        }
    }
    assert!(columns > 5000, "{columns}");
}

#[test]
fn a_column_is_found_in_whole_and_in_unfinished_rows() {
    assert_eq!(name("shocks\n0, 1, 9000, 8^00, 0.1, 0.2, 1\n").unwrap(), "damping");
    assert_eq!(name("shocks\n0, 1, 9000^\n").unwrap(), "spring");
    assert_eq!(name("shocks\r\n0, 1, 9000, ^\r\n").unwrap(), "damping");
    assert_eq!(name("shocks\n^").unwrap(), "nodes[0]");
    assert_eq!(name("engine\n1, 2, 3, 4, 5, 6, 7, ^").unwrap(), "gears[1]");
    assert_eq!(name("set_beam_defaults -1, ^").unwrap(), "damping");
    for nothing in ["; a comm^ent\n", "bea^ms\n", "fixes\n1, ^", "end\n^"] {
        assert_eq!(name(nothing), None, "{nothing}");
    }
}

#[test]
fn a_column_says_what_it_takes() {
    let takes = |rest| column(rest).unwrap().takes;
    assert_eq!(takes("beams\n0, ^"), Takes::Node);
    assert_eq!(takes("globals\n1, 2, ^"), Takes::Resource(ResourceKind::Material));
    assert_eq!(takes("extcamera c^"), Takes::Words(["classic", "cinecam", "node"].map(String::from).into()));
    assert_eq!(takes("globals\n^"), Takes::Other);
}

#[test]
fn a_node_is_found_from_its_row_and_from_each_use() {
    let vehicle = vehicle("nodes2\nhub,1,1,1\nbeams\nhub,2\n4,3\nflexbodies\n0,1,2,0,0,0,0,0,0,a.mesh\nforset 3-4\n");
    let text = text(&vehicle);
    for place in ["hub,1", "hub,2", "4,3", "4\n"] {
        let uses = vehicle.node_at(text.find(place).unwrap()).unwrap();
        assert_eq!((uses.number, uses.definition.start), (4, text.find("hub").unwrap()), "{place}");
        assert_eq!(uses.references.iter().map(|span| &text[span.clone()]).collect::<Vec<_>>(), ["hub", "4", "3-4"]);
    }
    assert!(vehicle.node_at(text.find("a.mesh").unwrap()).is_none());
}
