using System.Diagnostics;
using System.Runtime.InteropServices;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Audio;
using Microsoft.Xna.Framework.Graphics;

internal sealed partial class Scene
{
    private const int Saves = 50;

    private static readonly bool IsFna = typeof(Game).Assembly.GetName().Name == "FNA";

    private IEnumerable<Step> Steps() => new[] { Timings(), Effects(), Models(), FontsAndSounds(), GameData() }.SelectMany(steps => steps);

    private IEnumerable<Step> Timings()
    {
        yield return new("all is drawn", () => SpritePixel == new Color(200, 40, 40) && TintPixel == new Color(10, 102, 51));
        Screenshot("1-start");
        List<double> textures = [], shaders = [];
        string objects = null;
        for (int save = 1; save <= Saves; save++)
        {
            int size = save % 2 == 0 ? 512 : 300, red = 10 + (4 * save);
            var colour = new Color(40, 5 * save, 220);
            byte[] picture = Files.Picture(size, colour);
            var clock = Stopwatch.StartNew();
            File.WriteAllBytes("Content/sprite.png", picture);
            yield return new("the texture changes", () => SpritePixel == colour && _sprite.Width == size);
            textures.Add(clock.Elapsed.TotalMilliseconds);

            clock.Restart();
            Files.Edit("tint.fx", $"red = {red - 4} ", $"red = {red} ");
            yield return new("the shader changes, and keeps its parameters", () => TintPixel == new Color(red, 102, 51));
            shaders.Add(clock.Elapsed.TotalMilliseconds);
            if (save == 2 || save == Saves)
            {
                // MonoGame deletes objects two frames late.
                int frames = 0;
                yield return new("frames pass", () => ++frames > 3);
                objects ??= CountObjects();
                Screenshot($"2-save-{save}");
            }
        }
        Report("texture", textures);
        Report("shader", shaders);
        Console.WriteLine($"After 2 saves of each: {objects}. After {Saves}: {CountObjects()}.");
        yield return new("nothing leaks", () => CountObjects() == objects);
    }

    private IEnumerable<Step> Effects()
    {
        yield return new("a clone has new code and its own values", () => ClonePixel == new Color(IsFna ? 10 : TintPixel.R, 51, 51));
        Files.Edit("tint.fx", "Blue = 0.2", "Blue = 0.6");
        yield return new("a default that the game never set changes", () => TintPixel.B == 153);
        _tintParameter.SetValue(new Vector4(0, 0.4f, 0, 1));
        yield return new("a parameter that the game kept still works", () => TintPixel.G == 51);

        Color good = TintPixel;
        Files.Edit("tint.fx", "Tint.g * Weights[1]", "Tnit.g");
        yield return new("an error has its place", () => HasError("tint.fx(11,19): error") && TintPixel == good);
        Screenshot("3-broken-shader");
        Files.Edit("tint.fx", "Tnit.g", "0");
        Files.Edit("tint.fx", "float Weights[2];", "// No weights.");
        yield return new("the error goes", () => _live.Errors.Count == 0 && TintPixel.G == 0);
        _tint.Parameters["Tint"].SetValue(Vector4.One);
        _tint.Parameters["Weights"].Elements[1].SetValue(0.2f);
        Files.Edit("tint.fx", "// No weights.", "float Weights[2];");
        Files.Edit("tint.fx", "green = 0", "green = Tint.g * Weights[1]");
        yield return new("parameters that were gone have been set meanwhile", () => TintPixel.G == 51);

        foreach ((string old, string unfit, string error) in new[] { ("float Blue", "int Blue", "parameter Blue"), ("Main", "Other", "technique Main") })
        {
            good = TintPixel;
            Files.Edit("tint.fx", old, unfit);
            yield return new($"the {error} is refused", () => HasError(error) && TintPixel == good);
            Files.Edit("tint.fx", unfit, old);
            yield return new("the refusal goes", () => _live.Errors.Count == 0);
        }
        good = SpritePixel;
        File.WriteAllBytes("Content/sprite.png", Files.Picture(64, Color.Red)[..100]);
        yield return new("a broken picture keeps the old one", () => HasError("sprite.png") && SpritePixel == good);
        File.WriteAllBytes("Content/sprite.png", Files.Picture(64, Color.Red));
        yield return new("it is mended", () => SpritePixel == Color.Red);
    }

    private IEnumerable<Step> Models()
    {
        File.WriteAllBytes("Content/tile.png", Files.Picture(32, Color.Yellow));
        yield return new("a model's texture changes", () => TilePixel == Color.Yellow);
        var material = (BasicEffect)_tile.Meshes[0].Effects[0];
        material.FogColor = Vector3.One;
        Files.Edit("tile.mtl", "Kd 1 1 1", "Kd 0 1 1");
        yield return new("its material changes", () => TilePixel == Color.Lime && material.FogColor == Vector3.One);
        Files.Edit("tile.obj", "f 1/1/1", "v 0.9 -0.9 0\nf 5/1/1 2/2/1 1/3/1\nf 1/1/1");
        yield return new("its mesh changes", () => _screen[(270 * Width) + 740] != Color.Black && TilePixel == Color.Lime);
    }

    private IEnumerable<Step> FontsAndSounds()
    {
        (float width, int lineSpacing) = (_font.MeasureString("lives").X, _font.LineSpacing);
        Files.Edit("text.spritefont", "<Size>12", "<Size>28");
        yield return new("the font grows", () => _font.MeasureString("lives").X > 2 * width && _font.LineSpacing > lineSpacing && _font.DefaultCharacter == '?');

        SoundEffectInstance loop = _beep.CreateInstance(), idle = _beep.CreateInstance();
        loop.IsLooped = true;
        loop.Play();
        _beep.Play();
        File.WriteAllBytes("Content/beep.wav", Files.Sound(seconds: 5));
        yield return new("the sound changes, and loops on", () => _beep.Duration.TotalSeconds == 5 && loop.State == SoundState.Playing);
        idle.Play();
        var clock = Stopwatch.StartNew();
        yield return new("an old instance plays the long sound", () => clock.Elapsed.TotalSeconds > 1 && idle.State == SoundState.Playing);
    }

    private IEnumerable<Step> GameData()
    {
        Data.Monster bat = _rules.Monsters[0];
        _rules.Score = 70;
        Files.Edit("rules.xml", "<Health>5", "<Health>8");
        yield return new("an object inside the data changes", () => bat.Health == 8);
        Files.Edit("rules.xml", "<Monsters>", "<Monsters><Item><Name>Ogre</Name><Health>50</Health></Item>");
        yield return new("a list grows", () => _rules.Monsters.Count == 2 && _rules.Monsters[1] == bat && _rules.Score == 70);
        Data.Monster ogre = _rules.Monsters[0];
        _rules.Monsters.Reverse();
        int id = ogre.Id;
        Files.Edit("rules.xml", "<Health>50", "<Health>51");
        yield return new("an edit finds an object that the game has moved", () => ogre.Health == 51 && ogre.Id == id && bat.Health == 8 && _rules.Monsters[0] == bat);
        Files.Edit("rules.xml", "<Lives>3", "<Lives>many");
        yield return new("bad data has its place", () => HasError("rules.xml(3,") && _rules.Lives == 3);
        Files.Edit("rules.xml", "<Lives>many", "<Lives>9");
        string reloaded = "";
        _live.Reloaded += name => reloaded += $"[{name}]";
        File.WriteAllText("Content/map.txt", "castle");
        yield return new("the game is told", () => reloaded.Contains("[map.txt]") && reloaded.Contains("[rules]") && _rules.Lives == 9);
        yield return new("it reads the new file", () => new StreamReader(TitleContainer.OpenStream("Content/map.txt")).ReadToEnd() == "castle");
        Screenshot("4-end");
    }

    private bool HasError(string text) => _live.Errors.Any(error => error.Contains(text));

    private static void Report(string what, List<double> times)
    {
        double first = times[0];
        times.Sort();
        Console.WriteLine($"{what}: {times.Count(time => time <= 300)} of {Saves} within 300 ms; first {first:F0}, median {times[Saves / 2]:F0}, most {times[^1]:F0}");
    }

    private static string CountObjects()
    {
        int Count(Func<int, byte> exists) => Enumerable.Range(1, 5000).Count(name => exists(name) != 0);
        return $"{Count(glIsTexture)} textures, {Count(glIsShader)} shaders, {Count(glIsProgram)} programs";
    }

    [DllImport("libGL.so.1")]
    private static extern byte glIsTexture(int name);

    [DllImport("libGL.so.1")]
    private static extern byte glIsShader(int name);

    [DllImport("libGL.so.1")]
    private static extern byte glIsProgram(int name);
}
