//! The questions that XML, JSON and RON all ask of a game's types.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use contentkiln::schema::{Kind, Member, Primitive, Schema, TypeName, TypeRef};
use contentkiln_pipeline::editor::{Asset, Document, Types};
use contentkiln_pipeline::files;
use lsp_types::CompletionItemKind;

use super::comments;
use crate::insight::{Cursor, Insight, Suggestion, Target, code};
use crate::text::Span;

/// A hover lists no more of an enum's names than this.
const MAX_LISTED: usize = 24;

pub(super) struct Game<'a> {
    document: Document<'a>,
    types: Types,
    comments: OnceCell<HashMap<String, String>>,
}

impl<'a> Game<'a> {
    pub(super) fn of(cursor: &Cursor<'a>) -> Option<Self> {
        let document = cursor.workspace.document(cursor.buffer)?;
        Some(Self { types: document.types()?, document, comments: OnceCell::new() })
    }

    pub(super) fn schema(&self) -> &Schema {
        &self.types.schema
    }

    /// The declared type of the whole file.
    pub(super) fn root(&self) -> TypeRef {
        self.types.root.unwrap_or_else(|| self.schema().object())
    }

    /// What a place of type `ty` is written as, unless it names another type.
    pub(super) fn plain(&self, ty: TypeRef) -> TypeRef {
        match self.schema().kind(ty) {
            Kind::Nullable(inner) => *inner,
            Kind::Choice(choice) => choice.declared,
            _ => ty,
        }
    }

    /// The type that a file means by `name` in a place of type `declared`.
    pub(super) fn named(&self, name: &str, declared: TypeRef) -> Option<TypeRef> {
        let (schema, parsed) = (self.schema(), TypeName::parse(name).ok()?);
        let variants = if let Kind::Choice(choice) = schema.kind(declared) { &choice.variants[..] } else { &[] };
        let declared = self.plain(declared);
        let beside = || TypeName::parse(&format!("{}.{name}", schema.name(declared).namespace())).ok();
        (variants.iter().copied().chain([declared]).find(|&ty| schema.is_named(ty, &parsed)))
            .or_else(|| schema.resolve(&parsed).ok())
            .or_else(|| schema.resolve(&beside()?).ok())
    }

    /// The types that may stand in a place of type `declared`.
    pub(super) fn type_names(&self, declared: TypeRef) -> Vec<Suggestion> {
        let schema = self.schema();
        let mut names: Vec<_> = match schema.kind(declared) {
            Kind::Choice(choice) => choice.variants.iter().map(|&ty| schema.name(ty).to_string()).collect(),
            _ if declared == schema.object() => {
                let built_in = Primitive::ALL.iter().map(|it| it.keyword().unwrap_or(it.name()).to_owned());
                self.types.names.iter().cloned().chain(built_in).collect()
            }
            _ => {
                let games =
                    self.types.names.iter().filter_map(|name| schema.resolve(&TypeName::parse(name).ok()?).ok());
                let fitting = games.filter(|&ty| ty != declared && schema.is_assignable(ty, declared));
                let is_abstract = |ty| matches!(schema.kind(ty), Kind::Class(class) if class.is_abstract);
                let types = [self.plain(declared)].into_iter().chain(fitting).filter(|&ty| !is_abstract(ty));
                types.map(|ty| schema.name(ty).to_string()).collect()
            }
        };
        names.dedup();
        let suggestion = |name: String| Suggestion {
            meaning: self.comment(&name),
            ..Suggestion::new(name, CompletionItemKind::Class)
        };
        names.into_iter().map(suggestion).collect()
    }

    /// The members that a source gives for a class.
    pub(super) fn members(&self, ty: TypeRef) -> Vec<&Member> {
        match self.schema().kind(ty) {
            Kind::Class(_) => self.schema().members(ty).iter().filter(|member| member.in_xml).collect(),
            _ => Vec::new(),
        }
    }

    /// The names that a value of type `ty` is one of.
    pub(super) fn values(&self, ty: TypeRef) -> Vec<Suggestion> {
        let ty = self.plain(ty);
        match self.schema().kind(ty) {
            Kind::Primitive(Primitive::Boolean) => {
                ["true", "false"].map(|word| Suggestion::new(word, CompletionItemKind::Keyword)).into()
            }
            Kind::Enum(named) => {
                let path = self.schema().name(ty).plain_path();
                let value = |(name, number): &(String, i64)| Suggestion {
                    meaning: self.comment(&format!("{path}.{name}")),
                    ..Suggestion::value(name).with_detail(number.to_string())
                };
                named.variants.iter().map(value).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A member of `class`, with its type and all else that is known of it.
    pub(super) fn member(&self, class: TypeRef, member: &Member) -> Suggestion {
        let schema = self.schema();
        let declares = |&ty: &TypeRef| matches!(schema.kind(ty), Kind::Class(it) if it.members.iter().any(|it| it.name == member.name));
        let owner = schema.name(schema.lineage(class).find(declares).unwrap_or(class));
        let mut sentences = Vec::from_iter(self.comment(&format!("{}.{}", owner.plain_path(), member.name)));
        sentences.push(format!(
            "{} member of {}.",
            if member.optional { "An optional" } else { "A" },
            code(&owner.to_string())
        ));
        if let Kind::Enum(named) = schema.kind(self.plain(member.ty)) {
            let names: Vec<_> = named.variants.iter().take(MAX_LISTED).map(|(name, _)| code(name)).collect();
            let more = if named.variants.len() > MAX_LISTED { " and more" } else { "" };
            sentences.push(format!("{} of {}{more}.", if named.is_flags { "Any" } else { "One" }, names.join(", ")));
        }
        let suggestion = Suggestion::new(&member.name, CompletionItemKind::Field);
        suggestion.with_detail(self.label(member.ty)).with_meaning(sentences.join("\n\n"))
    }

    /// A type as C# would spell it, without namespaces.
    pub(super) fn label(&self, ty: TypeRef) -> String {
        short(self.schema().name(ty))
    }

    pub(super) fn comment(&self, name: &str) -> Option<String> {
        self.comments.get_or_init(|| comments::read(&self.types.references)).get(&name.replace('+', ".")).cloned()
    }

    /// For the path of an `.xnb` file from the cursor's file, as XML names another asset.
    pub(super) fn asset_file(&self, cursor: &Cursor, span: Span) -> Insight {
        among_assets(cursor, span, cursor.buffer.folder(), self.document.assets(), "")
    }

    /// For the name of an asset from the folder of the cursor's own, as JSON and RON name it.
    pub(super) fn asset_name(&self, cursor: &Cursor, span: Span) -> Option<Insight> {
        let assets = self.document.assets();
        let folder = assets.iter().find(|asset| asset.source == cursor.buffer.file)?.output.parent()?.to_owned();
        Some(among_assets(cursor, span, &folder, assets, ".xnb"))
    }
}

fn among_assets(cursor: &Cursor, span: Span, folder: &Path, assets: Vec<Asset>, left_out: &str) -> Insight {
    let key = |path: &Path| files::folded(&path.to_string_lossy());
    let wanted = key(&files::absolute(folder, format!("{}{left_out}", &cursor.text()[span.clone()])));
    let target =
        assets.iter().find(|asset| key(&asset.output) == wanted).map(|asset| Target::File(asset.source.clone()));
    let suggestions = assets.iter().filter(|asset| asset.source != cursor.buffer.file).map(|asset| {
        let name = files::relative(folder, &asset.output);
        let suggestion = Suggestion::new(name.strip_suffix(left_out).unwrap_or(&name), CompletionItemKind::File);
        suggestion.with_detail(files::relative(cursor.buffer.folder(), &asset.source))
    });
    Insight { target, ..Insight::new(span, suggestions) }
}

fn short(name: &TypeName) -> String {
    let path = name.plain_path();
    let keyword = Primitive::ALL.iter().find(|it| it.type_name().path == path).and_then(|it| it.keyword());
    let mut label = keyword.or(path.rsplit('.').next()).unwrap_or_default().to_owned();
    if !name.arguments.is_empty() {
        label += &format!("<{}>", name.arguments.iter().map(short).collect::<Vec<_>>().join(", "));
    }
    label.extend(name.array_ranks.iter().map(|&rank| format!("[{}]", ",".repeat(usize::from(rank).saturating_sub(1)))));
    label
}
