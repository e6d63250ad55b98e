namespace Microsoft.Xna.Framework.Content;

/// <summary>Has no readers but the registered ones, as a trimmed game may not.</summary>
public sealed class ContentTypeReaderManager
{
    private static readonly Dictionary<string, Func<ContentTypeReader>> Creators = [];

    internal ContentTypeReaderManager(string[] names)
    {
        Readers = Array.ConvertAll(names, name => Creators[name]());
        Array.ForEach(Readers, reader => reader.Initialize(this));
    }

    internal ContentTypeReader[] Readers { get; }

    public static void AddTypeCreator(string name, Func<ContentTypeReader> create) => Creators.TryAdd(name, create);

    public ContentTypeReader? GetTypeReader(Type type) => Array.Find(Readers, reader => reader.TargetType == type);

    internal static bool Has(string name) => Creators.ContainsKey(name);
}

public abstract class ContentTypeReader(Type? targetType)
{
    public Type? TargetType => targetType;

    public virtual bool CanDeserializeIntoExistingObject => false;

    protected internal virtual void Initialize(ContentTypeReaderManager manager) { }

    protected internal abstract object? Read(ContentReader input, object? existingInstance);
}

public sealed class ContentReader(ContentManager content, string name, Stream stream, ContentTypeReaderManager manager) : BinaryReader(stream)
{
    private readonly List<Action<object?[]>> links = [];

    public string AssetName => name;

    public Vector2 ReadVector2() => new(ReadSingle(), ReadSingle());

    public Vector3 ReadVector3() => new(ReadSingle(), ReadSingle(), ReadSingle());

    public Vector4 ReadVector4() => new(ReadSingle(), ReadSingle(), ReadSingle(), ReadSingle());

    public Quaternion ReadQuaternion() => new(ReadSingle(), ReadSingle(), ReadSingle(), ReadSingle());

    public Matrix ReadMatrix() => throw new NotSupportedException();

    public T? ReadObject<T>(T? existingInstance = default) =>
        Read7BitEncodedInt() is > 0 and int tag ? ReadRawObject(manager.Readers[tag - 1], existingInstance) : existingInstance;

    public T? ReadRawObject<T>(T? existingInstance = default) => ReadRawObject(manager.GetTypeReader(typeof(T))!, existingInstance);

    public T? ReadRawObject<T>(ContentTypeReader reader, T? existingInstance) => (T?)reader.Read(this, existingInstance);

    public T ReadExternalReference<T>() => content.Load<T>(ReadString());

    public void ReadSharedResource<T>(Action<T> link)
    {
        if (Read7BitEncodedInt() is > 0 and int number)
        {
            links.Add(shared => link((T)shared[number - 1]!));
        }
    }

    internal object ReadAsset()
    {
        object?[] objects = Enumerable.Range(0, 1 + Read7BitEncodedInt()).Select(_ => ReadObject<object>()).ToArray();
        links.ForEach(link => link(objects[1..]));
        return BaseStream.Position == BaseStream.Length ? objects[0]! : throw new ContentLoadException($"{name} has more data.");
    }
}

public sealed class ContentLoadException(string message) : Exception(message);

[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
public sealed class ContentSerializerAttribute : Attribute
{
    public bool SharedResource { get; set; }
}

[AttributeUsage(AttributeTargets.Class)]
public sealed class ContentSerializerRuntimeTypeAttribute(string runtimeType) : Attribute
{
    public string RuntimeType => runtimeType;
}
