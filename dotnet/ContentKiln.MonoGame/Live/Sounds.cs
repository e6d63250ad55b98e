#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Microsoft.Xna.Framework.Audio;

    /// <summary>Changes a sound under its instances. Those that play the old samples are stopped, and loops start again.</summary>
    internal static class Sounds
    {
        public static Action Plan(SoundEffect held, SoundEffect after)
        {
            Internals.Require(Need.Sounds);
            if (held.IsDisposed)
            {
                throw new ObjectDisposedException(held.Name);
            }
            SoundEffectInstance[] instances = Instances(held);
            if (Internals.IsFna && instances.Length > 0 && Internals.SoundChannels.Get<ushort>(held) != Internals.SoundChannels.Get<ushort>(after))
            {
                throw new NotSupportedException("its instances are made for another number of channels; restart the game");
            }
            return () =>
            {
                SoundEffectInstance[] loops = Array.FindAll(instances, instance => instance.IsLooped && instance.State == SoundState.Playing);
                Array.ForEach(instances, instance => instance.Stop());
                Fields.Swap(held, after, field => field != Internals.SoundInstances && field.FieldType != typeof(string));
                Array.ForEach(loops, loop => loop.Play());
            };
        }

        /// <summary>MonoGame lists only those that have been started, and the others ask the sound for its samples when they are.</summary>
        private static SoundEffectInstance[] Instances(SoundEffect sound)
        {
            if (Internals.IsFna)
            {
                return Internals.SoundInstances.Get<List<WeakReference>>(sound).Select(instance => instance.Target).OfType<SoundEffectInstance>().ToArray();
            }
            return Internals.Playing.Get<List<SoundEffectInstance>>(null).ToArray()
                .Where(instance => !instance.IsDisposed && Internals.InstanceSound.Get<SoundEffect?>(instance) == sound)
                .ToArray();
        }
    }
}
