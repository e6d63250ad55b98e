//! Content built over a game's assemblies, against what MonoGame built from the same files.

mod unpack;
