// Loads each asset through generated readers, and compares it with its source.

using System.Runtime.CompilerServices;
using Data;
using Woods;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;

ContentKiln.LevelReaders.Register();
ContentKiln.SchemaReaders.Register();
using var content = new ContentManager(new System.ComponentModel.Design.ServiceContainer(), "Content");

Forest forest = content.Load(Assets.Map).Forest!;
Check(forest.Rings is [7, 8] && forest.Grid[0, 2] == 3 && forest.Grid[1, 0] == 4);
Check(forest.CallsOf(Size.Large) is ["howl", null]);
Check(forest.Leader is Wolf { Name: "AKELA", Age: 12, @class: Size.Large } wolf && wolf.GetMate()!.Age == 10 && wolf.GetMate()!.GetMate() == wolf);
Check(forest is { Den.Place: "hill", Print.Value: { Width: 9, Claws: 4 }, Sign: (5, "north"), Anything: Size.Small });
Check(forest.Trail is [{ Width: 1, Claws: 2 }, null] and { Time.TotalSeconds: 2 });

var park = content.Load<Zoo.Park>("park");
Check(park.orders is [Zoo.Order.Feed { grams: 300 }, Zoo.Order.Rest] && park.pets is [Newt { Item1: true }]);
Check(park.pens is [Pool { tint.PackedValue: 0x04030201, depth: 1.5f }] && park.tags is [-7L, "né"]);
Check(park.hours["monday"] is { Start: 9, End: 17 } && park is { @event: "fair", count: 42 });
Check(park.gate.left == (3, Diet.Meat | Diet.Hay) && park.gate.right == new Vector2(0.5f, 8));
Check(park.first.Keeper_2 == "Ann" && park.first.next == park.first);

var cave = content.Load(Assets.Cave);
Check(cave is { Width: 800, Height: 600, Textures: ["crate"] });
Check(cave.Polygons is [{ Mass: 2.5f, IsStatic: false, Vertices: [_, _, { X: 40, Y: 25 }] }]);
Check(cave.Rectangles is [{ Mass: 1, IsStatic: true, Position: { X: 3, Y: 560 }, Width: 700, Height: 40 }]);
Check(cave.Instances is [{ Name: "crate", Position: { X: 10, Y: 20 }, Width: 64, Height: 32 }]);
Check(content.Load<int>(Assets.Height) == 600);

var hills = content.Load(Assets.Hills);
Check(hills is { Columns: 2, Spacing: 2, HeightScale: 64, ChunkSize: 64, Samples: [0, 0x3333, 0x8080, 0xFFFF] });

Console.WriteLine($"All is read, and the den has {forest.Den!.ToString().Split(", ")[^1]}.");

static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
{
    if (!holds)
    {
        throw new InvalidDataException(claim);
    }
}
