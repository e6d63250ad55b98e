//! A vehicle as content. The stored form is the file itself, so it can lose nothing.

use contentkiln::{Blob, Content, Error, Proxy, Result};

use crate::read::too_large;
use crate::{Grammar, Vehicle};

const VERSION: i32 = 1;

#[derive(Content)]
#[content(name = "ContentKiln.Rig.Vehicle", assembly = "ContentKiln.Rig")]
pub(crate) struct Stored {
    version: i32,
    is_addon_part: bool,
    source: Blob,
}

/// Loading parses with the game's keywords, on the thread that loads.
impl Proxy<Vehicle> for Stored {
    fn store(vehicle: &Vehicle) -> Result<Self> {
        let source = vehicle.as_bytes().to_vec().into();
        Ok(Self { version: VERSION, is_addon_part: vehicle.0.grammar.is_addon_part(), source })
    }

    fn load(self) -> Result<Vehicle> {
        if self.version != VERSION {
            let message = format!("the vehicle is stored in version {}, and only {VERSION} is known", self.version);
            return Err(Error::new(message).with_hint("build it again, or update contentkiln-rig"));
        }
        let grammar = if self.is_addon_part { Grammar::addon_part() } else { Grammar::vehicle() };
        let vehicle = grammar.parse(self.source.into_vec());
        if vehicle.is_too_large() { Err(too_large()) } else { Ok(vehicle) }
    }
}

/// An empty vehicle, which is what a save from before the member was added gets.
impl Default for Stored {
    fn default() -> Self {
        Self { version: VERSION, is_addon_part: false, source: Blob::default() }
    }
}
