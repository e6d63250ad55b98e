using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Audio;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;

namespace Reloading;

/// <summary>A game that edits its own sources.</summary>
internal static class Player
{
    public const string Success = "Live reloading works.";

    public static void Play(string sources)
    {
        using var live = new ContentKiln.LiveReload(new Game());
        if (!live.Enabled)
        {
            int types = typeof(ContentKiln.LiveReload).Assembly.GetTypes().Count(type => type.Namespace == "ContentKiln.Live");
            Console.WriteLine($"Not watching, with {types} types for it and {AppContext.GetData("ContentKiln.LiveReload") ?? "no paths"}.");
            return;
        }
#if DEBUG
        Merges.Check();
#endif

        using var content = new ContentManager(null, "Content");
        Texture2D sprite = content.Load<Texture2D>("sprite");
        List<int> waves = content.Load<List<int>>("waves");
        content.Load<SoundEffect>("beep");
        List<string> reloaded = [];
        live.Reloaded += reloaded.Add;

        int width = sprite.Width;
        File.Copy(Source("coin.png"), Source("sprite.png"), overwrite: true);
        Await("a texture changes in place", () => sprite.Width != width && !sprite.IsDisposed);
        Edit("waves.xml", "1 2", "1 x");
        Await("an error has its place, and the old value stays", () => HasError("waves.xml(2,56): error") && waves is [1, 2]);
        Edit("waves.xml", "1 x", "1 5 9");
        Await("data changes in place, and the error goes", () => waves is [1, 5, 9] && live.Errors.Count == 0);
        Edit("map.txt", "cave", "castle");
        Await("the game is told of each", () => reloaded is ["sprite", "waves", "map.txt"]);
        Await("it has the copied file", () => File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "Content/map.txt")) == "castle\n");
        File.WriteAllBytes(Source("beep.wav"), [.. File.ReadAllBytes(Source("beep.wav"))[..^1], 7]);
        Await("a missing member is named", () => HasError("beep is not reloaded: MonoGame.Framework 9.9.9.0 has no Audio.SoundEffectInstancePool._playingInstances"));
        Console.WriteLine(Success);
        Console.ReadLine();

        string Source(string name) => Path.Combine(sources, name);

        void Edit(string name, string old, string replacement) => File.WriteAllText(Source(name), File.ReadAllText(Source(name)).Replace(old, replacement));

        bool HasError(string text) => live.Errors.Any(error => error.Contains(text));

        void Await(string claim, Func<bool> isSo) => Claims.Await(claim, () =>
        {
            live.Update(new GameTime());
            return isSo();
        });
    }
}
