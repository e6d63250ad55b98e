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
        private readonly Traits _traits;
        private readonly Origins _origins;
        private readonly HashSet<object> _otherAssets;
        private readonly HashSet<object> _readResources;
        private readonly HashSet<object> _ownedResources;
        /// <summary>For each object of the new version, the one that the game will have: a held one, or itself if it is adopted.</summary>
        private readonly Dictionary<object, object> _successors = new Dictionary<object, object>(Identity.Comparer);
        private readonly HashSet<object> _pairedHeld = new HashSet<object>(Identity.Comparer);
        private readonly Queue<Action> _unplanned = new Queue<Action>();
        private readonly Queue<object> _adopted = new Queue<object>();
        private readonly List<Action> _changes = new List<Action>();

        /// <param name="origins">What is known of the asset's lists. The merge brings it up to date.</param>
        /// <param name="otherAssets">What the asset may refer to, and must not change.</param>
        /// <param name="readResources">The resources that came with the two versions.</param>
        /// <param name="ownedResources">Those that the game has from its content manager, and did not make itself.</param>
        public Merge(Origins origins, IEnumerable<object> otherAssets, IEnumerable<object> readResources, IEnumerable<object> ownedResources)
        {
            _otherAssets = new HashSet<object>(otherAssets, Identity.Comparer);
            _edit = new Comparison(_shapes, _otherAssets);
            _traits = new Traits(_shapes, _otherAssets);
            _origins = origins;
            _readResources = new HashSet<object>(readResources, Identity.Comparer);
            _ownedResources = new HashSet<object>(ownedResources, Identity.Comparer);
        }

        /// <summary>Gives <paramref name="held"/>, or its replacement if it cannot be changed, as a string cannot.</summary>
        public object Run(object held, Old before, object after)
        {
            object merged = _shapes.Of(held).Shape == Shape.Resource ? Pair(held, before, after) : Value(held, before, after)!;
            while (_unplanned.TryDequeue(out Action? plan))
            {
                plan();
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
        private object? Value(object? held, Old before, object? after)
        {
            if (before.Value == after || _edit.Varies(before))
            {
                return held;
            }
            if (after != null && _successors.TryGetValue(after, out object? successor))
            {
                return _edit.ArePaired(before.Value, after) ? held : successor;
            }
            if (held == null || before.Value == null || after == null || !CanPair(held, before.Value, after))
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
                Shape.Array when IsLikeList(held) => true,
                Shape.Array => Shapes.HaveSameSize((Array)held, (Array)after) && Shapes.HaveSameSize((Array)before, (Array)after),
                _ => true,
            };
        }

        private static bool IsLikeList(object value) => value is Array array && array.Rank == 1 && !Shapes.HoldsNumbers(array);

        private object Pair(object held, Old before, object after)
        {
            _edit.Pair(before.Value!, after);
            _pairedHeld.Add(held);
            object successor = held;
            if (IsLikeList(held))
            {
                // Its owner must know now whether the items still fit.
                var items = new ListMerge(held, before, after, _origins, _traits, _edit);
                successor = items.Count == ((Array)held).Length ? held : Array.CreateInstance(held.GetType().GetElementType()!, items.Count);
                _unplanned.Enqueue(() => PlanItems((IList)successor, items));
            }
            else
            {
                _unplanned.Enqueue(() => Plan(held, before, after, _changes.Add));
            }
            _successors.Add(after, successor);
            return successor;
        }

        private void Plan(object held, Old before, object after, Action<Action> change)
        {
            (Shape shape, FieldInfo[] fields) = _shapes.Of(held);
            foreach (FieldInfo field in fields)
            {
                object? old = field.GetValue(held), value = Value(old, before.Field(field), field.GetValue(after));
                if (value != old)
                {
                    change(() => field.SetValue(held, value));
                }
            }
            switch (shape)
            {
                case Shape.Resource:
                    _changes.Add(Resources.Plan(held, before.Value!, after));
                    break;
                case Shape.Array when Shapes.HoldsNumbers((Array)held):
                    if (!_edit.HaveEqualContents(before, after))
                    {
                        _changes.Add(() => Array.Copy((Array)after, (Array)held, ((Array)after).Length));
                    }
                    break;
                case Shape.Array:
                case Shape.List:
                    PlanItems((IList)held, new ListMerge(held, before, after, _origins, _traits, _edit));
                    break;
                case Shape.Dictionary:
                    PlanDictionary((IDictionary)held, before, (IDictionary)after);
                    break;
            }
        }

        private void PlanItems(IList list, ListMerge merge)
        {
            (object?[] items, object?[] after, object?[] successors) = merge.Run(Value, Adopt);
            PlanRefill(list, merge.Held, items);
            _changes.Add(() => _origins.Update(list, after, successors, _traits));
        }

        private void PlanRefill(IList list, object?[] old, object?[] items)
        {
            if (old.Length != items.Length || items.Where((item, index) => item != old[index]).Any())
            {
                _changes.Add(() => Shapes.Fill(list, items));
            }
        }

        private void PlanDictionary(IDictionary held, Old before, IDictionary after)
        {
            var entries = (IDictionary)before.Value!;
            object?[] oldKeys = Shapes.Items(entries.Keys);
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
                bool isNew = !entries.Contains(key!);
                object? old = held[key!], value = isNew ? Adopt(after[key!]) : Value(old, before.Entry(key!), after[key!]);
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
                object?[] items = Shapes.Items(adopted), successors = Array.ConvertAll(items, Adopt);
                PlanRefill((IList)adopted, items, successors);
                _changes.Add(() => _origins.Update((IList)adopted, items, successors, _traits));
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
