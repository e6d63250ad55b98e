namespace Microsoft.Xna.Framework.Audio;

public enum SoundState { Playing, Stopped }

public sealed class SoundEffect
{
    public string Name { get; set; } = "";

    public bool IsDisposed { get; set; }
}

public abstract class SoundEffectInstance
{
    public bool IsDisposed { get; set; }

    public bool IsLooped { get; set; }

    public SoundState State { get; set; }

    public abstract void Play();

    public abstract void Stop();
}
