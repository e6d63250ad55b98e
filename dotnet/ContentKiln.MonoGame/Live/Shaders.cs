#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.InteropServices;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>MonoGame's shaders, which all clones of an effect share, and which it would keep until the game ends.</summary>
    internal static class Shaders
    {
        /// <summary>What is the same object in all clones. Null in FNA.</summary>
        public static object[]? Of(Effect effect) => Internals.EffectShaders?.GetValue(effect) as object[];

        /// <summary>The device's effects, without the originals that MonoGame keeps to clone them.</summary>
        public static Effect[] Effects(GraphicsDevice device)
        {
            lock (Internals.DeviceResourcesLock.Get<object>(device))
            {
                return Internals.DeviceResources.Get<IList>(device).Cast<object>()
                    .Select(reference => reference is GCHandle handle ? handle.Target : ((WeakReference)reference).Target)
                    .OfType<Effect>()
                    .Except(Originals(device).Values)
                    .ToArray();
            }
        }

        /// <summary>OpenGL compiles a shader when it is first drawn with, where an error would end the game.</summary>
        public static void Compile(Effect effect)
        {
            foreach (object shader in Of(effect) ?? Array.Empty<object>())
            {
                Internals.CompileShader?.Invoke(shader, null);
            }
        }

        /// <summary>Frees the shaders of these disposed effects, unless another effect has them.</summary>
        public static void ReleaseUnused(GraphicsDevice device, Effect[] disposed)
        {
            object[]?[] unused = disposed.Select(Of).Except(Effects(device).Select(Of)).ToArray();
            Dictionary<int, Effect> originals = Originals(device);
            foreach ((int key, Effect original) in originals.Where(entry => unused.Contains(Of(entry.Value))).ToArray())
            {
                originals.Remove(key);
                original.Dispose();
            }
            // OpenGL's programs hold on to their shaders. A new shader with old code needs linking too, to learn where its inputs are.
            Internals.ClearPrograms?.Invoke(Internals.Programs.Get<object>(device), null);
        }

        private static Dictionary<int, Effect> Originals(GraphicsDevice device) =>
            Internals.OriginalEffects?.Get<Dictionary<int, Effect>>(device) ?? new Dictionary<int, Effect>();
    }
}
