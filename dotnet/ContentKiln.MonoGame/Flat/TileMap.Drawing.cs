using System;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Maps
{
    public partial class TileMap
    {
        /// <summary>Draws a level's visible layers, with their parallax. The view is what the batch's transform shows of the level.</summary>
        public void Draw(SpriteBatch batch, MapLevel level, Rectangle view, TimeSpan time)
        {
            var center = new Vector2(view.X + view.Width / 2f, view.Y + view.Height / 2f);
            foreach (MapLayer layer in level.Layers)
            {
                if (layer.IsVisible)
                {
                    Draw(batch, layer, view, time, level.ParallaxShift(layer, center));
                }
            }
        }

        /// <summary>Draws a layer's picture, its tiles, and the tiles of its visible objects, all moved by a shift.</summary>
        public void Draw(SpriteBatch batch, MapLayer layer, Rectangle view, TimeSpan time, Vector2 shift = default)
        {
            var painter = new Painter { Map = this, Batch = batch, Layer = layer, View = view, Time = time, Origin = layer.Offset + shift };
            if (layer.Picture is MapPicture picture)
            {
                painter.DrawRepeated(picture);
            }
            foreach (PlacedTile placed in layer.Tiles)
            {
                painter.DrawTile(placed);
            }
            foreach (MapObject thing in layer.Objects)
            {
                if (thing.IsVisible && thing.Tile is TileRef tile)
                {
                    Vector2 corner = thing.Pivot * thing.TileSize * -1;
                    painter.DrawInBox(tile, layer.Grid.Project(thing.Position), corner, thing.TileSize, thing.Rotation, thing.Alpha);
                }
            }
        }

        private struct Painter
        {
            public TileMap Map;
            public SpriteBatch Batch;
            public MapLayer Layer;
            public Rectangle View;
            public TimeSpan Time;
            public Vector2 Origin;

            public void DrawRepeated(MapPicture picture)
            {
                Vector2 size = SizeOf(picture) * Layer.PictureScale;
                Point columns = Copies(Layer.RepeatsX, View.X - Origin.X, View.Width, size.X);
                Point rows = Copies(Layer.RepeatsY, View.Y - Origin.Y, View.Height, size.Y);
                for (int row = rows.X; row < rows.Y; row++)
                {
                    for (int column = columns.X; column < columns.Y; column++)
                    {
                        Draw(picture, new Vector2(column + 0.5f, row + 0.5f) * size, Layer.PictureScale, 0, SpriteEffects.None, 255);
                    }
                }
            }

            public void DrawTile(PlacedTile placed)
            {
                Tileset tileset = Map.Tilesets[placed.Tile.Tileset];
                if (tileset.Picture(placed.Tile.Id) is MapPicture own)
                {
                    Point cell = Layer.Grid.CellSize;
                    Vector2 size = tileset.FillsCell ? new Vector2(cell.X, cell.Y) : SizeOf(own);
                    var corner = new Vector2(placed.ShiftX, placed.ShiftY + cell.Y - size.Y);
                    DrawInBox(placed.Tile, Layer.Grid.CellCorner(placed.Cell), corner, size, 0, placed.Alpha);
                }
            }

            // The box's corner is measured from the anchor, around which the box is turned.
            public void DrawInBox(TileRef tile, Vector2 anchor, Vector2 corner, Vector2 size, float rotation, byte alpha)
            {
                Tileset tileset = Map.Tilesets[tile.Tileset];
                if (!(tileset.PictureAt(tile.Id, Time) is MapPicture picture))
                {
                    return;
                }
                var scale = new Vector2(size.X / picture.Source.Width, size.Y / picture.Source.Height);
                if (tileset.KeepsAspect)
                {
                    scale.X = scale.Y = Math.Min(scale.X, scale.Y);
                }
                // On its side, it still stands in the box's bottom left corner.
                float sideways = tile.Degrees == 90 ? (size.Y - size.X) / 2 : 0;
                Vector2 center = corner + size * 0.5f + new Vector2(tileset.Offset.X, tileset.Offset.Y) * scale + new Vector2(sideways, sideways);
                if (rotation != 0)
                {
                    float sin = (float)Math.Sin(rotation), cos = (float)Math.Cos(rotation);
                    center = new Vector2(center.X * cos - center.Y * sin, center.X * sin + center.Y * cos);
                }
                SpriteEffects flips = (tile.IsFlippedX ? SpriteEffects.FlipHorizontally : 0) | (tile.IsFlippedY ? SpriteEffects.FlipVertically : 0);
                Draw(picture, anchor + center, scale, rotation + (float)(tile.Degrees * Math.PI / 180), flips, alpha);
            }

            private void Draw(MapPicture picture, Vector2 center, Vector2 scale, float rotation, SpriteEffects flips, byte alpha)
            {
                Vector2 half = SizeOf(picture) * 0.5f, at = Origin + center;
                float reach = Math.Abs(half.X * scale.X) + Math.Abs(half.Y * scale.Y);
                if (at.X + reach >= View.X && at.Y + reach >= View.Y && at.X - reach <= View.X + View.Width && at.Y - reach <= View.Y + View.Height)
                {
                    Color tint = Layer.Color;
                    Color color = Color.FromNonPremultiplied(tint.R, tint.G, tint.B, tint.A * alpha / 255);
                    Batch.Draw(Map.Textures[picture.Texture], at, picture.Source, color, rotation, half, scale, flips, 0);
                }
            }

            // The first copy along one axis, and the one after the last.
            private static Point Copies(bool repeats, float from, int length, float side) =>
                repeats && side >= 1 ? new Point((int)Math.Floor(from / side), (int)Math.Ceiling((from + length) / side)) : new Point(0, 1);

            private static Vector2 SizeOf(MapPicture picture) => new Vector2(picture.Source.Width, picture.Source.Height);
        }
    }
}
