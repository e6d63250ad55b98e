#pragma warning disable CS8603 // C# 7.3 has no way to say what may be null.

using System;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Sprites
{
    /// <summary>Many pictures in one texture, and the clips that play them.</summary>
    public partial class SpriteSheet
    {
        /// <summary>The frame of this name, or null.</summary>
        public SpriteFrame FindFrame(string name) => Frames.Find(frame => frame.Name == name);

        /// <summary>The clip of this name, or null.</summary>
        public SpriteClip FindClip(string name) => Clips.Find(clip => clip.Name == name);

        /// <summary>Draws a frame as SpriteBatch would draw its picture before trimming.</summary>
        public void Draw(SpriteBatch batch, SpriteFrame frame, Vector2 position, Color color, float rotation = 0, Vector2 origin = default,
            float scale = 1, SpriteEffects effects = SpriteEffects.None, float layerDepth = 0)
        {
            int left = (effects & SpriteEffects.FlipHorizontally) == 0 ? frame.Offset.X : frame.Size.X - frame.Source.Width - frame.Offset.X;
            int top = (effects & SpriteEffects.FlipVertically) == 0 ? frame.Offset.Y : frame.Size.Y - frame.Source.Height - frame.Offset.Y;
            var trimmedOrigin = new Vector2(origin.X - left, origin.Y - top);
            batch.Draw(Texture, position, frame.Source, color, rotation, trimmedOrigin, new Vector2(scale, scale), effects, layerDepth);
        }
    }

    /// <summary>One picture of a sheet.</summary>
    public partial class SpriteFrame
    {
        /// <summary>The slice of this name, or null.</summary>
        public SpriteSlice FindSlice(string name) => Slices.Find(slice => slice.Name == name);
    }

    /// <summary>An animation.</summary>
    public partial class SpriteClip
    {
        /// <summary>The time that all its steps take.</summary>
        public TimeSpan Duration
        {
            get
            {
                long milliseconds = 0;
                foreach (SpriteStep step in Steps)
                {
                    milliseconds += step.Milliseconds;
                }
                return TimeSpan.FromTicks(milliseconds * TimeSpan.TicksPerMillisecond);
            }
        }

        /// <summary>The step that is shown at this time after its start.</summary>
        public SpriteStep StepAt(TimeSpan time)
        {
            long left = IsLooping ? time.Ticks % Math.Max(Duration.Ticks, 1) : time.Ticks;
            foreach (SpriteStep step in Steps)
            {
                left -= step.Milliseconds * TimeSpan.TicksPerMillisecond;
                if (left < 0)
                {
                    return step;
                }
            }
            return Steps[IsLooping ? 0 : Steps.Count - 1];
        }
    }
}
