// A game that loads its assets in many ways. A comment that starts with `error` or `warning` is the finding of its line.
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;

namespace Checked;

public class Item
{
    public Texture2D Icon;
}

public class Sword : Item
{
}

internal class Secret
{
}

public enum Season { Summer, Winter }

public class Sample : Game
{
    static readonly string[] Tiles = { "art/grass", "art/snad" }; // warning asset-missing
    readonly Dictionary<string, Texture2D> _cache = new();
    readonly string _folder = "art/";

    public Sample() => Content.RootDirectory = "Content";

    static void Main() => new Sample().Run();

    protected override void LoadContent()
    {
        Literals();
        Wrappers();
        Computed(Environment.TickCount, Console.ReadLine());
        Harmless(Environment.TickCount > 0);
        Later().Wait();
    }

    void Literals()
    {
        Content.Load<Texture2D>("art/hero");
        Content.Load<Texture>(@"art\hero");
        Content.Load<object>("./art/../art/hero");
        Content.Load<Item>("sword");
        Content.Load<IEnumerable<int>>("numbers");
        Content.LoadLocalized<string>("greeting");
        Content.Load<Texture2D>("art/hreo"); // error asset-missing
        Content.Load<Texture2D>("art/hero.png"); // error asset-missing
        Content.Load<Texture2D>("Content/art/hero"); // error asset-missing
        Content.Load<Texture2D>("art/forgotten"); // error asset-missing
        Content.Load<Texture2D>("Art/Hero"); // warning asset-case
        Content.Load<SpriteFont>("art/hero"); // error asset-type
        Content.Load<List<string>>("numbers"); // error asset-type
        Content.Load<Texture2D>(_folder + "heor"); // error asset-missing
        Content.Load<Texture2D>(Path.Combine("art", "ehro")); // error asset-missing
        new ContentManager(Services, "Content/art").Load<Texture2D>("rooted");
        new ContentManager(Services, "Content/art").Load<Texture2D>("sword"); // error asset-missing
    }

    void Wrappers()
    {
        Art<Texture2D>("wrapped");
        Art<Texture2D>("wraped"); // error asset-missing
        Art<Model>("wrapped"); // error asset-type
        Cached("cached");
        Cached("nothing like it"); // warning asset-missing
        new Sprite("art/sprite").Load(Content);
        new Sprite("never drawn").Load(Content);
        new Sprite("art/walkr").Load(Content); // warning asset-missing
        foreach (string tile in Tiles)
        {
            Content.Load<Texture2D>(tile);
        }
    }

    void Computed(int number, string typed)
    {
        Content.Load<Texture2D>($"frames/run{number}");
        Content.Load<Texture2D>(string.Format("frames/jump{0}", number));
        Content.Load<Texture2D>("seasons/" + (Season)number);
        Content.Load<Texture2D>("skins/" + typed);
        ((ILoader)new Loader(Services)).Load<float>(typed);
        Func<string, double> load = Content.Load<double>;
        load(typed);
    }

    void Harmless(bool flag)
    {
        Optional("none");
        Frame("run1");
        ByKind(flag, "art/hero");
        try
        {
            Content.Load<Texture2D>("mods/extra");
            Content.Load<Texture2D>($"frames/fall{Environment.TickCount}");
        }
        catch (ContentLoadException)
        {
        }
        Content.Load<Texture2D>("raw");
        Content.Load<Texture2D>("prebuilt");
        Content.Load<Texture2D>("of_other_project");
        TitleContainer.OpenStream("Content/opened.png");
        Console.WriteLine("art/scripted");
    }

    async Task Later()
    {
        await Task.Yield();
        Action load = () => Art<Texture2D>("ltae"); // error asset-missing
        load();
    }

    T Art<T>(string name) => Content.Load<T>($"art/{name}");

    Texture2D Cached(string name) => _cache.TryGetValue(name, out var known) ? known : _cache[name] = Art<Texture2D>(name);

    Texture2D Optional(string name) => name == "none" ? null : Content.Load<Texture2D>(name);

    Texture2D Frame(string name) => Content.Load<Texture2D>(name.StartsWith("frames/") ? name : "frames/" + name);

    object ByKind(bool isFont, string name) => isFont ? Content.Load<SpriteFont>(name) : Content.Load<Texture2D>(name);
}

public class Abandoned : DrawableGameComponent
{
    public Abandoned(Game game) : base(game)
    {
    }

    protected override void LoadContent() => Game.Content.Load<Texture2D>("deleted"); // warning asset-missing
}

public interface ILoader
{
    T Load<T>(string name);
}

public class Loader(IServiceProvider services) : ContentManager(services, "Content"), ILoader;

public class Sprite(string name)
{
    public void Load(ContentManager content) => content.Load<Texture2D>(name);
}
