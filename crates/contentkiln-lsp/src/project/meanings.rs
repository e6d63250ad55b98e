//! What a project's options and the stock processors' parameters are for.

/// Those that belong in a file. The reader takes the command line's switches too.
pub(super) const OPTIONS: &[(&str, &str)] = &[
    (
        "build",
        "Builds a file with the importer, processor and parameters above. `FILE;NAME` gives its asset another name.",
    ),
    ("copy", "Copies a file to the output folder as it is. `FILE;NAME` gives it another name there."),
    ("importer", "What reads the files of all later items. If it is empty, each file's extension decides."),
    ("processor", "What makes assets of all later items. It also clears the parameters."),
    ("processorParam", "`Name=Value` for the processor, for all later items up to the next `/processor`."),
    ("outputDir", "Where the built files go. `$(Platform)`, `$(Profile)` and `$(Config)` are replaced."),
    ("intermediateDir", "Where the record of what was built goes."),
    ("platform", "The system that the game runs on."),
    ("profile", "The graphics features that the game may use: `Reach` or `HiDef`."),
    ("config", "A name for this way of building, such as `Debug`, which processors may ask for."),
    ("compress", "Whether the built files are compressed."),
    ("reference", "An assembly with the game's types."),
    ("workingDir", "The folder that later paths start from."),
    ("define", "`NAME` or `NAME=value`, for `$if` lines to test."),
    ("@", "Reads another project file here."),
];

/// A name means the same in every processor that has it.
const PARAMETERS: &[(&str, &str)] = &[
    ("ColorKeyEnabled", "Whether pixels that equal `ColorKeyColor` become transparent."),
    ("ColorKeyColor", "The colour that becomes transparent: red, green, blue and alpha."),
    ("GenerateMipmaps", "Whether smaller copies of the texture are made, down to 1 by 1."),
    ("ResizeToPowerOfTwo", "Whether each side is stretched to the next power of two."),
    ("ResizeTexturesToPowerOfTwo", "Whether each side of a texture is stretched to the next power of two."),
    ("MakeSquare", "With `ResizeToPowerOfTwo`, whether the shorter side is stretched to the longer."),
    ("PremultiplyAlpha", "Whether colour is multiplied by alpha, as `BlendState.AlphaBlend` expects."),
    ("PremultiplyTextureAlpha", "Whether the textures' colour is multiplied by their alpha."),
    ("PremultiplyVertexColors", "Whether vertex colours are multiplied by their alpha."),
    ("TextureFormat", "How pixels are stored. `Compressed` is the platform's usual compression."),
    ("Defines", "Macros, with semicolons between them."),
    ("DebugMode", "`Debug` defines the macros of a debug build."),
    ("MgfxVersion", "The version of MonoGame's effect format, if it is not to be the runtime's."),
    ("KeepDefaultValues", "Whether parameters start at the values that the effect gives them, which MGCB loses."),
    ("PlainTextureNames", "Whether a texture's parameter has its own name on OpenGL, and not `Sampler+Texture`."),
    ("WriteCodeFile", "Whether the bytes that `new Effect(device, bytes)` takes are written beside the asset."),
    ("KeepAdvances", "Whether glyphs advance as the font says, even with `UseKerning` off."),
    ("Smoothing", "How glyphs' edges are drawn. `Disable` makes each pixel on or off."),
    ("FirstCharacter", "The character of the picture's first box."),
    ("Quality", "`Best` keeps the sound as it is. The others make it smaller."),
    ("UseLoopPoints", "Whether the loop that the WAV file marks is kept."),
    ("VideoSoundtrackType", "Whether the video's sound is music, dialogue or both."),
    ("Scale", "Multiplies every length."),
    ("RotationX", "Degrees around X, which come after those around Z."),
    ("RotationY", "Degrees around Y, which come last."),
    ("RotationZ", "Degrees around Z, which come first."),
    ("GenerateTangentFrames", "Whether tangents and binormals are added."),
    ("DefaultEffect", "The stock effect that draws the meshes."),
    ("SwapWindingOrder", "Whether triangles are turned over."),
    ("XnaCompatible", "Whether MGCB's faults with models are put right, to give what XNA gave."),
    ("Trim", "Whether each picture's transparent edges are cut off."),
    ("Padding", "Transparent pixels between the pictures."),
    ("Extrude", "How often each picture's outermost pixels are repeated, against seams."),
    ("PowerOfTwo", "Whether the texture's sides are powers of two."),
    ("Layers", "The layers or groups to draw, with commas between them. If it is empty, the visible ones."),
    ("SplitLayers", "Whether each layer gets frames and clips of its own."),
    ("ReaderName", "The C# class that reads the file, if it is not the usual one."),
    ("Spacing", "The distance between neighbouring pixels of the height map."),
    ("HeightScale", "The height of white. Black is at 0."),
    ("ChunkSize", "The cells along each side of a chunk, from 1 to 255."),
];

pub(super) fn of_parameter(name: &str) -> Option<&'static str> {
    PARAMETERS.iter().find(|(known, _)| *known == name).map(|(_, meaning)| *meaning)
}
