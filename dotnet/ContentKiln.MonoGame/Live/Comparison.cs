#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;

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

        public bool AreEqual(Old before, object? after) => Decide(before, after) ?? HaveEqualContents(before, after!);

        /// <summary>Whether two reads of one file differ in the value itself, so that it says nothing about an edit.</summary>
        public bool Varies(Old old)
        {
            if (old.Value == old.Twin)
            {
                return false;
            }
            if (old.Value == null || old.Twin == null || old.Value.GetType() != old.Twin.GetType())
            {
                return true;
            }
            return _shapes.Of(old.Value).Shape == Shape.Atom ? !old.Value.Equals(old.Twin) : !HaveEqualOutlines(old.Value, old.Twin);
        }

        /// <summary>Looks into two objects of one type, even if they are paired.</summary>
        public bool HaveEqualContents(Old before, object after)
        {
            var seen = new Dictionary<object, object>(Identity.Comparer) { [after] = before.Value! };
            var open = new Stack<(Old Before, object After)>();
            open.Push((before, after));
            while (open.TryPop(out (Old Before, object After) pair))
            {
                if (!HaveEqualOutlines(pair.Before.Value!, pair.After))
                {
                    return false;
                }
                IEnumerable<Old> parts = _shapes.Parts(pair.Before.Value!).Zip(_shapes.Parts(pair.Before.Twin!), (value, twin) => new Old(value, twin));
                foreach ((Old first, object? second) in parts.Zip(_shapes.Parts(pair.After)))
                {
                    bool? areEqual = Decide(first, second);
                    if (areEqual == null && seen.TryAdd(second!, first.Value!))
                    {
                        open.Push((first, second!));
                    }
                    else if (!(areEqual ?? Links(seen, first.Value, second!)))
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
            Array array => Shapes.HaveSameSize(array, (Array)after)
                && (!Shapes.HoldsNumbers(array) || Shapes.Bytes(array).AsSpan().SequenceEqual(Shapes.Bytes((Array)after))),
            ICollection collection => collection.Count == ((ICollection)after).Count,
            _ => true,
        };

        /// <summary>The answer, unless it takes a look inside.</summary>
        private bool? Decide(Old old, object? after)
        {
            object? before = old.Value;
            if (before == after || Varies(old) || (after != null && (ArePaired(before, after) || Links(_equal, before, after))))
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
    }
}
