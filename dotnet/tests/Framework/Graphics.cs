namespace Microsoft.Xna.Framework.Graphics;

public sealed class GraphicsDevice
{
    internal static readonly GraphicsDevice Only = new();

    public TextureCollection Textures { get; } = new();

    public TextureCollection VertexTextures { get; } = new();

    public IndexBuffer? Indices { get; set; }

    public VertexBuffer? Vertices { get; private set; }

    public void SetVertexBuffer(VertexBuffer? buffer) => Vertices = buffer;
}

public sealed class TextureCollection
{
    private readonly Texture?[] _textures = new Texture?[4];

    public Texture? this[int slot]
    {
        get => _textures[slot];
        set => _textures[slot] = value;
    }
}

public abstract class GraphicsResource : IDisposable
{
    public GraphicsDevice GraphicsDevice { get; } = GraphicsDevice.Only;

    public string? Name { get; set; }

    public bool IsDisposed { get; private set; }

    public void Dispose()
    {
        IsDisposed = true;
        GC.SuppressFinalize(this);
    }
}

public abstract class Texture : GraphicsResource;

public sealed class Texture2D(int width) : Texture
{
    public Texture2D(GraphicsDevice device, int width, int height) : this(width) { }

    public int Width => width;

    public void SetData<T>(T[] data) => throw new NotSupportedException();
}

public abstract class VertexBuffer : GraphicsResource;

public abstract class IndexBuffer : GraphicsResource;

public abstract class SpriteFont
{
    public int LineSpacing { get; set; }

    public float Spacing { get; set; }

    public char? DefaultCharacter { get; set; }

    public abstract ICollection<char> Characters { get; }
}

public abstract class Effect : GraphicsResource
{
    public abstract EffectParameterCollection Parameters { get; }

    public abstract EffectTechniqueCollection Techniques { get; }

    public abstract EffectTechnique CurrentTechnique { get; set; }

    public abstract Effect Clone();
}

public abstract class EffectMaterial : Effect;

public abstract class EffectPass;

public abstract record EffectTechnique(string Name, List<EffectPass> Passes);

public abstract class EffectTechniqueCollection : List<EffectTechnique>
{
    public abstract EffectTechnique this[string name] { get; }
}

public enum EffectParameterClass { Scalar, Object }

public enum EffectParameterType { Single }

public abstract record EffectParameter(
    string Name, EffectParameterClass ParameterClass, EffectParameterType ParameterType, int RowCount, int ColumnCount,
    EffectParameterCollection Elements, EffectParameterCollection StructureMembers);

public abstract class EffectParameterCollection : List<EffectParameter>
{
    public abstract EffectParameter this[string name] { get; }
}
