//! From tokens and signatures to types, across assemblies.

use std::cell::Cell;
use std::sync::Arc;

use cildec::{CallConv, FieldSig, Metadata, MethodSig, Param, TableId, Token, TypeSpecSig};
use contentkiln::Error;

use super::{Assembly, Damage, MAX_ENCLOSING, dotted};
use crate::library;
use crate::types::{ClassId, Origin, Signature, Type};

/// The bytes of signatures that one class or method may use, in which 16 of text count as one. Any number of
/// rows can share one long signature, so a small file can ask for very much.
const MAX_READ: usize = 2 << 20;

/// One of the loaded assemblies, with the others at hand for what it refers to.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    all: &'a [Assembly],
    pub(super) index: usize,
    bytes_read: Option<&'a Cell<usize>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(all: &'a [Assembly], index: usize) -> Self {
        Self { all, index, bytes_read: None }
    }

    /// Reads one class or method.
    pub(super) fn within_limit<T>(self, read: impl FnOnce(Reader) -> Result<T, Damage>) -> contentkiln::Result<T> {
        let (bytes_read, path) = (Cell::new(0), &self.assembly().path);
        read(Reader { bytes_read: Some(&bytes_read), ..self }).map_err(|damage| match bytes_read.get() {
            ..=MAX_READ => damage.in_file(path),
            _ => {
                let (path, limit) = (path.display(), MAX_READ >> 20);
                let error =
                    Error::new(format!("a class or method in `{path}` has over {limit} MiB of signatures and text"));
                error.with_hint("split it into smaller ones")
            }
        })
    }

    pub(super) fn count(self, bytes: usize) -> Result<(), Damage> {
        let Some(total) = self.bytes_read else { return Ok(()) };
        total.set(total.get() + 1 + bytes);
        if total.get() > MAX_READ { Err("too much is read".into()) } else { Ok(()) }
    }

    pub(super) fn assembly(self) -> &'a Assembly {
        &self.all[self.index]
    }

    pub(super) fn metadata(self) -> &'a Metadata<'a> {
        self.assembly().metadata()
    }

    pub(super) fn string(self, index: cildec::StringIndex) -> Result<&'a str, Damage> {
        let text = self.metadata().strings().str(index)?;
        self.count(text.len() / 16).map(|()| text)
    }

    pub(super) fn blob(self, index: cildec::BlobIndex) -> Result<&'a [u8], Damage> {
        let bytes = self.metadata().blobs().get(index)?;
        self.count(bytes.len()).map(|()| bytes)
    }

    pub(super) fn type_of(self, token: Token, is_struct: bool) -> Result<Type, Damage> {
        if token.table() != Some(TableId::TypeSpec) {
            return self.named(token, is_struct);
        }
        let row = self.metadata().tables().type_spec(token.rid())?;
        self.convert(&TypeSpecSig::parse(self.blob(row.signature)?)?.type_)
    }

    fn named(self, token: Token, is_struct: bool) -> Result<Type, Damage> {
        match token.table() {
            Some(TableId::TypeDef) => {
                let index = token.rid().wrapping_sub(1) as usize;
                let path = self.assembly().paths.get(index).ok_or("a type's row does not exist")?;
                let id = ClassId { assembly: self.index, row: token.rid() };
                Ok(Type::named(path.clone(), Origin::Game(id), is_struct))
            }
            Some(TableId::TypeRef) => {
                let (path, assembly) = self.referenced(token)?;
                let origin = self.origin(&path, assembly);
                let is_struct = is_struct || library::is_struct(&path);
                Ok(Type::named(path, origin, is_struct))
            }
            _ => Err("a token does not name a type".into()),
        }
    }

    /// The path that a reference gives, and the name of the assembly that it expects the type in.
    fn referenced(self, mut token: Token) -> Result<(String, &'a str), Damage> {
        let tables = self.metadata().tables();
        let mut inner = String::new();
        for _ in 0..MAX_ENCLOSING {
            let row = tables.type_ref(token.rid())?;
            let path = dotted(self.metadata(), row.type_namespace, row.type_name)? + &inner;
            self.count(path.len() / 16)?;
            token = row.resolution_scope;
            match token.table() {
                Some(TableId::TypeRef) => inner = format!("+{path}"),
                Some(TableId::AssemblyRef) => return Ok((path, self.string(tables.assembly_ref(token.rid())?.name)?)),
                _ => return Ok((path, &self.assembly().name)),
            }
        }
        Err("a type is nested in itself".into())
    }

    fn origin(self, path: &str, assembly: &str) -> Origin {
        if library::is_library_assembly(assembly) {
            return Origin::Library;
        }
        let defined_in = |assembly: usize| Some(ClassId { assembly, row: self.all[assembly].row_of(path)? });
        let expected = self.all.iter().position(|loaded| loaded.name.eq_ignore_ascii_case(assembly));
        // An assembly that lacks the type may have forwarded it to another.
        let found = expected.and_then(|first| defined_in(first).or_else(|| (0..self.all.len()).find_map(defined_in)));
        found.map_or_else(|| Origin::Missing(assembly.into()), Origin::Game)
    }

    pub(super) fn convert(self, ty: &cildec::Type) -> Result<Type, Damage> {
        use cildec::Type as Raw;
        let path = match ty {
            Raw::ValueType(token) => return self.named(*token, true),
            Raw::Class(token) => return self.named(*token, false),
            Raw::GenericInst { is_value_type, def, args } => {
                return Ok(self.named(*def, *is_value_type)?.with_arguments(self.convert_all(args)?));
            }
            Raw::SzArray(_, item) => return Ok(self.convert(item)?.array(1)),
            Raw::Array(item, shape) => return Ok(self.convert(item)?.array(shape.rank.clamp(1, 32) as u8)),
            Raw::ByRef(target) => return Ok(Type::Reference(Arc::new(self.convert(target)?))),
            Raw::Modified(_, inner) | Raw::Pinned(inner) => return self.convert(inner),
            Raw::Var(index) => return Ok(Type::ClassParameter(*index as usize)),
            Raw::MVar(index) => return Ok(Type::MethodParameter(*index as usize)),
            Raw::Boolean => "System.Boolean",
            Raw::Char => "System.Char",
            Raw::I1 => "System.SByte",
            Raw::U1 => "System.Byte",
            Raw::I2 => "System.Int16",
            Raw::U2 => "System.UInt16",
            Raw::I4 => "System.Int32",
            Raw::U4 => "System.UInt32",
            Raw::I8 => "System.Int64",
            Raw::U8 => "System.UInt64",
            Raw::R4 => "System.Single",
            Raw::R8 => "System.Double",
            Raw::String => library::STRING,
            Raw::Object => library::OBJECT,
            _ => return Ok(Type::named("System.IntPtr", Origin::Library, true)),
        };
        Ok(Type::library(path))
    }

    pub(super) fn convert_all(self, types: &[cildec::Type]) -> Result<Vec<Type>, Damage> {
        types.iter().map(|ty| self.convert(ty)).collect()
    }

    pub(super) fn parameter(self, parameter: &Param) -> Result<Type, Damage> {
        let ty = self.convert(&parameter.type_)?;
        Ok(if parameter.by_ref { Type::Reference(Arc::new(ty)) } else { ty })
    }

    pub(super) fn field_type(self, signature: cildec::BlobIndex) -> Result<Type, Damage> {
        self.convert(&FieldSig::parse(self.blob(signature)?)?.type_)
    }

    pub(super) fn signature(self, signature: cildec::BlobIndex) -> Result<Signature, Damage> {
        let raw = MethodSig::parse(self.blob(signature)?)?;
        Ok(Signature {
            has_this: raw.has_this,
            generic_count: if let CallConv::Generic(count) = raw.calling_convention { count as usize } else { 0 },
            parameters: raw.params.iter().map(|parameter| self.parameter(parameter)).collect::<Result<_, _>>()?,
            result: raw.has_return().then(|| self.parameter(&raw.return_type)).transpose()?,
        })
    }
}
