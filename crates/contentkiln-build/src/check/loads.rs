//! The names that the game's code loads, against the project's assets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use contentkiln_dotnet::loads::{Certainty, Load, Pattern, Spot};
use contentkiln_support::text::clip;

use super::catalog::Catalog;
use super::games::Game;
use super::paths::{after, key, last_part, tails, tidy, without_extension};
use super::{Findings, place, some_of};
use crate::{Diagnostic, files};

/// The assets that the code loads, by their positions in the catalog.
#[derive(Default)]
pub(super) struct Uses {
    /// Those whose whole name it has.
    pub(super) named: HashSet<usize>,
    /// Those that a computed name may lead to, by the call and the name.
    pub(super) computed: BTreeMap<String, BTreeSet<usize>>,
}

/// What comes of a load whose name is known.
enum Outcome {
    Loads,
    /// It is not this project's, or the manager's root is not known.
    Unknown,
    /// It leads to this asset, but not as it should.
    Misfit(Diagnostic),
    /// The project has no asset of this name.
    Missing(String),
}

pub(super) fn check(catalog: &Catalog, games: &[Game], findings: &mut Findings) -> Uses {
    let loaders: Vec<_> = games.iter().map(|game| Loader::new(catalog, game)).collect();
    let mut uses = Uses::default();
    loaders.iter().for_each(|loader| loader.add_uses(&mut uses));
    let (mut checked, mut unchecked, mut mistakes) = (HashSet::new(), BTreeSet::new(), Vec::new());
    for loader in &loaders {
        let loads = loader.game.scan.loads.iter().filter(|load| load.certainty > Certainty::Guess);
        let outcomes: Vec<_> =
            loads.filter_map(|load| Some((load, load.name.exact()?, loader.outcome(load)?))).collect();
        let worked = outcomes.iter().filter(|(.., outcome)| matches!(outcome, Outcome::Loads));
        let worked: Vec<_> = worked.map(|&(load, name, _)| (&load.origin, name)).collect();
        for (load, name, outcome) in outcomes {
            if matches!(outcome, Outcome::Unknown) {
                unchecked.insert(format!("`{}`", clip(name)));
                continue;
            }
            checked.insert((place::shown(&load.origin), name));
            if let Some(mistake) = judge(load, outcome, &worked, catalog, &uses) {
                mistakes.push((&load.origin, place::in_code(mistake, &load.origin, last_part(&tidy(name)))));
            }
        }
    }
    findings.names = checked.len();
    // A name may reach several calls, and several programs may share the code.
    mistakes.sort_by_key(|(origin, mistake)| (&origin.statement, !mistake.is_error()));
    let mut seen = HashSet::new();
    mistakes.retain(|(origin, mistake)| seen.insert((place::shown(origin), mistake.message().to_owned())));
    findings.diagnostics.extend(mistakes.into_iter().map(|(_, mistake)| mistake));
    if !unchecked.is_empty() {
        let names = some_of(unchecked);
        findings.notes.push(format!("names that may be loaded from outside this project are not checked: {names}"));
    }
    uses
}

/// The less sure it is that the game needs a load, the more must speak for a mistake. `worked` has the loads that do.
fn judge(
    load: &Load,
    outcome: Outcome,
    worked: &[(&Spot, &str)],
    catalog: &Catalog,
    uses: &Uses,
) -> Option<Diagnostic> {
    // A wrapper may choose among several folders or types.
    let mut alternatives = worked.iter().filter(|(origin, _)| **origin == load.origin);
    let is_certain = load.certainty == Certainty::Certain;
    let mistake = match outcome {
        Outcome::Loads | Outcome::Unknown => return None,
        Outcome::Misfit(mistake) if is_certain || mistake.code() == "asset-case" => mistake,
        Outcome::Misfit(_) if alternatives.any(|(_, name)| Some(*name) == load.name.exact()) => return None,
        Outcome::Misfit(mistake) => mistake,
        Outcome::Missing(_) if !is_certain && alternatives.next().is_some() => return None,
        Outcome::Missing(name) => {
            let is_sure = load.certainty >= Certainty::Likely;
            let slip_for_unused = catalog.explain(&name, |asset| !uses.named.contains(&asset));
            if !is_sure && slip_for_unused.is_none() {
                return None;
            }
            let error =
                Diagnostic::error(format!("the project has no asset `{}`", clip(&name))).with_code("asset-missing");
            match slip_for_unused.or_else(|| catalog.explain(&name, |_| true)) {
                Some(hint) => error.with_hint(hint),
                None => error,
            }
        }
    };
    let mut mistake = if is_certain && load.is_reached { mistake } else { mistake.into_warning() };
    if !load.is_reached {
        mistake.add_hint("nothing seems to run this code");
    }
    if load.call.method != load.origin.method {
        mistake.add_hint(&format!("the name is loaded at {}", place::shown(&load.call)));
    }
    Some(mistake)
}

/// One program's view of the project.
struct Loader<'a> {
    catalog: &'a Catalog<'a>,
    game: &'a Game,
    /// The [`key`] of the folder, from the program's own, in which it has the project's outputs.
    mount: String,
    /// The keys of the files that are there now, with and without their extensions.
    deployed: HashSet<String>,
}

impl<'a> Loader<'a> {
    fn new(catalog: &'a Catalog, game: &'a Game) -> Self {
        let mount = mount(catalog, game);
        let folder = files::Finder::default().find(&game.folder, &files::absolute(&game.folder, &mount));
        let folder = folder.filter(|folder| !catalog.project.folder.starts_with(folder));
        let paths = folder.iter().flat_map(|folder| {
            files::files_under(folder, &[]).into_iter().map(move |file| key(&files::relative(folder, &file)))
        });
        let deployed = paths.flat_map(|path| [without_extension(&path).to_owned(), path]).collect();
        Self { catalog, game, mount, deployed }
    }

    /// `None` if the name is computed.
    fn outcome(&self, load: &Load) -> Option<Outcome> {
        // A folder alone is what comes of a variable that has not been set yet.
        let name = load.name.exact().filter(|name| !name.ends_with(['/', '\\']))?;
        let mut outcomes = Vec::new();
        for root in &load.roots {
            let path = path_under(root, name);
            match path.as_deref().and_then(|path| after(&self.mount, path)) {
                Some(name) => outcomes.push(self.outcome_of(name, load)),
                // That is a manager's root only until it is given one.
                None if load.roots.len() > 1 && root.exact() == Some("") => {}
                None => outcomes.push(Outcome::Unknown),
            }
        }
        // The best that any of the roots gives.
        let best = outcomes.into_iter().min_by_key(|outcome| match outcome {
            Outcome::Loads => 0,
            Outcome::Unknown => 1,
            Outcome::Misfit(_) => 2,
            Outcome::Missing(_) => 3,
        });
        Some(best.unwrap_or(Outcome::Unknown))
    }

    fn outcome_of(&self, name: &str, load: &Load) -> Outcome {
        let catalog = self.catalog;
        let Some(asset) = catalog.find(name) else {
            let is_translated = || catalog.assets().any(|(_, own)| key(without_extension(own)) == key(name));
            let may_exist = catalog.may_come_otherwise(name) || self.is_deployed(name);
            return match may_exist {
                _ if load.is_localized && is_translated() => Outcome::Loads,
                true => Outcome::Unknown,
                false => Outcome::Missing(name.to_owned()),
            };
        };
        let misfit = match (&catalog.entries[asset].ty, &load.ty) {
            (Some(actual), Some(wanted)) if !self.fits(asset, load) => Some(catalog.wrong_type(asset, actual, wanted)),
            _ => catalog.other_case(name, asset),
        };
        misfit.map_or(Outcome::Loads, Outcome::Misfit)
    }

    /// Whether a file of this name is beside the program, and is not known to be what a build has left there.
    fn is_deployed(&self, name: &str) -> bool {
        let is_source = |file: &PathBuf| files::extension(file) != "xnb";
        let is_stale = self.deployed.contains(&key(&format!("{name}.xnb")))
            && self.catalog.unlisted_source(name).is_some_and(is_source);
        self.deployed.contains(&key(name)) && !is_stale && self.catalog.find(without_extension(name)).is_none()
    }

    fn fits(&self, asset: usize, load: &Load) -> bool {
        let types = self.catalog.entries[asset].ty.as_ref().zip(load.ty.as_ref());
        types.is_none_or(|(actual, wanted)| self.game.assemblies.may_cast(actual, wanted))
    }

    fn add_uses(&self, uses: &mut Uses) {
        let paths: Vec<_> =
            self.catalog.assets().map(|(asset, name)| (asset, key(&format!("{}/{name}", self.mount)))).collect();
        let mut seen = HashSet::new();
        for load in self
            .game
            .scan
            .loads
            .iter()
            .filter(|load| seen.insert((&load.name, &load.roots, &load.ty, load.is_localized)))
        {
            let patterns: Vec<_> = load.roots.iter().flat_map(|root| self.patterns(root, &load.name)).collect();
            let reached = paths.iter().filter(|(_, path)| {
                let untranslated = load.is_localized.then(|| without_extension(path));
                patterns.iter().any(|it| it.matches(path) || untranslated.is_some_and(|path| it.matches(path)))
            });
            let reached = reached.map(|&(asset, _)| asset);
            if load.name.exact().is_some() {
                uses.named.extend(reached);
            } else {
                let call = format!("`{}` at {}", load.name, place::shown(&load.origin));
                uses.computed.entry(call).or_default().extend(reached.filter(|&asset| self.fits(asset, load)));
            }
        }
    }

    /// The keys of the paths that `name` may stand for under `root`.
    fn patterns(&self, root: &Pattern, name: &Pattern) -> Vec<Pattern> {
        let path = root.combined_with(name).map(key);
        let own = path.exact().filter(|path| after(&self.mount, path).is_some());
        if own.is_some() {
            return vec![path];
        }
        // A path that starts elsewhere, such as in the folder of the sources, may yet end in the project's.
        let anywhere = Pattern::any().combined_with(&path);
        let known_tails =
            path.exact().into_iter().flat_map(tails).map(|tail| Pattern::new(&key(&format!("{}/{tail}", self.mount))));
        known_tails.chain([anywhere]).collect()
    }
}

/// The tidy path of a name from the program's folder, if that is known.
fn path_under(root: &Pattern, name: &str) -> Option<String> {
    let is_absolute = |path: &str| path.starts_with(['/', '\\']) || path.contains(':');
    let root = match root.exact() {
        Some(root) => Some(root).filter(|root| !is_absolute(root))?,
        // The program's own folder, and then a known rest.
        None => Some(root.ending()).filter(|rest| root.starts_with("/") && !rest.is_empty())?,
    };
    (!is_absolute(name)).then(|| tidy(&format!("{root}/{name}")))
}

/// No project says where its outputs are put. Of the likely folders, this is the one that makes the most names right.
fn mount(catalog: &Catalog, game: &Game) -> String {
    let loads = &game.scan.loads;
    let roots: BTreeSet<_> =
        loads.iter().flat_map(|load| &load.roots).filter_map(|root| path_under(root, "")).collect();
    let roots = roots.iter().map(|root| key(root));
    let (unset, set): (Vec<_>, Vec<_>) = roots.partition(String::is_empty);
    let likely = set.into_iter().chain(unset).chain(catalog.folder_names.iter().cloned()).chain(["content".to_owned()]);
    let under_roots =
        |load: &Load| load.roots.iter().filter_map(|root| path_under(root, load.name.exact()?)).collect::<Vec<_>>();
    let paths: HashSet<_> = loads.iter().flat_map(under_roots).collect();
    let hits = |mount: &String| paths.iter().filter_map(|path| catalog.find(after(mount, path)?)).count();
    // Any other folder needs more than one name to speak for it, since that one may be the mistake.
    let starts = paths.iter().flat_map(|path| {
        tails(path).filter(|tail| catalog.find(tail).is_some()).map(|tail| key(&path[..path.len() - tail.len()]))
    });
    let others = starts.collect::<BTreeSet<_>>().into_iter().filter(|mount| hits(mount) > 1);
    likely.chain(others).min_by_key(|mount| Reverse(hits(mount))).unwrap_or_default()
}
