//! Names as nested static classes. They keep to C# 4, which XNA's projects have.

use contentkiln::Error;
use contentkiln::schema::TypeName;

use super::{Folder, NamedAsset, Scope, file_name, words};
use crate::GeneratedFile;
use crate::csharp::{self, Code, Type};

/// The members of `object`, and those that the outermost class gets.
const RESERVED: [&str; 9] = [
    "Equals",
    "Finalize",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "ReferenceEquals",
    "ToString",
    "AssetName",
    "Load",
];

/// The static class `class`, with a class for each folder, and a `ContentManager.Load` that takes its constants.
///
/// ```
/// use contentkiln::schema::TypeName;
/// use contentkiln_codegen::{NamedAsset, csharp_names};
///
/// let dog = NamedAsset::new("pets/good dog", Some(TypeName::parse("Game.Dog")?));
/// assert!(csharp_names(&[dog], None, "Assets").text.contains("AssetName<global::Game.Dog> GoodDog"));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub fn csharp_names(assets: &[NamedAsset<TypeName>], namespace: Option<&str>, class: &str) -> GeneratedFile {
    let (mut code, mut clashes, class) = (Code::file("names"), Vec::new(), csharp::identifier(class));
    if let Some(namespace) = namespace {
        code.open(format_args!("namespace {}", csharp::namespace(namespace)));
    }
    code.summary("The game's assets.");
    code.block(format_args!("public static class {class}"), |code| {
        members(code, &Folder::of(assets, pascal_case), &class, &mut clashes);
        loading(code);
    });
    if namespace.is_some() {
        code.close();
    }
    GeneratedFile { text: code.finish(), warnings: clashes }
}

fn members(code: &mut Code, folder: &Folder<TypeName>, class: &str, clashes: &mut Vec<Error>) {
    let mut scope = scope_of(class);
    let mut classes = Vec::new();
    for (name, inner) in &folder.folders {
        classes.push((claim(&mut scope, name, name, "Folder", clashes), inner));
    }
    // What is named so far is no asset, so an asset can step aside with no fear of a mix-up.
    let taken: Vec<_> = scope.0.keys().cloned().collect();
    for (&name, asset) in &folder.assets {
        let wanted = pascal_case(file_name(name));
        let suffix = if taken.contains(&wanted) { "Asset" } else { "" };
        let field = scope.claim(name, &format!("{wanted}{suffix}"), clashes);
        code.summary(name);
        match asset.ty.as_ref().map(Type::qualified) {
            Some(ty) => code.line(format_args!(
                "public static readonly AssetName<{ty}> {field} = new AssetName<{ty}>({});",
                csharp::string(name)
            )),
            None => code.line(format_args!("public const string {field} = {};", csharp::string(name))),
        }
        if !asset.parameters.is_empty() {
            let title = format!("The parameters of {name}");
            parameters(code, asset, &scope.claim(&title, &format!("{field}Parameters"), clashes), &title, clashes);
        }
    }
    for (name, inner) in classes {
        code.summary("A folder.");
        code.block(format_args!("public static class {name}"), |code| members(code, inner, &name, clashes));
    }
}

fn parameters(code: &mut Code, effect: &NamedAsset<TypeName>, class: &str, title: &str, clashes: &mut Vec<Error>) {
    let (mut scope, mut sorted) = (scope_of(class), effect.parameters.clone());
    sorted.sort();
    code.summary(&format!("{title}."));
    code.block(format_args!("public static class {class}"), |code| {
        for name in &sorted {
            let field = claim(&mut scope, name, &pascal_case(name), "Parameter", clashes);
            code.summary(name);
            code.line(format_args!("public const string {field} = {};", csharp::string(name)));
        }
    });
}

/// A member cannot have the name of its class.
fn scope_of(class: &str) -> Scope {
    Scope(RESERVED.into_iter().chain([class]).map(|name| (name.to_owned(), String::new())).collect())
}

/// Like [`Scope::claim`], with `suffix` after an identifier that C# itself has taken.
fn claim(scope: &mut Scope, name: &str, wanted: &str, suffix: &str, clashes: &mut Vec<Error>) -> String {
    let is_reserved = scope.0.get(wanted).is_some_and(String::is_empty);
    scope.claim(name, &format!("{wanted}{}", if is_reserved { suffix } else { "" }), clashes)
}

/// There is no conversion to `string`, since `Load<T>(string)` would then take a name with any `T`.
fn loading(code: &mut Code) {
    code.summary("Loads an asset as the type that it has.");
    let manager = "global::Microsoft.Xna.Framework.Content.ContentManager";
    code.block(format_args!("public static T Load<T>(this {manager} content, AssetName<T> asset)"), |code| {
        code.line("return content.Load<T>(asset.Name);");
    });
    code.summary("The name of an asset that is a T.");
    code.block("public sealed class AssetName<T>", |code| {
        code.summary("What a content manager loads it by.");
        code.line("public readonly string Name;");
        code.summary("Says that the asset of this name is a T.");
        code.block("public AssetName(string name)", |code| code.line("Name = name;"));
        code.summary("The name.");
        code.block("public override string ToString()", |code| code.line("return Name;"));
    });
}

/// `hero-idle` is `HeroIdle`. Where capitals cannot show a word's start, as in `tile_1_2` and `HERO_IDLE`, `_` does.
fn pascal_case(text: &str) -> String {
    let (mut name, has_case) = (String::new(), text.contains(char::is_lowercase));
    for word in words(text) {
        let joins_digits = name.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        if joins_digits || !has_case && !name.is_empty() {
            name.push('_');
        }
        let mut letters = word.chars();
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    csharp::identifier(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_name_gives_an_identifier() {
        let names = [
            "hero-idle",
            "tile_1_2",
            "HERO_IDLE",
            "class",
            "2d",
            "uiButton.9",
            "cafe\u{301}",
            "—",
            "地图 一",
            "\u{93f}",
        ];
        let expected =
            ["HeroIdle", "Tile1_2", "HERO_IDLE", "Class", "_2d", "UiButton9", "Café", "Unnamed", "地图_一", "_\u{93f}"];
        assert_eq!(names.map(pascal_case), expected);
    }

    #[test]
    fn types_are_spelt_as_in_source() {
        let spelt = |name| Type::qualified(&TypeName::parse(name).unwrap()).code.replace("global::", "");
        assert_eq!(spelt("A.Outer`1+Inner`2[B,C,event.D]"), "A.Outer<B>.Inner<C, @event.D>");
        assert_eq!(spelt("A[][,]"), "A[,][]");
    }
}
