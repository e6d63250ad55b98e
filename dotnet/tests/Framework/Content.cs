using Microsoft.Xna.Framework.Audio;
using Microsoft.Xna.Framework.Graphics;

namespace Microsoft.Xna.Framework.Content;

/// <summary>Loads a texture's width, a sound without its samples, a list of integers, or what registered readers read.</summary>
public class ContentManager : IDisposable
{
    private static readonly object ContentManagerLock = new();
    private static readonly List<WeakReference> ContentManagers = [];

    private readonly Dictionary<string, object> loadedAssets = [];
    private readonly List<IDisposable> disposableAssets = [];

    public ContentManager(IServiceProvider? services, string root)
    {
        (ServiceProvider, RootDirectory) = (services, root);
        lock (ContentManagerLock)
        {
            ContentManagers.Add(new WeakReference(this));
        }
    }

    public IServiceProvider? ServiceProvider { get; }

    public string RootDirectory { get; }

    public virtual T Load<T>(string assetName) =>
        (T)(loadedAssets.GetValueOrDefault(assetName) ?? (loadedAssets[assetName] = ReadAsset<object>(assetName, disposableAssets.Add)));

    public void Dispose()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }

    protected virtual void Dispose(bool disposing) => disposableAssets.ForEach(asset => asset.Dispose());

    protected virtual Stream OpenStream(string assetName) => File.OpenRead(Path.Combine(AppContext.BaseDirectory, RootDirectory, $"{assetName}.xnb"));

    protected T ReadAsset<T>(string assetName, Action<IDisposable> record)
    {
        using var file = new BinaryReader(OpenStream(assetName));
        file.ReadBytes(10);
        string[] readers = Repeat(file.Read7BitEncodedInt(), () => (Name: file.ReadString(), Version: file.ReadInt32()).Name);
        if (ContentTypeReaderManager.Has(readers[0]))
        {
            return (T)new ContentReader(this, assetName, file.BaseStream, new ContentTypeReaderManager(readers)).ReadAsset();
        }
        (_, string root) = (file.Read7BitEncodedInt(), readers[file.Read7BitEncodedInt() - 1]);
        object asset = root.Split(',', '`')[0].Split('.')[^1] switch
        {
            "Texture2DReader" => new Texture2D(width: Repeat(2, file.ReadInt32)[1]),
            "SoundEffectReader" => new SoundEffect(),
            "ListReader" => Repeat(file.ReadInt32(), file.ReadInt32).ToList(),
            _ => throw new NotSupportedException(root),
        };
        if (asset is IDisposable resource)
        {
            record(resource);
        }
        return (T)asset;
    }

    private static T[] Repeat<T>(int count, Func<T> read) => Enumerable.Range(0, count).Select(_ => read()).ToArray();
}
