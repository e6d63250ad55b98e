#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using Microsoft.Xna.Framework.Audio;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>
    /// Changes what lives in a driver. The held object and the new one swap their fields, so disposing of the new one frees the old
    /// handles.
    /// </summary>
    internal static class Resources
    {
        /// <summary>Gives the change, or throws if it cannot be made.</summary>
        public static Action Plan(object held, object before, object after) => held switch
        {
            Effect effect when effect.GetType() == typeof(Effect) || effect is EffectMaterial => Effects.Plan(effect, (Effect)before, (Effect)after),
            Effect effect => () => MergeProperties(effect, (Effect)before, (Effect)after),
            SpriteFont font => () => SwapFont(font, (SpriteFont)before, (SpriteFont)after),
            SoundEffect sound => Sounds.Plan(sound, (SoundEffect)after),
            GraphicsResource resource when resource.IsDisposed => throw new ObjectDisposedException(resource.ToString()),
            Texture texture => PlanTexture(texture, after),
            GraphicsResource buffer when buffer is VertexBuffer || buffer is IndexBuffer => () => SwapBuffer(buffer, after),
            // A vertex declaration or a state, which the framework may share and never changes.
            _ => throw new NotSupportedException($"it has a {held.GetType().Name} of its own; restart the game"),
        };

        private static Action PlanTexture(Texture held, object after)
        {
            Internals.Require(Need.Textures);
            return () =>
            {
                SwapData(held, after);
                Rebind(held.GraphicsDevice.Textures);
                Rebind(held.GraphicsDevice.VertexTextures);
            };
        }

        private static void SwapBuffer(GraphicsResource held, object after)
        {
            SwapData(held, after);
            held.GraphicsDevice.SetVertexBuffer(null);
            held.GraphicsDevice.Indices = null;
        }

        /// <summary>The name, the tag and the device's note of the object stay. The device must then bind the object anew.</summary>
        private static void SwapData(GraphicsResource held, object after) => Fields.Swap(held, after, field => field.DeclaringType != typeof(GraphicsResource));

        private static void Rebind(TextureCollection slots)
        {
            Texture?[] textures = Internals.BoundTextures.Get<Texture?[]>(slots);
            for (int slot = 0; slot < textures.Length; slot++)
            {
                if (textures[slot] is Texture texture && !texture.IsDisposed)
                {
                    slots[slot] = null;
                    slots[slot] = texture;
                }
            }
        }

        /// <summary>The texture is left to the merge, so that the font keeps its object.</summary>
        private static void SwapFont(SpriteFont held, SpriteFont before, SpriteFont after)
        {
            int lineSpacing = Choose(held.LineSpacing, before.LineSpacing, after.LineSpacing);
            float spacing = Choose(held.Spacing, before.Spacing, after.Spacing);
            char? fallback = Choose(held.DefaultCharacter, before.DefaultCharacter, after.DefaultCharacter);
            Fields.Swap(held, after, field => field.FieldType != typeof(Texture2D));
            (held.LineSpacing, held.Spacing) = (lineSpacing, spacing);
            if (fallback == null || held.Characters.Contains(fallback.Value))
            {
                held.DefaultCharacter = fallback;
            }
        }

        /// <summary>What the game has set stays. It could not do without a default character, for one.</summary>
        private static T Choose<T>(T held, T before, T after) => EqualityComparer<T>.Default.Equals(held, before) ? after : held;

        /// <summary>A stock effect is a model's material. Its code never changes, and its lights and matrices are the game's.</summary>
        private static void MergeProperties(Effect held, Effect before, Effect after)
        {
            IEnumerable<PropertyInfo> properties = held.GetType().GetProperties(Fields.Declared & ~BindingFlags.NonPublic);
            foreach (PropertyInfo property in properties.Where(property => property.GetSetMethod() != null))
            {
                if (!Equals(property.GetValue(before), property.GetValue(after)))
                {
                    property.SetValue(held, property.GetValue(after));
                }
            }
        }
    }
}
