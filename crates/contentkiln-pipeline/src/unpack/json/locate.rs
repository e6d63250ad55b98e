//! Parsed JSON keeps no positions, so an error is placed by following its member path through the text.

use std::fmt;

use contentkiln::__private::Step;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::Diagnostic;

pub(in super::super) fn locate(error: contentkiln::Error, text: &str) -> Diagnostic {
    let steps: Vec<_> = error.steps().cloned().collect();
    let stop = Seek(&steps).deserialize(&mut serde_json::Deserializer::from_str(text)).err();
    stop.and_then(|stop| crate::json::location(&stop, text)).into_iter().fold(error.into(), Diagnostic::at)
}

/// Fails on purpose where the path ends, since serde gives a position only with an error.
struct Seek<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("more of the path")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Step::Item(index), rest @ ..] = self.0 {
            (0..*index).try_for_each(|_| items.next_element::<IgnoredAny>().map(drop))?;
            items.next_element_seed(Seek(rest))?;
        }
        Err(Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        // A dictionary's entries are counted like items.
        if let [Step::Item(index), ..] = self.0 {
            (0..*index).try_for_each(|_| members.next_entry::<IgnoredAny, IgnoredAny>().map(drop))?;
            members.next_key::<IgnoredAny>()?;
        }
        while let [Step::Member(name), rest @ ..] = self.0
            && let Some(key) = members.next_key::<String>()?
        {
            if key == *name {
                members.next_value_seed(Seek(rest))
            } else {
                members.next_value::<IgnoredAny>().map(drop)
            }?;
        }
        Err(Error::custom("here"))
    }
}
