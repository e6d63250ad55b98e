//! Sprite sheets and tile maps. Their layouts are their members in order with no tags, so the schema says all of it.

use std::collections::HashMap;

use contentkiln::assets::{SpriteSheet, Texture2D, TileMap};
use contentkiln::schema::{Kind, Primitive, Schema, TypeRef};

use super::{assert_is_current, pascal_case};
use crate::ReaderClass;
use crate::csharp::{Code, Type};
use crate::readers::model::{Access, Body, Creation, Framing, Member, Object, Place, Readers};
use crate::readers::stock;
use crate::readers::write::{self, Registration, Style};

const VERSION_CHECK: &[&str] = &[
    "if (input.ReadByte() != 1)",
    "{",
    r#"    throw new ContentLoadException(input.AssetName + " was built by another version of ContentKiln.");"#,
    "}",
];
/// The one enum with data is `object` in C#, and the package reads it by hand.
const PROPERTY_VALUE: &str = "MapProperty.ReadValue(input, () => ReadListOfMapProperty(input, null))";

struct Generator<'a> {
    schema: &'a Schema,
    root: TypeRef,
    classes: Code,
    declared: HashMap<TypeRef, Type>,
    readers: Readers,
}

impl Generator<'_> {
    /// Declares `ty` and plans its reader.
    fn place(&mut self, ty: TypeRef) -> Place {
        let name = self.schema.name(ty).clone();
        let (made, body) = match self.schema.kind(ty).clone() {
            _ if let Some(declared) = self.declared.get(&ty) => return Place::new(declared.clone(), true),
            _ if ty == self.schema.of::<Texture2D>() => return Place::new(Type::named(&name), false),
            Kind::External(target) => return Place { framing: Framing::External, ..self.place(target) },
            // C# indexes with `int`, which has the same bytes.
            Kind::Primitive(Primitive::UInt32) => stock::reader("Int32").unwrap(),
            Kind::Primitive(primitive) => stock::reader(primitive.name()).unwrap(),
            Kind::List(item) => {
                let item = self.place(item);
                (Type::instance(&name.path, vec![item.ty.clone()]), Body::List(item))
            }
            Kind::Nullable(inner) => {
                let inner = self.place(inner);
                (Type::instance(&name.path, vec![inner.ty.clone()]), Body::Nullable(inner))
            }
            Kind::Choice(_) => (Type::object(), Body::Value(PROPERTY_VALUE.into())),
            Kind::Enum(named) => {
                let (short, made) = self.declare(ty);
                self.classes.gap();
                self.classes.block(format_args!("public enum {short} : byte"), |code| {
                    named
                        .variants
                        .iter()
                        .for_each(|(variant, number)| code.line(format_args!("{variant} = {number},")));
                });
                (made.clone(), stock::enumeration(&made, named.underlying))
            }
            _ => self.class(ty),
        };
        self.readers.add(made.clone(), body, self.schema.get(ty).reader.clone());
        Place::new(made, true)
    }

    /// Gives its name, and its type in the root's namespace.
    fn declare(&mut self, ty: TypeRef) -> (String, Type) {
        let short = self.schema.name(ty).path.rsplit('.').next().unwrap().to_owned();
        let made = Type::instance(&format!("{}.{short}", self.schema.name(self.root).namespace()), Vec::new());
        self.declared.insert(ty, made.clone());
        (short, made)
    }

    fn class(&mut self, ty: TypeRef) -> (Type, Body) {
        let (short, made) = self.declare(ty);
        let mut members = Vec::new();
        for member in self.schema.members(ty).to_vec() {
            let (name, place) = (pascal_case(&member.name), self.place(member.ty));
            members.push(Member { name, place, access: Access::Field, is_exposed: true });
        }
        let is_struct = self.schema.get(ty).is_value_type;
        let (keyword, creation) = if is_struct { ("struct", Creation::Zero) } else { ("class", Creation::Constructor) };
        self.classes.gap();
        self.classes.block(format_args!("public partial {keyword} {short}"), |code| {
            members.iter().for_each(|member| code.line(format_args!("public {} {};", member.place.ty, member.name)));
        });
        let before = if ty == self.root { VERSION_CHECK } else { &[] };
        (made, Body::Object(Object { before, ..Object::new(is_struct, creation, None, members) }))
    }
}

#[test]
fn the_package_has_the_current_types() {
    let schema = Schema::default();
    for root in [schema.of::<SpriteSheet>(), schema.of::<TileMap>()] {
        let name = schema.name(root).clone();
        let (namespace, short) = name.path.rsplit_once('.').unwrap();
        let (declared, readers) = Default::default();
        let mut generator = Generator { schema: &schema, root, classes: Code::file("classes"), declared, readers };
        generator.classes.line("// The Rust types of the same names in `contentkiln::assets` describe each member.");
        generator.classes.line("#pragma warning disable 1591");
        generator.classes.gap();
        generator.classes.open(format_args!("namespace {namespace}"));
        generator.classes.line("using global::System.Collections.Generic;");
        generator.place(root);
        generator.classes.close();
        let class = ReaderClass::new(namespace, format!("{short}Readers"));
        let style = Style { registration: Registration::LookUp, visibility: "public" };
        write::class(&mut generator.classes, &generator.readers, &class, style).unwrap();
        assert_is_current(&format!("{short}s.cs"), generator.classes);
    }
}
