#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Finds the items of two lists that are most like each other. Rare traits count most, and a text more than a number.</summary>
    internal sealed class Likeness
    {
        /// <summary>A trait of more candidates than this says little, and following it would take quadratic time.</summary>
        private const int MostHolders = 8;
        private const int NumberWeight = 1000;
        private const int TextWeight = 4000;

        private readonly Trait[][] _first;
        private readonly Trait[][] _second;
        private readonly Dictionary<Trait, int> _counts = new Dictionary<Trait, int>();

        public Likeness(Trait[][] first, Trait[][] second)
        {
            (_first, _second) = (first, second);
            foreach (Trait trait in first.SelectMany(item => item))
            {
                _counts[trait] = _counts.GetValueOrDefault(trait) + 1;
            }
        }

        /// <summary>Each candidate of the first list that is like one of the second. It is sure if neither has as good a match.</summary>
        public IEnumerable<(int First, int Second, bool IsSure)> Matches(int[] firsts, int[] seconds)
        {
            Dictionary<int, (int Index, bool IsAlone)> back = Best(_second, seconds, _first, firsts);
            foreach ((int first, (int second, bool isAlone)) in Best(_first, firsts, _second, seconds))
            {
                if (AreAlike(_first[first], _second[second]))
                {
                    yield return (first, second, isAlone && back.GetValueOrDefault(second) == (first, true));
                }
            }
        }

        private Dictionary<int, (int Index, bool IsAlone)> Best(Trait[][] items, int[] indices, Trait[][] others, int[] candidates)
        {
            ILookup<Trait, int> holders = candidates.SelectMany(index => others[index], (index, trait) => (index, trait))
                .ToLookup(entry => entry.trait, entry => entry.index);
            var best = new Dictionary<int, (int, bool)>();
            var scores = new Dictionary<int, int>();
            foreach (int index in indices)
            {
                scores.Clear();
                foreach (Trait trait in items[index].Where(trait => holders[trait].Count() <= MostHolders))
                {
                    foreach (int holder in holders[trait])
                    {
                        scores[holder] = scores.GetValueOrDefault(holder) + 1 + ((trait.IsText ? TextWeight : NumberWeight) / _counts[trait]);
                    }
                }
                if (scores.Count > 0)
                {
                    int most = scores.Values.Max();
                    int[] winners = scores.Keys.Where(holder => scores[holder] == most).ToArray();
                    best.Add(index, (winners[0], winners.Length == 1));
                }
            }
            return best;
        }

        /// <summary>They share a name, which is a text that no other item had, or half of their traits.</summary>
        private bool AreAlike(Trait[] first, Trait[] second)
        {
            Trait[] shared = first.Intersect(second).ToArray();
            return 2 * shared.Length >= Math.Max(first.Length, second.Length) || shared.Any(trait => trait.IsText && _counts[trait] == 1);
        }
    }
}
