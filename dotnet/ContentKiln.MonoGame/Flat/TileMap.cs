#pragma warning disable CS8600, CS8601, CS8603 // C# 7.3 has no way to say what may be null.

using System;
using System.Collections.Generic;
using System.IO;
using Microsoft.Xna.Framework;

namespace ContentKiln.Maps
{
    /// <summary>A map from Tiled, or a project from LDtk.</summary>
    public partial class TileMap
    {
        /// <summary>The level with this name or id, or null.</summary>
        public MapLevel FindLevel(string name) => Levels.Find(level => level.Name == name || level.Id == name);

        /// <summary>A tile's class, properties, shapes and animation, or null if it has none.</summary>
        public Tile FindTile(TileRef tile) => Tilesets[tile.Tileset].FindTile(tile.Id);
    }

    /// <summary>A stack of layers.</summary>
    public partial class MapLevel
    {
        /// <summary>The first layer of this name, or null.</summary>
        public MapLayer FindLayer(string name) => Layers.Find(layer => layer.Name == name);

        /// <summary>How far parallax moves a layer while the middle of the screen shows this point.</summary>
        public Vector2 ParallaxShift(MapLayer layer, Vector2 viewCenter) =>
            new Vector2((viewCenter.X - ParallaxOrigin.X) * (1 - layer.Parallax.X), (viewCenter.Y - ParallaxOrigin.Y) * (1 - layer.Parallax.Y));
    }

    /// <summary>One layer. Its visibility, colour, offset and parallax include those of its groups.</summary>
    public partial class MapLayer
    {
        /// <summary>The topmost tile of each cell. Keep the result, since making it visits every tile.</summary>
        public Dictionary<Point, TileRef> TilesByCell()
        {
            var tiles = new Dictionary<Point, TileRef>(Tiles.Count);
            Tiles.ForEach(placed => tiles[placed.Cell] = placed.Tile);
            return tiles;
        }

        /// <summary>An IntGrid's number in a cell. An empty cell has 0, and so has one outside the layer.</summary>
        public int ValueAt(Point cell)
        {
            long index = (long)cell.Y * Size.X + cell.X;
            return cell.X >= 0 && cell.X < Size.X && cell.Y >= 0 && index < Values.Count ? Values[(int)index] : 0;
        }
    }

    /// <summary>Tiles that are cut from one texture, or that each have a picture of their own.</summary>
    public partial class Tileset
    {
        /// <summary>What it says about a tile, or null.</summary>
        public Tile FindTile(int id)
        {
            int first = 0, end = Tiles.Count;
            while (first < end)
            {
                int middle = first + (end - first) / 2;
                if (Tiles[middle].Id < id)
                {
                    first = middle + 1;
                }
                else
                {
                    end = middle;
                }
            }
            return first < Tiles.Count && Tiles[first].Id == id ? Tiles[first] : null;
        }

        /// <summary>A tile's own pixels, or null if there is no such tile.</summary>
        public MapPicture? Picture(int id)
        {
            MapPicture? own = FindTile(id)?.Picture;
            if (own != null || Texture == null || id < 0 || id >= Count || Columns == 0)
            {
                return own;
            }
            int left = Margin + id % Columns * (TileSize.X + Spacing), top = Margin + id / Columns * (TileSize.Y + Spacing);
            return new MapPicture { Texture = Texture.Value, Source = new Rectangle(left, top, TileSize.X, TileSize.Y) };
        }

        /// <summary>The pixels that a tile shows at this time, which are another's if it is animated.</summary>
        public MapPicture? PictureAt(int id, TimeSpan time)
        {
            List<TileStep> steps = FindTile(id)?.Animation;
            if (steps == null || steps.Count == 0)
            {
                return Picture(id);
            }
            long total = 0;
            foreach (TileStep step in steps)
            {
                total += step.Milliseconds;
            }
            long left = time.Ticks / TimeSpan.TicksPerMillisecond % Math.Max(total, 1);
            foreach (TileStep step in steps)
            {
                left -= step.Milliseconds;
                if (left < 0)
                {
                    return Picture(step.Id);
                }
            }
            return Picture(steps[0].Id);
        }
    }

    /// <summary>A value that is null, a bool, a long, a double, a string, a Color, or a list of further properties.</summary>
    public partial class MapProperty
    {
        internal static object ReadValue(BinaryReader input, Func<List<MapProperty>> readProperties)
        {
            switch (input.ReadByte())
            {
                case 0: return null;
                case 1: return input.ReadBoolean();
                case 2: return input.ReadInt64();
                case 3: return input.ReadDouble();
                case 4: return input.ReadString();
                case 5: return new Color { PackedValue = input.ReadUInt32() };
                default: return readProperties();
            }
        }
    }

    /// <summary>Finds properties by name.</summary>
    public static class MapProperties
    {
        /// <summary>The value of this name as a T, or the fallback if it is missing or null. Numbers and the names of an enum are converted.</summary>
        public static T Get<T>(this List<MapProperty> properties, string name, T fallback = default)
        {
            object value = properties.Find(property => property.Name == name)?.Value;
            if (value == null)
            {
                return fallback;
            }
            if (value is T same)
            {
                return same;
            }
            Type wanted = Nullable.GetUnderlyingType(typeof(T)) ?? typeof(T);
            if (wanted.IsEnum)
            {
                // Tiled may store an enum as its number, and puts commas between flags.
                return (T)(value is string text ? Enum.Parse(wanted, text, ignoreCase: true) : Enum.ToObject(wanted, value));
            }
            return (T)Convert.ChangeType(value, wanted, System.Globalization.CultureInfo.InvariantCulture);
        }
    }
}
