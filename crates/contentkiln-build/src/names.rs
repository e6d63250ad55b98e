//! A project's assets as constants in C# or Rust.

use contentkiln_codegen::{GeneratedFile, NamedAsset, csharp_names, rust_names};

use crate::{AssetList, Diagnostic, ListedAsset, Result};

impl AssetList {
    /// The C# that `kiln generate names` writes. It fails if the project cannot be read.
    pub fn to_csharp(&self, namespace: Option<&str>, class: &str, warnings: &mut Vec<Diagnostic>) -> Result<String> {
        let type_of = |asset: &ListedAsset| asset.type_name.clone().filter(|_| asset.why_hidden.is_none());
        self.generate(type_of, |assets| csharp_names(assets, namespace, class), warnings)
    }

    pub(crate) fn to_rust(&self, warnings: &mut Vec<Diagnostic>) -> Result<String> {
        self.generate(|asset| asset.rust_type.clone(), rust_names, warnings)
    }

    fn generate<T>(
        &self,
        type_of: impl Fn(&ListedAsset) -> Option<T>,
        write: impl FnOnce(&[NamedAsset<T>]) -> GeneratedFile,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<String> {
        if let Some(error) = self.problems.iter().find(|problem| problem.is_error()) {
            return Err(error.clone());
        }
        let mut assets = Vec::new();
        for listed in &self.assets {
            let mut asset = NamedAsset::new(&listed.name, type_of(listed));
            asset.parameters.clone_from(&listed.parameters);
            assets.push(asset);
            warnings.extend(listed.warning());
        }
        let names = write(&assets);
        warnings.extend(names.warnings.into_iter().map(Diagnostic::from));
        Ok(names.text)
    }
}

impl ListedAsset {
    /// That only C# code knows an asset's type is no mistake.
    fn warning(&self) -> Option<Diagnostic> {
        if let Some(reason) = &self.why_hidden {
            let warning = Diagnostic::warning(format!("{reason}, so the asset's name is a plain string with no type"));
            return Some(warning.with_code("names-incomplete").in_file(&self.source).listed(self.listed_at.clone()));
        }
        let mut warning = self.problem.clone().filter(|problem| !problem.needs_mgcb())?;
        warning.add_hint(match self.type_name {
            Some(_) => "until this is fixed, the effect's parameters have no names",
            None => "until this is fixed, the asset's name is a plain string with no type",
        });
        Some(warning.into_warning().with_code("names-incomplete"))
    }
}
