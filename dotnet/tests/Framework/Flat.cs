// What sprite sheets and tile maps are drawn with.

namespace Microsoft.Xna.Framework
{
    public record struct Point(int X, int Y);

    public record struct Rectangle(int X, int Y, int Width, int Height);

    public partial record struct Vector2
    {
        public static Vector2 operator +(Vector2 left, Vector2 right) => new(left.X + right.X, left.Y + right.Y);

        public static Vector2 operator *(Vector2 left, Vector2 right) => new(left.X * right.X, left.Y * right.Y);

        public static Vector2 operator *(Vector2 left, float right) => new(left.X * right, left.Y * right);
    }

    public partial record struct Color
    {
        public readonly byte R => (byte)PackedValue;

        public readonly byte G => (byte)(PackedValue >> 8);

        public readonly byte B => (byte)(PackedValue >> 16);

        public readonly byte A => (byte)(PackedValue >> 24);

        public static Color FromNonPremultiplied(int r, int g, int b, int a) =>
            new((uint)((r * a / 255) | (g * a / 255) << 8 | (b * a / 255) << 16 | a << 24));
    }
}

namespace Microsoft.Xna.Framework.Graphics
{
    [Flags]
    public enum SpriteEffects { None = 0, FlipHorizontally = 1, FlipVertically = 2 }

    public abstract class SpriteBatch
    {
        public abstract void Draw(
            Texture2D texture, Vector2 position, Rectangle? source, Color color, float rotation, Vector2 origin, Vector2 scale,
            SpriteEffects effects, float layerDepth);
    }
}
