//! The C# of animated models. Their members are stored in the order in which Rust declares them.

use contentkiln::assets::{AnimatedModel, Model};
use contentkiln::schema::{Kind, Primitive, Schema, TypeRef};

use super::{VERSION_CHECK, assert_is_current, pascal_case};
use crate::ReaderClass;
use crate::csharp::{Code, Type};
use crate::readers::model::{Access, Body, Creation, Member, Object, Place, Readers};
use crate::readers::stock;
use crate::readers::write::{self, Registration, Style};

const NAMESPACE: &str = "ContentKiln.Skeletal";
/// Poses are arrays of this.
const STRUCT: &str = "BoneTransform";

const SUMMARIES: &[(&str, &str)] = &[
    ("AnimatedModel", "Meshes that follow a skeleton, and the clips that move it. Each mesh has a skin."),
    ("AnimationClip", "One movement of a skeleton, such as a walk. Its duration is in seconds."),
    ("Bone", "A place in a skeleton. Its parent comes before it."),
    ("BoneProperty", "A member of a BoneTransform."),
    ("BoneTransform", "Where a bone is, relative to its parent."),
    ("Interpolation", "How a track gets from one key to the next."),
    ("Joint", "The tie between a mesh and a bone."),
    ("Skeleton", "A tree of bones."),
    ("Skin", "The joints that the blend indices of one mesh count."),
    ("Track", "The keys of one property of one bone. A cubic key has three values: slope, value and slope."),
];

struct Generator {
    schema: Schema,
    classes: Code,
    readers: Readers,
}

impl Generator {
    /// Declares `ty`, which no other member may have unless it is built in, and plans its reader.
    fn add(&mut self, ty: TypeRef) -> Place {
        let name = self.schema.name(ty).clone();
        if ty == self.schema.of::<Model>() {
            return Place::new(Type::named(&name), false);
        }
        let (made, body) = match self.schema.kind(ty).clone() {
            Kind::Primitive(primitive) => stock::reader(primitive.name()).unwrap(),
            Kind::List(item) => {
                let item = self.add(item);
                (Type::instance(&name.path, vec![item.ty.clone()]), Body::List(item))
            }
            Kind::Nullable(inner) => {
                let inner = self.add(inner);
                (Type::instance(&name.path, vec![inner.ty.clone()]), Body::Nullable(inner))
            }
            Kind::Enum(named) => {
                self.open("enum", &name.path);
                named.variants.iter().for_each(|(name, number)| self.classes.line(format_args!("{name} = {number},")));
                self.classes.close();
                (Type::named(&name), stock::enumeration(&Type::named(&name), Primitive::Int32))
            }
            _ => (Type::named(&name), self.class(ty, &name.path)),
        };
        self.readers.add(made.clone(), body, self.schema.get(ty).reader.clone());
        Place::new(made, true)
    }

    fn class(&mut self, ty: TypeRef, path: &str) -> Body {
        let mut members = Vec::new();
        for member in self.schema.members(ty).to_vec() {
            let (name, place) = (pascal_case(&member.name), self.add(member.ty));
            members.push(Member { name, place, access: Access::Field, is_exposed: true });
        }
        let is_struct = path.ends_with(STRUCT);
        self.open(if is_struct { "partial struct" } else { "partial class" }, path);
        for Member { name, place, .. } in &members {
            self.classes.line(format_args!("public {} {name};", place.ty));
        }
        self.classes.close();
        let creation = if is_struct { Creation::Zero } else { Creation::Constructor };
        let before = if ty == self.schema.of::<AnimatedModel>() { VERSION_CHECK } else { &[] };
        Body::Object(Object { before, ..Object::new(is_struct, creation, None, members) })
    }

    fn open(&mut self, keywords: &str, path: &str) {
        let (name, summary) = SUMMARIES.iter().find(|(name, _)| path == format!("{NAMESPACE}.{name}")).unwrap();
        self.classes.summary(summary);
        self.classes.open(format_args!("public {keywords} {name}"));
    }
}

#[test]
fn the_package_has_the_current_types() {
    let mut generator =
        Generator { schema: Schema::default(), classes: Code::file("classes"), readers: Readers::default() };
    generator.classes.line("#pragma warning disable 1591");
    generator.classes.gap();
    generator.classes.open(format_args!("namespace {NAMESPACE}"));
    generator.classes.line("using global::System.Collections.Generic;");
    generator.add(generator.schema.of::<AnimatedModel>());
    generator.classes.close();

    let Generator { classes: mut code, readers, .. } = generator;
    let style = Style { registration: Registration::LookUp, visibility: "public" };
    write::class(&mut code, &readers, &ReaderClass::new(NAMESPACE, "AnimationReaders"), style).unwrap();
    assert_is_current("Skeletal.cs", code);
}
