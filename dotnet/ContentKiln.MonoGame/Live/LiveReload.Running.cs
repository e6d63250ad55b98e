#nullable enable

namespace ContentKiln
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.IO;
    using System.Linq;
    using System.Reflection;
    using ContentKiln.Live;
    using Microsoft.Xna.Framework;

    internal sealed partial class LiveReload : IDrawable
    {
        /// <summary>How soon a newly loaded asset is noted, which must be before another process replaces its file.</summary>
        private const int MillisecondsBetweenLooks = 500;

        private readonly LoadedAssets _assets = new LoadedAssets();
        private readonly Stopwatch _sinceLook = Stopwatch.StartNew();
        /// <summary>The errors by what they are about: a <see cref="Watcher"/>, or the path of a file.</summary>
        private readonly Dictionary<object, string[]> _errors = new Dictionary<object, string[]>();
        private List<Watcher> _watchers = new List<Watcher>();

        event EventHandler<EventArgs> IDrawable.DrawOrderChanged { add { } remove { } }

        event EventHandler<EventArgs> IDrawable.VisibleChanged { add { } remove { } }

        int IDrawable.DrawOrder => int.MinValue;

        bool IDrawable.Visible => true;

        /// <summary>Many games update nothing while the editor has the focus, but go on drawing.</summary>
        void IDrawable.Draw(GameTime gameTime)
        {
            if (Enabled)
            {
                ApplyBuilds();
            }
        }

        partial void Start()
        {
            _watchers = Watcher.StartAll();
            Enabled = _watchers.Count > 0;
            if (!Enabled)
            {
                Print("content is not watched: the project that makes the program must have the content and ContentKiln.MonoGame, and be built on this machine");
            }
        }

        partial void Stop()
        {
            _watchers.ForEach(watcher => watcher.Dispose());
            _watchers.Clear();
        }

        partial void ApplyBuilds()
        {
            if (_watchers.Count == 0 || (_sinceLook.ElapsedMilliseconds < MillisecondsBetweenLooks && !_watchers.Exists(it => it.HasBuilt)))
            {
                return;
            }
            _sinceLook.Restart();
            var assets = new List<LoadedAsset>();
            Attempt(typeof(LoadedAssets), "nothing is reloaded", () => assets = _assets.List());
            var changed = new List<string>();
            bool hasBuilt = false;
            foreach (Watcher watcher in _watchers)
            {
                while (watcher.TakeBuild() is BuildMessages build)
                {
                    hasBuilt = true;
                    build.NewWarnings.ForEach(Print);
                    SetErrors(watcher, build.Errors.ToArray());
                    Attempt(watcher.GameFolder, $"{watcher.GameFolder} cannot be updated", () => CopyOutputs(watcher, assets, changed));
                }
            }
            if (hasBuilt)
            {
                Reload(assets, changed);
            }
            // Outside of any attempt, since an exception in the game's handler is the game's.
            foreach (string name in changed.Distinct())
            {
                Print($"reloaded {name}");
                Reloaded?.Invoke(name);
            }
        }

        /// <summary>Brings the game's own folder up to date, so that what it loads later is new too.</summary>
        private void CopyOutputs(Watcher watcher, List<LoadedAsset> assets, List<string> changed)
        {
            foreach (string name in Outputs.Changed(watcher.BuiltFolder, watcher.GameFolder))
            {
                string target = Path.GetFullPath(Path.Combine(watcher.GameFolder, name));
                if (!Attempt(target, $"{name} cannot be copied", () => Outputs.Copy(Path.Combine(watcher.BuiltFolder, name), target))
                    || name.EndsWith(".xnb", StringComparison.OrdinalIgnoreCase))
                {
                    continue;
                }
                if (assets.Find(asset => asset.UsesOtherFile(target)) is LoadedAsset user)
                {
                    SetErrors(user.FilePath, $"{user.Name} is not reloaded: a {user.Value.GetType().Name} reads {name} itself; restart the game");
                }
                else
                {
                    changed.Add(name);
                }
            }
        }

        private void Reload(List<LoadedAsset> assets, List<string> changed)
        {
            foreach (LoadedAsset asset in assets.Where(asset => asset.HasNewFile))
            {
                string? shortfall = null;
                if (Attempt(asset.FilePath, $"{asset.Name} is not reloaded", () => shortfall = asset.Reload(assets)))
                {
                    changed.Add(asset.Name);
                }
                if (shortfall != null)
                {
                    Print($"{asset.Name}: {shortfall}");
                }
            }
        }

        /// <summary>Runs the game's readers or the framework's code, whose failures must not end the game.</summary>
        private bool Attempt(object subject, string failure, Action action)
        {
            try
            {
                action();
                SetErrors(subject);
                return true;
            }
            catch (Exception error)
            {
                Exception cause = error is TargetInvocationException ? error.GetBaseException() : error;
                SetErrors(subject, $"{failure}: {cause.Message}");
                return false;
            }
        }

        private void SetErrors(object subject, params string[] errors)
        {
            _errors.Remove(subject, out string[]? shown);
            if (shown == null && errors.Length == 0)
            {
                return;
            }
            if (errors.Length > 0)
            {
                errors.Except(shown ?? Array.Empty<string>()).ToList().ForEach(Print);
                _errors.Add(subject, errors);
            }
            Errors = _errors.Values.SelectMany(lines => lines).ToArray();
        }

        private static void Print(string line)
        {
            Console.Error.WriteLine($"kiln: {line}");
            // A game on Windows has no console, so this is where its developer looks.
            Debugger.Log(0, null, $"kiln: {line}{Environment.NewLine}");
        }
    }
}
