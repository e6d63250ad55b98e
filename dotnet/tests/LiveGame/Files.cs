using System.Buffers.Binary;
using System.IO.Compression;
using System.Text;
using Microsoft.Xna.Framework;

/// <summary>The developer's editors.</summary>
internal static class Files
{
    public static string Edited(string name, string old, string replacement)
    {
        string text = File.ReadAllText($"Content/{name}");
        return text.Contains(old) ? text.Replace(old, replacement) : throw new InvalidOperationException($"{name} has no {old}");
    }

    public static void Edit(string name, string old, string replacement) => File.WriteAllText($"Content/{name}", Edited(name, old, replacement));

    /// <summary>A picture of one colour, in a frame of noise.</summary>
    public static byte[] Picture(int size, Color colour)
    {
        var random = new Random(size);
        bool IsFrame(int index) => Math.Max(Math.Abs((index % size) - (size / 2)), Math.Abs((index / size) - (size / 2))) > size * 0.4;
        return Png(size, Enumerable.Range(0, size * size).Select(index => IsFrame(index) ? new Color(random.Next(256), 128, 128) : colour).ToArray());
    }

    public static byte[] Png(int width, Color[] pixels)
    {
        var rows = new MemoryStream();
        using (var zlib = new ZLibStream(rows, CompressionLevel.Fastest))
        {
            foreach (Color[] row in pixels.Chunk(width))
            {
                zlib.Write([0, .. row.SelectMany(pixel => new[] { pixel.R, pixel.G, pixel.B })]);
            }
        }
        byte[] header = [.. BigEndian(width), .. BigEndian(pixels.Length / width), 8, 2, 0, 0, 0];
        return [0x89, .. "PNG\r\n\x1a\n"u8, .. Chunk("IHDR", header), .. Chunk("IDAT", rows.ToArray()), .. Chunk("IEND", [])];
    }

    /// <summary>The first sound with more samples.</summary>
    public static byte[] Sound(int seconds)
    {
        int length = seconds * 16000;
        byte[] format = File.ReadAllBytes("Content/beep.wav")[8..40];
        return [.. "RIFF"u8, .. BitConverter.GetBytes(length + 36), .. format, .. BitConverter.GetBytes(length), .. new byte[length]];
    }

    private static byte[] Chunk(string name, byte[] data)
    {
        byte[] body = [.. Encoding.ASCII.GetBytes(name), .. data];
        uint crc = uint.MaxValue;
        foreach (byte value in body)
        {
            crc ^= value;
            for (int bit = 0; bit < 8; bit++)
            {
                crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320);
            }
        }
        return [.. BigEndian(data.Length), .. body, .. BigEndian((int)~crc)];
    }

    private static byte[] BigEndian(int value) => BitConverter.GetBytes(BinaryPrimitives.ReverseEndianness(value));
}
