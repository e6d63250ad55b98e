using ContentKiln.Live;
using static Reloading.Claims;

namespace Reloading;

/// <summary>What an edit of a data file does to objects that the game has meanwhile changed.</summary>
internal static class Merges
{
    public static void Check()
    {
        KeepsWhatTheGameHasSet();
        KeepsObjectsAroundAnInsertion();
        ChangesDictionariesByKey();
        ReplacesOnlyWhatCannotChange();
        LeavesOtherAssetsAlone();
        FollowsALongChain();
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
        new Merge([north, south], [], []).Run(held, new Room { Parent = north }, new Room { Parent = south });
        Expect(held.Parent == south && north.Name == "north");
    }

    private static void FollowsALongChain()
    {
        static Room Chain(Room end) => Enumerable.Range(0, 20_000).Aggregate(end, (parent, _) => new Room { Parent = parent });
        var end = new Room();
        new Merge([], [], []).Run(Chain(end), Chain(new Room()), Chain(new Room { Gold = 1 }));
        Expect(end.Gold == 1);
    }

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
        Expect(new Merge([], [], []).Run(held, Castle(), after) == held);
    }

    private readonly record struct Spot(int X, int Y);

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
