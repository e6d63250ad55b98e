#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;

    /// <summary>Says whether an edit has changed a value, at any depth. Resources cannot be looked into, and count as equal.</summary>
    internal sealed class Comparison
    {
        private readonly Shapes _shapes;
        private readonly HashSet<object> _otherAssets;
        /// <summary>Objects that are merged in their own right, so that a reference to a parent does not make a child differ.</summary>
        private readonly Dictionary<object, object> _paired = new Dictionary<object, object>(Identity.Comparer);
        private readonly Dictionary<object, object> _equal = new Dictionary<object, object>(Identity.Comparer);

        public Comparison(Shapes shapes, HashSet<object> otherAssets) => (_shapes, _otherAssets) = (shapes, otherAssets);

        /// <summary>Notes that these are two versions of one object.</summary>
        public void Pair(object before, object after) => _paired.Add(after, before);

        public bool ArePaired(object? before, object after) => Links(_paired, before, after);

        public bool AreEqual(object? before, object? after) => Decide(before, after) ?? HaveEqualContents(before!, after!);

        /// <summary>Looks into two objects of one type, even if they are paired.</summary>
        public bool HaveEqualContents(object before, object after)
        {
            var seen = new Dictionary<object, object>(Identity.Comparer) { [after] = before };
            var open = new Stack<(object Before, object After)>();
            open.Push((before, after));
            while (open.TryPop(out (object Before, object After) pair))
            {
                if (!HaveEqualOutlines(pair.Before, pair.After))
                {
                    return false;
                }
                foreach ((object? first, object? second) in Parts(pair.Before).Zip(Parts(pair.After)))
                {
                    bool? areEqual = Decide(first, second);
                    if (areEqual == null && seen.TryAdd(second!, first!))
                    {
                        open.Push((first!, second!));
                    }
                    else if (!(areEqual ?? Links(seen, first, second!)))
                    {
                        return false;
                    }
                }
            }
            foreach ((object second, object first) in seen)
            {
                _equal[second] = first;
            }
            return true;
        }

        private static bool Links(Dictionary<object, object> links, object? before, object after) =>
            links.TryGetValue(after, out object? linked) && linked == before;

        private static bool HaveEqualOutlines(object before, object after) => before switch
        {
            Array array => Shapes.HaveSameSize(array, (Array)after) && (!Shapes.HoldsNumbers(array) || Bytes(array).SequenceEqual(Bytes((Array)after))),
            ICollection collection => collection.Count == ((ICollection)after).Count,
            _ => true,
        };

        private static Span<byte> Bytes(Array numbers)
        {
            byte[] bytes = new byte[Buffer.ByteLength(numbers)];
            Buffer.BlockCopy(numbers, 0, bytes, 0, bytes.Length);
            return bytes;
        }

        /// <summary>The answer, unless it takes a look inside.</summary>
        private bool? Decide(object? before, object? after)
        {
            if (before == after || (after != null && (ArePaired(before, after) || Links(_equal, before, after))))
            {
                return true;
            }
            if (before == null || after == null || before.GetType() != after.GetType() || _otherAssets.Contains(before) || _otherAssets.Contains(after))
            {
                return false;
            }
            // Each version's constructor makes its own event handlers.
            return _shapes.Of(after).Shape == Shape.Atom ? after is Delegate || before.Equals(after) : (bool?)null;
        }

        private IEnumerable<object?> Parts(object value)
        {
            (Shape shape, FieldInfo[] fields) = _shapes.Of(value);
            IEnumerable<object?> items = shape switch
            {
                Shape.Array when !Shapes.HoldsNumbers((Array)value) => Shapes.Items(value),
                Shape.List => Shapes.Items(value),
                Shape.Dictionary => Shapes.Items(((IDictionary)value).Keys).Concat(Shapes.Items(((IDictionary)value).Values)),
                _ => Array.Empty<object?>(),
            };
            return fields.Select(field => field.GetValue(value)).Concat(items);
        }
    }
}
