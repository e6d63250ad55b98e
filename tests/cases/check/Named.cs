// A game that uses the constants of `kiln generate names`.
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

public class Named : Game
{
    readonly Assets.AssetName<Texture2D>[] _tiles = { Assets.Art.Grass, Assets.Art.Sand };

    static void Main() => new Named { Content = { RootDirectory = "Content" } }.Run();

    protected override void LoadContent()
    {
        Content.Load(Assets.Art.Hero);
        Content.Load<Texture>(Assets.Art.Cached.Name);
        Content.Load(Assets.Art.Removed);
        foreach (var tile in _tiles)
        {
            Content.Load(tile);
        }
    }
}

// Live reload is compiled into a game too, and loads any name.
namespace ContentKiln.Live
{
    class Reloader(System.IServiceProvider services) : Microsoft.Xna.Framework.Content.ContentManager(services)
    {
        public override T Load<T>(string name) => base.Load<T>(name + System.Console.ReadLine());
    }
}
