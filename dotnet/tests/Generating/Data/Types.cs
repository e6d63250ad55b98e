// What a reader in another assembly has the most trouble with.

using System;
using System.Collections.Generic;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Content.Pipeline;

namespace Data;

public abstract class Creature
{
    [ContentSerializer] private readonly int age;

    public virtual string? Name { get; set; }

    public int Age => age;
}

public sealed class Wolf : Creature
{
    [ContentSerializer(SharedResource = true)] internal Wolf? mate;
    public Size @class;

    private Wolf() { }

    public override string? Name { get => base.Name; set => base.Name = value?.ToUpperInvariant(); }

    public Wolf? GetMate() => mate;
}

public enum Size : byte { Small = 1, Large = 200 }

public record Den
{
    public required string Place { get; init; }

    [Obsolete("Only readers may set it.", true)] public int Depth { get; set; }
}

public struct Paw
{
    [ContentSerializer] private int claws;

    [ContentSerializer] public short Width { get; private set; }

    public readonly int Claws => claws;
}

public class Box<T>
{
    [ContentSerializer] public T? Value { get; private set; }
}

public class Trail : List<Paw?>
{
    public TimeSpan Time;
}

public class Forest
{
    public List<int> Rings { get; } = [];

    public int[,] Grid { get; private set; } = { { 1, 2, 3 }, { 4, 5, 6 } };

    [ContentSerializer] private Dictionary<Size, string[]> Calls { get; } = [];

    [ContentSerializer(SharedResource = true)] public Creature? Leader;
    public Den? Den;
    public Box<Paw>? Print;
    public Trail? Trail;
    public (int, string) Sign;
    public object? Anything;

    public string[] CallsOf(Size size) => Calls[size];
}

public class Thing;

[ContentSerializerRuntimeType("Data.Map, Data")]
public class MapContent
{
    public ExternalReference<Forest>? Forest;
}

/// <summary>Its base class has no data in files, since the builder's class has none.</summary>
public class Map : Thing
{
    public Forest? Forest;
}

/// <summary>Reads a level as its height.</summary>
public class HeightReader() : ContentTypeReader(typeof(int))
{
    protected override object Read(ContentReader input, object? existingInstance) => BitConverter.ToInt32(input.ReadBytes(1000));
}
