using System.Runtime.CompilerServices;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Skeletal
{
    /// <summary>What a part with no texture is drawn with, since SkinnedEffect would draw it black.</summary>
    internal static class WhiteTexture
    {
        private static readonly ConditionalWeakTable<GraphicsDevice, Texture2D> Made = new ConditionalWeakTable<GraphicsDevice, Texture2D>();

        public static Texture2D Of(GraphicsDevice device)
        {
            return Made.GetValue(device, Make);
        }

        private static Texture2D Make(GraphicsDevice device)
        {
            var texture = new Texture2D(device, 1, 1);
            texture.SetData(new[] { uint.MaxValue });
            return texture;
        }
    }
}
