// A game in the style of XNA 4.0, compiled by Mono's compiler for .NET Framework 4.
using System;
using System.Collections.Generic;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;

namespace Legacy
{
    public abstract class Entry
    {
        private string name = String.Empty;
        public string Name
        {
            get { return name; }
            set { name = value == null ? String.Empty : value.Trim(); }
        }
    }

    public class Map : Entry
    {
        private Point size;
        private int[] tiles;
        private readonly List<Chest> chests = new List<Chest>();

        public Point Size { get { return size; } set { size = value; } }

        public int[] Tiles
        {
            get { return tiles; }
            set
            {
                if (value.Length != size.X * size.Y) throw new ArgumentException("the tiles do not fill the map");
                tiles = value.Clone() as int[];
            }
        }

        public List<Chest> Chests { get { return chests; } }
        [ContentSerializer(Optional = true)] public Point Spawn = new Point(3, 4);
        [ContentSerializer(Optional = true)] public TimeSpan Day = TimeSpan.FromMinutes(20);
    }

    [ContentSerializerCollectionItemName("Gem")]
    public class Gems : List<string> { }

    public class Chest : Entry
    {
        [ContentSerializer(Optional = true)] public short[] Odds = { 50, 30, 15, 5 };
        [ContentSerializer(Optional = true)] public Gems Gems;
    }
}

namespace Demo
{
    public class Item { public string Name; public int Price; }
}
