#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Runtime.CompilerServices;

    /// <summary>Reaches the private state of objects, since no framework has a public way to change an asset in place.</summary>
    internal static class Fields
    {
        public const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static readonly ConditionalWeakTable<Type, FieldInfo[]> Known = new ConditionalWeakTable<Type, FieldInfo[]>();

        /// <summary>The type, and then each of its base classes.</summary>
        public static IEnumerable<Type> Lineage(Type type)
        {
            for (Type? next = type; next != null; next = next.BaseType)
            {
                yield return next;
            }
        }

        /// <summary>All of an object's fields, also the private ones of its base classes.</summary>
        public static FieldInfo[] Of(object owner) =>
            Known.GetValue(owner.GetType(), type => Lineage(type).SelectMany(part => part.GetFields(Declared)).ToArray());

        public static void Swap(object first, object second, Func<FieldInfo, bool> counts)
        {
            foreach (FieldInfo field in Of(first).Where(counts))
            {
                object? value = field.GetValue(first);
                field.SetValue(first, field.GetValue(second));
                field.SetValue(second, value);
            }
        }
    }

    /// <summary>Compares by reference, whatever the game's classes say about equality.</summary>
    internal sealed class Identity : IEqualityComparer<object>
    {
        public static readonly Identity Comparer = new Identity();

        bool IEqualityComparer<object>.Equals(object? x, object? y) => x == y;

        int IEqualityComparer<object>.GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
    }
}
