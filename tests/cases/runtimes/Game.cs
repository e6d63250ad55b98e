// Types that the runtimes' loaders read differently. `ForMonoGame.dll` is this file compiled against MonoGame
// and its pipeline with `-define:PIPELINE`, and `ForFna.dll` against FNA.
using System.Collections.Generic;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;
using Microsoft.Xna.Framework.Input.Touch;
#if PIPELINE
using Microsoft.Xna.Framework.Content.Pipeline;
using Microsoft.Xna.Framework.Content.Pipeline.Graphics;
#endif

namespace G
{
    public class PrivateSetter
    {
        public int Hp { get; private set; } = 41;
        public int Gold;
    }

    public class GetterOnly
    {
        public List<int> Items { get; } = new List<int>();
    }

    public class ReadOnlyField
    {
        public readonly List<int> Items = new List<int>();
        public int Gold;
    }

    public class Grid
    {
        [ContentSerializer(Optional = true)]
        public int[,] Cells { get; set; } = new int[1, 1];
    }

    public class Numerics
    {
        public System.Numerics.Vector2 V;
    }

    public class EnumDefaults
    {
        [ContentSerializer(Optional = true)]
        public BlendFunction Blend = BlendFunction.Min;
        [ContentSerializer(Optional = true)]
        public GestureType Gestures = GestureType.Hold | GestureType.Flick;
    }

    public class EnumSetter
    {
        private BlendFunction blend;

        public BlendFunction Blend
        {
            get { return blend; }
            set { blend = value; IsMin = value == BlendFunction.Min; }
        }

        [ContentSerializer(Optional = true)]
        public bool IsMin;
    }

    public class HandWritten
    {
        public int Number;
    }

#if PIPELINE
    public class TwoReferences
    {
        public List<ExternalReference<Texture2D>> Loaded;
        public List<ExternalReference<Texture2DContent>> Sources;
    }

    [Microsoft.Xna.Framework.Content.Pipeline.Serialization.Compiler.ContentTypeWriter]
    public class HandWriter : Microsoft.Xna.Framework.Content.Pipeline.Serialization.Compiler.ContentTypeWriter<HandWritten>
    {
        public override string GetRuntimeReader(TargetPlatform platform) => "G.HandReader, Game";

        protected override void Write(
            Microsoft.Xna.Framework.Content.Pipeline.Serialization.Compiler.ContentWriter output, HandWritten value)
            => output.Write(value.Number);
    }
#endif
}
