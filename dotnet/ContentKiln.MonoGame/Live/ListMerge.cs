#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Works out which items a list or an array has after an edit, and in what order. It throws where it would have to guess.</summary>
    internal sealed class ListMerge
    {
        private const int None = Alignment.None;

        private readonly Old[] _before;
        private readonly object?[] _after;
        /// <summary>For each item of the old version, its index in the game's list, or why it has none.</summary>
        private readonly int[] _heldOf;
        /// <summary>For each item of the new version, its index in the old one.</summary>
        private readonly int[] _beforeOf;
        /// <summary>The merged list. What the game has added has no index in the new version, and a new item none in the game's.</summary>
        private readonly (int Held, int After)[] _rows;

        public ListMerge(object list, Old before, object after, Origins origins, Traits traits, Comparison edit)
        {
            (Held, _before, _after) = (Shapes.Items(list), before.Items(), Shapes.Items(after));
            // A grid's cells stay in place, and with no items there is nothing to match.
            if ((list is Array grid && grid.Rank > 1) || Held.Length + _before.Length + _after.Length == 0)
            {
                _heldOf = _beforeOf = Enumerable.Range(0, Held.Length).ToArray();
                _rows = Array.ConvertAll(_heldOf, index => (index, index));
                return;
            }
            Trait[][] old = traits.Of(_before.Select(item => item.Value));
            HashSet<long> varying = VaryingMembers(old, traits.Of(_before.Select(item => item.Twin)));
            old = Traits.Without(old, varying);
            _heldOf = old.Length == 0 ? Array.Empty<int>() : origins.Find(list, Held, old, varying, traits);
            var versions = new Alignment(old, Traits.Without(traits.Of(_after), varying), !_after.Any(traits.HasIdentity));
            _beforeOf = Enumerable.Range(0, _after.Length).Select(versions.FirstOf).ToArray();

            for (int index = 0; index < old.Length; index++)
            {
                (int held, int edited) = (_heldOf[index], versions.SecondOf(index));
                if (held == Origins.Unknown && (edited == None || !edit.AreEqual(_before[index], _after[edited])))
                {
                    throw Refusal(index, "is edited, but the game has changed the list too much to find it; restart the game");
                }
                if (held >= 0 && versions.IsContested(index) && !Traits.AreEqual(old[index], Traits.Without(traits.Of(new[] { Held[held] }), varying)[0]))
                {
                    throw Refusal(index, "may be any of several now, and the game has changed it; undo, and save changed and added or removed items in separate steps");
                }
            }
            _rows = Arrange();
        }

        /// <summary>The items that the game's list has now.</summary>
        public object?[] Held { get; }

        public int Count => _rows.Length;

        /// <summary>Gives the list's items, and what <see cref="Origins.Update"/> takes.</summary>
        public (object?[] Items, object?[] After, object?[] Successors) Run(Func<object?, Old, object?, object?> merge, Func<object?, object?> adopt)
        {
            object?[] items = new object?[_rows.Length];
            object?[] successors = Array.ConvertAll(_beforeOf, old => old != None && _heldOf[old] == Origins.Unknown ? Origins.Stranger : null);
            for (int row = 0; row < _rows.Length; row++)
            {
                (int held, int after) = _rows[row];
                if (after == None)
                {
                    items[row] = Held[held];
                }
                else
                {
                    items[row] = successors[after] = held == None ? adopt(_after[after]) : merge(Held[held], _before[_beforeOf[after]], _after[after]);
                }
            }
            return (items, _after, successors);
        }

        private static HashSet<long> VaryingMembers(Trait[][] items, Trait[][] twins) =>
            items.Zip(twins).Where(pair => !Traits.AreEqual(pair.First, pair.Second))
                .SelectMany(pair => pair.First.Except(pair.Second)).Select(trait => trait.Member).ToHashSet();

        /// <summary>Keeps the order of <paramref name="leading"/>. A row that only the other has follows the one that it follows there.</summary>
        private static (int, int)[] Weave(List<(int Held, int After)> leading, List<(int Held, int After)> other)
        {
            var shared = new HashSet<(int, int)>(leading);
            var extras = new List<((int, int) Previous, (int, int) Row)>();
            (int, int) start = (None, None), previous = start;
            foreach ((int, int) row in other)
            {
                if (shared.Contains(row))
                {
                    previous = row;
                }
                else
                {
                    extras.Add((previous, row));
                }
            }
            ILookup<(int, int), (int, int)> followers = extras.ToLookup(extra => extra.Previous, extra => extra.Row);
            return followers[start].Concat(leading.SelectMany(row => followers[row].Prepend(row))).ToArray();
        }

        /// <summary>What either side has removed is left out. The order is the game's, unless only the file has moved items.</summary>
        private (int, int)[] Arrange()
        {
            var inFile = new List<(int Held, int After)>();
            int[] afterOf = Enumerable.Repeat(None, Held.Length).ToArray();
            for (int after = 0; after < _after.Length; after++)
            {
                int old = _beforeOf[after];
                if (old == None)
                {
                    inFile.Add((None, after));
                }
                else if (_heldOf[old] >= 0)
                {
                    inFile.Add((_heldOf[old], after));
                    afterOf[_heldOf[old]] = after;
                }
            }
            var fromFile = new HashSet<int>(_heldOf);
            List<(int Held, int After)> inGame = afterOf.Select((after, held) => (Held: held, After: after))
                .Where(row => row.After != None || !fromFile.Contains(row.Held)).ToList();
            return Alignment.IsReordered(_beforeOf) && !Alignment.IsReordered(_heldOf) ? Weave(inFile, inGame) : Weave(inGame, inFile);
        }

        private NotSupportedException Refusal(int index, string reason) =>
            new NotSupportedException($"item {index + 1} of a list of {_before.Length} ({_before[index].Value?.GetType().Name ?? "null"}) {reason}");
    }
}
