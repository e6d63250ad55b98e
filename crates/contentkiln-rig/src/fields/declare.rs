/// Declares row types: the struct, its defaults, and how it is read and written.
///
/// ```text
/// pub struct Name: KEYWORD {
///     field: Type,                          required
///     field: Type = default,                may be left out at the end of a row
///     field: String as Mesh,                names a resource of that `ResourceKind`
///     field: Type => if |row| condition,    present only if the fields before it say so
/// } impl {
///     methods of `Section`, if any
/// }
/// ```
///
/// Without `: KEYWORD` the struct is a group of arguments for use in rows. [`Grammar`](crate::Grammar)
/// has an example.
#[macro_export]
macro_rules! section {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident $(: $keyword:ident::$form:ident($spelling:literal) $(.$modifier:ident $values:tt)*)? {$(
            $(#[$field_meta:meta])*
            $field:ident: $type:ty $(as $resource:ident)? $(= $default:expr)? $(=> if $condition:expr)?
        ),* $(,)?} $(impl { $($method:tt)* })?
    )+) => {$(
        $(#[$meta])*
        $(#[doc = concat!("\n\nKeyword: `", $spelling, "`.")])?
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {$(
            $(#[$field_meta])*
            #[doc = $crate::section!(@presence $($default)?)]
            $(#[doc = concat!("Read only if `", stringify!($condition), "`.")])?
            pub $field: $type,
        )*}

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::section!(@default $($default)?)),* }
            }
        }

        impl $crate::extend::Field for $name {
            #[inline]
            fn visit(&mut self, _fields: &mut $crate::extend::Fields) {$(
                let applies: fn(&Self) -> bool = $crate::section!(@condition $($condition)?);
                if applies(self) {
                    $(_fields.resource($crate::ResourceKind::$resource);)?
                    $crate::section!(@visit _fields, stringify!($field), &mut self.$field $(, $default)?);
                }
            )*}
        }

        $crate::section!(@section $name [$($keyword::$form($spelling) $(.$modifier $values)*)?] $($($method)*)?);
    )+};
    (@presence) => { "Required." };
    (@presence $default:expr) => { concat!("`", stringify!($default), "` if left out.") };
    (@default) => { ::core::default::Default::default() };
    (@default $default:expr) => { $default };
    (@condition) => { |_| true };
    (@condition $condition:expr) => { $condition };
    (@visit $fields:ident, $name:expr, $value:expr) => { $fields.required($name, $value) };
    (@visit $fields:ident, $name:expr, $value:expr, $default:expr) => { $fields.optional($name, $value, || $default) };
    (@section $name:ident []) => {};
    (@section $name:ident [$keyword:expr] $($method:tt)*) => {
        impl $crate::Section for $name {
            const KEYWORD: $crate::extend::Keyword = $keyword;
            $($method)*
        }
    };
}

/// Declares enums that are written as one of a list of words. `read` turns a token into the text
/// to look up. An unknown word gives the first variant, with a warning that ends in `outcome`.
macro_rules! words {
    ($(
        $(#[$meta:meta])*
        pub enum $name:ident($read:expr, $outcome:literal) {
            $($variant:ident = $word:literal $(| $alias:literal)*),+ $(,)?
        }
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("Written `", $word, "`.")] $variant),+
        }

        impl $name {
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant) $(, ($alias, Self::$variant))*),+];
        }

        impl Default for $name {
            fn default() -> Self {
                Self::WORDS[0].1
            }
        }

        impl $crate::extend::Token for $name {
            fn read(text: &[u8], fields: &mut $crate::extend::Fields) -> Self {
                let word = $read(text, fields);
                $crate::fields::read_word(&word, Self::WORDS, $outcome, fields).unwrap_or_default()
            }

            fn write(&self) -> $crate::Value {
                $crate::Value::word(match self { $(Self::$variant => $word),+ })
            }
        }
    )+};
}

pub(crate) use words;
