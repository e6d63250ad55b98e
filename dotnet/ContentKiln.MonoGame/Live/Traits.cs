#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Numerics;
    using System.Reflection;
    using System.Runtime.CompilerServices;

    /// <summary>One thing that an item of a list can be known by: the hashes of a member's path and of its value.</summary>
    internal readonly struct Trait : IEquatable<Trait>
    {
        public Trait(long member, long value, bool isText) => (Member, Value, IsText) = (member, value, isText);

        public long Member { get; }

        public long Value { get; }

        public bool IsText { get; }

        public bool Equals(Trait other) => Member == other.Member && Value == other.Value;

        public override bool Equals(object? obj) => obj is Trait other && Equals(other);

        public override int GetHashCode() => Traits.Mix(Member, Value).GetHashCode();
    }

    /// <summary>Describes items, so that lists are matched through hash tables, and not each item against each.</summary>
    internal sealed class Traits
    {
        /// <summary>An item's members are traits, and so are those of the objects that it refers to.</summary>
        private const int MemberDepth = 2;
        /// <summary>How many references further a trait's hash reaches. A bound ends cycles.</summary>
        private const int HashDepth = 3;

        private readonly Shapes _shapes;
        private readonly HashSet<object> _otherAssets;
        /// <summary>By depth. Every item may refer to one parent, which has the whole list.</summary>
        private readonly Dictionary<object, long>[] _hashes =
            Enumerable.Range(0, HashDepth + 1).Select(_ => new Dictionary<object, long>(Identity.Comparer)).ToArray();

        public Traits(Shapes shapes, HashSet<object> otherAssets) => (_shapes, _otherAssets) = (shapes, otherAssets);

        public static long Mix(long hash, long part) =>
            unchecked((long)((BitOperations.RotateLeft((ulong)hash, 29) + (ulong)part + 1) * 0x9E3779B97F4A7C15));

        public static Trait[][] Without(Trait[][] items, HashSet<long> members) =>
            members.Count == 0 ? items : Array.ConvertAll(items, item => Array.FindAll(item, trait => !members.Contains(trait.Member)));

        public static bool AreEqual(Trait[] first, Trait[] second) => first.AsSpan().SequenceEqual(second);

        public Trait[][] Of(IEnumerable<object?> items)
        {
            var traits = new List<Trait>();
            return items.Select(item =>
            {
                traits.Clear();
                Describe(item, 0, MemberDepth, traits);
                return traits.ToArray();
            }).ToArray();
        }

        /// <summary>Whether it is an object of the asset's own, which the game may hold on to and change.</summary>
        public bool HasIdentity(object? item) =>
            item != null && !(item is ValueType) && !_otherAssets.Contains(item) && _shapes.Of(item).Shape != Shape.Atom;

        private void Describe(object? value, long member, int depth, List<Trait> traits)
        {
            if (value == null || depth == 0 || _shapes.Of(value).Shape != Shape.Object || IsOtherAsset(value))
            {
                traits.Add(new Trait(member, Hash(value, HashDepth), value is string));
                return;
            }
            traits.Add(new Trait(member, value.GetType().GetHashCode(), false));
            foreach (FieldInfo field in _shapes.Of(value).Fields)
            {
                Describe(field.GetValue(value), Mix(member, field.MetadataToken), field.FieldType.IsValueType ? depth : depth - 1, traits);
            }
        }

        private long Hash(object? value, int depth)
        {
            if (value == null)
            {
                return long.MinValue;
            }
            if (_shapes.Of(value).Shape == Shape.Atom)
            {
                return value is Delegate ? 0 : value.GetHashCode();
            }
            if (IsOtherAsset(value))
            {
                return RuntimeHelpers.GetHashCode(value);
            }
            if (_hashes[depth].TryGetValue(value, out long hash))
            {
                return hash;
            }
            hash = value.GetType().GetHashCode();
            if (value is Array numbers && Shapes.HoldsNumbers(numbers))
            {
                hash = Shapes.Bytes(numbers).Aggregate(hash, (sum, part) => Mix(sum, part));
            }
            else if (depth > 0)
            {
                hash = _shapes.Parts(value).Aggregate(hash, (sum, part) => Mix(sum, Hash(part, depth - 1)));
            }
            if (!(value is ValueType))
            {
                _hashes[depth][value] = hash;
            }
            return hash;
        }

        private bool IsOtherAsset(object value) => !(value is ValueType) && _otherAssets.Contains(value);
    }
}
