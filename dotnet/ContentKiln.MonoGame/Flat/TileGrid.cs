using System;
using Microsoft.Xna.Framework;

namespace ContentKiln.Maps
{
    /// <summary>The cells of a layer. Positions here do not include the layer's offset.</summary>
    public partial struct TileGrid
    {
        /// <summary>The top left corner of the box around a cell.</summary>
        public Vector2 CellCorner(Point cell)
        {
            switch (Orientation)
            {
                case Orientation.Orthogonal:
                    return new Vector2((float)cell.X * CellSize.X, (float)cell.Y * CellSize.Y);
                case Orientation.Isometric:
                    return new Vector2((cell.X - cell.Y - 1f) * CellSize.X / 2 + OriginX, ((float)cell.X + cell.Y) * CellSize.Y / 2);
                default:
                    Point inRows = Swapped(cell);
                    return Swapped(new Vector2((float)inRows.X * Swapped(CellSize).X + Shift(inRows.Y), inRows.Y * RowStep));
            }
        }

        /// <summary>The cell that a position is in.</summary>
        public Point CellAt(Vector2 position)
        {
            switch (Orientation)
            {
                case Orientation.Orthogonal:
                    return new Point(Floor(position.X / CellSize.X), Floor(position.Y / CellSize.Y));
                case Orientation.Isometric:
                    float across = (position.X - OriginX) / CellSize.X, down = position.Y / CellSize.Y;
                    return new Point(Floor(down + across), Floor(down - across));
                default:
                    return Swapped(CellInRowsAt(Swapped(position)));
            }
        }

        /// <summary>Where an object's position is drawn. Only an isometric grid changes it.</summary>
        public Vector2 Project(Vector2 position) => Orientation == Orientation.Isometric
            ? new Vector2((position.X - position.Y) * CellSize.X / CellSize.Y / 2 + OriginX, (position.X + position.Y) / 2)
            : position;

        private float RowStep => (Swapped(CellSize).Y + SideLength) / 2f;

        private float Shift(int row) => (row % 2 == 0) == StaggersEven ? Swapped(CellSize).X / 2f : 0;

        private Point CellInRowsAt(Vector2 position)
        {
            Point size = Swapped(CellSize);
            int row = Floor(position.Y / RowStep);
            float columns = (position.X - Shift(row)) / size.X;
            // Beside a cell's tip, the row above reaches down.
            if (position.Y - row * RowStep < Math.Abs((columns - Floor(columns)) * 2 - 1) * (size.Y - RowStep))
            {
                row--;
            }
            return new Point(Floor((position.X - Shift(row)) / size.X), row);
        }

        // Shifted columns are shifted rows with X and Y swapped.
        private Point Swapped(Point pair) => StaggersColumns ? new Point(pair.Y, pair.X) : pair;

        private Vector2 Swapped(Vector2 pair) => StaggersColumns ? new Vector2(pair.Y, pair.X) : pair;

        private static int Floor(float number) => (int)Math.Floor(number);
    }
}
