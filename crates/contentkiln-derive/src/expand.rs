//! The generated code: a description, and short calls into the library.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, FieldsNamed, LitStr, Result};

use crate::attributes::{MemberOptions, TypeOptions};

pub(crate) fn content(input: &DeriveInput) -> Result<TokenStream> {
    let options = TypeOptions::parse(&input.attrs)?;
    let ident = &input.ident;
    let path = options.name.as_ref().map_or_else(|| ident.unraw().to_string(), LitStr::value);
    let assembly = options.assembly.as_ref().map_or(quote!(None), |assembly| quote!(Some(#assembly)));
    let name = quote!(|| TypeName::new(#path, #assembly));
    let items = match &input.data {
        Data::Struct(data) if let Fields::Named(fields) = &data.fields => class(fields, &options, &name)?,
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => plain_enum(data, &name),
        _ => return Err(Error::new(ident.span(), "only structs with named fields and plain enums are supported")),
    };
    Ok(quote! {
        const _: () = {
            use ::contentkiln::__private::{Form, FromValue, Members, ToValue};
            use ::contentkiln::schema::{Class, Enum, Kind, Member, Primitive, Schema, TypeDef, TypeName, TypeRef, Value};
            use ::contentkiln::xnb::{DynamicLayout, Layout, Reader, Writer};

            impl ::contentkiln::Content for #ident {
                #items
            }
        };
    })
}

fn class(fields: &FieldsNamed, options: &TypeOptions, name: &TokenStream) -> Result<TokenStream> {
    let idents: Vec<_> = fields.named.iter().filter_map(|field| field.ident.as_ref()).collect();
    let types = fields.named.iter().map(|field| &field.ty);
    let mut names = Vec::new();
    for (field, ident) in fields.named.iter().zip(&idents) {
        names.push(
            MemberOptions::parse(&field.attrs)?.rename.map_or_else(|| ident.unraw().to_string(), |name| name.value()),
        );
    }
    let is_value_type = options.value_type;
    let form = if is_value_type { quote!(Value) } else { quote!(Reference) };
    let (layout, write, read) = if options.layout {
        (
            quote! {
                definition.reader = Some(<Self as Layout>::READER.to_owned());
                definition.layout = Some(DynamicLayout::of::<Self>());
            },
            quote!(Layout::write(self, out)),
            quote!(Layout::read(input)),
        )
    } else {
        (
            quote!(),
            quote!(#(out.write(&self.#idents).map_err(|error| error.in_member(#names))?;)* Ok(())),
            quote!(Ok(Self { #(#idents: input.read().map_err(|error| error.in_member(#names))?),* })),
        )
    };
    Ok(quote! {
        const FORM: Form = Form::#form;

        fn describe(schema: &Schema) -> TypeRef {
            schema.define_rust::<Self>(#name, || {
                let mut class = Class::default();
                class.members = vec![#(Member::new(#names, schema.of::<#types>())),*];
                let mut definition = TypeDef::new(Kind::Class(class));
                definition.is_value_type = #is_value_type;
                #layout
                definition
            })
        }

        fn write_raw(&self, out: &mut Writer) -> ::contentkiln::Result<()> {
            #write
        }

        #[inline]
        fn read_raw(input: &mut Reader) -> ::contentkiln::Result<Self> {
            #read
        }

        fn to_value(&self, context: &mut ToValue) -> ::contentkiln::Result<Value> {
            Ok(Value::Object([#(context.member(#names, &self.#idents)?),*].into()))
        }

        fn from_value(value: Value, context: &mut FromValue) -> ::contentkiln::Result<Self> {
            let mut members = Members::of::<Self>(value, context)?;
            Ok(Self { #(#idents: members.convert(#names, context)?),* })
        }
    })
}

fn plain_enum(data: &DataEnum, name: &TokenStream) -> TokenStream {
    let idents: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = idents.iter().map(|ident| ident.unraw().to_string());
    let to_number = quote!(match self { #(Self::#idents => Self::#idents as i32),* });
    let from_number = quote! {
        match number {
            #(_ if number == Self::#idents as i32 => Ok(Self::#idents),)*
            _ => Err(::contentkiln::Error::new(format!("{number} is not a value of this enum"))),
        }
    };
    quote! {
        const FORM: Form = Form::Value;

        fn describe(schema: &Schema) -> TypeRef {
            schema.define_rust::<Self>(#name, || {
                let variants = vec![#((#names.to_owned(), Self::#idents as i64)),*];
                TypeDef::new(Kind::Enum(Enum::new(Primitive::Int32, variants)))
            })
        }

        fn write_raw(&self, out: &mut Writer) -> ::contentkiln::Result<()> {
            out.write(&#to_number)
        }

        fn read_raw(input: &mut Reader) -> ::contentkiln::Result<Self> {
            let number: i32 = input.read()?;
            #from_number
        }

        fn to_value(&self, _: &mut ToValue) -> ::contentkiln::Result<Value> {
            Ok(Value::Int(#to_number.into()))
        }

        fn from_value(value: Value, context: &mut FromValue) -> ::contentkiln::Result<Self> {
            let number = <i32 as ::contentkiln::Content>::from_value(value, context)?;
            #from_number
        }
    }
}
