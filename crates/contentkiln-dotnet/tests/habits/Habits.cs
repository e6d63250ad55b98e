// Constructors whose results depend on the order in which .NET runs things.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Habits;

public class Card { public string Name; public int Rank; }
public class Result { public List<int> Numbers { get; private set; } = new(); }
public static class Shared { public static int Seed; public static int Total; }

public class Unique : Result
{
    public Unique()
    {
        foreach (var n in new[] { 1, 2, 1, 3 }.Where(n => !Numbers.Contains(n))) Numbers.Add(n);
        Numbers.AddRange(new[] { 3, 4, 4 }.Where(n => !Numbers.Contains(n)));
    }
}
public class Serials : Result
{
    public Serials()
    {
        var next = 0;
        Numbers.AddRange(Enumerable.Range(0, 10).Select(_ => next++).Take(3).ToList());
        Numbers.Add(next);
    }
}
public class Searches : Result
{
    public Searches()
    {
        var words = new List<string> { "a", null };
        Numbers.Add(words.First(word => word.Length == 1).Length + words.Find(word => word.Length == 1).Length);
        Numbers.Add(words.Any(word => word.Length == 1) && words.Exists(word => word.Length == 1) ? 1 : 0);
        Numbers.Add(words.All(word => word.Length == 2) ? 1 : 0);
    }
}
public class Chained : Result
{
    public Chained()
    {
        var ages = new Dictionary<int, int> { [5] = 50, [7] = 70 };
        Numbers.AddRange(ages.Keys.Concat(ages.Values).Concat(Enumerable.Repeat(9, 2)).OrderByDescending(n => n).Skip(1));
    }
}
public class Running : Result
{
    public Running()
    {
        var steps = new[] { 1, 2, 3 };
        foreach (var step in (IEnumerable<int>)steps) { Numbers.Add(step); steps[2] = 10; }
    }
}
public class Prepared : Result
{
    static Prepared() { Shared.Seed = 7; }
    public Prepared() { Numbers.Add(Shared.Seed); }
}
public class Thirds
{
    public System.Numerics.Vector2 Divided { get; private set; } = new System.Numerics.Vector2(5, 7) / 3;
    public Microsoft.Xna.Framework.Vector2 Scaled { get; private set; } = new Microsoft.Xna.Framework.Vector2(5, 7) / 3;
}
public class Harmless : Result
{
    private readonly object ranks = new[] { "b", "a" }.Distinct().Select(name => new Card { Name = name }).ToList();
    public Harmless() { Numbers.Add(1); }
}

// These take calls that are not run.
public class Ranked
{
    public List<Card> Cards { get; private set; } = [new() { Name = "b" }, new() { Name = "a" }];
    public Ranked() { Cards.OrderBy(card => card.Name).ToList().ForEach(card => card.Rank = 1); }
}
public class Counting : Result
{
    public Counting()
    {
        var next = 0;
        Enumerable.Range(0, 3).Select(_ => next++).Distinct().ToList();
        Numbers.Add(next);
    }
}
public class Totalled : Result
{
    public Totalled() { new List<int> { 1, 2 }.ConvertAll(n => Shared.Total += n); Numbers.Add(Shared.Total); }
}
public class Untyped : Result
{
    public Untyped() { IList lists = new List<List<int>> { Numbers }; ((List<int>)lists[0]).Add(2); }
}
public class Guarded : Result
{
    public Guarded() { try { File.ReadAllText("absent.txt"); Numbers.Add(1); } catch (IOException) { Numbers.Add(2); } }
}
public class Padded : Result
{
    public Padded() { Numbers.Add(new string('a', 1) == "a" ? 1 : 0); }
}
