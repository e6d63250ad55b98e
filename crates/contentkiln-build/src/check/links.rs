//! References from one asset to another, and to its source files.

use contentkiln_dotnet::Assemblies;
use contentkiln_support::text::clip;

use super::catalog::Catalog;
use super::paths::last_part;
use super::{Findings, place, some_of};
use crate::build::Link;
use crate::kind::counted;
use crate::{Diagnostic, files};

/// The errors of a build that say that a name leads nowhere.
const DANGLING: &[&str] = &["not-found", "model-texture-missing"];

pub(super) fn check(catalog: &Catalog, types: &Assemblies, findings: &mut Findings) {
    let mut unread = Vec::new();
    for entry in &catalog.entries {
        let earlier = findings.diagnostics.len();
        findings.diagnostics.extend(entry.errors.iter().filter(|error| DANGLING.contains(&error.code())).cloned());
        if entry.links.is_none() && findings.diagnostics.len() == earlier {
            unread.push(files::relative(&catalog.project.folder, &entry.source));
        }
        for link in entry.links.iter().flatten() {
            if let Some(mistake) = mistake_in(link, catalog, types) {
                findings.diagnostics.push(place::in_source(mistake, &entry.source, last_part(&link.name)));
            }
        }
    }
    if !unread.is_empty() {
        findings.notes.push(format!(
            "the references of {} are not checked, since kiln alone does not build or read {}: {}",
            counted(unread.len(), "item", "items"),
            if unread.len() == 1 { "it" } else { "them" },
            some_of(unread)
        ));
    }
}

fn mistake_in(link: &Link, catalog: &Catalog, types: &Assemblies) -> Option<Diagnostic> {
    let Some(asset) = catalog.find(&link.name) else {
        if catalog.may_come_otherwise(&link.name) {
            return None;
        }
        let error =
            Diagnostic::error(format!("this refers to `{}`, which the project does not make", clip(&link.name)));
        let error = error.with_code("asset-missing");
        return Some(match catalog.explain(&link.name, |_| true) {
            Some(hint) => error.with_hint(hint),
            None => error,
        });
    };
    match (&catalog.entries[asset].ty, &link.ty) {
        (Some(actual), Some(wanted)) if !types.may_cast(actual, wanted) => {
            Some(catalog.wrong_type(asset, actual, wanted))
        }
        _ => catalog.other_case(&link.name, asset),
    }
}
