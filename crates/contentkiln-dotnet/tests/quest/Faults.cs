// Types whose content cannot be built.
using System;
using System.Collections.Generic;
using System.IO;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Content.Pipeline;
using Microsoft.Xna.Framework.Content.Pipeline.Serialization.Compiler;

namespace Quest.Faults;

public class Endless { public int Count; public Endless() { while (Count >= 0) Count = (Count + 1) % 7; } }
public class Bottomless { private Bottomless inner = new(); }
public class Greedy { public long[] All { get; private set; } = new long[2_000_000_000]; }
public class Doubling { public Doubling() { for (var text = "ab"; ; text += text) { } } }
public class Throwing { public int Share { get => 0; set => _ = 100 / value; } }
public class Seeded { [ContentSerializer(Optional = true)] public int Seed = new Random().Next() % 6 + 1; }
public class FromDisk { public string Text { get; private set; } = File.ReadAllText("secret.txt"); }
public class Cultured { public string Text { get; private set; } = $"{new Span().Start}"; }
public class Counted { private static int next; public int Serial { get; private set; } = next++; }
public class Shuffled
{
    public int[] Order { get; private set; } = [1, 2, 3];
    public Shuffled() { Random.Shared.Shuffle(Order); }
}
public class Pooled { private static readonly List<int> pool = new(); public List<int> Numbers { get; } = pool; }
public record Positional(int X);
public class Looped { public Looped Self { get; private set; } public Looped() { Self = this; } }
public class Foreign { public Queue<int> Waiting; }
public class Growing<T> { public Growing<List<T>> Next; }
public class Custom { public int Value; }

public class Stacked { public Stack<int> Numbers; }

[ContentTypeWriter]
public class StackWriter<T> : ContentTypeWriter<Stack<T>>
{
    protected override void Write(ContentWriter output, Stack<T> value) => output.Write(value.Count);
    public override string GetRuntimeReader(TargetPlatform platform) => "Quest.StackReader, Quest";
}

[ContentTypeWriter]
public class CustomWriter : ContentTypeWriter<Custom>
{
    protected override void Write(ContentWriter output, Custom value) => output.Write((byte)value.Value);
    public override string GetRuntimeReader(TargetPlatform platform) => "Quest.CustomReader, Quest";
}
