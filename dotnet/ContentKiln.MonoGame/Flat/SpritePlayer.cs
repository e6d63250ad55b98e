#pragma warning disable CS8618 // C# 7.3 has no way to say what may be null.

using System;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Sprites
{
    /// <summary>Plays the clips of a sprite sheet, one at a time.</summary>
    public sealed class SpritePlayer
    {
        /// <summary>Starts at the beginning of a clip.</summary>
        public SpritePlayer(SpriteSheet sheet, string clip)
        {
            Sheet = sheet;
            Play(clip);
        }

        /// <summary>The sheet that it plays from.</summary>
        public SpriteSheet Sheet { get; }

        /// <summary>The clip that it plays.</summary>
        public SpriteClip Clip { get; private set; }

        /// <summary>The time since that clip's start. Set it to zero to start again.</summary>
        public TimeSpan Time { get; set; }

        /// <summary>The frame that is shown now.</summary>
        public SpriteFrame Frame => Sheet.Frames[Clip.StepAt(Time).Frame];

        /// <summary>Whether a clip that does not loop has reached its end.</summary>
        public bool IsFinished => !Clip.IsLooping && Time >= Clip.Duration;

        /// <summary>Starts a clip, unless that is the current one.</summary>
        public void Play(string clip)
        {
            if (Clip == null || Clip.Name != clip)
            {
                Clip = Sheet.FindClip(clip) ?? throw new ArgumentException($"The sheet has no clip \"{clip}\".", nameof(clip));
                Time = TimeSpan.Zero;
            }
        }

        /// <summary>Lets time pass.</summary>
        public void Update(TimeSpan elapsed) => Time += elapsed;

        /// <summary>Draws the current frame, as <see cref="SpriteSheet.Draw"/> does.</summary>
        public void Draw(SpriteBatch batch, Vector2 position, Color color, float rotation = 0, Vector2 origin = default,
            float scale = 1, SpriteEffects effects = SpriteEffects.None, float layerDepth = 0) =>
            Sheet.Draw(batch, Frame, position, color, rotation, origin, scale, effects, layerDepth);
    }
}
