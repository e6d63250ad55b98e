using System.Globalization;
using ContentKiln.Live;
using static Reloading.Claims;

namespace Reloading;

/// <summary>What an edit of a data file does to objects that the game has meanwhile changed.</summary>
internal static class Merges
{
    private const string Three = "wolf:30 bat:5 ogre:90";

    public static void Check()
    {
        KeepsWhatTheGameHasSet();
        KeepsObjectsAroundAnInsertion();
        ChangesDictionariesByKey();
        ReplacesOnlyWhatCannotChange();
        LeavesOtherAssetsAlone();
        FollowsALongChain();
        FollowsItemsThatTheGameHasMoved();
        FollowsItemsThatTheFileHasMoved();
        TakesAnEditWithAnInsertion();
        KeepsTheGamesRemovalsAndAdditions();
        TellsEqualItemsApart();
        RefusesToGuess();
        MergesArraysLikeLists();
        MatchesValuesByContent();
        SkipsWhatDiffersBetweenReads();
        MergesALongList();
    }

    private static void KeepsWhatTheGameHasSet()
    {
        Room held = Castle();
        (held.Gold, held.Door) = (70, new Spot(1, 99));
        Apply(held, after => (after.Name, after.Door) = ("keep", new Spot(5, 2)));
        Expect(held is { Name: "keep", Gold: 70, Door: (5, 99) });
        Apply(held, after => after.Gold = 4);
        Expect(held.Gold == 4);
    }

    private static void KeepsObjectsAroundAnInsertion()
    {
        Room held = Castle();
        (Room hall, Room cellar) = (held.Rooms[0], held.Rooms[1]);
        Apply(held, after => after.Rooms.Insert(1, new Room { Name = "attic", Parent = after }));
        Expect(held.Rooms.Count == 3 && held.Rooms[0] == hall && held.Rooms[2] == cellar);
        Expect(held.Rooms[1].Name == "attic" && held.Rooms[1].Parent == held);
    }

    private static void ChangesDictionariesByKey()
    {
        Room held = Castle();
        held.Prices["own"] = 8;
        Apply(held, after => after.Prices = new() { ["rope"] = 3, ["lamp"] = 5 });
        Expect(string.Join("", held.Prices.OrderBy(entry => entry.Value)) == "[rope, 3][lamp, 5][own, 8]");
    }

    private static void ReplacesOnlyWhatCannotChange()
    {
        Room held = Castle();
        int[] tiles = held.Tiles;
        Apply(held, after => after.Tiles[1] = 7);
        Expect(held.Tiles == tiles && tiles is [1, 7]);
        Apply(held, after => after.Tiles = [4, 5, 6]);
        Expect(held.Tiles is [4, 5, 6] && tiles is [1, 7]);
    }

    private static void LeavesOtherAssetsAlone()
    {
        Room north = new() { Name = "north" }, south = new() { Name = "south" }, held = new() { Parent = north };
        var before = new Old(new Room { Parent = north }, new Room { Parent = north });
        new Merge(new Origins(), [north, south], [], []).Run(held, before, new Room { Parent = south });
        Expect(held.Parent == south && north.Name == "north");
    }

    private static void FollowsALongChain()
    {
        static Room Chain(Room end) => Enumerable.Range(0, 20_000).Aggregate(end, (parent, _) => new Room { Parent = parent });
        var end = new Room();
        Save(Chain(end), () => Chain(new Room()), Chain(new Room { Gold = 1 }));
        Expect(end.Gold == 1);
    }

    private static void FollowsItemsThatTheGameHasMoved()
    {
        static void Sort(List<Foe> foes) => foes.Sort((first, second) => first.Health - second.Health);
        foreach (Den den in new[] { new Den(Three, atLoad: Sort), new Den(Three, later: Sort) })
        {
            Expect(den.Save("wolf:31 bat:5 ogre:90") == "bat:5:bat wolf:31:wolf ogre:90:ogre");
            Expect(den.Save("ogre:90 wolf:31 bat:6") == "bat:6:bat wolf:31:wolf ogre:90:ogre");
        }
        var harder = new Den(Three, atLoad: foes =>
        {
            Sort(foes);
            foes.ForEach(foe => foe.Health *= 6);
        });
        Expect(harder.Save("wolf:31 bat:5 ogre:90") == "bat:30:bat wolf:31:wolf ogre:540:ogre");
        var renamed = new Den(Three, later: foes =>
        {
            foes.Reverse();
            foes.ForEach(foe => (foe.Name, foe.Health) = ("ghost", 0));
        });
        Expect(renamed.Save("wolf:31 bat:5 ogre:90") == "ghost:0:ogre ghost:0:bat ghost:31:wolf");
    }

    private static void FollowsItemsThatTheFileHasMoved()
    {
        Expect(new Den(Three).Save("bat:5 wolf:30 ogre:90") == "bat:5:bat wolf:30:wolf ogre:90:ogre");
        Expect(new Den(Three).Save("bat:30 wolf:5 ogre:90") == "bat:30:bat wolf:5:wolf ogre:90:ogre");
        Expect(new Den(Three).Save("wolf:5 bat:30 ogre:90") == "wolf:5:wolf bat:30:bat ogre:90:ogre");
    }

    private static void TakesAnEditWithAnInsertion()
    {
        Expect(new Den(Three).Save("wolf:31 bat:5 ogre:90 imp:1") == "wolf:31:wolf bat:5:bat ogre:90:ogre imp:1:");
        Expect(new Den(Three).Save("cub:30 wolf:31 ogre:90") == "cub:30: wolf:31:wolf ogre:90:ogre");
        Expect(new Den(Three).Save("wolf:30 imp:1 vampire:5 ogre:90") == "wolf:30:wolf imp:1: vampire:5:bat ogre:90:ogre");
        Expect(new Den(Three).Save("wolf:30 vampire:6 ogre:90") == "wolf:30:wolf vampire:6:bat ogre:90:ogre");
        Expect(new Den(Three).Save("bat:5 ogre:90 imp:1") == "bat:5:bat ogre:90:ogre imp:1:");
    }

    private static void KeepsTheGamesRemovalsAndAdditions()
    {
        foreach (Den den in new[] { new Den(Three, atLoad: foes => foes.RemoveAt(1)), new Den(Three, later: foes => foes.RemoveAt(1)) })
        {
            Expect(den.Save("wolf:31 bat:5 ogre:90") == "wolf:31:wolf ogre:90:ogre");
            den.Foes.Insert(1, new Foe { Name = "pet", Health = 5 });
            Expect(den.Save("wolf:31 bat:6 ogre:91 imp:1") == "wolf:31:wolf pet:5: ogre:91:ogre imp:1:");
            den.Foes.RemoveAt(3);
            Expect(den.Save("ogre:91 imp:2") == "pet:5: ogre:91:ogre");
        }
    }

    private static void TellsEqualItemsApart()
    {
        static void Number(List<Foe> foes) => foes.ForEach(foe => foe.Sprite = $"{foes.IndexOf(foe)}");
        var den = new Den("orc:1 orc:1 orc:1", atLoad: Number, later: foes => foes.Reverse());
        Expect(den.Save("orc:2 orc:1 orc:1") == "orc:1:2 orc:1:1 orc:2:0");
        Expect(new Den("orc:1 orc:1", Number).Save("orc:1 orc:1 orc:1") == "orc:1:0 orc:1:1 orc:1:");
        den = new Den("bat:5 orc:1 orc:1 orc:1 ogre:9", Number);
        Expect(den.Save("bat:6 orc:1 orc:2 orc:1 ogre:8 imp:3") == "bat:6:0 orc:1:1 orc:2:2 orc:1:3 ogre:8:4 imp:3:");
    }

    private static void RefusesToGuess()
    {
        var den = new Den(Three);
        Expect(den.Save("wolf:31 imp:1 elf:2 ogre:90").StartsWith("item 2 of a list of 3 (Foe) may be any of several", StringComparison.Ordinal));
        Expect(den.Save(Three) == "wolf:30:wolf bat:5:bat ogre:90:ogre");
        den.Foes[1].Sprite = null;
        Expect(den.Save("wolf:31 imp:1 elf:2 ogre:90") == "wolf:31:wolf imp:1: elf:2: ogre:90:ogre");

        den = new Den(Three, atLoad: foes =>
        {
            foes.RemoveAt(0);
            (foes[0].Name, foes[0].Health) = ("ghost", 0);
        });
        Expect(den.Save("wolf:30 bat:5 ogre:91") == "ghost:0:bat ogre:91:ogre");
        Expect(den.Save("wolf:31 bat:5 ogre:91").StartsWith("item 1 of a list of 3 (Foe) is edited, but", StringComparison.Ordinal));
    }

    private static void MergesArraysLikeLists()
    {
        Foe[] held = [.. Read(Three)];
        Array.Reverse(held);
        Expect(Save(held, () => Read(Three).ToArray(), Read("wolf:31 bat:5 ogre:90").ToArray()) == held && held[2].Health == 31);
        var longer = (Foe[])Save(held, () => Read("wolf:31 bat:5 ogre:90").ToArray(), Read("imp:1 wolf:32 bat:5 ogre:90").ToArray());
        Expect(longer[0].Name == "imp" && longer.Skip(1).SequenceEqual(held) && held[2].Health == 32);

        Spot[,] grid = { { new(2, 2), new(1, 1) } };
        Save(grid, () => new Spot[,] { { new(1, 1), new(2, 2) } }, new Spot[,] { { new(7, 1), new(2, 2) } });
        Expect(grid[0, 0] == new Spot(7, 2) && grid[0, 1] == new Spot(1, 1));
    }

    private static void MatchesValuesByContent()
    {
        static string Merged(string held, string before, string after) => string.Concat((List<char>)Save(held.ToList(), before.ToList, after.ToList()));
        Expect(Merged("123", "312", "712") == "127");
        Expect(Merged("1122", "2121", "7121") == "1127");
        Expect(Merged("13", "123", "1238") == "138");
        Expect(Merged("193", "123", "723") == "793");
        // Tiles stay in their cells.
        Expect(Merged("#.....#.", ".#....#.", "~#....#.") == "~.....#.");
    }

    private static void SkipsWhatDiffersBetweenReads()
    {
        var held = new Unit();
        (int id, Guid key, DateTime born, Spot spot, Random dice, (int, int) pair) = (held.Id, held.Key, held.Born, held.Spot, held.Dice, held.Pair);
        for (int health = 1; health <= 200; health++)
        {
            Save(held, () => new Unit { Health = health - 1 }, new Unit { Health = health });
            Expect(held.Health == health && held.Spot == spot with { Y = health });
            Expect((held.Id, held.Key, held.Born, held.Dice, held.Pair) == (id, key, born, dice, pair));
        }
        List<Unit> units = [new Unit(), new Unit()];
        Unit[] first = [.. units];
        Save(units, () => new List<Unit> { new(), new() }, [new(), new(), new()]);
        Expect(units.Count == 3 && units.Take(2).SequenceEqual(first) && first[1].Id == first[0].Id + 1);
    }

    /// <summary>In quadratic time, this would not end.</summary>
    private static void MergesALongList()
    {
        static Room Town()
        {
            var town = new Room();
            town.Rooms.AddRange(Enumerable.Range(0, 100_000).Select(index => new Room { Name = $"{index}", Parent = town }));
            return town;
        }
        Room held = Town(), after = Town(), edited = held.Rooms[7];
        held.Rooms.Reverse();
        after.Rooms[7].Gold = 1;
        after.Rooms.RemoveAt(50_000);
        Save(held, Town, after);
        Expect(held.Rooms.Count == 99_999 && held.Rooms[^8] == edited && held.Rooms.Single(room => room.Gold == 1) == edited);
    }

    private static object Save<T>(T held, Func<T> before, T after, Origins? origins = null) where T : class =>
        new Merge(origins ?? new Origins(), [], [], []).Run(held, new Old(before(), before()), after);

    private static List<Foe> Read(string file) =>
        [.. file.Split(' ').Select(item => item.Split(':')).Select(parts => new Foe { Name = parts[0], Health = int.Parse(parts[1], CultureInfo.InvariantCulture) })];

    private static Room Castle()
    {
        var castle = new Room { Name = "castle", Door = new Spot(1, 2), Tiles = [1, 2], Prices = { ["rope"] = 1, ["axe"] = 2 } };
        castle.Rooms = [new Room { Name = "hall", Parent = castle }, new Room { Name = "cellar", Parent = castle }];
        return castle;
    }

    private static void Apply(Room held, Action<Room> edit)
    {
        Room after = Castle();
        edit(after);
        Expect(Save(held, Castle, after) == held);
    }

    private readonly record struct Spot(int X, int Y);

    private sealed class Foe
    {
        public string Name = "";
        public int Health;
        public string? Sprite;
    }

    /// <summary>A game that gives each foe of a file the sprite of its name, and changes the list before or after it is first seen.</summary>
    private sealed class Den
    {
        private readonly Origins _origins = new();
        private string _file;

        public Den(string file, Action<List<Foe>>? atLoad = null, Action<List<Foe>>? later = null)
        {
            (_file, Foes) = (file, Read(file));
            Foes.ForEach(foe => foe.Sprite = foe.Name);
            atLoad?.Invoke(Foes);
            _origins.Survey(Foes, []);
            later?.Invoke(Foes);
        }

        public List<Foe> Foes { get; }

        /// <summary>Gives the game's foes, or the refusal.</summary>
        public string Save(string file)
        {
            try
            {
                Merges.Save(Foes, () => Read(_file), Read(file), _origins);
            }
            catch (NotSupportedException refusal)
            {
                return refusal.Message;
            }
            _file = file;
            return string.Join(' ', Foes.Select(foe => $"{foe.Name}:{foe.Health}:{foe.Sprite}"));
        }
    }

    private sealed class Unit
    {
        private static int _count;

        public int Id { get; } = ++_count;
        public Guid Key { get; } = Guid.NewGuid();
        public DateTime Born { get; } = DateTime.UnixEpoch.AddSeconds(_count);
        public Random Dice { get; } = new();
        public (int, int) Pair { get; } = (_count, 1);
        public Spot Spot { get; private set; } = new(_count, 0);
        public int Health { get => Spot.Y; init => Spot = Spot with { Y = value }; }
    }

    private sealed class Room
    {
        public string Name = "";
        public int Gold;
        public Spot Door;
        public int[] Tiles = [];
        public Room? Parent;
        public List<Room> Rooms = [];
        public Dictionary<string, int> Prices = [];
    }
}
