//! A vehicle as content. The stored form is the file itself, so it can lose nothing.

use contentkiln::__private::{Form, FromValue, ToValue};
use contentkiln::schema::{Schema, TypeRef, Value};
use contentkiln::xnb::{Reader, Writer};
use contentkiln::{Blob, Content, Error, Result};

use crate::read::too_large;
use crate::{Grammar, Vehicle};

const VERSION: i32 = 1;

#[derive(Content)]
#[content(name = "ContentKiln.Rig.Vehicle", assembly = "ContentKiln.Rig")]
struct Stored {
    version: i32,
    is_addon_part: bool,
    source: Blob,
}

impl Stored {
    fn of(vehicle: &Vehicle) -> Self {
        let source = vehicle.as_bytes().to_vec().into();
        Self { version: VERSION, is_addon_part: vehicle.0.grammar.is_addon_part(), source }
    }

    fn parse(self) -> Result<Vehicle> {
        if self.version != VERSION {
            let message = format!("the vehicle is stored in version {}, and only {VERSION} is known", self.version);
            return Err(Error::new(message).with_hint("build it again, or update contentkiln-rig"));
        }
        let grammar = if self.is_addon_part { Grammar::addon_part() } else { Grammar::vehicle() };
        let vehicle = grammar.parse(self.source.into_vec());
        if vehicle.is_too_large() { Err(too_large()) } else { Ok(vehicle) }
    }
}

/// Loading parses with the game's keywords, on the thread that loads.
impl Content for Vehicle {
    const FORM: Form = Stored::FORM;

    fn describe(schema: &Schema) -> TypeRef {
        Stored::describe(schema)
    }

    fn write_raw(&self, out: &mut Writer) -> Result<()> {
        Stored::of(self).write_raw(out)
    }

    fn read_raw(input: &mut Reader) -> Result<Self> {
        Stored::read_raw(input)?.parse()
    }

    fn to_value(&self, context: &mut ToValue) -> Result<Value> {
        Stored::of(self).to_value(context)
    }

    fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
        match value {
            Value::Absent => Ok(Self::parse("")),
            value => Stored::from_value(value, context)?.parse(),
        }
    }
}
