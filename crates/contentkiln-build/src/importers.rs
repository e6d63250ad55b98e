//! MGCB has several importers for one kind of asset, which differ only in their names and extensions.

/// Defines importers that all call `$read`, and `add_importers`, which registers them.
macro_rules! importers {
    ($read:ident -> $output:ty; $($name:ident: $extensions:expr => $processor:expr,)+) => {
        $(
            struct $name;

            impl $crate::Importer for $name {
                const NAME: &str = stringify!($name);
                const EXTENSIONS: &[&str] = &$extensions;
                const DEFAULT_PROCESSOR: &str = $processor;
                type Output = $output;

                fn import(&self, context: &mut $crate::Context) -> $crate::Result<$output> {
                    $read(context)
                }
            }
        )+

        pub(crate) fn add_importers(pipeline: &mut $crate::Pipeline) {
            $(pipeline.add_importer($name);)+
        }
    };
}

pub(crate) use importers;
