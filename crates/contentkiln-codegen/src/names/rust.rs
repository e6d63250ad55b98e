//! Names as nested modules.

use std::collections::{BTreeSet, HashMap};

use super::{Folder, NamedAsset, Scope, file_name, words};
use crate::GeneratedFile;
use crate::MARK;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

/// Items to `include!` in a module. Types are given as [`std::any::type_name`] spells them.
///
/// That spelling has private modules in it, so the game's own types are left to the `use` lines of that module.
pub fn rust_names(assets: &[NamedAsset<String>]) -> GeneratedFile {
    let mut paths = HashMap::<_, BTreeSet<_>>::new();
    for path in assets.iter().filter_map(|asset| asset.ty.as_ref()).flat_map(|ty| ty.split(is_between_paths)) {
        paths.entry(last_part(path)).or_default().insert(path);
    }
    let text = format!("// {MARK} names. Edits are lost when that runs again.\n");
    let mut writer = Writer { names: GeneratedFile { text, warnings: Vec::new() }, paths, depth: 0 };
    writer.items(&Folder::of(assets, module_name));
    writer.names
}

struct Writer<'a> {
    names: GeneratedFile,
    /// The paths in the assets' types, by their last parts.
    paths: HashMap<&'a str, BTreeSet<&'a str>>,
    depth: usize,
}

impl Writer<'_> {
    fn items(&mut self, folder: &Folder<String>) {
        let (mut scope, mut modules) = (Scope::default(), Scope::default());
        for (name, inner) in &folder.folders {
            self.module(name, name, &mut modules, |writer| {
                writer.line("use super::*;");
                writer.items(inner);
            });
        }
        for (&name, asset) in &folder.assets {
            self.constant(name, file_name(name), asset.ty.as_deref(), &mut scope);
            if !asset.parameters.is_empty() {
                let wanted = module_name(&format!("{} parameters", file_name(name)));
                self.module(&format!("The parameters of {name}"), &wanted, &mut modules, |writer| {
                    let mut scope = Scope::default();
                    for parameter in BTreeSet::from_iter(&asset.parameters) {
                        writer.constant(parameter, parameter, None, &mut scope);
                    }
                });
            }
        }
    }

    fn constant(&mut self, name: &str, stem: &str, ty: Option<&str>, scope: &mut Scope) {
        let constant = scope.claim(name, &snake_case(stem).to_uppercase(), &mut self.names.warnings);
        let wrapper = "::contentkiln::manager::AssetName";
        self.item(&match ty {
            Some(ty) => format!("const {constant}: {wrapper}<{}> = {wrapper}::new({name:?});", self.type_name(ty)),
            None => format!("const {constant}: &str = {name:?};"),
        });
    }

    fn module(&mut self, name: &str, wanted: &str, scope: &mut Scope, body: impl FnOnce(&mut Self)) {
        let module = scope.claim(name, wanted, &mut self.names.warnings);
        self.item(&format!("mod {module} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    fn item(&mut self, item: &str) {
        // An included file can have no inner attribute.
        if self.depth == 0 {
            self.line("#[allow(dead_code, unused_imports, nonstandard_style, clippy::all, clippy::pedantic)]");
        }
        self.line(&format!("pub(crate) {item}"));
    }

    fn line(&mut self, line: &str) {
        self.names.text.extend(["    ".repeat(self.depth).as_str(), line, "\n"]);
    }

    fn type_name(&self, ty: &str) -> String {
        let pieces = ty.split_inclusive(is_between_paths).map(|piece| {
            let path = piece.trim_end_matches(is_between_paths);
            self.path(path) + &piece[path.len()..]
        });
        pieces.collect()
    }

    fn path(&self, path: &str) -> String {
        match path.split("::").collect::<Vec<_>>()[..] {
            ["core" | "alloc" | "std", module, .., name] => format!("::std::{module}::{name}"),
            ["contentkiln", "content", .., name] => format!("::contentkiln::{name}"),
            ["contentkiln", module, .., name] => format!("::contentkiln::{module}::{name}"),
            ["contentkiln_rig", .., name] => format!("::contentkiln_rig::{name}"),
            [.., name] if self.paths[name].len() == 1 => name.to_owned(),
            _ => path.replace("build_script_build::", "crate::"),
        }
    }
}

fn is_between_paths(mark: char) -> bool {
    "<>[](),; ".contains(mark)
}

fn last_part(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// `heroIdle` and `Hero Idle` are `hero_idle`.
fn snake_case(text: &str) -> String {
    let mut name = String::new();
    for mark in words(text).join("_").chars() {
        let starts_word = mark.is_uppercase() && name.ends_with(char::is_lowercase);
        if starts_word || name.is_empty() && !unicode_ident::is_xid_start(mark) {
            name.push('_');
        }
        name.push(mark);
    }
    name.to_lowercase()
}

fn module_name(text: &str) -> String {
    let name = snake_case(text);
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}

#[cfg(test)]
mod tests {
    use std::any::type_name;

    use contentkiln::assets::Model;
    use contentkiln::math::Point;
    use contentkiln::{Document, Pairs};

    use super::*;

    #[test]
    fn any_file_name_gives_a_module() {
        let names = ["heroIdle", "Hero Idle", "UI", "type", "self", "2d", "—", "x²"].map(module_name);
        assert_eq!(names, ["hero_idle", "hero_idle", "ui", "type_", "self_", "_2d", "unnamed", "x2"]);
    }

    #[test]
    fn types_have_their_public_paths() {
        let types = [
            (type_name::<Document<Model>>(), "::contentkiln::Document<::contentkiln::assets::Model>"),
            (type_name::<Pairs<u8, [Point; 2]>>(), "::contentkiln::Pairs<u8, [::contentkiln::math::Point; 2]>"),
            (type_name::<HashMap<String, ()>>(), "::std::collections::HashMap<::std::string::String, ()>"),
            ("game::private::Dog", "Dog"),
            ("build_script_build::home::Cat", "crate::home::Cat"),
            ("zoo::Cat", "zoo::Cat"),
        ];
        let text = rust_names(&types.map(|(ty, _)| NamedAsset::new(ty, Some(ty.to_owned())))).text;
        for (_, expected) in types {
            assert!(text.contains(&format!("AssetName<{expected}> =")), "{expected} is not in {text}");
        }
    }
}
