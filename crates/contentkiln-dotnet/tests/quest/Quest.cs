// The second test library: modern C#, over the base types of Quest.Core.
using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;
using System.Text;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;
using Microsoft.Xna.Framework.Input;
using Quest.Core;

namespace Quest;

public class Item : Definition<string>, IHasWeight
{
    [ContentSerializer(Optional = true)] public float Weight { get; set; } = 0.1f * Tuning.Step;
    [ContentSerializer(Optional = true)] public Rarity Rarity { get; init; } = Rarity.Rare;
    [ContentSerializer(Optional = true)] public Range<int> Price { get; init; } = new(1, 99);
    [ContentSerializer(Optional = true)] public List<Tag> Tags { get; } = [];
    public override string Cache { get; set; } = "ignored, as in the base class";
}

public sealed class Weapon : Item
{
    [ContentSerializer(Optional = true)] public Range<float>? Damage { get; set; }
    protected override int DefaultTier() => base.DefaultTier() + 2;
}

public record Shop
{
    public required Dictionary<string, Item> Stock { get; init; }
    public IHasWeight Scale { get; init; }
    public IList<int> Hours { get; init; }
    public (int Row, string Street) Address { get; init; }
    public IReadOnlyList<string> Ranks { get; private set; } = Tuning.Ranks;
    public Guid Key { get; private set; } = Guid.NewGuid();
    public object Extra { get; } = 7L;
}

public class Controls
{
    public Dictionary<Keys, Buttons> Map { get; set; }
    public Blend Source { get; set; }
    public SurfaceFormat Format { get; set; }
    public DayOfWeek Rest { get; set; }
    public ConsoleColor Ink { get; set; }
    public Keys[] Cheat { get; private set; } = { Keys.Up, Keys.Up, Keys.Down, Keys.B, Keys.A };
    public Keys Unset { get; private set; }
}

// Every member has a private setter, so every value comes from code.
public class Computed
{
    public List<int> Squares { get; private set; } = Enumerable.Range(1, 6).Where(n => n % 2 == 0).Select(n => n * n).ToList();
    public List<string> Words { get; private set; } = ["one", "two"];
    public float[] Weights { get; private set; } = [0.5f, -1.25f, 3e10f, 4];
    public sbyte[] Steps { get; private set; } = [-1, 2, -128, 127];
    public char[] Letters { get; private set; } = ['é', 'b', 'c'];
    public Rarity[] Rolls { get; private set; } = [Rarity.Rare, Rarity.Common, Rarity.Rare];
    public Vector2[] None { get; private set; } = [];
    public Dictionary<Point, Tag> Places { get; private set; } = new() { [new Point(1, 2)] = new() { Name = "inn" }, [Point.Zero] = null };
    public Tag Copy { get; private set; } = new Tag { Name = "a" } with { Tint = new Color(0.2f, 0.4f, 2f) };
    public Vector2 Fall { get; private set; } = -Tuning.Gravity * 2 + Vector2.UnitX;
    public Vector4 Shade { get; private set; } = Color.Lerp(Color.Teal, new Color(Color.Red, 0.3f), 0.4f).ToVector4();
    public Quaternion Turn { get; private set; } = Quaternion.Identity;
    public BoundingBox Box { get; private set; } = new(new Vector3(Vector2.One, 2), new Vector3(7));
    public Ray Beam { get; private set; } = new(Vector3.Left, Vector3.Forward);
    public Plane Floor { get; private set; } = new(Vector3.Up, 3);
    public Curve Ease { get; private set; } = new() { PostLoop = CurveLoopType.Cycle, Keys = { new CurveKey(1, 2), new CurveKey(0, 1, 3, 4) } };
    public float Pace { get; private set; } = MathF.Sqrt(Tuning.Pace) + (float)Math.Pow(2, 0.5) + MathHelper.Lerp(1, 2, 0.3f);
    public TimeSpan Wait { get; private set; } = TimeSpan.FromMilliseconds(16.6667) + new TimeSpan(1, 2, 3);
    public decimal Fee { get; private set; } = 12m;
    public ulong Hash { get; private set; } = 14695981039346656037;
    public int[] Mixed { get; private set; }
    public string Label { get; private set; }
    public Color Faded { get; private set; }
    public Rectangle[,] Tiles { get; private set; } = new Rectangle[2, 3];

    private readonly Random unused = new();
    private readonly double alsoUnused = new Random().NextDouble() * 2;

    public Computed()
    {
        foreach (char letter in "fnv") Hash = unchecked((Hash ^ letter) * 1099511628211);
        int negative = -Squares.Sum();
        Mixed = [negative / 5, negative % 5, negative >> 2, negative >>> 28, (byte)negative, (int)(negative * 0.99f), Math.Clamp(negative, -9, 9), (int)Math.Round(2.5 + Words.Count)];
        var label = new StringBuilder().Append(negative).Append('/');
        foreach (var (place, tag) in Places) label.Append($"{place.X}:{tag?.Name ?? "none"}:{Rolls[place.X]};");
        Label = string.Format("{0}+{1}", label, GetType().Name) + string.Join("|", Words).ToUpperInvariant();
        var faded = Color.Crimson;
        faded.A = 9;
        Faded = faded;
        for (int x = 0; x < Tiles.GetLength(0); x++)
            for (int y = 0; y < Tiles.GetLength(1); y++) { Tiles[x, y] = new Rectangle(x, y, 8, 8); Tiles[x, y].Width += Tiles[x, y].Bottom; }
    }
}

public class Party
{
    private List<Member> members;
    private string[] mottoes;

    public event Action Changed;
    [ContentSerializerIgnore] public BlendState Blend = BlendState.NonPremultiplied;

    public List<Member> Members
    {
        get => members;
        set
        {
            members = value.OrderByDescending(member => member.Level).ToList();
            foreach (var member in members) member.Party = this;
            Strength = members.Sum(member => member is Mage mage ? mage.Level * 2 : member.Level);
            Changed?.Invoke();
        }
    }

    public int Strength { get; private set; }
    public int Changes { get; private set; }
    public string Mottoes { get => string.Join(";", mottoes); set => mottoes = value.Split(',', StringSplitOptions.TrimEntries); }
    public Span Shift { get; set; }

    [ContentSerializer(ElementName = "Blend")]
    private string BlendName
    {
        get => Blend.Name.Replace("BlendState.", string.Empty);
        set => Blend = value switch
        {
            "Additive" or "add" or "plus" or "glow" or "light" => BlendState.Additive,
            "AlphaBlend" or "alpha" or "normal" => BlendState.AlphaBlend,
            _ => throw new ArgumentException("no blend is called " + value),
        };
    }

    public Party() { Changed += () => Changes++; }
}

public class Member
{
    private int level;
    [ContentSerializerIgnore] public Party Party { get; set; }
    public virtual int Level { get => level; set => level = Math.Clamp(value, 1, 50); }
    [ContentSerializer(Optional = true)] public string Name { get; set; }
}

public class Mage : Member
{
    public override int Level => base.Level + 1;
}

public struct Span
{
    private float length;
    public Span() { Start = 8; }
    [ContentSerializer(Optional = true)] public float Start { get; set; }
    public float End { readonly get => Start + length; set => length = MathF.Max(0, value - Start); }
}

// Equal records become one shared resource.
public class Banner
{
    private Tag back;
    [ContentSerializer(SharedResource = true)] public Tag Front { get; set; }
    [ContentSerializer(SharedResource = true)] public Tag Back { get => back; set { back = value; Caption = value.Name; } }
    public string Caption { get; private set; }
    [ContentSerializer(SharedResource = true, Optional = true)] public Tag Spare { get; set; } = new() { Name = "spare" };
}

public class Prices : Dictionary<string, Range<int>> { public string Currency { get; set; } }

public class Evens : Collection<int>
{
    public int Total { get; private set; }
    protected override void InsertItem(int index, int item) { Total += item; base.InsertItem(index, item); }
}

public class Lossy
{
    public Prices Prices { get; set; }
    public HashSet<string> Flags { get; set; }
    public Evens Evens { get; } = new();
    public Bag<Tag> Bag { get; set; }
}

// A constructor that cannot be followed does no harm if the file gives every member.
public class Dice
{
    [ContentSerializer(Optional = true)] public int Face { get; set; }
    public Dice() { if (Environment.TickCount > 0) Face = 6; }
}

// Every member is a plain field, but a default looks back at what the file sets.
public class Keep
{
    public int Walls { get; set; }
    public List<int> Towers { get; } = new();
    public Survey Survey { get; private set; }
    public Keep() { Survey = new Survey(this); }
}

public class Survey(Keep keep)
{
    public int Total { get => keep.Walls + keep.Towers.Count; private set { } }
}

public class Recipe
{
    private readonly IReadOnlyList<Tag> view;
    private readonly Lazy<string> summary;
    private Keys key;
    private event Action Stirred;

    public Dictionary<string, int> Amounts { get; } = new(StringComparer.OrdinalIgnoreCase) { ["Salt"] = 1 };
    public List<Tag> Steps { get; } = new();
    public float Heat { get; private set; }
    public int Stirs { get; private set; }
    public Rarity Rarity { get; private set; }

    public string Order
    {
        get => key + " " + Steps.Find(step => step.Name == "boil").Name;
        set
        {
            var words = value.Split(' ');
            key = (Keys)Enum.Parse(typeof(Keys), words[0]);
            Rarity = Enum.Parse<Rarity>(words[1], true);
            Heat = float.Parse(words[2], System.Globalization.CultureInfo.InvariantCulture) * Amounts["FLOUR"];
            Amounts["salt"] += int.Parse(words[3]);
            Stirred();
        }
    }

    public Recipe()
    {
        view = Steps.AsReadOnly();
        summary = new(() => Order);
        for (int i = 1; i <= 3; i++) { int by = i; Stirred += () => Stirs = Stirs * 10 + by; }
    }
}

public class Maze
{
    private readonly int[,] buffer = new int[4096, 4096];
    private bool[,] walls;
    public int Walls { get; private set; }

    [ContentSerializer]
    private string Rows
    {
        set
        {
            walls = new bool[value.Length / 200, 200];
            for (int i = 0; i < value.Length; i++) walls[i / walls.GetLength(1), i % 200] = value[i] == '#';
            foreach (bool wall in walls) if (wall) Walls++;
        }
    }
}
