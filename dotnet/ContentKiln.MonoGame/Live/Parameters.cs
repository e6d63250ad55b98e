#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.InteropServices;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>An effect's parameters across a change of its code. MonoGame has their values in arrays, and FNA in native memory.</summary>
    internal static class Parameters
    {
        public static bool HaveSameType(EffectParameter first, EffectParameter second) =>
            Tree(first).Select(Describe).SequenceEqual(Tree(second).Select(Describe));

        /// <summary>
        /// Puts the held parameters into the new effect, and gives those that it lacks. One that still has the old file's value takes
        /// the new file's.
        /// </summary>
        public static List<EffectParameter> Carry(Effect held, Effect before, Effect after)
        {
            var dropped = new List<EffectParameter>();
            Dictionary<IntPtr, EffectParameter>? samplers = Internals.Samplers?.Get<Dictionary<IntPtr, EffectParameter>>(after);
            foreach (EffectParameter old in held.Parameters)
            {
                if (!(after.Parameters[old.Name] is EffectParameter fresh))
                {
                    dropped.Add(old);
                    continue;
                }
                if (!(before.Parameters[old.Name] is EffectParameter initial && Values(old).SequenceEqual(Values(initial))))
                {
                    CopyValue(old, fresh);
                }
                foreach (IntPtr sampler in samplers?.Keys.Where(key => samplers[key] == fresh).ToArray() ?? Array.Empty<IntPtr>())
                {
                    samplers![sampler] = old;
                }
                Substitute(after.Parameters, fresh, old);
            }
            return dropped;
        }

        /// <summary>
        /// Lists parameters that the code no longer has. The compiler drops one as soon as an edit leaves it unused, and the game
        /// goes on setting it.
        /// </summary>
        public static void Keep(Effect effect, List<EffectParameter> dropped)
        {
            if (dropped.Count == 0)
            {
                return;
            }
            List<EffectParameter> all = effect.Parameters.Concat(dropped).ToList();
            object items = Internals.IsFna ? (object)all : all.ToArray();
            Internals.EffectParameters.SetValue(effect, Internals.NewParameters.Invoke(new[] { items }));
            if (Internals.IsFna)
            {
                dropped.ForEach(MoveToOwnMemory);
            }
        }

        /// <summary>Its memory is freed with the old code. These few bytes never are, since nothing tells when the game lets go.</summary>
        private static void MoveToOwnMemory(EffectParameter parameter)
        {
            byte[] value = NativeBytes(parameter);
            long from = Address(parameter).ToInt64();
            IntPtr copy = Marshal.AllocHGlobal(value.Length);
            Marshal.Copy(value, 0, copy, value.Length);
            foreach (EffectParameter part in Tree(parameter).ToArray())
            {
                Internals.NativeValue!.SetValue(part, copy + (int)(Address(part).ToInt64() - from));
            }
        }

        private static void Substitute(EffectParameterCollection collection, EffectParameter fresh, EffectParameter old)
        {
            foreach ((EffectParameterCollection? freshParts, EffectParameterCollection? oldParts) in Parts(fresh).Zip(Parts(old)))
            {
                for (int index = 0; index < oldParts?.Count; index++)
                {
                    Substitute(freshParts!, freshParts![index], oldParts[index]);
                }
            }
            Effects.Substitute(collection, fresh, old);
        }

        private static void CopyValue(EffectParameter from, EffectParameter to)
        {
            if (Internals.IsFna)
            {
                byte[] value = NativeBytes(from);
                Marshal.Copy(value, 0, Address(to), value.Length);
            }
            foreach ((EffectParameter source, EffectParameter target) in Tree(from).Zip(Tree(to)))
            {
                Internals.ParameterValue.SetValue(target, Internals.ParameterValue.GetValue(source));
            }
        }

        /// <summary>The numbers and textures that a parameter holds.</summary>
        private static IEnumerable<object?> Values(EffectParameter parameter) =>
            Tree(parameter).Select(Internals.ParameterValue.GetValue)
                .Append(Internals.IsFna ? NativeBytes(parameter) : null)
                .SelectMany(value => value is Array numbers ? Shapes.Items(numbers) : new[] { value });

        private static byte[] NativeBytes(EffectParameter parameter)
        {
            // For a texture or a sampler, that memory says which of the code's objects it is.
            byte[] bytes = new byte[parameter.ParameterClass == EffectParameterClass.Object ? 0 : Internals.NativeSize.Get<uint>(parameter)];
            Marshal.Copy(Address(parameter), bytes, 0, bytes.Length);
            return bytes;
        }

        private static IntPtr Address(EffectParameter parameter) => Internals.NativeValue.Get<IntPtr>(parameter);

        private static EffectParameterCollection?[] Parts(EffectParameter parameter) => new[] { parameter.Elements, parameter.StructureMembers };

        /// <summary>The parameter, and its elements and members at any depth.</summary>
        private static IEnumerable<EffectParameter> Tree(EffectParameter parameter) =>
            Parts(parameter).SelectMany(parts => parts ?? Enumerable.Empty<EffectParameter>()).SelectMany(Tree).Prepend(parameter);

        private static object Describe(EffectParameter part) => (part.Name, part.ParameterClass, part.ParameterType, part.RowCount, part.ColumnCount);
    }
}
