//! Which of a schema's types become C# types, and how those are related.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use contentkiln::assets::{Level, SpriteSheet, Terrain, TileMap};
use contentkiln::schema::{Choice, Class, Kind, Member, Schema, TypeName, TypeRef};
use contentkiln::{Error, Result};

pub(super) struct Catalog<'a> {
    pub(super) schema: &'a Schema,
    /// The types to declare, by their names. Of two that are alike in C#, it has the first.
    pub(super) declared: BTreeMap<String, TypeRef>,
    /// The types that C# has no form for, each with the reason.
    omitted: BTreeMap<TypeRef, String>,
    pub(super) interfaces: BTreeSet<TypeRef>,
    /// What a class must derive from or implement, beyond what the schema says, to stand in the place of a choice.
    pub(super) parents: HashMap<TypeRef, BTreeSet<TypeRef>>,
    /// The choices whose types have nothing in common but `object`.
    pub(super) loose: BTreeSet<TypeRef>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(schema: &'a Schema, roots: &[TypeRef]) -> Result<Self> {
        let (declared, omitted, interfaces, parents, loose) = Default::default();
        let mut catalog = Self { schema, declared, omitted, interfaces, parents, loose };
        let all = catalog.reachable(roots);
        let own: Vec<_> = all.iter().copied().filter(|&ty| catalog.is_own(ty)).collect();
        // Leaving one out may leave out those that hold it.
        loop {
            let remaining = own.iter().filter(|ty| !catalog.omitted.contains_key(ty));
            let unfit: Vec<_> = remaining.filter_map(|&ty| Some((ty, catalog.check_definition(ty).err()?))).collect();
            if unfit.is_empty() {
                break;
            }
            catalog.omitted.extend(unfit);
        }
        for ty in own {
            if !catalog.omitted.contains_key(&ty) {
                catalog.declare(ty)?;
            }
        }
        for &ty in &all {
            match schema.kind(ty) {
                Kind::Class(class) => catalog.interfaces.extend(&class.interfaces),
                Kind::Choice(choice) => catalog.relate(ty, choice),
                _ => {}
            }
        }
        Ok(catalog)
    }

    /// `roots` and all that they hold, each once.
    pub(super) fn reachable(&self, roots: &[TypeRef]) -> Vec<TypeRef> {
        let (mut found, mut seen, mut next) = (Vec::new(), BTreeSet::new(), 0);
        found.extend(roots.iter().filter(|&&ty| seen.insert(ty)));
        while let Some(&ty) = found.get(next) {
            found.extend(self.parts(ty).into_iter().filter(|&part| seen.insert(part)));
            next += 1;
        }
        found
    }

    fn parts(&self, ty: TypeRef) -> Vec<TypeRef> {
        match self.schema.kind(ty) {
            _ if self.schema.get(ty).reader.is_some() && !self.is_own(ty) => Vec::new(),
            Kind::Enum(named) => vec![self.schema.primitive(named.underlying)],
            Kind::Class(class) => class.base.into_iter().chain(stored(class).map(|member| member.ty)).collect(),
            Kind::Choice(choice) => [choice.declared].into_iter().chain(choice.variants.iter().copied()).collect(),
            other => other.inner_types(),
        }
    }

    /// The name that files give `ty`.
    pub(super) fn name(&self, ty: TypeRef) -> TypeName {
        let in_game = self.schema.get(ty).runtime_name.as_deref().and_then(|name| TypeName::parse(name).ok());
        in_game.unwrap_or_else(|| self.schema.name(ty).clone())
    }

    /// Whether it has a name, and no library has it.
    pub(super) fn is_own(&self, ty: TypeRef) -> bool {
        let path = self.name(ty).path;
        matches!(self.schema.kind(ty), Kind::Class(_) | Kind::Enum(_) | Kind::Unsupported(_))
            && !path.starts_with("System.")
            && !path.starts_with("Microsoft.Xna.Framework.")
            // The package `ContentKiln.MonoGame` has these.
            && !path.starts_with("ContentKiln.Skeletal.")
            && ![self.schema.of::<Level>(), self.schema.of::<Terrain>()].contains(&ty)
            && ![self.schema.of::<SpriteSheet>(), self.schema.of::<TileMap>()].contains(&ty)
    }

    /// The one that is declared for all types with the name of `ty`.
    pub(super) fn declaration_of(&self, ty: TypeRef) -> Option<TypeRef> {
        self.declared.get(&self.name(ty).to_string()).copied().filter(|_| self.is_own(ty))
    }

    /// The declared class that `ty` is nested in. A variant has the generic arguments of its enum.
    pub(super) fn outer(&self, ty: TypeRef) -> Option<TypeRef> {
        let name = self.name(ty);
        let plain = TypeName::new(name.plain_path().rsplit_once('+')?.0, None);
        let names = [plain.clone().with_arguments(name.arguments), plain];
        let outer = names.iter().find_map(|name| self.declared.get(&name.to_string()).copied());
        outer.filter(|&outer| matches!(self.schema.kind(outer), Kind::Class(_)))
    }

    fn check_definition(&self, ty: TypeRef) -> Result<(), String> {
        let definition = self.schema.get(ty);
        let class = match &definition.kind {
            Kind::Class(class) => class,
            Kind::Unsupported(error) => return Err(error.message().to_owned()),
            _ => return Ok(()),
        };
        if let Some(base) = class.base {
            if definition.is_value_type || self.schema.get(base).is_value_type {
                return Err("a struct has no base class in C#, and is none".to_owned());
            }
            self.check(base)?;
        }
        for member in stored(class) {
            let checked = match self.schema.kind(member.ty) {
                Kind::Shared(_) if definition.is_value_type => {
                    Err("a struct loses its shared members in C#".to_owned())
                }
                Kind::Shared(target) => self.check(*target),
                _ => self.check(member.ty),
            };
            checked.map_err(|reason| format!("in `{}`, {reason}", member.name))?;
        }
        Ok(())
    }

    /// Why C# has no form for a value of `ty`, if so.
    pub(super) fn check(&self, ty: TypeRef) -> Result<(), String> {
        let definition = self.schema.get(ty);
        match &definition.kind {
            _ if self.omitted.contains_key(&ty) => Err(format!("`{}` is left out", self.name(ty))),
            Kind::Shared(_) => Err("a collection cannot hold shared objects in C#".to_owned()),
            // What a reference to a texture points at has no values, but a reader.
            Kind::Unsupported(error) if definition.reader.is_none() => Err(error.message().to_owned()),
            Kind::Class(_) if self.is_own(ty) => Ok(()),
            Kind::Choice(choice) => self.check(choice.declared),
            _ => self.parts(ty).into_iter().try_for_each(|part| self.check(part)),
        }
    }

    fn declare(&mut self, ty: TypeRef) -> Result<()> {
        let name = self.name(ty).to_string();
        let first = *self.declared.entry(name.clone()).or_insert(ty);
        if self.outline(first) != self.outline(ty) {
            let error = Error::new(format!("two different types are called `{name}`, which files cannot tell apart"));
            return Err(error.with_hint("give one another name with `#[content(name = \"…\")]`"));
        }
        Ok(())
    }

    /// Text that is equal for two types if one reader serves both.
    fn outline(&self, ty: TypeRef) -> String {
        let part = |ty| self.outline_of_place(ty);
        match self.schema.kind(ty) {
            Kind::Class(class) => {
                let members: Vec<_> = stored(class).map(|it| (&it.name, part(it.ty), it.tagging)).collect();
                format!("{:?} {} {members:?}", class.base.map(part), self.schema.get(ty).is_value_type)
            }
            other => format!("{other:?}"),
        }
    }

    fn outline_of_place(&self, ty: TypeRef) -> String {
        let name = self.name(ty);
        match self.schema.kind(ty) {
            Kind::External(target) => self.outline_of_place(*target),
            Kind::Array(item) | Kind::MultiArray(item) => {
                format!("{}{:?}", self.outline_of_place(*item), name.array_ranks.last())
            }
            Kind::List(_) | Kind::Dictionary(..) | Kind::Nullable(_) | Kind::Shared(_) => {
                let parts: Vec<_> = self.parts(ty).into_iter().map(|part| self.outline_of_place(part)).collect();
                format!("{}<{}>", name.path, parts.join(","))
            }
            _ => name.to_string(),
        }
    }

    /// Gives the types of a choice its declared type as a parent, if they can have one.
    fn relate(&mut self, ty: TypeRef, Choice { declared, variants, .. }: &Choice) {
        let (schema, declared) = (self.schema, *declared);
        let is_stranger = |&variant: &TypeRef| !schema.is_assignable(variant, declared) && self.check(variant).is_ok();
        let strangers: Vec<_> = variants.iter().copied().filter(is_stranger).collect();
        if strangers.is_empty() || !self.is_own(declared) {
            return;
        }
        let own_class = |ty| match schema.kind(ty) {
            Kind::Class(class) => Some((self.declaration_of(ty)?, class)),
            _ => None,
        };
        let parent = own_class(declared).filter(|(_, it)| it.is_abstract && it.base.is_none() && it.members.is_empty());
        let (Some((parent, _)), Some(children)) =
            (parent, strangers.into_iter().map(own_class).collect::<Option<Vec<_>>>())
        else {
            self.loose.insert(ty);
            return;
        };
        let can_derive = |&(child, class): &(TypeRef, &Class)| {
            class.base.is_none() && !schema.get(child).is_value_type && self.outer(child) == Some(parent)
        };
        if !children.iter().all(can_derive) {
            self.interfaces.insert(parent);
        }
        for (child, _) in children {
            self.parents.entry(child).or_default().insert(parent);
        }
    }

    pub(super) fn warnings(&self) -> Vec<Error> {
        let omitted = self.omitted.iter().map(|(&ty, reason)| {
            Error::new(format!("`{}` is left out: {reason}", self.name(ty))).with_code("class-left-out")
        });
        let with_layouts = self.declared.iter().filter_map(|(name, &ty)| {
            let reader = self.schema.get(ty).reader.as_ref()?;
            let warning = Error::new(format!("`{name}` has an XNB layout of its own, so it gets no reader"));
            Some(warning.with_code("needs-code").with_hint(format!("write the ContentTypeReader `{reader}` by hand")))
        });
        omitted.chain(with_layouts).collect()
    }
}

/// The members of its own that built files have.
pub(super) fn stored(class: &Class) -> impl Iterator<Item = &Member> {
    class.members.iter().filter(|member| member.in_xnb)
}
