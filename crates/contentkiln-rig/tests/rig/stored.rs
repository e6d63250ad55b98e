//! The XNB form, which must stay readable.

use std::time::Duration;

use contentkiln::manager::{ContentManager, Memory};
use contentkiln::xnb;
use contentkiln_rig::sections::{Globals, PartName};
use contentkiln_rig::{Grammar, Vehicle};

use crate::only;

const VERSION_1: &[u8] = include_bytes!("cart-1.xnb");
const SOURCE: &[u8] = b"Cart\r\n; caf\xE9\r\nglobals\r\n900, 50\r\nend";

#[test]
fn version_1_opens_and_is_what_is_written() {
    let vehicle: Vehicle = xnb::from_bytes(VERSION_1).unwrap();
    assert_eq!((vehicle.as_bytes(), only::<Globals>(&vehicle).dry_mass), (SOURCE, 900.0));
    assert_eq!(xnb::to_bytes(&vehicle).unwrap(), VERSION_1);
}

#[test]
fn a_later_version_is_refused_by_number() {
    let mut file = VERSION_1.to_vec();
    // Between the version and the source lie a flag, a type tag and a length.
    file[VERSION_1.len() - SOURCE.len() - 10] = 2;
    assert!(xnb::from_bytes::<Vehicle>(&file).unwrap_err().message().contains("version 2"));
}

#[test]
fn the_content_manager_loads_vehicles_and_parts_in_the_background() {
    let files = Memory::default();
    files.insert("Cart.xnb", VERSION_1);
    files.insert("Rack.xnb", xnb::to_bytes(&Grammar::addon_part().parse("addonpart_name \"Roof rack\"")).unwrap());
    let mut content = ContentManager::from_source(files);
    let [cart, rack] = ["Cart", "Rack"].map(|name| content.load_in_background::<Vehicle>(name));
    assert!(content.get(cart).is_none());
    while !content.progress().is_done() {
        content.update(Duration::from_millis(10));
        std::thread::yield_now();
    }
    assert_eq!(content[cart].as_bytes(), SOURCE);
    assert_eq!(only::<PartName>(&content[rack]).name, "Roof rack");
}
