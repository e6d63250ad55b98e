#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Pairs the items of two versions of a list: equal ones, then those that are alike, then the rest by their places.</summary>
    internal sealed class Alignment
    {
        public const int None = -1;

        private readonly int[] _secondOf;
        private readonly int[] _firstOf;
        private readonly HashSet<int> _contested = new HashSet<int>();
        private readonly long[] _firstHashes = Array.Empty<long>();
        private readonly long[] _secondHashes = Array.Empty<long>();

        /// <param name="first">The items of one version.</param>
        /// <param name="second">Those of a later one.</param>
        /// <param name="areValues">Whether they have no identity, as numbers and structures have none.</param>
        public Alignment(Trait[][] first, Trait[][] second, bool areValues)
        {
            _secondOf = Enumerable.Repeat(None, first.Length).ToArray();
            _firstOf = Enumerable.Repeat(None, second.Length).ToArray();
            if (first.Length == second.Length && first.Zip(second, Traits.AreEqual).All(areEqual => areEqual))
            {
                PairInPlace(_ => true);
                return;
            }
            HashSet<long> uniform = UniformMembers(first);
            uniform.IntersectWith(UniformMembers(second));
            (first, second) = (Traits.Without(first, uniform), Traits.Without(second, uniform));
            (_firstHashes, _secondHashes) = (Array.ConvertAll(first, Hash), Array.ConvertAll(second, Hash));
            if (first.Length == second.Length)
            {
                PairInPlace(index => _firstHashes[index] == _secondHashes[index]);
                if (areValues && AreCells())
                {
                    PairInPlace(_ => true);
                }
            }

            // Items that are repeated wait for their neighbours, which tell them apart.
            var likeness = new Lazy<Likeness>(() => new Likeness(first, second));
            PairEqual(onlyUnique: true);
            PairEqualNeighbours();
            PairAlike(likeness);
            PairEqualNeighbours();
            PairEqual(onlyUnique: false);
            PairAlike(likeness);
            PairGaps();
        }

        public static bool IsReordered(IEnumerable<int> indices)
        {
            int[] present = indices.Where(index => index >= 0).ToArray();
            return present.Zip(present.Skip(1), (index, next) => index > next).Any(isBack => isBack);
        }

        public int SecondOf(int first) => _secondOf[first];

        public int FirstOf(int second) => _firstOf[second];

        /// <summary>Whether an item without a partner may have become any of several.</summary>
        public bool IsContested(int first) => _secondOf[first] == None && _contested.Contains(first);

        private static long Hash(Trait[] item) => item.Aggregate(0L, (hash, trait) => Traits.Mix(Traits.Mix(hash, trait.Member), trait.Value));

        /// <summary>The members that tell no items apart, such as a reference to the list's owner.</summary>
        private static HashSet<long> UniformMembers(Trait[][] items)
        {
            var common = new HashSet<Trait>(items.FirstOrDefault() ?? Array.Empty<Trait>());
            Array.ForEach(items, common.IntersectWith);
            return common.Select(trait => trait.Member).ToHashSet();
        }

        private static int[] Unpaired(int[] partners) => Enumerable.Range(0, partners.Length).Where(index => partners[index] == None).ToArray();

        /// <summary>In a map's tiles, few values are repeated and most stay put. Two opposite changes there are no move.</summary>
        private bool AreCells() => 2 * Unpaired(_secondOf).Length < _secondOf.Length && 2 * _firstHashes.Distinct().Count() <= _secondOf.Length;

        private void Pair(int first, int second) => (_secondOf[first], _firstOf[second]) = (second, first);

        private void PairInPlace(Func<int, bool> counts)
        {
            foreach (int index in Unpaired(_secondOf).Where(counts))
            {
                Pair(index, index);
            }
        }

        private void PairEqual(bool onlyUnique)
        {
            ILookup<long, int> seconds = Unpaired(_firstOf).ToLookup(index => _secondHashes[index]);
            foreach (IGrouping<long, int> firsts in Unpaired(_secondOf).GroupBy(index => _firstHashes[index]))
            {
                if (!onlyUnique || (firsts.Count() == 1 && seconds[firsts.Key].Count() == 1))
                {
                    PairInOrder(firsts, seconds[firsts.Key]);
                }
            }
        }

        private void PairInOrder(IEnumerable<int> firsts, IEnumerable<int> seconds)
        {
            foreach ((int first, int second) in firsts.Zip(seconds))
            {
                Pair(first, second);
            }
        }

        /// <summary>Goes on from each pair, and from both ends, for as long as the items are equal.</summary>
        private void PairEqualNeighbours()
        {
            for (int first = 0; first < _secondOf.Length; first++)
            {
                if (first == 0 || _secondOf[first - 1] != None)
                {
                    PairIfEqual(first, first == 0 ? 0 : _secondOf[first - 1] + 1);
                }
            }
            for (int last = _secondOf.Length - 1, first = last; first >= 0; first--)
            {
                if (first == last || _secondOf[first + 1] != None)
                {
                    PairIfEqual(first, (first == last ? _firstOf.Length : _secondOf[first + 1]) - 1);
                }
            }
        }

        private void PairIfEqual(int first, int second)
        {
            if (second >= 0 && second < _firstOf.Length && _secondOf[first] == None && _firstOf[second] == None
                && _firstHashes[first] == _secondHashes[second])
            {
                Pair(first, second);
            }
        }

        private void PairAlike(Lazy<Likeness> likeness)
        {
            (int[] firsts, int[] seconds) = (Unpaired(_secondOf), Unpaired(_firstOf));
            _contested.Clear();
            if (firsts.Length == 0 || seconds.Length == 0)
            {
                return;
            }
            var doubtful = new List<(int First, int Second)>();
            foreach ((int first, int second, bool isSure) in likeness.Value.Matches(firsts, seconds))
            {
                if (isSure)
                {
                    Pair(first, second);
                }
                else
                {
                    doubtful.Add((first, second));
                }
            }
            _contested.UnionWith(doubtful.Where(match => _firstOf[match.Second] == None).Select(match => match.First));
        }

        /// <summary>Pairs what stands between the same two neighbours in both versions, if there are as many.</summary>
        private void PairGaps()
        {
            bool isReordered = IsReordered(_secondOf);
            Dictionary<int, int[]> seconds = Gaps(_firstOf).ToDictionary(gap => gap[0] == 0 ? None : _firstOf[gap[0] - 1]);
            foreach (int[] firsts in Gaps(_secondOf))
            {
                if (!seconds.TryGetValue(firsts[0] - 1, out int[]? others))
                {
                    continue;
                }
                int next = others[^1] + 1 == _firstOf.Length ? _secondOf.Length : _firstOf[others[^1] + 1];
                // Where items have moved, several in a gap may have changed places too.
                if (next == firsts[^1] + 1 && firsts.Length == others.Length && (firsts.Length == 1 || !isReordered))
                {
                    PairInOrder(firsts, others);
                }
                else
                {
                    _contested.UnionWith(firsts);
                }
            }
        }

        /// <summary>The runs of items without a partner.</summary>
        private static int[][] Gaps(int[] partners) =>
            Unpaired(partners).Select((index, rank) => (index, run: index - rank)).GroupBy(item => item.run, item => item.index)
                .Select(run => run.ToArray()).ToArray();
    }
}
