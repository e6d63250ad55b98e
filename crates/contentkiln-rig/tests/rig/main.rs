//! Vehicles through the public interface.

mod check;
mod corpus;
mod edit;
mod explain;
mod keywords;
mod limits;
mod meaning;
mod mods;
mod properties;
mod renumber;
mod reports;
mod stored;

use contentkiln_rig::{Section, Vehicle};

/// Six lines: a title and four nodes.
const START: &str = "T\nnodes\n0,0,0,0\n1,0,0,1\n2,1,0,0\n3,0,1,0\n";

fn vehicle(rest: &str) -> Vehicle {
    Vehicle::parse(format!("{START}{rest}"))
}

fn text(vehicle: &Vehicle) -> &str {
    str::from_utf8(vehicle.as_bytes()).unwrap()
}

/// What follows [`START`].
fn rest(vehicle: &Vehicle) -> &str {
    text(vehicle).strip_prefix(START).unwrap()
}

#[track_caller]
fn only<T: Section>(vehicle: &Vehicle) -> &T {
    assert_eq!(vehicle.rows::<T>().len(), 1, "rows of {}", T::KEYWORD.name());
    vehicle.rows::<T>().next().unwrap().get()
}

/// Each finding as its code and the text that it points at. Loose nodes are left out, as [`START`] has them.
fn findings(vehicle: &Vehicle) -> Vec<String> {
    let all = vehicle.check().into_iter().filter(|finding| finding.code != "loose-node");
    all.map(|found| format!("{} {}", found.code, String::from_utf8_lossy(&vehicle.as_bytes()[found.span]))).collect()
}
