#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;

    /// <summary>Remembers which objects in an asset's lists are the file's items, however the game then moves or changes them.</summary>
    internal sealed class Origins
    {
        /// <summary>In place of an index: the game has removed the item.</summary>
        public const int Gone = Alignment.None;
        /// <summary>In place of an index: the game has removed the item, or changed it beyond recognition.</summary>
        public const int Unknown = -2;

        /// <summary>Stands for an item that is <see cref="Unknown"/>.</summary>
        public static readonly object Stranger = new object();

        private readonly ConditionalWeakTable<object, Note> _notes = new ConditionalWeakTable<object, Note>();

        /// <summary>
        /// Notes the lists of an asset that is first seen. The game may have sorted them by now, so the items' traits are kept, to be
        /// matched with the file's at the first edit.
        /// </summary>
        public void Survey(object asset, IEnumerable<object> otherAssets)
        {
            var shapes = new Shapes();
            var traits = new Traits(shapes, new HashSet<object>(otherAssets, Identity.Comparer));
            var seen = new HashSet<object>(Identity.Comparer) { asset };
            var open = new Stack<object>(seen);
            try
            {
                while (open.TryPop(out object? value))
                {
                    Shape shape = shapes.Of(value).Shape;
                    if (shape == Shape.Sealed || Shapes.HoldsPlainValues(value))
                    {
                        continue;
                    }
                    object?[] items = shape == Shape.List || shape == Shape.Array ? Shapes.Items(value) : Array.Empty<object?>();
                    if (CanFollow(items, traits))
                    {
                        _notes.AddOrUpdate(value, new Note(items, traits.Of(items)));
                    }
                    foreach (object? part in shapes.Parts(value))
                    {
                        if (part is ValueType ? shapes.Of(part).Shape != Shape.Atom : traits.HasIdentity(part) && seen.Add(part!))
                        {
                            open.Push(part!);
                        }
                    }
                }
            }
            catch (InvalidOperationException)
            {
                // A loading screen's thread is changing a list. Those that have no note are matched by what they hold at an edit.
            }
        }

        /// <summary>Notes a list after a merge.</summary>
        /// <param name="list">The game's list.</param>
        /// <param name="after">The items of the file.</param>
        /// <param name="successors">For each, the game's object, null if it is gone, or <see cref="Stranger"/>.</param>
        /// <param name="traits">What tells objects from values.</param>
        public void Update(IList list, object?[] after, object?[] successors, Traits traits)
        {
            _notes.Remove(list);
            if (CanFollow(after, traits))
            {
                _notes.Add(list, new Note(successors, null));
            }
        }

        /// <summary>For each item of the file, its index among the <paramref name="held"/> items of the list.</summary>
        public int[] Find(object list, object?[] held, Trait[][] file, HashSet<long> ignored, Traits traits)
        {
            if (!_notes.TryGetValue(list, out Note? note) || (note.FirstSeen == null && note.Items.Length != file.Length))
            {
                return Match(file, Traits.Without(traits.Of(held), ignored), !held.Any(traits.HasIdentity));
            }
            var places = new Dictionary<object, int>(Identity.Comparer) { [Stranger] = Unknown };
            for (int index = 0; index < held.Length; index++)
            {
                if (held[index] is object item)
                {
                    places.TryAdd(item, index);
                }
            }
            int Place(object? item) => item == null ? Gone : places.GetValueOrDefault(item, Gone);
            return note.FirstSeen == null
                ? Array.ConvertAll(note.Items, Place)
                : Array.ConvertAll(Match(file, Traits.Without(note.FirstSeen, ignored), false), index => index < 0 ? index : Place(note.Items[index]));
        }

        private static bool CanFollow(object?[] items, Traits traits) =>
            items.Length > 0 && items.All(traits.HasIdentity) && new HashSet<object>(items!, Identity.Comparer).Count == items.Length;

        private static int[] Match(Trait[][] file, Trait[][] held, bool areValues)
        {
            // A member in which no value is the file's is one that the game sets in every item, such as a sprite.
            HashSet<long> set = file.Concat(held).SelectMany(item => item).Select(trait => trait.Member).ToHashSet();
            set.ExceptWith(file.SelectMany(item => item).Intersect(held.SelectMany(item => item)).Select(trait => trait.Member));
            Trait[][] rest = Traits.Without(file, set);
            // If they are all that tells the items apart, the rest would make any two look equal.
            Alignment alignment = rest.All(item => Traits.AreEqual(item, rest[0]))
                ? new Alignment(file, held, areValues)
                : new Alignment(rest, Traits.Without(held, set), areValues);
            bool hasStrangers = Enumerable.Range(0, held.Length).Any(index => alignment.FirstOf(index) == Alignment.None);
            return Enumerable.Range(0, file.Length).Select(alignment.SecondOf).Select(index => index == Gone && hasStrangers ? Unknown : index).ToArray();
        }

        private sealed class Note
        {
            public Note(object?[] items, Trait[][]? firstSeen) => (Items, FirstSeen) = (items, firstSeen);

            public object?[] Items { get; }

            /// <summary>The items' traits, or null if the items are known to be the file's, in its order.</summary>
            public Trait[][]? FirstSeen { get; }
        }
    }
}
