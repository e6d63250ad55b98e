//! What a `Type` attribute means.

use std::borrow::Cow;

use super::read::Parser;
use crate::schema::{Kind, TypeName, TypeRef};
use crate::text::clip;
use crate::{Error, Result};

impl<'a> Parser<'a, '_> {
    /// The type that a `Type` attribute gives a place of type `declared`.
    pub(super) fn named_type(&mut self, text: Cow<'a, str>, declared: TypeRef) -> Result<TypeRef> {
        let key = (text, declared);
        if let Some(&ty) = self.types.get(&key) {
            return Ok(ty);
        }
        let ty = self.fit(&self.type_name(&key.0)?, declared)?;
        self.types.insert(key, ty);
        Ok(ty)
    }

    pub(super) fn type_name(&self, text: &str) -> Result<TypeName> {
        let mut name = TypeName::parse(text)?;
        self.expand(&mut name).map(|()| name)
    }

    fn fit(&self, name: &TypeName, declared: TypeRef) -> Result<TypeRef> {
        let schema = self.schema;
        let misfit = || Error::new(format!("expected `{}`, but the Type is `{name}`", schema.name(declared)));
        match schema.kind(declared) {
            Kind::Choice(_) if self.options.is_save => schema.saved_variant_named(declared, name),
            Kind::Choice(_) => schema.variant_named(declared, name),
            _ if self.options.is_save => Ok(declared),
            Kind::Nullable(inner) if schema.is_named(*inner, name) => Ok(declared),
            _ if schema.is_named(declared, name) => Ok(declared),
            _ => match schema.resolve(name) {
                Ok(ty) if schema.is_assignable(ty, declared) => Ok(ty),
                Ok(_) => Err(misfit()),
                Err(unknown) if self.options.root.is_none() => Err(unknown),
                _ => Err(misfit().suggesting(&name.to_string(), [schema.name(declared).to_string()])),
            },
        }
    }

    /// Replaces namespace aliases and C#'s keywords.
    fn expand(&self, name: &mut TypeName) -> Result<()> {
        if let Some((alias, rest)) = name.path.split_once(':') {
            let namespace = self.aliases.get(alias).ok_or_else(|| {
                let mut known: Vec<_> = self.aliases.keys().collect();
                known.sort();
                Error::new(format!("unknown namespace alias `{}`", clip(alias)))
                    .with_hint(format!("add xmlns:{}=\"The.Namespace\" to `<XnaContent>`", clip(alias)))
                    .suggesting(alias, known)
            })?;
            name.path = format!("{namespace}.{rest}");
        } else if let Some(ty) = self.schema.keyword(&name.path) {
            name.path.clone_from(&self.schema.name(ty).path);
        }
        name.arguments.iter_mut().try_for_each(|argument| self.expand(argument))
    }
}
