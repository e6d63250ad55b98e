// Every build of a game has this file, also one in C# 7.3.
#pragma warning disable CS0067, CS8618 // Its event may be null, and only the folder Live raises it.

namespace ContentKiln
{
    using System;
    using System.Collections.Generic;
    using Microsoft.Xna.Framework;

    /// <summary>
    /// Builds content as it is saved, and puts it into the objects that the game holds. It does nothing in a Release build, or
    /// where the game's sources are not.
    /// </summary>
    /// <example><code>Components.Add(new ContentKiln.LiveReload(this));</code></example>
    internal sealed partial class LiveReload : GameComponent
    {
        /// <summary>Starts to watch the game's content projects.</summary>
        public LiveReload(Game game) : base(game)
        {
            UpdateOrder = int.MinValue;
            // Until there is something to watch, the game does not even call it.
            Enabled = false;
            Start();
        }

        /// <summary>
        /// Raised on the game's thread with the name of an asset that has changed in memory, such as <c>Sprites/hero</c>, or of a file
        /// that is copied and not built, such as <c>Levels/1.txt</c>.
        /// </summary>
        public event Action<string> Reloaded;

        /// <summary>Why the game does not show what was last saved, a line for each cause. They are also printed.</summary>
        public IReadOnlyList<string> Errors { get; private set; } = Array.Empty<string>();

        /// <summary>Applies what has been built. Call it yourself if the game neither updates nor draws its components.</summary>
        public override void Update(GameTime gameTime) => ApplyBuilds();

        /// <inheritdoc/>
        protected override void Dispose(bool disposing)
        {
            if (disposing)
            {
                Stop();
            }
            base.Dispose(disposing);
        }

        // The folder Live implements these. A build that leaves it out has no calls to them.
        partial void Start();

        partial void ApplyBuilds();

        partial void Stop();
    }
}
