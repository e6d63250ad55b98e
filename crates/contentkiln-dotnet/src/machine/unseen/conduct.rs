//! What a method of .NET or XNA may do with its arguments, judged by its name. In doubt, it does the worst.

use crate::library::{self, COLLECTION, DICTIONARY, EXTERNAL, HASH_SET, LIST, OBJECT, XNA};
use crate::metadata::Callee;
use crate::types::{Origin, Type};

/// About what judging one call costs.
pub(super) const STEPS: usize = 16;

/// The game's virtual methods that any method of a library may call on the objects that it can reach.
pub(super) const READERS: [&str; 12] = [
    "Equals",
    "GetHashCode",
    "ToString",
    "TryFormat",
    "CompareTo",
    "Compare",
    "GetEnumerator",
    "MoveNext",
    "get_Current",
    "get_Count",
    "get_Item",
    "Contains",
];

/// What a call may change of one argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Touch {
    Nothing,
    /// The variable that it points at.
    Place,
    /// Which items it has, but not those items' own contents.
    Items,
    /// All that it leads to.
    Everything,
}

/// The declared type of each argument, `this` first, with what the call may change of it.
pub(super) fn touches(callee: &Callee) -> Vec<(Type, Touch)> {
    let this = callee.signature.has_this.then(|| (callee.owner.clone(), touch_of_this(callee)));
    let leaves_them = leaves_arguments(callee);
    let others = callee.parameters().into_iter().map(|ty| match ty {
        Type::Reference(_) if leaves_them => (ty, Touch::Place),
        _ if leaves_them => (ty, Touch::Nothing),
        _ => (ty, Touch::Everything),
    });
    this.into_iter().chain(others).collect()
}

fn touch_of_this(callee: &Callee) -> Touch {
    let path = callee.owner.library_path();
    match callee.signature.result {
        _ if only_reads(callee) || path == library::STRING => Touch::Nothing,
        _ if is_collection(callee) || is_text_builder(path) => Touch::Items,
        // Of these structs' methods, those that return something leave the struct alone.
        Some(_) if library::is_struct(path) => Touch::Nothing,
        None if library::is_struct(path) => Touch::Place,
        _ => Touch::Everything,
    }
}

fn is_collection(callee: &Callee) -> bool {
    matches!(callee.owner, Type::Array(..)) || callee.owner.library_path().starts_with("System.Collections.")
}

fn is_text_builder(path: &str) -> bool {
    path.starts_with("System.Text.StringBuilder") || path.ends_with("InterpolatedStringHandler")
}

fn only_reads(callee: &Callee) -> bool {
    const ANYWHERE: &[&str] = &["ToString", "GetHashCode", "Equals", "CompareTo", "Compare", "Contains", "GetType"];
    const OF_COLLECTIONS: &[&str] = &[
        "AsReadOnly",
        "BinarySearch",
        "Clone",
        "Contains",
        "ConvertAll",
        "Exists",
        "Find",
        "ForEach",
        "Get",
        "IndexOf",
        "LastIndexOf",
        "To",
        "TrueForAll",
        "TryGetValue",
    ];
    let (path, name) = (callee.owner.library_path(), callee.name.as_str());
    match callee.signature.result {
        // What it points at may be changed through it.
        Some(Type::Reference(_)) => false,
        _ if is_missing(callee) => false,
        _ if name.starts_with("get_") || ANYWHERE.contains(&name) || path == "System.IDisposable" => true,
        _ if is_collection(callee) || path == "System.Array" => {
            !name.contains("Add") && OF_COLLECTIONS.iter().any(|start| name.starts_with(start))
        }
        _ => path == OBJECT || is_delegate(&callee.owner),
    }
}

fn leaves_arguments(callee: &Callee) -> bool {
    const FAMILIES: &[&str] = &[
        "System.Console",
        "System.Diagnostics.",
        "System.HashCode",
        "System.Lazy`",
        "System.Linq.",
        "System.Nullable`",
        "System.String",
        "System.Tuple",
        "System.ValueTuple",
        "System.WeakReference",
    ];
    let path = callee.owner.library_path();
    // A `Collection<T>` changes the list that it is made with, and so do static helpers such as `TryAdd`.
    let wraps = path == COLLECTION && callee.name == ".ctor";
    !callee.name.contains("CopyTo")
        && (only_reads(callee)
            || is_collection(callee) && callee.signature.has_this && !wraps
            || is_text_builder(path)
            || only_keeps(callee) && callee.name != ".ctor"
            || path.ends_with("Exception")
            || FAMILIES.iter().any(|start| path.starts_with(start)))
}

/// Whether it keeps a delegate for later, and calls nothing now.
pub(super) fn only_keeps(callee: &Callee) -> bool {
    let (path, name) = (callee.owner.library_path(), callee.name.as_str());
    let is_accessor = ["add_", "remove_"].iter().any(|start| name.starts_with(start));
    is_accessor || matches!((path, name), ("System.Lazy`1", ".ctor") | ("System.Delegate", "Combine" | "Remove"))
}

/// Whether it makes a span or a reference out of a reference, through which later calls may write.
pub(super) fn keeps_address(callee: &Callee) -> bool {
    let points = |ty: &Type| matches!(ty, Type::Reference(_)) || ty.library_path() == "System.Span`1";
    let made = if callee.name == ".ctor" { Some(&callee.owner) } else { callee.signature.result.as_ref() };
    made.is_some_and(points) && callee.signature.parameters.iter().any(|ty| matches!(ty, Type::Reference(_)))
}

/// Whether it finds the game's members by itself, and so may run or set any of them.
pub(super) fn reflects(callee: &Callee) -> bool {
    let (path, name) = (callee.owner.library_path(), callee.name.as_str());
    match path {
        // With no factory it calls the constructor of its type, which matters if that is not a library's.
        "System.Lazy`1" => {
            name == ".ctor"
                && !callee.signature.parameters.iter().any(is_delegate)
                && callee.owner.arguments().iter().any(|made| made.library_path().is_empty())
        }
        _ if path.starts_with("System.Reflection.") && ["Invoke", "GetValue", "SetValue"].contains(&name) => true,
        _ => {
            ["CreateInstance", "CreateDelegate", "InvokeMember", "RunClassConstructor", "Compile"].contains(&name)
                && path != "System.Array"
                || name.starts_with("Deserialize")
        }
    }
}

/// Whether it may call a protected method that a subclass overrides, as `Collection<T>.Remove` does.
pub(super) fn calls_hooks(callee: &Callee) -> bool {
    let path = callee.owner.library_path();
    let has_none = [LIST, DICTIONARY, HASH_SET].contains(&path) || is_text_builder(path) || library::is_struct(path);
    callee.signature.has_this && callee.name != ".ctor" && !has_none && !only_reads(callee)
}

/// Writing a log does not throw.
pub(super) fn is_log(callee: &Callee) -> bool {
    ["System.Console", "System.Diagnostics.Debug"].contains(&callee.owner.library_path())
}

pub(super) fn is_missing(callee: &Callee) -> bool {
    matches!(&callee.owner, Type::Named(named) if matches!(named.origin, Origin::Missing(_)))
}

/// Whether changing its result changes nothing else.
pub(super) fn gives_new_object(callee: &Callee) -> bool {
    // Making a span counts as the change, so writing through it need not.
    callee.owner.library_path() == "System.Span`1" && callee.name == "get_Item"
        || ["GetEnumerator", "ToList", "ToArray", "ToDictionary", "ToHashSet", "Split"].contains(&callee.name.as_str())
}

pub(super) fn is_delegate(ty: &Type) -> bool {
    const ENDS: &[&str] =
        &["Action", "Func", "Predicate", "Comparison", "Converter", "Handler", "Callback", "Delegate", "Evaluator"];
    let name = ty.library_path().split('`').next().unwrap_or_default();
    !is_text_builder(name) && ENDS.iter().any(|end| name.ends_with(end))
}

/// The libraries' classes whose contents the machine keeps, and those that may stand for one.
pub(super) fn has_known_contents(path: &str) -> bool {
    [OBJECT, LIST, DICTIONARY, HASH_SET, COLLECTION, EXTERNAL, "System.Array", "System.Text.StringBuilder"]
        .contains(&path)
        || matches!(path.strip_prefix(XNA), Some("Curve" | "CurveKeyCollection" | "BoundingFrustum"))
}
