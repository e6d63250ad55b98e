//! The types that .NET and XNA supply.

use super::name::{CORE_LIBRARY, FRAMEWORK, LIST};
use super::{Choice, Class, Key, Kind, Primitive, Schema, TypeDef, TypeName, TypeRef};
use crate::math::{BoundingBox, BoundingFrustum, BoundingSphere, Curve, CurveContinuity, CurveLoopType, Ray};

const OBJECT: &str = "System.Object";
const DICTIONARY: &str = "System.Collections.Generic.Dictionary`2";
const NULLABLE: &str = "System.Nullable`1";
const EXTERNAL: &str = "Microsoft.Xna.Framework.Content.Pipeline.ExternalReference`1";
/// Shows in a file only inside a collection, which C# cannot read, so it fails by name there.
const SHARED: &str = "ContentKiln.Shared`1";

pub(crate) const XNA: &str = "Microsoft.Xna.Framework.";
const PIPELINE: &str = "Microsoft.Xna.Framework.Content.Pipeline.";

/// What an external reference may point at: the pipeline's name, the game's, and the reader's.
const PIPELINE_TYPES: &[(&str, &str, &str)] = &[
    ("Graphics.Texture2DContent", "Graphics.Texture2D", "Texture2DReader"),
    ("Graphics.TextureCubeContent", "Graphics.TextureCube", "TextureCubeReader"),
    ("Graphics.Texture3DContent", "Graphics.Texture3D", "Texture3DReader"),
    ("Graphics.TextureContent", "Graphics.Texture", "TextureReader"),
    ("Graphics.SpriteFontContent", "Graphics.SpriteFont", "SpriteFontReader"),
    ("Processors.ModelContent", "Graphics.Model", "ModelReader"),
    ("Processors.CompiledEffectContent", "Graphics.Effect", "EffectReader"),
    ("Processors.SoundEffectContent", "Audio.SoundEffect", "SoundEffectReader"),
    ("Processors.SongContent", "Media.Song", "SongReader"),
    ("VideoContent", "Media.Video", "VideoReader"),
];

/// The name that MGCB knows a stock asset by, such as `Texture2DContent` for `Texture2D`.
pub(crate) fn pipeline_name(runtime: &TypeName) -> Option<String> {
    let runtime = runtime.path.strip_prefix(XNA)?;
    let (pipeline, ..) = PIPELINE_TYPES.iter().find(|(_, name, _)| *name == runtime)?;
    Some(format!("{PIPELINE}{pipeline}"))
}

impl Schema {
    /// A built-in type.
    pub fn primitive(&self, primitive: Primitive) -> TypeRef {
        self.intern(Key::Primitive(primitive), || primitive.type_name(), || TypeDef::new(Kind::Primitive(primitive)))
    }

    /// `object`, which may hold anything.
    pub fn object(&self) -> TypeRef {
        self.instance(OBJECT, CORE_LIBRARY, &[], Kind::Class(Class::default()))
    }

    pub(crate) fn is_object(&self, ty: TypeRef) -> bool {
        self.name(ty).path == OBJECT && ty == self.object()
    }

    /// `T[]`, or with a higher `rank`, `T[,]` and up.
    pub fn array(&self, item: TypeRef, rank: u8) -> TypeRef {
        let kind = if rank == 1 { Kind::Array(item) } else { Kind::MultiArray(item) };
        let key = Key::Instance(format!("[{rank}]"), vec![item]);
        self.intern(key, || self.name(item).clone().array(rank), || TypeDef::new(kind))
    }

    /// `List<T>`.
    pub fn list(&self, item: TypeRef) -> TypeRef {
        self.instance(LIST, CORE_LIBRARY, &[item], Kind::List(item))
    }

    /// `Dictionary<K, V>`.
    pub fn dictionary(&self, key: TypeRef, value: TypeRef) -> TypeRef {
        self.instance(DICTIONARY, CORE_LIBRARY, &[key, value], Kind::Dictionary(key, value))
    }

    /// `T?` of a value type.
    pub fn nullable(&self, inner: TypeRef) -> TypeRef {
        self.instance(NULLABLE, CORE_LIBRARY, &[inner], Kind::Nullable(inner))
    }

    /// The type of a member marked `SharedResource`.
    pub fn shared(&self, target: TypeRef) -> TypeRef {
        self.instance(SHARED, "ContentKiln", &[target], Kind::Shared(target))
    }

    /// `ExternalReference<T>`.
    pub fn external(&self, target: TypeRef) -> TypeRef {
        self.instance(EXTERNAL, "MonoGame.Framework.Content.Pipeline", &[target], Kind::External(target))
    }

    /// The Rust type `T`, whose values are one of `variants` in a place that C# declares as `declared`.
    ///
    /// # Panics
    /// If two variants have one name, since a value of the second would come back as the first.
    #[doc(hidden)]
    pub fn choice<T: 'static>(
        &self,
        declared: impl Fn() -> TypeRef,
        variants: impl FnOnce() -> Vec<TypeRef>,
    ) -> TypeRef {
        let define = || {
            let choice = Choice { declared: declared(), variants: variants() };
            self.assert_distinct(&choice.variants, std::any::type_name::<T>());
            TypeDef::new(Kind::Choice(choice))
        };
        self.define_rust::<T>(|| self.name(declared()).clone(), define)
    }

    fn assert_distinct(&self, variants: &[TypeRef], owner: &str) {
        let mut names: Vec<_> = variants.iter().map(|&ty| self.name(ty).to_string()).collect();
        names.sort_unstable();
        if let Some([name, _]) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            panic!("two variants of `{owner}` are stored as `{name}`; put one in a struct with a name of its own");
        }
    }

    fn instance(&self, path: &str, assembly: &str, arguments: &[TypeRef], kind: Kind) -> TypeRef {
        let name = || {
            let arguments = arguments.iter().map(|&argument| self.name(argument).clone()).collect();
            TypeName::new(path, Some(assembly)).with_arguments(arguments)
        };
        self.intern(Key::Instance(path.to_owned(), arguments.to_vec()), name, || TypeDef::new(kind))
    }

    /// The built-in generic type called `name`, with its arguments already resolved.
    pub(super) fn builtin_generic(&self, name: &TypeName, arguments: &[TypeRef]) -> Option<TypeRef> {
        let is = |path| name.has_path_of(&TypeName::new(path, None));
        match *arguments {
            [item] if is(LIST) => Some(self.list(item)),
            [key, value] if is(DICTIONARY) => Some(self.dictionary(key, value)),
            [inner] if is(NULLABLE) => Some(self.nullable(inner)),
            [target] if is(EXTERNAL) => Some(self.external(target)),
            [target] if name.path == SHARED => Some(self.shared(target)),
            _ => None,
        }
    }

    /// Every built-in type that is not generic.
    pub(super) fn builtin_types(&self) -> impl Iterator<Item = TypeRef> {
        let described: [fn(&Self) -> TypeRef; 10] = [
            Self::object,
            Self::of::<Curve>,
            Self::of::<CurveLoopType>,
            Self::of::<CurveContinuity>,
            Self::of::<BoundingBox>,
            Self::of::<BoundingSphere>,
            Self::of::<BoundingFrustum>,
            Self::of::<Ray>,
            Self::of::<i128>,
            Self::of::<u128>,
        ];
        let primitives = Primitive::ALL.iter().map(|&primitive| self.primitive(primitive));
        primitives
            .chain(described.into_iter().map(|describe| describe(self)))
            .chain(PIPELINE_TYPES.iter().map(|&(path, runtime, reader)| self.pipeline_type(path, runtime, reader)))
    }

    fn pipeline_type(&self, path: &str, runtime: &str, reader: &str) -> TypeRef {
        self.define(TypeName::new(format!("{PIPELINE}{path}"), None), || TypeDef {
            runtime_name: Some(format!("{XNA}{runtime}, {FRAMEWORK}")),
            reader: Some(format!("{XNA}Content.{reader}")),
            ..TypeDef::new(Kind::Unsupported(crate::Error::unsupported(format!(
                "`{PIPELINE}{path}` can only be the target of an ExternalReference"
            ))))
        })
    }
}
