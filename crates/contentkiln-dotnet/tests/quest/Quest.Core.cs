// The base types of the second test library.
using System;
using System.Collections;
using System.Collections.Generic;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;

[assembly: System.Reflection.AssemblyVersion("2.5.0.7")]

namespace Quest.Core;

public enum Rarity : byte { Common, Rare = 200 }

public interface IHasWeight { float Weight { get; set; } }

public abstract class Definition<TId>
{
    public TId Id { get; init; }
    [ContentSerializer(Optional = true)] public string Title { get; set; } = "Nameless";
    [ContentSerializerIgnore] public virtual string Cache { get; set; }
    [ContentSerializer(Optional = true)] public int Tier { get; set; }

    protected Definition() { Tier = DefaultTier() * Tuning.Step; }
    protected virtual int DefaultTier() => 1;
}

public record struct Range<T>(T Low, T High);

public record Tag
{
    public string Name { get; init; } = "";
    [ContentSerializer(Optional = true)] public Color Tint { get; init; } = Color.Gold * 0.5f;
}

public static class Tuning
{
    public static readonly int Step = 5;
    public static readonly Vector2 Gravity = new Vector2(0, 9.81f) / 3f;
    public static readonly string[] Ranks = { "page", "squire", "knight" };
    public static float Pace { get; set; } = MathHelper.ToRadians(33);
}

public class Bag<T> : ICollection<T>
{
    private readonly List<T> items = new();
    public int Added { get; private set; }
    public int Count => items.Count;
    public bool IsReadOnly => false;
    public void Add(T item) { items.Add(item); Added++; }
    public void Clear() => items.Clear();
    public bool Contains(T item) => items.Contains(item);
    public void CopyTo(T[] array, int index) => items.CopyTo(array, index);
    public bool Remove(T item) => items.Remove(item);
    public IEnumerator<T> GetEnumerator() => items.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => items.GetEnumerator();
}
