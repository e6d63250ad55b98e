#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Runtime.CompilerServices;

    /// <summary>
    /// A three-way merge of object graphs. What differs between a file as it was <c>before</c> an edit and <c>after</c> it is changed
    /// in the objects that are <c>held</c> by the game. The rest stays, so what the game has set or loaded into them is not lost.
    /// </summary>
    /// <remarks>
    /// Nothing that the game holds is touched until all is planned, so a refusal leaves it whole. Queues stand in for recursion, since
    /// a chain of shared objects may be long.
    /// </remarks>
    internal sealed class Merge
    {
        private readonly Shapes _shapes = new Shapes();
        private readonly Comparison _edit;
        private readonly HashSet<object> _otherAssets;
        private readonly HashSet<object> _readResources;
        private readonly HashSet<object> _ownedResources;
        /// <summary>For each object of the new version, the one that the game will have: a held one, or itself if it is adopted.</summary>
        private readonly Dictionary<object, object> _successors = new Dictionary<object, object>(Identity.Comparer);
        private readonly HashSet<object> _pairedHeld = new HashSet<object>(Identity.Comparer);
        private readonly Queue<(object Held, object Before, object After)> _pairs = new Queue<(object, object, object)>();
        private readonly Queue<object> _adopted = new Queue<object>();
        private readonly List<Action> _changes = new List<Action>();

        /// <param name="otherAssets">What the asset may refer to, and must not change.</param>
        /// <param name="readResources">The resources that came with the two versions.</param>
        /// <param name="ownedResources">Those that the game has from its content manager, and did not make itself.</param>
        public Merge(IEnumerable<object> otherAssets, IEnumerable<object> readResources, IEnumerable<object> ownedResources)
        {
            _otherAssets = new HashSet<object>(otherAssets, Identity.Comparer);
            _edit = new Comparison(_shapes, _otherAssets);
            _readResources = new HashSet<object>(readResources, Identity.Comparer);
            _ownedResources = new HashSet<object>(ownedResources, Identity.Comparer);
        }

        /// <summary>Gives <paramref name="held"/>, or its replacement if it cannot be changed, as a string cannot.</summary>
        public object Run(object held, object before, object after)
        {
            object merged = _shapes.Of(held).Shape == Shape.Resource ? Pair(held, before, after) : Value(held, before, after)!;
            while (_pairs.TryDequeue(out (object Held, object Before, object After) pair))
            {
                Plan(pair.Held, pair.Before, pair.After, _changes.Add);
            }
            while (_adopted.TryDequeue(out object? adopted))
            {
                Relink(adopted);
            }
            _changes.ForEach(change => change());
            return merged;
        }

        /// <summary>Whether an object of the new version is now part of the game's.</summary>
        public bool HasAdopted(object value) => _successors.TryGetValue(value, out object? successor) && successor == value;

        /// <summary>What a field or an item is to hold.</summary>
        private object? Value(object? held, object? before, object? after)
        {
            if (before == after)
            {
                return held;
            }
            if (after != null && _successors.TryGetValue(after, out object? successor))
            {
                return _edit.ArePaired(before, after) ? held : successor;
            }
            if (held == null || before == null || after == null || !CanPair(held, before, after))
            {
                return _edit.AreEqual(before, after) ? held : Adopt(after);
            }
            if (!held.GetType().IsValueType)
            {
                return Pair(held, before, after);
            }
            // A structure is changed in a copy, which its owner then takes.
            object copy = RuntimeHelpers.GetObjectValue(held)!;
            bool hasChanged = false;
            Plan(copy, before, after, change =>
            {
                change();
                hasChanged = true;
            });
            return hasChanged ? copy : held;
        }

        private bool CanPair(object held, object before, object after)
        {
            // An object that was not made by reading, such as a static one, is the same in both.
            if (held.GetType() != after.GetType() || before.GetType() != after.GetType() || held == before || _pairedHeld.Contains(held)
                || _otherAssets.Contains(held) || _otherAssets.Contains(before) || _otherAssets.Contains(after))
            {
                return false;
            }
            return _shapes.Of(held).Shape switch
            {
                Shape.Atom => false,
                Shape.Sealed => false,
                Shape.Resource => _ownedResources.Contains(held) || !_readResources.Contains(after),
                Shape.Array => Shapes.HaveSameSize((Array)held, (Array)after) && Shapes.HaveSameSize((Array)before, (Array)after),
                _ => true,
            };
        }

        private object Pair(object held, object before, object after)
        {
            _successors.Add(after, held);
            _edit.Pair(before, after);
            _pairedHeld.Add(held);
            _pairs.Enqueue((held, before, after));
            return held;
        }

        private void Plan(object held, object before, object after, Action<Action> change)
        {
            (Shape shape, FieldInfo[] fields) = _shapes.Of(held);
            foreach (FieldInfo field in fields)
            {
                object? old = field.GetValue(held), value = Value(old, field.GetValue(before), field.GetValue(after));
                if (value != old)
                {
                    change(() => field.SetValue(held, value));
                }
            }
            switch (shape)
            {
                case Shape.Resource:
                    _changes.Add(Resources.Plan(held, before, after));
                    break;
                case Shape.Array when Shapes.HoldsNumbers((Array)held):
                    if (!_edit.HaveEqualContents(before, after))
                    {
                        _changes.Add(() => Array.Copy((Array)after, (Array)held, ((Array)after).Length));
                    }
                    break;
                case Shape.Array:
                case Shape.List:
                    object?[] items = Shapes.Items(held);
                    PlanRefill((IList)held, items, MergeItems(items, Shapes.Items(before), Shapes.Items(after)));
                    break;
                case Shape.Dictionary:
                    PlanDictionary((IDictionary)held, (IDictionary)before, (IDictionary)after);
                    break;
            }
        }

        private void PlanRefill(IList list, object?[] old, object?[] items)
        {
            if (old.Length != items.Length || items.Where((item, index) => item != old[index]).Any())
            {
                _changes.Add(() => Shapes.Fill(list, items));
            }
        }

        /// <summary>Items are paired by position, around one place where some were inserted or removed.</summary>
        private object?[] MergeItems(object?[] held, object?[] before, object?[] after)
        {
            if (held.Length != before.Length)
            {
                // The game has added or removed some, so positions mean nothing.
                return _edit.AreEqual(before, after) ? held : Array.ConvertAll(after, Adopt);
            }
            int shorter = Math.Min(before.Length, after.Length);
            int start = before.Length == after.Length ? shorter : 0, end = 0;
            while (start < shorter && _edit.AreEqual(before[start], after[start]))
            {
                start++;
            }
            while (start + end < shorter && _edit.AreEqual(before[^(end + 1)], after[^(end + 1)]))
            {
                end++;
            }
            object? Item(object? item, int index)
            {
                int old = index < start ? index : index - after.Length + before.Length;
                return index < start || index >= after.Length - end ? Value(held[old], before[old], item) : Adopt(item);
            }
            return after.Select(Item).ToArray();
        }

        private void PlanDictionary(IDictionary held, IDictionary before, IDictionary after)
        {
            object?[] oldKeys = Shapes.Items(before.Keys);
            // Keys that are compared by reference are found in no other version, so an edit replaces them all.
            bool areKeysLost = oldKeys.Length > 0 && !oldKeys.Any(key => held.Contains(key!));
            if (areKeysLost && _edit.HaveEqualContents(before, after))
            {
                return;
            }
            foreach (object? key in (areKeysLost ? Shapes.Items(held.Keys) : oldKeys).Where(key => !after.Contains(key!)))
            {
                _changes.Add(() => held.Remove(key!));
            }
            foreach (object? key in after.Keys)
            {
                bool isNew = !before.Contains(key!);
                object? old = held[key!], value = isNew ? Adopt(after[key!]) : Value(old, before[key!], after[key!]);
                if (isNew || value != old)
                {
                    object heldKey = Adopt(key)!;
                    _changes.Add(() => held[heldKey] = value);
                }
            }
        }

        /// <summary>Gives the game a part of the new version that it has no object for.</summary>
        private object? Adopt(object? value)
        {
            if (value == null || _shapes.Of(value).Shape == Shape.Atom || _otherAssets.Contains(value))
            {
                return value;
            }
            if (value.GetType().IsValueType)
            {
                object copy = RuntimeHelpers.GetObjectValue(value)!;
                return Relink(copy) ? copy : value;
            }
            if (_successors.TryAdd(value, value))
            {
                _adopted.Enqueue(value);
            }
            return _successors[value];
        }

        /// <summary>Points an adopted object at the game's objects, such as its parent, and says whether a field changed.</summary>
        private bool Relink(object adopted)
        {
            (Shape shape, FieldInfo[] fields) = _shapes.Of(adopted);
            if (shape == Shape.List || (adopted is Array array && !Shapes.HoldsNumbers(array)))
            {
                object?[] items = Shapes.Items(adopted);
                PlanRefill((IList)adopted, items, Array.ConvertAll(items, Adopt));
            }
            else if (adopted is IDictionary entries && shape == Shape.Dictionary)
            {
                foreach (object? key in entries.Keys)
                {
                    object? old = entries[key!], value = Adopt(old);
                    if (value != old)
                    {
                        _changes.Add(() => entries[key!] = value);
                    }
                }
            }
            bool hasChanged = false;
            foreach (FieldInfo field in fields)
            {
                object? old = field.GetValue(adopted), value = Adopt(old);
                if (value != old)
                {
                    field.SetValue(adopted, value);
                    hasChanged = true;
                }
            }
            return hasChanged;
        }
    }
}
