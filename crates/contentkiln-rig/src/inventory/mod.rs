//! The resources that a vehicle can count on.

mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crate::ResourceKind;
use crate::syntax::decode;

/// The names of the game's own resources, and of those in a mod's files.
///
/// ```
/// use contentkiln_rig::{Inventory, ResourceKind};
///
/// let mut inventory = Inventory::new();
/// inventory.add("cart.material", b"material cart/paint\n{\n}\n");
/// assert!(inventory.has(ResourceKind::Material, "cart/paint"));
/// assert!(inventory.has(ResourceKind::Mesh, "seat.mesh"));
/// ```
#[derive(Clone, Debug)]
pub struct Inventory {
    /// Files are in lower case, as the game finds them in an archive.
    names: BTreeMap<Shelf, BTreeSet<String>>,
}

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    Files,
    Materials,
    Sounds,
    Particles,
}

impl Shelf {
    fn of(kind: ResourceKind) -> Option<Self> {
        use ResourceKind::*;
        match kind {
            Mesh | Texture | Airfoil | Script | AssetPack => Some(Self::Files),
            Material => Some(Self::Materials),
            Sound => Some(Self::Sounds),
            Particles => Some(Self::Particles),
            // These come from the player's settings or from mods of their own.
            Skin | Dashboard | GroundModel | TorqueCurve | InertiaFunction => None,
        }
    }

    fn filled_by_script(file_name: &str) -> Option<Self> {
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "material" => Some(Self::Materials),
            "soundscript" => Some(Self::Sounds),
            "particle" => Some(Self::Particles),
            _ => None,
        }
    }
}

impl Inventory {
    /// What comes with the game.
    pub fn new() -> Self {
        static GAME: LazyLock<Inventory> = LazyLock::new(|| {
            let (mut names, mut shelf) = (BTreeMap::<_, BTreeSet<_>>::new(), Shelf::Files);
            let lines = include_str!("game.txt").lines().filter(|line| !line.starts_with('#'));
            for word in lines.flat_map(str::split_whitespace) {
                match word {
                    "[files]" => shelf = Shelf::Files,
                    "[materials]" => shelf = Shelf::Materials,
                    "[sounds]" => shelf = Shelf::Sounds,
                    "[particles]" => shelf = Shelf::Particles,
                    name => _ = names.entry(shelf).or_default().insert(name.to_owned()),
                }
            }
            Inventory { names }
        });
        GAME.clone()
    }

    /// Whether [`add`](Self::add) looks into a file of this name. Any other may be added with no contents.
    pub fn needs_contents(file_name: &str) -> bool {
        Shelf::filled_by_script(file_name).is_some()
    }

    /// Adds a file, named without its folder, and the materials, sounds or particle systems that it defines.
    pub fn add(&mut self, file_name: &str, contents: &[u8]) {
        self.names.entry(Shelf::Files).or_default().insert(file_name.to_lowercase());
        let Some(shelf) = Shelf::filled_by_script(file_name) else { return };
        let text = scripts::without_comments(decode(contents).trim_start_matches('\u{FEFF}'));
        let defined = if shelf == Shelf::Materials { scripts::materials(&text) } else { scripts::blocks(&text) };
        self.names.entry(shelf).or_default().extend(defined.into_iter().map(str::to_owned));
    }

    /// Whether the game finds a resource. Skins, dashboards, ground models and curves are taken on trust.
    pub fn has(&self, kind: ResourceKind, name: &str) -> bool {
        match Shelf::of(kind) {
            None => true,
            Some(Shelf::Files) => self.names[&Shelf::Files].contains(&name.to_lowercase()),
            Some(shelf) => self.names[&shelf].contains(name),
        }
    }

    /// The names among which a resource of this kind is looked for. For a kind that is a file, those are all files.
    pub fn names(&self, kind: ResourceKind) -> impl Iterator<Item = &str> {
        Shelf::of(kind).into_iter().flat_map(|shelf| &self.names[&shelf]).map(String::as_str)
    }
}

impl Default for Inventory {
    fn default() -> Self {
        Self::new()
    }
}
