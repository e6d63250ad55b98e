using System;
using System.IO;
using System.Linq;
using ContentKiln.Maps;
using ContentKiln.Sprites;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

using var game = new Game();
_ = new GraphicsDeviceManager(game);
game.RunOneFrame();
game.Content.RootDirectory = Path.GetFullPath("built");
SpriteSheetReaders.Register();
TileMapReaders.Register();
GraphicsDevice device = game.GraphicsDevice;
using var batch = new SpriteBatch(device);

foreach (string picture in Directory.GetFiles("expected").Order())
{
    string name = Path.GetFileNameWithoutExtension(picture);
    var map = game.Content.Load<TileMap>(name.Replace("-later", "", StringComparison.Ordinal));
    MapLevel level = map.Levels[0];
    using var expected = Texture2D.FromFile(device, picture, DefaultColorProcessors.PremultiplyAlpha);
    // Tiled leaves room for the layers' offsets, and shows no parallax.
    Vector2 margin = level.Layers.Select(layer => layer.Offset).Aggregate(Vector2.Zero, Vector2.Min);
    var view = new Rectangle(level.Bounds.Location + margin.ToPoint(), expected.Bounds.Size);
    level.ParallaxOrigin = view.Location.ToVector2() + view.Size.ToVector2() / 2;
    var time = TimeSpan.FromMilliseconds(name.EndsWith("-later", StringComparison.Ordinal) ? 150 : 0);
    Color[] drawn = Render(name, view, () => map.Draw(batch, level, view, time));
    Check(drawn.Zip(Pixels(expected)).All(pair => Vector4.Distance(pair.First.ToVector4(), pair.Second.ToVector4()) < 4 / 255f), name);

    TileGrid grid = level.Layers[0].Grid;
    Point cell = new(-3, 5), size = grid.CellSize;
    Check(grid.CellAt(grid.CellCorner(cell) + new Vector2(size.X * 0.5f, size.Y * 0.98f)) == cell, $"{name} finds a cell");
}

MapLevel cave = game.Content.Load<TileMap>("world").FindLevel("Cave");
Check(cave.FindLayer("Walls").ValueAt(new Point(1, 1)) == 2, "an IntGrid");
Check(cave.FindLayer("Things").Objects[0].Properties.Get<float>("speed") == 2, "a field");
var fields = cave.FindLayer("Things").Objects[0].Properties;
Check(fields.Get<int?>("speed") == 2 && fields.Get<int?>("none") == null, "a field that may be missing");
fields = [new() { Name = "name", Value = "Friday" }, new() { Name = "number", Value = 5L }];
Check(fields.Get("name", DayOfWeek.Sunday) == DayOfWeek.Friday && fields.Get<DayOfWeek?>("number") == DayOfWeek.Friday, "an enum");

var player = new SpritePlayer(game.Content.Load<SpriteSheet>("twinkle"), "spark");
foreach (SpriteStep step in player.Clip.Steps)
{
    using var source = Texture2D.FromFile(device, $"twinkle/{player.Frame.Name}.png", DefaultColorProcessors.PremultiplyAlpha);
    const SpriteEffects flips = SpriteEffects.FlipHorizontally;
    Color[] plain = Render("plain", source.Bounds, () => batch.Draw(source, source.Bounds, null, Color.White, 0, Vector2.Zero, flips, 0));
    Color[] packed = Render(player.Frame.Name, source.Bounds, () => player.Draw(batch, Vector2.Zero, Color.White, effects: flips));
    Check(player.Frame == player.Sheet.Frames[step.Frame] && packed.SequenceEqual(plain), player.Frame.Name);
    player.Update(TimeSpan.FromMilliseconds(step.Milliseconds));
}

Color[] Render(string name, Rectangle view, Action draw)
{
    using var target = new RenderTarget2D(device, view.Width, view.Height);
    device.SetRenderTarget(target);
    device.Clear(Color.Transparent);
    batch.Begin(samplerState: SamplerState.PointClamp, transformMatrix: Matrix.CreateTranslation(-view.X, -view.Y, 0));
    draw();
    batch.End();
    device.SetRenderTarget(null);
    using FileStream file = File.Create($"{name}.png");
    target.SaveAsPng(file, view.Width, view.Height);
    return Pixels(target);
}

static Color[] Pixels(Texture2D texture)
{
    var pixels = new Color[texture.Width * texture.Height];
    texture.GetData(pixels);
    return pixels;
}

static void Check(bool holds, string what)
{
    Console.WriteLine($"{(holds ? "ok" : "WRONG")}: {what}");
    Environment.ExitCode |= holds ? 0 : 1;
}
