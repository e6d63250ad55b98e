//! Method bodies, decoded into the few operations that the machine knows.

use std::cell::OnceCell;
use std::rc::Rc;

use cildec::{
    FoldedInstruction, HandlerKind, LocalVarSig, MethodBody, MethodSpecSig, OpCode, Operand, Rid, TableId, Token,
};
use contentkiln::Result;

use super::operation::{Body, Callee, Catch, Comparison, Conversion, FieldRef, Finally, Op, Operator, Relation};
use super::{Damage, Method, Reader};
use crate::types::{Generics, Type};

impl<'a> Reader<'a> {
    /// The method's code, or `None` if it is abstract or native.
    pub(crate) fn body(self, method: &Method, generics: Generics) -> Result<Option<Body>> {
        self.within_limit(|reader| reader.read_body(method, generics))
    }

    /// The bytes that an array initialiser copies.
    pub(crate) fn data(self, address: u32, length: usize) -> Result<&'a [u8]> {
        let data = self.assembly().file.borrow_dependent().image.rva_slice(address, length);
        data.map_err(|error| Damage::from(error).in_file(&self.assembly().path))
    }

    fn read_body(self, method: &Method, generics: Generics) -> Result<Option<Body>, Damage> {
        const NOT_IL: u16 = 0x3;
        let tables = self.metadata().tables();
        let row = tables.method_def(method.row)?;
        if row.impl_flags & NOT_IL != 0 {
            return Ok(None);
        }
        let Some(raw) = MethodBody::from_image(&self.assembly().file.borrow_dependent().image, &row)? else {
            return Ok(None);
        };
        let mut locals = Vec::new();
        if let Some(token) = raw.local_var_sig {
            for local in LocalVarSig::parse(self.blob(tables.stand_alone_sig(token.rid())?.signature)?)?.locals {
                locals.push(self.convert(&local.type_)?.substitute(generics));
            }
        }
        let mut instructions: Vec<_> = raw.folded_instructions().collect::<Result<_, _>>()?;
        instructions.retain(|folded| folded.instruction.opcode != OpCode::Nop);
        let argument_count = method.signature.argument_count();
        let decoder = Decoder { reader: self, generics, instructions: &instructions, argument_count };
        let is_finally = |handler: &&cildec::ExceptionHandler| handler.kind == HandlerKind::Finally;
        let finallies = raw.exception_handlers.iter().filter(is_finally).map(|handler| Finally {
            guarded: decoder.position(handler.try_offset)..decoder.position(handler.try_end()),
            start: decoder.position(handler.handler_offset),
        });
        let catches = raw.exception_handlers.iter().filter(|handler| !is_finally(handler)).map(|handler| Catch {
            guarded: decoder.position(handler.try_offset)..decoder.position(handler.try_end()),
            handler: decoder.position(handler.handler_offset)..decoder.position(handler.handler_end()),
        });
        Ok(Some(Body {
            ops: instructions.iter().map(|folded| decoder.op(folded)).collect::<Result<_, _>>()?,
            locals,
            finallies: finallies.collect(),
            catches: catches.collect(),
            offsets: instructions.iter().map(|folded| folded.first_offset).collect(),
        }))
    }
}

struct Decoder<'a> {
    reader: Reader<'a>,
    generics: Generics<'a>,
    instructions: &'a [FoldedInstruction],
    argument_count: usize,
}

impl Decoder<'_> {
    fn position(&self, offset: u32) -> usize {
        self.instructions.partition_point(|folded| folded.first_offset < offset)
    }

    fn op(&self, folded: &FoldedInstruction) -> Result<Op, Damage> {
        let instruction = &folded.instruction;
        // Names are regular where numbers are not: `ldc.i4.s`, `conv.ovf.u1.un`, `ldelem.r4`.
        let name = instruction.opcode.name();
        let parts: Vec<_> = name.split('.').collect();
        let is_unsigned = parts.contains(&"un");
        let is_checked = parts.contains(&"ovf");
        let token = instruction.operand.token().unwrap_or(Token(0));
        let number = match instruction.operand {
            Operand::Var(index) => i32::from(index),
            Operand::I8(number) => number.into(),
            Operand::I32(number) => number,
            _ => parts[parts.len() - 1].parse().unwrap_or(-1),
        };
        let variable = number.unsigned_abs() as usize + if name.contains("loc") { self.argument_count } else { 0 };
        let relation = |name| Relation::named(name).map(|relation| Comparison { relation, is_unsigned });
        Ok(match (parts[0], &instruction.operand) {
            ("ldc", Operand::I64(number)) => Op::Long(*number),
            ("ldc", Operand::R32(number)) => Op::Single(*number),
            ("ldc", Operand::R64(number)) => Op::Double(*number),
            ("ldc", _) => Op::Int(number),
            ("ldnull", _) => Op::Null,
            ("ldstr", Operand::String(text)) => {
                let text = self.reader.metadata().user_strings().get(*text)?.to_string_lossy();
                self.reader.count(text.len() / 16)?;
                Op::Text(text.into())
            }
            ("ldarg" | "ldloc", _) => Op::Load(variable),
            ("starg" | "stloc", _) => Op::Store(variable),
            ("ldarga" | "ldloca", _) => Op::Address(variable),
            ("dup", _) => Op::Duplicate,
            ("pop", _) => Op::Pop,
            ("ret" | "endfinally", _) => Op::Return,
            ("throw", _) => Op::Throw,
            (jump, Operand::BranchTarget(target)) => match (jump, self.position(*target)) {
                ("brtrue" | "brfalse", target) => Op::JumpIf(jump == "brtrue", target),
                ("leave", target) => Op::Leave(target),
                (_, target) => relation(&jump[1..]).map_or(Op::Jump(target), |test| Op::JumpOn(test, target)),
            },
            (_, Operand::Switch(targets)) => Op::Switch(targets.iter().map(|&target| self.position(target)).collect()),
            (name, _) if let Some(test) = name.strip_prefix('c').and_then(relation) => Op::Compare(test),
            (name, _) if let Some(operator) = Operator::named(name) => Op::Binary { operator, is_unsigned, is_checked },
            ("neg", _) => Op::Negate,
            ("not", _) => Op::Not,
            ("conv", _) => Op::Convert(Conversion::named(parts[1 + usize::from(is_checked)], is_unsigned, is_checked)),
            ("ldind" | "ldobj", _) => Op::LoadIndirect,
            ("stind" | "stobj", _) => Op::StoreIndirect,
            ("ldlen", _) => Op::Length,
            ("ldelem", _) => Op::LoadElement,
            ("stelem", _) => Op::StoreElement,
            ("ldelema", _) => Op::ElementAddress,
            ("ldfld", _) => Op::LoadField(self.field(token)?),
            ("stfld", _) => Op::StoreField(self.field(token)?),
            ("ldflda", _) => Op::FieldAddress(self.field(token)?),
            ("ldsfld", _) => Op::LoadStatic(self.field(token)?),
            ("stsfld", _) => Op::StoreStatic(self.field(token)?),
            ("ldsflda", _) => Op::StaticAddress(self.field(token)?),
            ("initobj", _) => Op::Clear(self.ty(token, true)?),
            ("newarr", _) => Op::NewArray(self.ty(token, false)?),
            ("box", _) => Op::Box(self.ty(token, true)?),
            ("castclass" | "unbox", _) if name != "unbox" => Op::Cast(self.ty(token, false)?),
            ("isinst", _) => Op::IsInstance(self.ty(token, false)?),
            ("newobj", _) => Op::New(self.callee(token)?),
            ("ldftn", _) => Op::Function(self.callee(token)?),
            ("ldvirtftn", _) => Op::VirtualFunction(self.callee(token)?),
            ("call", _) => Op::Call(self.callee(token)?),
            ("callvirt", _) => {
                let constraint = folded.prefixes.constrained.map(|token| self.ty(token, false)).transpose()?;
                Op::CallVirtual(self.callee(token)?, constraint)
            }
            ("ldtoken", _) => match token.table() {
                Some(TableId::TypeDef | TableId::TypeRef | TableId::TypeSpec) => Op::Type(self.ty(token, false)?),
                Some(TableId::Field)
                    if let Some(address) = self.reader.metadata().tables().field_rva_of(Rid::new(token.rid()))? =>
                {
                    Op::Data { assembly: self.reader.index, address }
                }
                _ => Op::Unsupported(name),
            },
            _ => Op::Unsupported(name),
        })
    }

    fn ty(&self, token: Token, is_struct: bool) -> Result<Type, Damage> {
        Ok(self.reader.type_of(token, is_struct)?.substitute(self.generics))
    }

    /// The owner, name and signature of a field or method.
    fn member(&self, token: Token) -> Result<(Type, String, cildec::BlobIndex), Damage> {
        let tables = self.reader.metadata().tables();
        let row = token.rid();
        let (owner, name, signature) = match token.table() {
            Some(TableId::Field) => {
                let field = tables.field(row)?;
                (tables.type_of_field(Rid::new(row))?.map(Token::from), field.name, field.signature)
            }
            Some(TableId::MethodDef) => {
                let method = tables.method_def(row)?;
                (tables.type_of_method(Rid::new(row))?.map(Token::from), method.name, method.signature)
            }
            _ => tables.member_ref(row).map(|member| (Some(member.class), member.name, member.signature))?,
        };
        let owner = self.ty(owner.ok_or("a member belongs to no type")?, false)?;
        Ok((owner, self.reader.string(name)?.to_owned(), signature))
    }

    fn field(&self, token: Token) -> Result<FieldRef, Damage> {
        let (owner, name, _) = self.member(token)?;
        Ok(FieldRef { owner, name, index: OnceCell::new() })
    }

    fn callee(&self, mut token: Token) -> Result<Rc<Callee>, Damage> {
        let mut type_arguments = Vec::new();
        if token.table() == Some(TableId::MethodSpec) {
            let row = self.reader.metadata().tables().method_spec(token.rid())?;
            let open = self.reader.convert_all(&MethodSpecSig::parse(self.reader.blob(row.instantiation)?)?.args)?;
            type_arguments = open.iter().map(|argument| argument.substitute(self.generics)).collect();
            token = row.method;
        }
        let (owner, name, signature) = self.member(token)?;
        Ok(Rc::new(Callee { owner, name, signature: self.reader.signature(signature)?, type_arguments }))
    }
}
