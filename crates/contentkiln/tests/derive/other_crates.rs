//! Other crates' types: through a proxy, or behind a feature.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::Ipv4Addr;

use contentkiln::{Content, Error, Proxy, Result, json, ron};

use crate::assert_round_trips;

#[derive(Content)]
#[content(transparent)]
struct Text(String);

impl Proxy<Ipv4Addr> for Text {
    fn store(address: &Ipv4Addr) -> Result<Self> {
        Ok(Self(address.to_string()))
    }

    fn load(self) -> Result<Ipv4Addr> {
        self.0.parse().map_err(|_| Error::new("this is no address"))
    }
}

#[test]
fn a_proxy_reaches_through_options_lists_and_maps() {
    #[derive(Content, Debug, PartialEq)]
    struct Peer(u8);

    #[derive(Content, Debug, Default, PartialEq)]
    #[content(default)]
    struct Lobby {
        #[content(proxy = Text)]
        host: Option<Ipv4Addr>,
        #[content(proxy = Text)]
        seats: Vec<[Option<Ipv4Addr>; 2]>,
        #[content(proxy = Text)]
        banned: HashSet<Ipv4Addr>,
        #[content(proxy = Text)]
        peers: HashMap<Ipv4Addr, Peer>,
        #[content(proxy = Text)]
        teams: BTreeMap<String, Vec<Ipv4Addr>>,
        #[content(proxy = Text)]
        routes: Option<BTreeMap<Ipv4Addr, Ipv4Addr>>,
    }
    let [one, two] = [1, 2].map(|last| Ipv4Addr::new(10, 0, 0, last));
    assert_round_trips(Lobby {
        host: Some(one),
        seats: vec![[None, Some(two)]],
        banned: [one, two].into(),
        peers: [(one, Peer(1)), (two, Peer(2))].into(),
        teams: [("red".into(), vec![one])].into(),
        routes: Some([(one, two)].into()),
    });
    assert_eq!(ron::from_str::<Lobby>(r#"(peers: {"10.0.0.1": (7)})"#).unwrap().peers[&one], Peer(7));
    let error = json::from_str::<Lobby>("{\"seats\": [[null,\n\"10.0\"]]}").unwrap_err();
    assert_eq!(error.to_string(), "line 2, column 1: in seats[0][1]: this is no address");
}

impl Proxy<Box<[Ipv4Addr]>> for Text {
    fn store(addresses: &Box<[Ipv4Addr]>) -> Result<Self> {
        Ok(Self(format!("{} addresses", addresses.len())))
    }

    fn load(self) -> Result<Box<[Ipv4Addr]>> {
        Ok(Box::default())
    }
}

#[test]
fn a_proxy_for_the_whole_member_comes_first() {
    #[derive(Content)]
    struct Pool(#[content(proxy = Text)] Box<[Ipv4Addr]>);
    assert!(ron::to_string(&Pool([Ipv4Addr::LOCALHOST].into())).unwrap().ends_with("(\"1 addresses\")\n"));
}

#[cfg(feature = "uuid")]
impl Proxy<uuid::Uuid> for Text {
    fn store(id: &uuid::Uuid) -> Result<Self> {
        Ok(Self(id.to_string()))
    }

    fn load(self) -> Result<uuid::Uuid> {
        self.0.parse().map_err(|cause: uuid::Error| Error::new(cause.to_string()))
    }
}

#[cfg(feature = "uuid")]
#[test]
fn a_uuid_is_its_text_and_nil_in_an_older_save() {
    use contentkiln::save::Format;
    use uuid::Uuid;

    #[derive(Content)]
    #[content(name = "New")]
    struct Old {
        gold: u32,
    }
    #[derive(Content)]
    struct New {
        gold: u32,
        #[content(proxy = Text)]
        id: Uuid,
        guild: Uuid,
    }
    for encoding in crate::ENCODINGS {
        let new: New =
            Format::new(1).from_bytes(&Format::new(1).to_bytes(&Old { gold: 9 }, encoding).unwrap()).unwrap();
        assert_eq!((new.gold, new.id, new.guild), (9, Uuid::nil(), Uuid::nil()));
    }
    let id = json::from_str::<Uuid>(r#""67E55044-10B1-426F-9247-BB680E5FE0C8""#).unwrap();
    assert_round_trips(HashMap::from([(id, Some(id)), (Uuid::nil(), None)]));
    assert!(json::from_str::<Uuid>(r#""67e5""#).unwrap_err().message().starts_with("`67e5` is not a UUID"));
}

#[cfg(all(feature = "indexmap", feature = "smallvec"))]
#[test]
fn indexed_collections_keep_their_order() {
    type All = (indexmap::IndexMap<String, u8>, indexmap::IndexSet<i32>, smallvec::SmallVec<[Option<String>; 1]>);
    let all: All = ron::from_str(r#"({"z": 1, "a": 2}, [3, 1, 2], [None, "spilled"])"#).unwrap();
    for (map, set, _) in crate::copies(&all, &Default::default()) {
        assert!(map.keys().eq(["z", "a"]) && set.into_iter().eq([3, 1, 2]));
    }
    assert_round_trips(all);
}

#[cfg(feature = "glam")]
#[test]
fn glam_is_stored_as_xnas_types_or_as_its_numbers() {
    use contentkiln::math::{Matrix, Vector3};
    use contentkiln::xnb;

    let moved = glam::Mat4::from_translation(glam::vec3(1.0, 2.0, 3.0));
    assert_eq!(xnb::from_bytes::<Matrix>(&xnb::to_bytes(&moved).unwrap()).unwrap().rows[3], [1.0, 2.0, 3.0, 1.0]);
    assert_eq!(xnb::to_bytes(&vec![glam::Vec3::Y]), xnb::to_bytes(&vec![Vector3::new(0.0, 1.0, 0.0)]));
    assert_round_trips((moved, glam::Quat::IDENTITY, glam::Vec2::X, glam::Vec4::W, glam::Vec3A::Z));
    let others = (glam::ivec2(1, -2), glam::u8vec3(1, 2, 3), glam::dvec2(0.1, 2.0), glam::USizeVec2::X);
    assert!(ron::to_string(&others).unwrap().ends_with("((1, -2), [1, 2, 3], [0.1, 2.0], [1, 0])\n"));
    assert_round_trips((others, glam::bvec2(true, false), glam::Affine2::from_angle(1.0)));
    assert_eq!(ron::from_str::<glam::UVec3>("(1, 2, 3)").unwrap(), glam::uvec3(1, 2, 3));
    assert_eq!(ron::from_str::<glam::UVec3>("(1, 2)").unwrap_err().message(), "expected 3 items, found 2");
}

#[cfg(all(feature = "glam-033", feature = "glam-027"))]
#[test]
fn the_glam_of_bevy_and_that_of_macroquad_share_their_files() {
    use contentkiln::xnb;

    let file = xnb::to_bytes(&(glam_033::vec3(1.0, 2.0, 3.0), glam_033::uvec2(4, 5))).unwrap();
    assert_eq!(xnb::from_bytes(&file), Ok((glam_027::vec3(1.0, 2.0, 3.0), glam_027::uvec2(4, 5))));
}
