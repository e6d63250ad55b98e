// As much of MonoGame 3.8.5's public names as KilnContentBuilder uses. Its builder writes each item's source as the output.

using System;
using System.Collections.Generic;
using System.IO;

namespace Microsoft.Xna.Framework
{
    public readonly record struct Color(byte R, byte G, byte B, byte A);
}

namespace Microsoft.Xna.Framework.Content.Pipeline
{
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ContentImporterAttribute(params string[] fileExtensions) : Attribute
    {
        public IEnumerable<string> FileExtensions => fileExtensions;
    }

    [ContentImporter(".xml")]
    public sealed class XmlImporter;

    [ContentImporter(".png")]
    public sealed class TextureImporter;

    public sealed class TextureProcessor
    {
        public Color ColorKeyColor { get; set; }

        public bool GenerateMipmaps { get; set; }
    }
}

namespace MonoGame.Framework.Content.Pipeline.Builder
{
    public enum ContentBuilderMode { None, Builder }

    public sealed record ContentBuilderParams(
        string RootedSourceDirectory, string RootedOutputDirectory, string RootedIntermediateDirectory, string WorkingDirectory = ".",
        ContentBuilderMode Mode = ContentBuilderMode.Builder, string Platform = "DesktopGL", string GraphicsProfile = "HiDef",
        bool CompressContent = false, bool Rebuild = false, bool SkipClean = false)
    {
        public static ContentBuilderParams Parse(string[] args) =>
            new(Path.GetFullPath(args[0]), Path.GetFullPath(args[1]), Path.GetFullPath(args[2]));
    }

    public sealed record ContentInfo(string ContentRoot, bool ShouldBuild, Func<string, string> GetOutputPath, object? Importer = null, object? Processor = null);

#pragma warning disable CA1711 // The name is MonoGame's.
    public interface IContentCollection
    {
        bool GetContentInfo(string filePath, out List<ContentInfo> contentInfos);
    }

    public abstract class ContentBuilder
    {
        public ContentBuilderParams Parameters { get; set; } = new("", "", "");

        public object? Logger { get; set; }

        public object? ContentCache { get; init; }

        public uint FailedToBuild { get; private set; }

        public uint SucceededToBuild { get; private set; }

        public abstract IContentCollection GetContentCollection();

        public void Run(string[] args) => Run(ContentBuilderParams.Parse(args));

        public bool Run(ContentBuilderParams parameters)
        {
            foreach (string path in Directory.GetFiles(parameters.RootedSourceDirectory))
            {
                if (!GetContentCollection().GetContentInfo(Path.GetFileName(path), out List<ContentInfo> infos))
                {
                    continue;
                }
                if (path.EndsWith(".xml", StringComparison.Ordinal))
                {
                    FailedToBuild++;
                    continue;
                }
                string name = Path.GetFileNameWithoutExtension(path) + ".xnb";
                File.Copy(path, Path.Combine(parameters.RootedOutputDirectory, infos[0].ContentRoot, name), overwrite: true);
                SucceededToBuild++;
            }
            return FailedToBuild == 0;
        }
    }
}
