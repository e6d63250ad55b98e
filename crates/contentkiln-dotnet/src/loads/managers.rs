//! A game's content managers: their root directories, and whether they find assets as the stock one does.

use std::collections::BTreeSet;

use super::Pattern;
use super::flow::Source;
use super::program::{Program, Site};
use super::reflection::Reflection;
use super::texts::{Certainty, Texts};
use super::trace::{Scope, Traced, Tracer};
use crate::metadata::{Callee, Category, Op};
use crate::types::Type;

pub(super) const MANAGER: &str = "Microsoft.Xna.Framework.Content.ContentManager";
const RESOURCE_MANAGER: &str = "Microsoft.Xna.Framework.Content.ResourceContentManager";
pub(super) const GAME: &str = "Microsoft.Xna.Framework.Game";

/// A manager's methods that load the asset that their first parameter names.
pub(super) const LOADING: [&str; 3] = ["Load", "LoadLocalized", "ReadAsset"];

/// The root of a manager that finds assets in a way of its own is unknown.
#[derive(Default)]
pub(super) struct Managers {
    /// The roots that are set after a manager is made, as that of the game's own is.
    assigned: BTreeSet<Pattern>,
    /// Those, and the roots that managers are made with.
    all: BTreeSet<Pattern>,
    /// Whether `Game.Content` is replaced.
    is_games_replaced: bool,
}

impl Managers {
    pub(super) fn find(program: &Program, reflection: &Reflection) -> Self {
        // A root may be made from another, so the second round sees those of the first.
        (0..2).fold(Self::default(), |known, _| Self::find_after(&known, program, reflection))
    }

    fn find_after(known: &Self, program: &Program, reflection: &Reflection) -> Self {
        let mut tracer = Tracer::new(program, known, reflection);
        let mut found = Self::default();
        for (site, _) in program.calls_of("set_RootDirectory").filter(|(_, callee)| is_stock(&callee.owner)) {
            found.assigned.extend(roots_in(tracer.operand_anywhere(site, 0)));
        }
        if found.assigned.is_empty() {
            found.assigned.insert(Pattern::default());
        }
        found.all.clone_from(&found.assigned);
        for (site, callee) in program.calls_of(".ctor") {
            let is_new = matches!(program.op(site), Op::New(_));
            if is_new && Self::is_manager(program, &callee.owner) && has_own_way(program, &callee.owner) {
                found.all.insert(Pattern::any());
            } else if callee.owner.library_path() == MANAGER && callee.signature.parameters.len() == 2 {
                found.all.extend(roots_in(tracer.operand_anywhere(site, 0)));
            } else if is_new && callee.owner.library_path() == MANAGER {
                found.all.insert(Pattern::default());
            }
        }
        found.is_games_replaced =
            program.calls_of("set_Content").any(|(_, callee)| callee.owner.library_path() == GAME);
        found
    }

    pub(super) fn is_manager(program: &Program, ty: &Type) -> bool {
        program.inherits(ty, is_stock)
    }

    /// The result of `Game.Content` and of `RootDirectory`.
    pub(super) fn roots_given_by(&self, callee: &Callee) -> Option<Texts> {
        match (callee.owner.library_path(), &*callee.name) {
            (GAME, "get_Content") if !self.is_games_replaced => Some(texts_of(&self.assigned)),
            (MANAGER, "get_RootDirectory") if self.all.len() > 1 => {
                let mut roots = texts_of(&self.all).at_most(Certainty::Guess);
                roots.add(texts_of(&self.assigned));
                Some(roots)
            }
            (MANAGER, "get_RootDirectory") => Some(texts_of(&self.assigned)),
            _ => None,
        }
    }
}

impl Tracer<'_> {
    /// The root of the manager that is made at `site`.
    pub(super) fn root_of_new(&mut self, site: Site, callee: &Callee, scope: &Scope) -> Traced {
        match (callee.owner.library_path(), callee.signature.parameters.len()) {
            (MANAGER, 2) => self.operand(site, 0, scope),
            _ => Ok(Texts::unknown()),
        }
    }

    /// The roots that the manager of the call at `site` may have. `scope` has the callers that supply the name.
    pub(super) fn roots_at(&mut self, site: Site, depth: usize, scope: &Scope) -> Vec<Pattern> {
        let all = &self.managers.all;
        if all.len() > 1 {
            let roots = match self.operand(site, depth, scope) {
                Ok(roots) => roots_in(vec![(None, roots)]),
                Err(_) => roots_in(self.operand_anywhere(site, depth)),
            };
            let roots: Vec<_> =
                roots.into_iter().filter(|root| all.contains(root) || root.exact() != Some("")).collect();
            if !roots.is_empty() && !roots.contains(&Pattern::any()) {
                return roots;
            }
        }
        all.iter().cloned().collect()
    }
}

/// Whether a manager implements this interface, which the `Load` that it inherits may then serve.
pub(super) fn is_interface_of_one(program: &Program, ty: &Type) -> bool {
    let implements = |class: &Type| program.inherits(class, |ancestor| ancestor.is_instance_of_same(ty));
    let mut classes = program.methods_named(".ctor").map(|method| &program.methods[method].owner);
    matches!(program.assemblies.class(ty), Ok(Some(class)) if class.category == Category::Interface)
        && classes.any(|class| implements(class) && Managers::is_manager(program, class))
}

fn is_stock(ty: &Type) -> bool {
    [MANAGER, RESOURCE_MANAGER].contains(&ty.library_path())
}

fn texts_of(roots: &BTreeSet<Pattern>) -> Texts {
    Texts::any_of(roots.iter().map(|root| (None, root.clone().into())).collect())
}

fn roots_in(traced: Vec<(Option<Site>, Texts)>) -> BTreeSet<Pattern> {
    let texts = traced.into_iter().flat_map(|(_, texts)| texts.0);
    texts
        .filter(|text| text.certainty > Certainty::Guess || text.pattern.exact() != Some(""))
        .map(|text| text.pattern)
        .collect()
}

/// Whether a manager of this type may find an asset elsewhere than under its name and root.
fn has_own_way(program: &Program, ty: &Type) -> bool {
    let overrides = ["Load", "OpenStream"].into_iter().flat_map(|name| program.methods_named(name));
    let mut overrides = overrides.filter(|&method| {
        let code = &program.methods[method];
        code.method.is_override() && program.inherits(ty, |ancestor| ancestor.class_id() == Some(code.class))
    });
    program.inherits(ty, |ancestor| ancestor.library_path() == RESOURCE_MANAGER)
        || overrides.any(|method| !passes_name_on(program, method))
}

/// Whether a method overrides one of a manager's, and gives the base class the name that it got.
pub(super) fn passes_name_on(program: &Program, method: usize) -> bool {
    let code = &program.methods[method];
    let finds_asset = |name: &str| LOADING.contains(&name) || name == "OpenStream";
    if !code.method.is_override() || !finds_asset(&code.method.name) || !Managers::is_manager(program, &code.owner) {
        return false;
    }
    let mut names = Vec::new();
    for (site, op) in program.ops_of(method) {
        if let Op::Call(callee) = op
            && finds_asset(&callee.name)
            && Managers::is_manager(program, &callee.owner)
        {
            names.push(program.sources(site, callee.signature.parameters.len().saturating_sub(1)));
        }
    }
    !names.is_empty() && names.iter().all(|name| *name == [Source::Argument(1)])
}
