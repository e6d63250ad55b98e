#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;
    using Microsoft.Xna.Framework.Content;

    /// <summary>Follows what all of the game's content managers hold, and keeps none of it alive.</summary>
    internal sealed class LoadedAssets
    {
        private readonly ConditionalWeakTable<object, LoadedAsset> _known = new ConditionalWeakTable<object, LoadedAsset>();

        public static Dictionary<string, object> Cache(ContentManager manager) => Internals.ManagerCache.Get<Dictionary<string, object>>(manager);

        public List<LoadedAsset> List()
        {
            Internals.Require(Need.Always);
            var loaded = Managers().SelectMany(manager => Snapshot(Cache(manager)), (manager, entry) => (manager, name: entry.Key, value: entry.Value)).ToList();
            IEnumerable<object> values = loaded.Select(asset => asset.value);
            return loaded.ConvertAll(asset => _known.GetValue(asset.value, _ => new LoadedAsset(asset.manager, asset.name, asset.value, values)));
        }

        private static ContentManager[] Managers()
        {
            lock (Internals.ManagersLock.Get<object>(null))
            {
                return Internals.Managers.Get<List<WeakReference>>(null).Select(manager => manager.Target).OfType<ContentManager>().ToArray();
            }
        }

        /// <summary>A loading screen's thread may be adding to the cache, which has no lock.</summary>
        private static List<KeyValuePair<string, object>> Snapshot(Dictionary<string, object> cache)
        {
            while (true)
            {
                try
                {
                    return cache.Where(entry => entry.Key != null && entry.Value != null).ToList();
                }
                catch (InvalidOperationException)
                {
                    // Listing takes far less time than loading an asset, so the next try is likely to do.
                }
            }
        }
    }
}
