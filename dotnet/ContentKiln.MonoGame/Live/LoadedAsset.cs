#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using Microsoft.Xna.Framework.Audio;
    using Microsoft.Xna.Framework.Content;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>An object that a content manager has loaded, and the version of its file that it shows.</summary>
    internal sealed class LoadedAsset
    {
        private readonly ContentManager _manager;
        private readonly Origins _origins = new Origins();
        private (long, DateTime) _stamp;
        /// <summary>The file, kept to tell the game's changes from the next edit's. Null for what is replaced as a whole.</summary>
        private byte[]? _bytes;

        public LoadedAsset(ContentManager manager, string name, object value, IEnumerable<object> allAssets)
        {
            _manager = manager;
            Name = name;
            Value = value;
            FilePath = Path.GetFullPath(Path.Combine(AppContext.BaseDirectory, manager.RootDirectory.Replace('\\', '/'), $"{name}.xnb"));
            _stamp = Outputs.Stamp(FilePath);
            if (_stamp != default && !(value is Texture || value is SoundEffect))
            {
                _bytes = File.ReadAllBytes(FilePath);
                _origins.Survey(value, allAssets.Where(asset => asset != value));
            }
        }

        public string Name { get; }

        public object Value { get; }

        public string FilePath { get; }

        public bool HasNewFile => _stamp != default && Outputs.Stamp(FilePath) != _stamp && File.Exists(FilePath);

        // Some versions have no class for videos.
        private bool IsStreamed => Value.GetType().Namespace == "Microsoft.Xna.Framework.Media";

        /// <summary>Whether this is a song's or a video's stream, or a file that was loaded in place of an .xnb.</summary>
        public bool UsesOtherFile(string path) =>
            (IsStreamed || _stamp == default) && Path.ChangeExtension(path, ".xnb").Equals(FilePath, StringComparison.OrdinalIgnoreCase);

        /// <summary>Puts the file's new content into the object. If it throws, the object is as it was.</summary>
        /// <returns>What stays old nonetheless, or null.</returns>
        public string? Reload(List<LoadedAsset> all)
        {
            _stamp = Outputs.Stamp(FilePath);
            if (IsStreamed)
            {
                throw new NotSupportedException($"a {Value.GetType().Name} cannot be changed; restart the game");
            }
            byte[] bytes = File.ReadAllBytes(FilePath);
            using var reader = new Rereader(_manager);
            // The old version is read before and after the new one, so that a clock which ticks between any two reads is noticed.
            object? twin = _bytes == null || Value is GraphicsResource || Value is SpriteFont ? null : reader.Read(Name, _bytes);
            object after = reader.Read(Name, bytes);
            object before = _bytes == null ? after : reader.Read(Name, _bytes);
            if (after.GetType() != Value.GetType())
            {
                throw new NotSupportedException($"it was a {Value.GetType().Name}, and is now a {after.GetType().Name}; restart the game");
            }

            // Reading may have loaded assets that the file refers to.
            object[] others = all.Select(asset => asset.Value).Concat(LoadedAssets.Cache(_manager).Values).Where(asset => asset != Value).ToArray();
            string? shortfall = Value.GetType() == typeof(Effect)
                ? Effects.ReloadWithClones((Effect)Value, (Effect)before, (Effect)after, others)
                : MergeVersions(new Old(before, twin ?? before), after, others, reader.Resources);
            _bytes = _bytes == null ? null : bytes;
            return shortfall;
        }

        private string? MergeVersions(Old before, object after, object[] others, List<IDisposable> read)
        {
            List<IDisposable> owned = Internals.ManagerResources.Get<List<IDisposable>>(_manager);
            var merge = new Merge(_origins, others, read, owned);
            object merged = merge.Run(Value, before, after);
            owned.AddRange(read.Where(merge.HasAdopted));
            read.RemoveAll(merge.HasAdopted);
            if (merged == Value)
            {
                return null;
            }
            LoadedAssets.Cache(_manager)[Name] = merged;
            return $"the {Value.GetType().Name} that the game holds cannot change in place; Load gives the new one";
        }

        /// <summary>Reads a version of a file into new objects. Other assets that it refers to are the game's own.</summary>
        private sealed class Rereader : ContentManager
        {
            private readonly ContentManager _owner;
            private byte[] _bytes = Array.Empty<byte>();

            public Rereader(ContentManager owner) : base(owner.ServiceProvider, owner.RootDirectory) => _owner = owner;

            /// <summary>What was read and must be disposed of.</summary>
            public List<IDisposable> Resources { get; } = new List<IDisposable>();

            public object Read(string name, byte[] bytes)
            {
                _bytes = bytes;
                return ReadAsset<object>(name, Record);
            }

            public override T Load<T>(string assetName) => _owner.Load<T>(assetName);

            protected override Stream OpenStream(string assetName) => new MemoryStream(_bytes, 0, _bytes.Length, false, publiclyVisible: true);

            protected override void Dispose(bool disposing)
            {
                if (disposing)
                {
                    Effect[] effects = Resources.Where(resource => resource.GetType() == typeof(Effect)).Cast<Effect>().ToArray();
                    GraphicsDevice? device = effects.FirstOrDefault()?.GraphicsDevice;
                    Resources.ForEach(resource => resource.Dispose());
                    if (device != null && Internals.Meets(Need.Effects))
                    {
                        Shaders.ReleaseUnused(device, effects);
                    }
                    Resources.Clear();
                }
                _bytes = Array.Empty<byte>();
                base.Dispose(disposing);
            }

            // The reader of an external reference reports the asset that it loaded, too.
            private void Record(IDisposable resource)
            {
                if (!Live.LoadedAssets.Cache(_owner).Values.Concat(Resources).Contains(resource, Identity.Comparer))
                {
                    Resources.Add(resource);
                }
            }
        }
    }
}
