namespace Microsoft.Xna.Framework;

public class Game;

public class GameTime
{
    public TimeSpan ElapsedGameTime { get; set; }
}

public interface IDrawable
{
    event EventHandler<EventArgs> DrawOrderChanged;

    event EventHandler<EventArgs> VisibleChanged;

    int DrawOrder { get; }

    bool Visible { get; }

    void Draw(GameTime gameTime);
}

public class GameComponent(Game game) : IDisposable
{
    public Game Game => game;

    public bool Enabled { get; set; } = true;

    public int UpdateOrder { get; set; }

    public virtual void Update(GameTime gameTime) { }

    public void Dispose()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }

    protected virtual void Dispose(bool disposing) { }
}

public partial record struct Vector2(float X, float Y);

public partial record struct Color(uint PackedValue);
