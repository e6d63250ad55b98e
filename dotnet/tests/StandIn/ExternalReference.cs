namespace Microsoft.Xna.Framework.Content.Pipeline;

public sealed class ExternalReference<T>;
