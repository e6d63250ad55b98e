//! Where a game gets a library from.

use indexmap::IndexSet;

use super::Search;
use super::msbuild::CsProject;
use crate::Place;

/// How the C# projects that use the content, and their own libraries, refer to a library.
#[derive(Default)]
pub(crate) struct Usage {
    /// The version of each reference to its packages. Those that float are left out.
    pub(crate) packages: Vec<(String, Place)>,
    /// A reference to its source, or to an assembly that comes from no package.
    pub(crate) own_build: Option<Place>,
}

impl Search {
    /// `is_part` knows the names of the library's packages, projects and assemblies.
    pub(crate) fn usage_of(&self, is_part: impl Fn(&str) -> bool) -> Usage {
        let mut paths: IndexSet<_> = self.users.iter().map(|user| user.project.path.clone()).collect();
        let (mut usage, mut next) = (Usage::default(), 0);
        while let Some(path) = paths.get_index(next) {
            next += 1;
            if let Ok(project) = CsProject::read(path) {
                usage.add(&project, &is_part);
                paths.extend(project.project_references());
            }
        }
        usage
    }
}

impl Usage {
    fn add(&mut self, project: &CsProject, is_part: impl Fn(&str) -> bool) {
        let (mut has_package, mut own_build) = (false, None);
        for item in project.items.iter().filter(|item| !item.is_update && is_part(bare_name(&item.name))) {
            match item.kind {
                "PackageReference" | "GlobalPackageReference" => {
                    has_package = true;
                    if let Some((version, place)) = project.version_of(item)
                        && !version.contains(['*', '$', ','])
                    {
                        self.packages.push((version.trim_matches(['[', ']']).to_owned(), place.clone()));
                    }
                }
                "Reference" | "ProjectReference" => own_build = Some(item.place.clone()),
                _ => {}
            }
        }
        // With `packages.config`, each package's assembly is a reference too.
        if project.is_sdk_style || !has_package {
            self.own_build = self.own_build.take().or(own_build);
        }
    }
}

/// Without a folder, an extension, or an assembly's version and culture.
fn bare_name(item: &str) -> &str {
    let file = item.split(',').next().unwrap_or(item).rsplit(['/', '\\']).next().unwrap_or(item).trim();
    file.strip_suffix(".dll").or(file.strip_suffix(".csproj")).unwrap_or(file)
}
