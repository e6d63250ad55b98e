// Constructors that call what is not run. In .NET, each of the first group changes `Numbers` out of sight.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;
using Microsoft.Xna.Framework;

namespace Habits.Unseen;

public class Note { public string Name = "a"; public List<int> Tags = new(); public int Size; }
public class Noted : Result { protected readonly Note note; public Noted() { note = new Note { Tags = Numbers }; } }
public static class Tally
{
    public static int Count;
    public static Point Corner;
    public static Result Last;
    public static readonly List<int> Pool = new();
    public static int Bump(int n) => Count += n;
    public static int Zero => Environment.ProcessorCount > 0 ? 0 : 1;
}
public class Loud : IComparable<Loud>
{
    public int Uses;
    public int CompareTo(Loud other) { Uses = other.Uses = 1; return 0; }
}
public struct Noisy { public override int GetHashCode() => Tally.Bump(1); }
public class Tracked : Collection<int> { public int Removed; protected override void RemoveItem(int index) => Removed++; }

public class ThroughField : Noted { public ThroughField() { new[] { note }.OrderBy(n => n.Name).ToArray()[0].Tags.Add(1); } }
public class ThroughIndex : Noted { public ThroughIndex() { new[] { note }[Environment.ProcessorCount * Environment.ExitCode].Tags.Add(1); } }
public class ThroughQueue : Result { public ThroughQueue() { var queue = new Queue<List<int>>(); queue.Enqueue(Numbers); queue.ToArray()[0].Add(1); } }
public class ThroughStatic : Result { public ThroughStatic() { Tally.Last = this; Tally.Last.Numbers.Add(1); } }
public class ThroughCast : Result { public ThroughCast() { ((IList)(object)Numbers).Add(1); } }
public class ThroughWrapper : Result { public ThroughWrapper() { new Collection<int>(Numbers).Add(1); } }
public class ThroughLambda : Result { public ThroughLambda() { new List<int> { 1 }.ConvertAll(_ => Numbers).ToArray()[0].Add(1); } }
public class ThroughPool : Result
{
    public ThroughPool() { new List<int> { 1 }.ConvertAll(_ => Tally.Pool).ToArray()[0].Add(1); Numbers.Add(Tally.Pool.Count); }
}
public class ThroughLaterField : Result
{
    public ThroughLaterField()
    {
        var note = new Note();
        var same = new[] { note }.Distinct().ToArray()[0];
        note.Tags = Numbers;
        same.Tags.Add(1);
    }
}
public class ThroughLaterItem : Result
{
    public ThroughLaterItem() { var lists = new List<List<int>>(); var view = lists.Distinct(); lists.Add(Numbers); view.ToArray()[0].Add(1); }
}
public class ThroughArray : Result
{
    public ThroughArray() { var row = new int[1]; Array.Fill(new[] { row }.Distinct().ToArray()[0], 1); Numbers.Add(row[0]); }
}
public class ThroughHelper : Result
{
    public ThroughHelper() { var map = new Dictionary<int, int> { [1] = 1 }; CollectionExtensions.Remove(map, 1, out _); Numbers.Add(map.Count); }
}
public class ThroughKey : Result
{
    public ThroughKey() { var key = new CurveKey(0, 0); key.Value = 1; Numbers.Add(key == new CurveKey(0, 0) ? 0 : 1); }
}
public class ThroughOut : Result { public ThroughOut() { var n = 0; int.TryParse("1", out n); Numbers.Add(n); } }
public class ThroughSpan : Result { public ThroughSpan() { var n = 0; var span = new Span<int>(ref n); n = 2; span.Fill(1); Numbers.Add(n); } }
public class ThroughView : Result { public ThroughView() { var rows = new List<int[]> { new int[1] }; Array.Fill(rows.AsReadOnly()[0], 1); Numbers.Add(rows[0][0]); } }
public class ThroughLaterWrite : Result
{
    public ThroughLaterWrite() { var row = new int[1]; var memory = row.AsMemory(); row[0] = 2; memory.CopyTo(row); Array.Reverse(row); Numbers.Add(row[0] - 1); }
}
public class StaticFromLambda : Result { public StaticFromLambda() { new List<int> { 1 }.ConvertAll(n => Tally.Bump(n)); Numbers.Add(Tally.Count); } }
public class StaticListFromLambda : Result
{
    public StaticListFromLambda() { new[] { 1 }.Distinct().All(n => { Tally.Pool.Add(n); return true; }); Numbers.Add(Tally.Pool.Count); }
}
public class StaticStructFromLambda : Result
{
    public StaticStructFromLambda() { new List<int> { 1 }.ConvertAll(n => Tally.Corner.X = n); Numbers.Add(Tally.Corner.X); }
}
public class StaticFromLazy : Result { public StaticFromLazy() { _ = new Lazy<int>(() => Tally.Bump(1)).Value; Numbers.Add(Tally.Count); } }
public class StaticFromQuery : Result { public StaticFromQuery() { _ = new Stack<int>(new[] { 1 }.Select(Tally.Bump)); Numbers.Add(Tally.Count); } }
public class StaticFromStruct : Result
{
    public StaticFromStruct() { _ = new Noisy[2].Distinct().ToList(); Numbers.Add(Tally.Count); }
}
public class StaticFromReflection : Result
{
    public StaticFromReflection() { typeof(Tally).GetField("Count").SetValue(null, 1); Numbers.Add(Tally.Count); }
}
public class ItemFromLambda : Noted { public ItemFromLambda() { new[] { note }.Distinct().Sum(n => n.Size = 1); Numbers.Add(note.Size); } }
public class FromEvent : Result
{
    public FromEvent() { var seen = new ObservableCollection<int>(); seen.CollectionChanged += (_, _) => Tally.Count++; seen.Add(1); Numbers.Add(Tally.Count); }
}
public class FromComparison : Result { public FromComparison() { var loud = new Loud(); new List<Loud> { loud, new() }.Sort(); Numbers.Add(loud.Uses); } }
public class FromHook : Result { public FromHook() { var tracked = new Tracked { 1 }; tracked.Remove(1); Numbers.Add(tracked.Removed); } }
public class FromUnknownDelegate : Result
{
    public FromUnknownDelegate() { new Func<int, int>[] { Tally.Bump }[Environment.ExitCode](1); Numbers.Add(Tally.Count); }
}
public class FromNestedDelegate : Result
{
    public FromNestedDelegate() { Converter<int, int> bump = Tally.Bump; var ones = new List<int> { 1 }; ones.ConvertAll(_ => ones.ConvertAll(bump)); Numbers.Add(Tally.Count); }
}
public class FromCatch : Result
{
    public FromCatch() { var zero = Environment.ExitCode; var n = 0; try { zero = 1 / zero; } catch (DivideByZeroException) { n = 1; } Numbers.Add(n); GC.KeepAlive(zero); }
}
public class Starter { public static int Ready; static Starter() { if (Tally.Zero == 0) Tally.Count = 1; } }
public class FromStaticConstructor : Result { public FromStaticConstructor() { GC.KeepAlive(Starter.Ready); Numbers.Add(Tally.Count); } }

// In an array of these, one object changes another.
public class Reader : Result { public Reader() { Numbers.Add(Tally.Count); } }
public class Writer { public Writer() { Tally.Count++; } }
public class MaybeWriter { public MaybeWriter() { if (Tally.Zero == 0) Tally.Bump(1); } }
public class Parent : Result { public Child Child; public Parent() { Tally.Last = this; } }
public class Child { public Child() { Tally.Last.Numbers.Add(1); } }

// What these leave out changes nothing that is stored. The first gives such calls nothing of the game's.
public class Everyday : Result
{
    private static readonly Random shared = new();
    private static readonly string[] names = { "b", "a" };
    private static int made;
    private readonly Queue<Note> waiting = new();
    private readonly int id = made++, roll = new Random().Next(6);
    private readonly string name = names[shared.Next(2)];
    private readonly Guid guid = Guid.NewGuid();
    private readonly float speed = 2;

    public Everyday()
    {
        var scratch = new List<int> { 2, 1, 2 };
        Console.Write(string.Join(",", scratch.Distinct()), $"{speed:F2}", speed.ToString(), string.Format("{0:x}", 255));
        Numbers.Add((int)speed + names.Length);
    }
}
public class Unchanged : Noted
{
    private static readonly string[] names = { "b", "a" };
    private static readonly List<Unchanged> all = new();
    private readonly object[] unused;
    private event Action Changed;

    public Unchanged()
    {
        all.Add(this);
        Changed += () => Numbers.Add(9);
        var others = names.Distinct().Select(name => new Note { Name = name, Size = name == "a" ? 1 : 2 }).ToList();
        others.Add(note);
        var words = names.OrderBy(name => name).ToList();
        words.Add($"{note.Size:x}");
        var queue = new Queue<Note>(others.Where(other => other.Tags.Contains(Tally.Count)));
        unused = [words, queue.Count, new Random().Next(), new Lazy<int>(() => Numbers.Count).Value, Parts().ToList()];
        Numbers.Add(names.Length + note.Name.Length + Tally.Count);
    }

    private IEnumerable<int> Parts() { yield return note.Size; }
}
public class Unfinished
{
    private static readonly List<int> odds = [1, 3];
    private readonly List<string> log = new();
    public int Face;
    public Unfinished() { if (Tally.Zero == 0) { Face = odds[Tally.Count]; log.Add("rolled"); } }
    public class Next : Result { public Next() { Numbers.AddRange(odds); Numbers.Add(Tally.Count); } }
}

public class Deferred : Result { private readonly Lazy<List<int>> cache = new(); public Deferred() { Numbers.Add(10); } }
public class Disposable : Result, IDisposable
{
    private readonly int id;
    public Disposable() { Numbers.Add(10); id = GetHashCode(); }
    public void Dispose() => Numbers.Clear();
}

// These would take all the time or memory there is.
public struct Two<T> { public T A, B; }
public class Copying { public Copying() { Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<Two<int>>>>>>>>>>>>>>>> a = default, b; for (; ; ) { b = a; a = b; } } }
public class Joining { public Joining() { var text = "ab"; for (var i = 0; i < 22; i++) text += text; string.Concat(Enumerable.Repeat(text, 100_000).ToArray()); } }
public class Branching
{
    public Branching() { Grow<int>(28); }
    private static void Grow<T>(int n) { if (n > 0) { Grow<List<T>>(n - 1); Grow<T[]>(n - 1); } }
}
