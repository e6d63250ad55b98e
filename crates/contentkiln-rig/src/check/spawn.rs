//! What the game needs to spawn a vehicle that it has read: some sections, and the resources that it names.

use std::collections::{BTreeSet, HashSet};

use contentkiln_support::text::did_you_mean;

use super::Finding;
use crate::resources::mentions;
use crate::sections::{
    Camera, Cinecam, Engine, Globals, ManagedMaterial, NamedNode, Node, PistonProp, ScrewProp, TurboJet, TurboProp,
    TurboProp2,
};
use crate::syntax::quote;
use crate::{Entry, Inventory, ResourceKind, Section, Vehicle};

/// Each compares a name with all that the mod has.
const MAX_SUGGESTIONS: usize = 100;

/// A vehicle is the root and one module, so a section must be in the root or in each module that needs it.
pub(super) fn missing_sections(vehicle: &Vehicle) -> Vec<Finding> {
    if vehicle.0.grammar.is_addon_part() {
        return Vec::new();
    }
    let nodes: Vec<_> = entries::<Node>(vehicle).chain(entries::<NamedNode>(vehicle)).collect();
    let engines: Vec<_> = (entries::<Engine>(vehicle).chain(entries::<ScrewProp>(vehicle)))
        .chain(entries::<TurboJet>(vehicle).chain(entries::<PistonProp>(vehicle)))
        .chain(entries::<TurboProp>(vehicle).chain(entries::<TurboProp2>(vehicle)))
        .collect();
    let findings = [
        lack::<Globals>(vehicle, &nodes, "each node has only its least mass, and bodywork has no material")
            .map(|finding| finding.hint("give it the dry mass and the load in kilograms, as in `1200, 0`")),
        lack::<Camera>(vehicle, &engines, "the game guesses which way it faces")
            .map(|finding| finding.hint("give it three nodes: the centre, one behind that, and one to its left")),
        lack::<Cinecam>(vehicle, &engines, "no player can get in").map(|finding| Finding {
            severity: super::Severity::Error,
            ..finding.hint("give it the place of the driver's eye, and eight nodes to hang from")
        }),
    ];
    findings.into_iter().flatten().collect()
}

fn entries<T: Section>(vehicle: &Vehicle) -> impl Iterator<Item = Entry<'_>> {
    vehicle.rows::<T>().map(|row| row.entry)
}

/// Reports the first of the rows in `needing` that can be spawned without a `T`.
fn lack<T: Section>(vehicle: &Vehicle, needing: &[Entry], outcome: &str) -> Option<Finding> {
    let having: HashSet<_> = entries::<T>(vehicle).map(|entry| entry.scope().module).collect();
    if having.contains(&None) {
        return None;
    }
    let first_lacking = (0..vehicle.modules().len()).find(|&module| !having.contains(&Some(module)));
    let (entry, module) = needing.iter().find_map(|entry| match entry.scope().module {
        None if having.is_empty() => Some((entry, None)),
        None => Some((entry, Some(first_lacking?))),
        module => (!having.contains(&module)).then_some((entry, module)),
    })?;
    let subject = match module {
        Some(module) => format!("with the module {}, the vehicle", quote(vehicle.modules()[module].as_bytes())),
        None => "the vehicle".into(),
    };
    let message = format!("{subject} has `{}` but no `{}`, so {outcome}", entry.keyword(), T::KEYWORD.name);
    Some(Finding::warning("missing-section", entry.span(), message))
}

pub(super) fn missing_resources(vehicle: &Vehicle, inventory: &Inventory) -> Vec<Finding> {
    let managed: BTreeSet<_> = vehicle.rows::<ManagedMaterial>().map(|row| row.get().name.as_str()).collect();
    // An add-on part may use the materials of any vehicle that takes it.
    let is_own_material = |name: &str| managed.contains(name) || vehicle.0.grammar.is_addon_part();
    let mut missing = mentions(vehicle);
    missing.retain(|(resource, _)| {
        !(inventory.has(resource.kind, &resource.name)
            || resource.kind == ResourceKind::Material && is_own_material(&resource.name))
    });

    if let Some((pack, span)) = missing.iter().find(|(resource, _)| resource.kind == ResourceKind::AssetPack) {
        let message =
            format!("the asset pack {} is not here, so no resource is looked for", quote(pack.name.as_bytes()));
        return vec![Finding::warning("missing-asset-pack", span.clone(), message).hint("name its mod with `--with`")];
    }

    let mut findings = Vec::new();
    for (resource, span) in missing {
        let (noun, place) = describe(resource.kind);
        let message = format!("neither the mod nor the game has the {noun} {}", quote(resource.name.as_bytes()));
        let known = inventory.names(resource.kind);
        let own = managed.iter().copied().filter(|_| resource.kind == ResourceKind::Material);
        // A slip changes the length but little, and comparing with all of the game's names would be half of a check.
        let length = resource.name.chars().count();
        let near = known.chain(own).filter(|name| name.chars().count().abs_diff(length) <= 3);
        let suggestion = (findings.len() < MAX_SUGGESTIONS).then(|| did_you_mean(&resource.name, near));
        let hint = suggestion.flatten().unwrap_or_else(|| format!("the game looks for it {place}"));
        findings.push(Finding::warning("missing-resource", span, message).hint(hint));
    }
    findings
}

/// What a kind is called, and where it is looked for.
fn describe(kind: ResourceKind) -> (&'static str, &'static str) {
    match kind {
        ResourceKind::Material => {
            ("material", "in `managedmaterials`, and in the `.material` files beside the vehicle")
        }
        ResourceKind::Sound => ("sound", "in the `.soundscript` files beside the vehicle"),
        ResourceKind::Particles => ("particle system", "in the `.particle` files beside the vehicle"),
        ResourceKind::Mesh => ("mesh", "beside the vehicle"),
        ResourceKind::Texture => ("texture", "beside the vehicle"),
        _ => ("file", "beside the vehicle"),
    }
}
