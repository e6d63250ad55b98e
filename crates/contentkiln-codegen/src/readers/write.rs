//! The class of readers as C#. Its syntax is that of C# 5, which games from XNA's time are still compiled as.

use std::collections::HashMap;

use contentkiln::{Error, Result};

use super::accessors::{self, Accessor};
use super::model::{Access, Body, Creation, Framing, Member, Object, Place, Reader, Readers};
use super::{ReaderClass, stock};
use crate::csharp::{Code, Names, Type, comment_text, identifier, namespace, string};

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) registration: Registration,
    pub(crate) visibility: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Registration {
    /// MonoGame's method is public. A call also keeps its readers from compiling for FNA, which reads other members.
    Call,
    /// FNA's is internal.
    LookUp,
}

/// The methods that a file has only if it calls them.
const HELPERS: [(&str, &str); 5] = [
    ("HasValue", include_str!("templates/HasValue.cs.txt")),
    ("ReadText", include_str!("templates/Text.cs.txt")),
    ("ReadBlock", include_str!("templates/Block.cs.txt")),
    ("ReadDateTime", include_str!("templates/DateTime.cs.txt")),
    ("AddDerived", include_str!("templates/DerivedReader.cs.txt")),
];

/// What a file's class declares, beside its helpers and its methods for each type.
const MEMBERS: [&str; 8] =
    ["Register", "Add", "AddFilling", "AddCreator", "Reader", "DerivedReader", "ReadValue", "ReadWithBase"];

fn reserved<'a>() -> impl Iterator<Item = &'a str> {
    MEMBERS.into_iter().chain(HELPERS.map(|(method, _)| method))
}

struct Writer<'a> {
    readers: &'a Readers,
    names: Names,
    methods: HashMap<&'a Type, String>,
    accessors: Vec<Accessor<'a>>,
    /// The accessors of the constructors that need one.
    constructors: HashMap<&'a Type, String>,
}

pub(crate) fn class(code: &mut Code, readers: &Readers, class: &ReaderClass, style: Style) -> Result<()> {
    let (space, name) = (&class.namespace, &class.name);
    if reserved().any(|member| member == name) {
        let error = Error::new(format!("the class cannot be called `{name}`, as one of its members is"));
        return Err(error.with_hint("choose another name with `--class`"));
    }
    let mut writer = Writer::new(readers, name);
    code.gap();
    code.block(format_args!("namespace {}", namespace(space)), |code| {
        code.line("using global::System.Collections.Generic;");
        code.line("using global::Microsoft.Xna.Framework.Content;");
        code.gap();
        for omission in &readers.omissions {
            code.line(format_args!("// {}.", comment_text(omission)));
        }
        code.summary("Reads content with no reflection.");
        code.block(format_args!("{} static class {}", style.visibility, identifier(name)), |code| {
            writer.register(code, class.registers_on_load);
            for (ty, reader) in &readers.generated {
                writer.method(code, ty, &reader.body);
            }
            accessors::write(code, &writer.accessors);
            for (method, template) in HELPERS {
                if code.contains(&format!("{method}(")) {
                    code.paste(template);
                }
            }
            code.paste(match style.registration {
                Registration::Call => include_str!("templates/Call.cs.txt"),
                Registration::LookUp => include_str!("templates/LookUp.cs.txt"),
            });
            code.paste(include_str!("templates/Reader.cs.txt"));
        });
    });
    Ok(())
}

impl<'a> Writer<'a> {
    fn new(readers: &'a Readers, class: &str) -> Self {
        let names = Names::without(reserved().chain([class]));
        let (methods, constructors) = Default::default();
        let mut writer = Self { readers, names, methods, accessors: Vec::new(), constructors };
        for (ty, Reader { body, .. }) in &readers.generated {
            if !matches!(body, Body::Value(_) | Body::External) {
                writer.methods.insert(ty, writer.names.claim(&format!("Read{}", ty.label)));
            }
            if let Body::Object(object @ Object { creation: Creation::HiddenConstructor, .. }) = body {
                let method = writer.accessor(ty, object, None);
                writer.constructors.insert(ty, method);
            }
        }
        writer
    }

    fn register(&self, code: &mut Code, on_load: bool) {
        code.summary("Makes every ContentManager use these readers. Call it before the first Load.");
        if on_load {
            code.line("#if NET5_0_OR_GREATER");
            code.line("[global::System.Runtime.CompilerServices.ModuleInitializer]");
            code.line("#endif");
        }
        code.block("public static void Register()", |code| {
            for (ty, Reader { names, body }) in self.readers.generated.iter().filter(|(_, it)| !it.names.is_empty()) {
                let lambda = |value: &str| format!("typeof({ty}), (input, existing) => {value}");
                let mut add = if can_fill(body) { "AddFilling" } else { "Add" };
                let arguments = match body {
                    Body::Object(Object { base: Some(base), is_base_optional: true, .. }) => {
                        add = "AddDerived";
                        format!("typeof({ty}), typeof({base}), {}", self.methods[ty])
                    }
                    Body::External => "null, (input, existing) => input.ReadExternalReference<object>()".to_owned(),
                    Body::Object(object) if object.is_value_type && object.creation != Creation::Zero => {
                        let (method, new) = (&self.methods[ty], self.new_value(ty));
                        lambda(&format!("{method}(input, existing == null ? {new} : ({ty})existing)"))
                    }
                    _ if takes_existing(body) => format!("typeof({ty}), {}", self.methods[ty]),
                    _ => lambda(&self.bare(ty, false)),
                };
                code.line(format_args!("{add}({arguments},"));
                for (position, name) in names.iter().enumerate() {
                    code.line(format_args!(
                        "    {}{}",
                        string(name),
                        if position + 1 < names.len() { "," } else { ");" }
                    ));
                }
            }
            for (name, ty) in &self.readers.hand_written {
                code.line(format_args!("AddCreator({}, () => new {ty}());", string(name)));
            }
        });
    }

    fn new_value(&self, ty: &Type) -> String {
        self.constructors.get(ty).map_or_else(|| format!("new {ty}()"), |method| format!("{method}()"))
    }

    /// Reads a value that has no tag. The reflective reader runs a struct's constructor for a member, but not for an item.
    fn bare(&self, ty: &Type, is_member: bool) -> String {
        let Some(Reader { body, .. }) = self.readers.generated.get(ty) else {
            return format!("input.ReadRawObject<{ty}>()");
        };
        let existing = match body {
            Body::Value(expression) => return expression.clone(),
            _ if takes_existing(body) => ", null".to_owned(),
            Body::Object(object) if object.creation != Creation::Zero && is_member => {
                format!(", {}", self.new_value(ty))
            }
            Body::Object(object) if object.creation != Creation::Zero => format!(", default({ty})"),
            _ => String::new(),
        };
        format!("{}(input{existing})", self.methods[ty])
    }

    fn read(&self, Place { ty, framing }: &Place, is_member: bool) -> String {
        match framing {
            Framing::Bare => self.bare(ty, is_member),
            Framing::External => format!("input.ReadExternalReference<{ty}>()"),
            Framing::Tagged | Framing::Shared => format!("input.ReadObject<{ty}>()"),
        }
    }

    fn method(&mut self, code: &mut Code, ty: &'a Type, body: &'a Body) {
        let Some(method) = self.methods.get(ty) else { return };
        let parameter = match body {
            _ if has_optional_base(body) => ", object existing, ContentTypeReader baseReader".to_owned(),
            _ if takes_existing(body) => ", object existing".to_owned(),
            Body::Object(object) if object.creation != Creation::Zero => format!(", {ty} value"),
            _ => String::new(),
        };
        code.gap();
        if matches!(body, Body::MultiArray(_)) {
            code.line("#if NET5_0_OR_GREATER");
            code.line(r#"[global::System.Diagnostics.CodeAnalysis.UnconditionalSuppressMessage("AOT", "IL3050", Justification = "Only arrays of one dimension need code of their own.")]"#);
            code.line("#endif");
        }
        code.open(format_args!("private static {ty} {method}(ContentReader input{parameter})"));
        let item = |place| self.read(place, false);
        let each = |code: &mut Code, new: String, statement: String| {
            code.line("int count = input.ReadInt32();");
            code.line(format_args!("var value = ({ty})existing ?? new {new};"));
            if matches!(body, Body::Dictionary(..)) {
                code.line("value.Clear();");
            }
            let is_block = matches!(body, Body::Array(place) if stock::is_stored_as_in_memory(&place.ty));
            if is_block {
                code.line("#if NET7_0_OR_GREATER");
                code.line("ReadBlock(input, value, count);");
                code.line("#else");
            }
            code.block("for (int i = 0; i < count; i++)", |code| code.line(statement));
            if is_block {
                code.line("#endif");
            }
        };
        match body {
            Body::Nullable(inner) => {
                code.line(format_args!("var value = input.ReadBoolean() ? {} : default({ty});", item(inner)))
            }
            Body::Array(place) => each(code, place.ty.array_with("count"), format!("value[i] = {};", item(place))),
            Body::List(place) => each(code, format!("{ty}(count)"), format!("value.Add({});", item(place))),
            Body::Dictionary(key, value) => {
                each(code, format!("{ty}(count)"), format!("value.Add({}, {});", item(key), item(value)));
            }
            Body::MultiArray(place) => multi_array(code, &place.ty, &item(place)),
            Body::Curve => curve(code),
            Body::Object(object) => self.object(code, ty, object),
            Body::Value(_) | Body::External => unreachable!("these have no method"),
        }
        code.line("return value;");
        code.close();
    }

    fn object(&mut self, code: &mut Code, ty: &'a Type, object: &'a Object) {
        match object.creation {
            Creation::Zero => code.line(format_args!("var value = default({ty});")),
            _ if object.is_value_type => {}
            Creation::Impossible => {
                let message = format!("{} is abstract, or has no constructor without parameters.", ty.label);
                code.line(format_args!("var value = ({ty})existing;"));
                code.block("if (value == null)", |code| {
                    code.line(format_args!("throw new ContentLoadException({});", string(&message)));
                });
            }
            _ => code.line(format_args!("var value = ({ty})existing ?? {};", self.new_value(ty))),
        }
        object.before.iter().for_each(|line| code.line(line));
        let is_plain = |base| {
            self.readers.generated.get(base).is_some_and(|it| takes_existing(&it.body) && !has_optional_base(&it.body))
        };
        match &object.base {
            Some(base) if object.is_base_optional => code.block("if (baseReader != null)", |code| {
                code.line(format_args!("input.ReadRawObject<{base}>(baseReader, value);"));
            }),
            Some(base) if is_plain(base) => code.line(format_args!("{}(input, value);", self.methods[base])),
            Some(base) => code.line(format_args!("input.ReadRawObject<{base}>(existingInstance: value);")),
            None => {}
        }
        for member in &object.members {
            let statement = self.member(ty, object, member);
            code.line(format_args!("{statement};"));
        }
        object.after.iter().for_each(|line| code.line(line));
    }

    fn member(&mut self, owner: &'a Type, object: &Object, member: &'a Member) -> String {
        let (ty, framing) = (&member.place.ty, member.place.framing);
        let has_setter = !matches!(member.access, Access::Getter(_));
        // With no setter, only what has a tag can be filled in. The rest is read and dropped.
        match framing {
            Framing::Bare if !has_setter => return format!("input.ReadRawObject<{ty}>()"),
            Framing::Shared if !has_setter => return "input.ReadSharedResource<object>(shared => { })".to_owned(),
            _ => {}
        }
        let accessor = (!member.is_exposed).then(|| self.accessor(owner, object, Some(member)));
        let target = if object.is_value_type { "ref value" } else { "value" };
        let named = format!("value.{}", identifier(&member.name));
        let set = |new: &str| match &accessor {
            Some(method) => format!("{method}({target}, {new})"),
            None => format!("{named} = {new}"),
        };
        match framing {
            _ if !has_setter => {
                let existing = accessor.as_ref().map_or_else(|| named.clone(), |method| format!("{method}({target})"));
                format!("input.ReadObject<{ty}>(existingInstance: {existing})")
            }
            Framing::Shared => format!("input.ReadSharedResource<{ty}>(shared => {})", set("shared")),
            Framing::Tagged if !object.has_externals && self.is_exact(ty) => {
                set(&format!("HasValue(input) ? {} : null", self.bare(ty, true)))
            }
            _ => set(&self.read(&member.place, true)),
        }
    }

    /// Whether a place of type `ty` can hold no other type, as with a string or an array of structs.
    fn is_exact(&self, ty: &Type) -> bool {
        match self.readers.generated.get(ty).map(|reader| &reader.body) {
            Some(Body::Array(item)) => item.framing == Framing::Bare,
            Some(_) => ty.code == "string",
            None => false,
        }
    }

    /// Notes that an accessor is needed, and gives its name.
    fn accessor(&mut self, owner: &'a Type, object: &Object, member: Option<&'a Member>) -> String {
        let wanted = match member {
            None => format!("New{}", owner.label),
            Some(Member { name, access: Access::Getter(_), .. }) => format!("Get{}_{name}", owner.label),
            Some(Member { name, .. }) => format!("Set{}_{name}", owner.label),
        };
        let method = self.names.claim(&wanted);
        self.accessors.push(Accessor {
            method: method.clone(),
            helper: self.names.claim(&format!("{wanted}_Target")),
            owner,
            is_of_struct: object.is_value_type,
            member: member.map(|member| (member.name.as_str(), &member.place.ty, &member.access)),
        });
        method
    }
}

/// Whether its method is given the object to fill, or null.
fn takes_existing(body: &Body) -> bool {
    match body {
        Body::Value(_) | Body::External | Body::Nullable(_) => false,
        Body::Object(object) => !object.is_value_type,
        _ => true,
    }
}

fn has_optional_base(body: &Body) -> bool {
    matches!(body, Body::Object(Object { is_base_optional: true, .. }))
}

/// Whether the reader that it stands in for says that it can fill an existing value.
fn can_fill(body: &Body) -> bool {
    match body {
        Body::Object(object) => !object.is_value_type,
        _ => matches!(body, Body::List(_) | Body::Dictionary(..)),
    }
}

fn multi_array(code: &mut Code, item: &Type, read: &str) {
    code.line("var lengths = new int[input.ReadInt32()];");
    code.block("for (int axis = 0; axis < lengths.Length; axis++)", |code| {
        code.line("lengths[axis] = input.ReadInt32();")
    });
    code.line(format_args!(
        "var value = (global::System.Array)existing ?? global::System.Array.CreateInstance(typeof({item}), lengths);"
    ));
    code.line("var index = new int[lengths.Length];");
    code.line("bool isDone = global::System.Array.IndexOf(lengths, 0) >= 0;");
    code.block("while (!isDone)", |code| {
        code.line(format_args!("value.SetValue({read}, index);"));
        code.line("// The first index runs fastest.");
        code.line("int axis = 0;");
        code.block("while (axis < index.Length && ++index[axis] == lengths[axis])", |code| {
            code.line("index[axis++] = 0;")
        });
        code.line("isDone = axis == index.Length;");
    });
}

fn curve(code: &mut Code) {
    const CURVE: &str = "global::Microsoft.Xna.Framework.Curve";
    code.line(format_args!("var value = ({CURVE})existing ?? new {CURVE}();"));
    for side in ["Pre", "Post"] {
        code.line(format_args!("value.{side}Loop = ({CURVE}LoopType)input.ReadInt32();"));
    }
    code.block("for (int left = input.ReadInt32(); left > 0; left--)", |code| {
        let numbers = ["input.ReadSingle()"; 4].join(", ");
        code.line(format_args!("value.Keys.Add(new {CURVE}Key({numbers}, ({CURVE}Continuity)input.ReadInt32()));"));
    });
}
