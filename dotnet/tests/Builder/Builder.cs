using System.Collections.Generic;
using Microsoft.Xna.Framework.Content.Pipeline;
using MonoGame.Framework.Content.Pipeline.Builder;

var builder = new Builder();
builder.Run(args);
return builder.FailedToBuild > 0 ? 1 : 0;

[ContentImporter(".own.xml", ".map")]
internal sealed class MapImporter;

internal sealed class Builder : ContentKiln.KilnContentBuilder, IContentCollection
{
    public override IContentCollection GetContentCollection() => this;

    public bool GetContentInfo(string filePath, out List<ContentInfo> contentInfos)
    {
        contentInfos = filePath switch
        {
            "Content.mgcb" => [],
            "coin.png" => [new("Content", true, name => $"art/{name}", null, new TextureProcessor { GenerateMipmaps = true })],
            "notes.txt" => [new("Extra", false, name => name)],
            _ => [new("Content", true, name => name)],
        };
        return contentInfos.Count > 0;
    }
}
