//! Methods that reach what C# keeps from other assemblies: what is not public, and `readonly`, `init` and `required`.

use super::model::Access;
use crate::csharp::{Code, Type, string};

/// One method. Its call is the same on every version of .NET.
pub(super) struct Accessor<'a> {
    pub(super) method: String,
    /// For the field or the method that it needs beside it.
    pub(super) helper: String,
    pub(super) owner: &'a Type,
    pub(super) is_of_struct: bool,
    /// The member's name, type and access. `None` is the constructor.
    pub(super) member: Option<(&'a str, &'a Type, &'a Access)>,
}

const COMPILER: &str = "global::System.Runtime.CompilerServices";
const REFLECTION: &str = "global::System.Reflection";

pub(super) fn write(code: &mut Code, accessors: &[Accessor]) {
    if accessors.is_empty() {
        return;
    }
    code.gap();
    let flags =
        ["Instance", "Public", "NonPublic", "DeclaredOnly"].map(|flag| format!("{REFLECTION}.BindingFlags.{flag}"));
    code.line(format_args!("private const {REFLECTION}.BindingFlags Own ="));
    code.line(format_args!("    {} | {} |", flags[0], flags[1]));
    code.line(format_args!("    {} | {};", flags[2], flags[3]));

    let (generic, plain): (Vec<_>, Vec<_>) = accessors.iter().partition(|it| it.owner.code.contains('<'));
    if !plain.is_empty() {
        code.gap();
        code.line("#if NET8_0_OR_GREATER");
        plain.iter().for_each(|accessor| accessor.write_direct(code));
        code.line("#else");
        plain.iter().for_each(|accessor| accessor.write_reflected(code));
        code.line("#endif");
    }
    if !generic.is_empty() {
        code.gap();
        code.line("// UnsafeAccessor does not reach into generic types on .NET 8.");
        generic.iter().for_each(|accessor| accessor.write_reflected(code));
    }
}

impl Accessor<'_> {
    fn owner_parameter(&self) -> String {
        format!("{}{} owner", if self.is_of_struct { "ref " } else { "" }, self.owner)
    }

    fn signature(&self) -> String {
        let (method, owner) = (&self.method, self.owner_parameter());
        match self.member {
            None => format!("{} {method}()", self.owner),
            Some((_, ty, Access::Getter(_))) => format!("{ty} {method}({owner})"),
            Some((_, ty, _)) => format!("void {method}({owner}, {ty} value)"),
        }
    }

    fn write_direct(&self, code: &mut Code) {
        let (kind, name) = match self.member {
            None => ("Constructor", None),
            Some((name, _, Access::Field)) => ("Field", Some(name)),
            Some((_, _, Access::Getter(name) | Access::Setter(name))) => ("Method", Some(name.as_str())),
        };
        let name = name.map(|name| format!(", Name = {}", string(name))).unwrap_or_default();
        code.gap();
        code.line(format_args!("[{COMPILER}.UnsafeAccessor({COMPILER}.UnsafeAccessorKind.{kind}{name})]"));
        if let Some((_, ty, Access::Field)) = self.member {
            let (helper, by_ref) = (&self.helper, if self.is_of_struct { "ref " } else { "" });
            code.line(format_args!("private static extern ref {ty} {helper}({});", self.owner_parameter()));
            code.line(format_args!("private static {} => {helper}({by_ref}owner) = value;", self.signature()));
        } else {
            code.line(format_args!("private static extern {};", self.signature()));
        }
    }

    /// Trimmers follow a look-up whose type and name are constants.
    fn write_reflected(&self, code: &mut Code) {
        let Self { helper, owner, .. } = self;
        let (kind, arguments) = match self.member {
            None => ("Constructor", "Own, null, global::System.Type.EmptyTypes, null".to_owned()),
            Some((name, _, Access::Field)) => ("Field", format!("{}, Own", string(name))),
            Some((_, _, Access::Getter(name) | Access::Setter(name))) => ("Method", format!("{}, Own", string(name))),
        };
        code.gap();
        code.line(format_args!(
            "private static readonly {REFLECTION}.{kind}Info {helper} = typeof({owner}).Get{kind}({arguments});"
        ));
        code.block(format_args!("private static {}", self.signature()), |code| {
            let set = |target: &str| match self.member {
                Some((_, _, Access::Field)) => format!("{helper}.SetValue({target}, value);"),
                _ => format!("{helper}.Invoke({target}, new object[] {{ value }});"),
            };
            match self.member {
                None => code.line(format_args!("return ({owner}){helper}.Invoke(null);")),
                Some((_, ty, Access::Getter(_))) => {
                    code.line(format_args!("return ({ty}){helper}.Invoke(owner, null);"))
                }
                Some(_) if self.is_of_struct => {
                    code.line("object boxed = owner;");
                    code.line(set("boxed"));
                    code.line(format_args!("owner = ({owner})boxed;"));
                }
                Some(_) => code.line(set("owner")),
            }
        });
    }
}
