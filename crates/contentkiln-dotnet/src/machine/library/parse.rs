//! Reading numbers and enums from text, as setters of string properties do.

use contentkiln::schema::Kind;

use super::Answer;
use crate::machine::{Machine, Run, Slot, Stop};
use crate::metadata::Callee;
use crate::types::Type;

/// What `CultureInfo.InvariantCulture` is here.
const INVARIANT: &str = "the invariant culture";

impl Machine<'_> {
    /// Text that is not plainly a value gives no answer, since .NET may still make one of it.
    pub(super) fn parse(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let ty = callee.owner.library_path().strip_prefix("System.").unwrap_or_default();
        let is_invariant = |culture: &Slot| culture.text().is_ok_and(|name| name == INVARIANT);
        Ok(match (ty, callee.name.as_str(), arguments) {
            ("Globalization.CultureInfo", "get_InvariantCulture", []) => Some(INVARIANT.into()),
            ("Enum", "Parse", [Slot::Type(ty), text, ignores_case @ ..]) => {
                let value = self.enum_named(ty, text, ignores_case)?;
                value.map(|value| self.boxed(ty, value)).transpose()?
            }
            ("Enum", "Parse", [text, ignores_case @ ..]) if let [ty] = &callee.type_arguments[..] => {
                self.enum_named(ty, text, ignores_case)?
            }
            ("Int32", "Parse", [text]) => text.text()?.trim_ascii().parse().ok().map(Slot::Int),
            (_, "Parse", [text, culture]) if is_invariant(culture) => {
                let text = text.text()?.trim_ascii();
                match ty {
                    _ if !text.ends_with(|last: char| last.is_ascii_digit()) => None,
                    "Int32" => text.parse().ok().map(Slot::Int),
                    "Single" => text.parse().ok().map(Slot::Single),
                    "Double" => text.parse().ok().map(Slot::Double),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn enum_named(&mut self, ty: &Type, text: &Slot, ignores_case: &[Slot]) -> Run<Option<Slot>> {
        let Kind::Enum(named) = self.schema.kind(self.describe(ty)) else { return Ok(None) };
        let (text, ignores_case) = (text.text()?.trim(), ignores_case.first().map_or(Ok(false), Slot::is_true)?);
        let found =
            named.variants.iter().find(|(name, _)| name == text || ignores_case && name.eq_ignore_ascii_case(text));
        match (found, self.zero(ty)?) {
            (Some(&(_, number)), Slot::Long(_)) => Ok(Some(Slot::Long(number))),
            (Some(&(_, number)), _) => Ok(Some(Slot::Int(number as i32))),
            _ if text.chars().all(|letter| letter.is_ascii_alphabetic()) => {
                Err(Stop::Thrown(format!("System.ArgumentException: `{ty}` has no `{text}`")))
            }
            _ => Ok(None),
        }
    }
}
