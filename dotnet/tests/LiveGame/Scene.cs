using System.Diagnostics;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Audio;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;

/// <summary>An ordinary game, which loads once and keeps its objects. After each frame it goes on with <see cref="Steps"/>.</summary>
internal sealed partial class Scene : Game
{
    /// <summary>The default, which MonoGame 3.8.0 keeps whatever a constructor asks for.</summary>
    private const int Width = 800, Height = 480;

    private readonly ContentKiln.LiveReload _live;
    private readonly Color[] _screen = new Color[Width * Height];
    private readonly Stopwatch _waiting = new();
    private IEnumerator<Step> _steps;
    private SpriteBatch _batch;
    private Texture2D _sprite;
    private Effect _tint, _clone;
    private EffectParameter _tintParameter;
    private SpriteFont _font;
    private SoundEffect _beep;
    private Model _tile;
    private Data.Rules _rules;

    private Scene()
    {
        _ = new GraphicsDeviceManager(this) { GraphicsProfile = GraphicsProfile.HiDef };
        Content.RootDirectory = "Content";
        Components.Add(_live = new ContentKiln.LiveReload(this));
    }

    private Color SpritePixel => _screen[(90 * Width) + 80];

    private Color TintPixel => _screen[(90 * Width) + 230];

    private Color ClonePixel => _screen[(90 * Width) + 370];

    private Color TilePixel => _screen[(120 * Width) + 660];

    private static void Main()
    {
        using var scene = new Scene();
        scene.Run();
    }

    protected override void LoadContent()
    {
        _batch = new SpriteBatch(GraphicsDevice);
        _sprite = Content.Load<Texture2D>("sprite");
        _tint = Content.Load<Effect>("tint");
        _tintParameter = _tint.Parameters["Tint"];
        _tintParameter.SetValue(new Vector4(0, 0.8f, 0, 1));
        _tint.Parameters["Weights"].SetValue(new[] { 0, 0.5f });
        _tint.Parameters["Mask"].SetValue(_sprite);
        _clone = _tint.Clone();
        _clone.CurrentTechnique = _clone.Techniques[2];
        _clone.Parameters["Tint"].SetValue(new Vector4(0, 0.4f, 0, 1));
        _font = Content.Load<SpriteFont>("text");
        _font.DefaultCharacter = '?';
        _beep = Content.Load<SoundEffect>("beep");
        _tile = Content.Load<Model>("tile");
        _rules = new ContentManager(Services, "Content").Load<Data.Rules>("rules");
        _steps = Steps().GetEnumerator();
    }

    protected override void Draw(GameTime gameTime)
    {
        GraphicsDevice.Clear(Color.Black);
        DrawSprite(null, 10);
        DrawSprite(_tint, 160);
        DrawSprite(_clone, 300);
        _batch.Begin();
        _batch.DrawString(_font, $"{_rules.Lives} lives \u00e9 {string.Join(", ", _rules.Monsters.Select(it => $"{it.Name} {it.Health}"))}", new Vector2(10, 200), Color.White);
        _batch.DrawString(_font, string.Join("\n", _live.Errors.Select(Path.GetFileName)), new Vector2(10, 260), Color.Orange);
        _batch.End();
        GraphicsDevice.RasterizerState = RasterizerState.CullNone;
        _tile.Draw(Matrix.Identity, Matrix.Identity, Matrix.Identity);
        GraphicsDevice.GetBackBufferData(_screen);
        GoOn();
    }

    private void DrawSprite(Effect effect, int left)
    {
        _batch.Begin(SpriteSortMode.Deferred, null, SamplerState.PointClamp, null, null, effect);
        _batch.Draw(_sprite, new Rectangle(left, 20, 130, 130), Color.White);
        _batch.End();
    }

    private void GoOn()
    {
        if (_steps.Current?.IsDone() == false)
        {
            if (_waiting.Elapsed.TotalSeconds > 20)
            {
                Screenshot("failed");
                throw new TimeoutException($"not so: {_steps.Current.Claim}; {SpritePixel} {TintPixel} {ClonePixel} {TilePixel}");
            }
            return;
        }
        if (!_steps.MoveNext())
        {
            Console.WriteLine("Live reloading works.");
            _steps = Enumerable.Repeat(new Step("the game ends", () => false), 1).GetEnumerator();
            _steps.MoveNext();
            Exit();
        }
        _waiting.Restart();
    }

    private void Screenshot(string name) => File.WriteAllBytes($"{name}.png", Files.Png(Width, _screen));

    /// <summary>Something that must come true in a later frame.</summary>
    private sealed record Step(string Claim, Func<bool> IsDone);
}
