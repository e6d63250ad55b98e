using Microsoft.Xna.Framework.Content.Pipeline;
using Microsoft.Xna.Framework.Content.Pipeline.Graphics;

namespace Game;

[ContentProcessor]
public class TerrainProcessor : ContentProcessor<Texture2DContent, string>
{
    public override string Process(Texture2DContent input, ContentProcessorContext context) => "the game's terrain";
}

[ContentImporter(".lvl", DefaultProcessor = "PassThroughProcessor")]
public class MapImporter : ContentImporter<string>
{
    public override string Import(string filename, ContentImporterContext context) => "the game's level";
}
