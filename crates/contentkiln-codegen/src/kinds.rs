//! The C# of levels and terrain in the package `ContentKiln.MonoGame`, and the test that it is current.
//!
//! Names and types are the Rust types'. A layout is code, so the order of its members is stated here.
//! `UPDATE_SNAPSHOTS=1` writes the file.

mod flat;
mod skeletal;

use contentkiln::assets::{Level, Terrain};
use contentkiln::schema::{Kind, Schema, TypeRef};

use crate::ReaderClass;
use crate::csharp::{Code, Type};
use crate::readers::model::{Access, Body, Creation, Member, Object, Place, Readers};
use crate::readers::stock;
use crate::readers::write::{self, Registration, Style};

struct Layout {
    name: &'static str,
    summary: &'static str,
    /// In the file's order. None has a tag.
    stored: &'static [&'static str],
    /// The members that the statements set.
    others: &'static [&'static str],
    before: &'static [&'static str],
    after: &'static [&'static str],
}

const PLAIN: Layout = Layout { name: "", summary: "", stored: &[], others: &[], before: &[], after: &[] };

/// These only let Rust write a file back as it was.
const RUST_ONLY: &[&str] = &["reader", "lacks_static_flags"];

const VERSION_CHECK: &[&str] = &[
    "if (input.ReadByte() != 1)",
    "{",
    r#"    throw new ContentLoadException(input.AssetName + " was built by another version of ContentKiln.");"#,
    "}",
];

const LAYOUTS: &[Layout] = &[
    Layout {
        name: "Level",
        summary: "A level of a 2D physics game. Its textures are assets in its folder.",
        stored: &["height", "width", "polygons", "rectangles", "instances", "textures"],
        after: &[
            "// Older files end before these flags.",
            "value.Polygons.ForEach(body => body.IsStatic = input.BaseStream.ReadByte() == 1);",
            "value.Rectangles.ForEach(body => body.IsStatic = input.BaseStream.ReadByte() == 1);",
        ],
        ..PLAIN
    },
    Layout {
        name: "LevelPolygon",
        summary: "A body with any outline.",
        stored: &["mass", "vertices"],
        others: &["is_static"],
        ..PLAIN
    },
    Layout {
        name: "LevelRectangle",
        summary: "A body whose sides follow the axes.",
        stored: &["mass", "position", "height", "width"],
        others: &["is_static"],
        ..PLAIN
    },
    Layout {
        name: "TextureInstance",
        summary: "One of a level's textures, placed in it.",
        stored: &["name", "position", "height", "width"],
        ..PLAIN
    },
    Layout {
        name: "Terrain",
        summary: "A heightmap. Its samples are row by row, and 65535 stands for the height scale.",
        stored: &["columns", "spacing", "height_scale", "chunk_size", "samples"],
        before: VERSION_CHECK,
        ..PLAIN
    },
];

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

struct Generator {
    schema: Schema,
    namespace: String,
    classes: Code,
    readers: Readers,
}

impl Generator {
    /// Declares `ty` and plans its reader.
    fn add(&mut self, ty: TypeRef) -> Type {
        let name = self.schema.name(ty).clone();
        let (made, body) = match self.schema.kind(ty).clone() {
            Kind::Primitive(primitive) => stock::reader(primitive.name()).unwrap(),
            Kind::List(item) => {
                let item = self.add(item);
                (Type::instance(&name.path, vec![item.clone()]), Body::List(Place::new(item, true)))
            }
            _ => self.class(ty, LAYOUTS.iter().find(|it| name.path.rsplit('.').next() == Some(it.name)).unwrap()),
        };
        self.readers.add(made.clone(), body, self.schema.get(ty).reader.clone());
        made
    }

    fn class(&mut self, ty: TypeRef, layout: &Layout) -> (Type, Body) {
        let mut members = self.schema.members(ty).to_vec();
        members.retain(|member| !RUST_ONLY.contains(&member.name.as_str()));
        let fields: Vec<_> = members.iter().map(|member| (member.name.as_str(), self.add(member.ty))).collect();
        assert_eq!(fields.len(), layout.stored.len() + layout.others.len(), "the members of {}", layout.name);
        self.classes.summary(layout.summary);
        self.classes.block(format_args!("public partial class {}", layout.name), |code| {
            for (name, ty) in &fields {
                code.line(format_args!("public {ty} {};", pascal_case(name)));
            }
        });
        let member = |name: &&str| {
            let (_, ty) = fields.iter().find(|(own, _)| own == name).unwrap();
            Member {
                name: pascal_case(name),
                place: Place::new(ty.clone(), true),
                access: Access::Field,
                is_exposed: true,
            }
        };
        let object = Object::new(false, Creation::Constructor, None, layout.stored.iter().map(member).collect());
        let made = Type::instance(&format!("{}.{}", self.namespace, layout.name), Vec::new());
        (made, Body::Object(Object { before: layout.before, after: layout.after, ..object }))
    }
}

#[test]
fn the_package_has_the_current_types() {
    let (schema, namespace, readers) = Default::default();
    let mut generator = Generator { schema, namespace, classes: Code::file("classes"), readers };
    generator.classes.line("#pragma warning disable 1591");
    for kind in [generator.schema.of::<Level>(), generator.schema.of::<Terrain>()] {
        generator.namespace = generator.schema.name(kind).namespace().to_owned();
        generator.classes.gap();
        generator.classes.open(format_args!("namespace {}", generator.namespace));
        generator.classes.line("using global::System.Collections.Generic;");
        generator.add(kind);
        generator.classes.close();
    }
    let Generator { classes: mut code, readers, .. } = generator;
    let style = Style { registration: Registration::LookUp, visibility: "public" };
    write::class(&mut code, &readers, &ReaderClass::new("ContentKiln", "LevelReaders"), style).unwrap();
    assert_is_current("Levels.cs", code);
}

fn assert_is_current(file: &str, code: Code) {
    let path = test_support::repository("dotnet/ContentKiln.MonoGame/Generated").join(file);
    let text = code.finish();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        test_support::write(&path, &text);
    }
    let committed = String::from_utf8(test_support::read(&path)).unwrap();
    assert!(committed.lines().eq(text.lines()), "{} is stale; run this test with UPDATE_SNAPSHOTS=1", path.display());
}
