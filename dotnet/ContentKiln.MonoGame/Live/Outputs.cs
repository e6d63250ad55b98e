#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    /// <summary>Copies built files into the game's folder, as its build does.</summary>
    internal static class Outputs
    {
        /// <summary>The names of the built files that the game lacks, or has otherwise.</summary>
        public static List<string> Changed(string builtFolder, string gameFolder)
        {
            if (!Directory.Exists(builtFolder))
            {
                return new List<string>();
            }
            return Directory.EnumerateFiles(builtFolder, "*", SearchOption.AllDirectories)
                .Select(path => Path.GetRelativePath(builtFolder, path).Replace('\\', '/'))
                .Where(name => !IsDraft(name) && Differ(Path.Combine(builtFolder, name), Path.Combine(gameFolder, name)))
                .ToList();
        }

        /// <summary>Replaces the target in one step, since the game may be reading it.</summary>
        public static void Copy(string source, string target)
        {
            string folder = Directory.CreateDirectory(Path.GetDirectoryName(target)!).FullName;
            string draft = Path.Combine(folder, $".kiln-{Guid.NewGuid():N}");
            try
            {
                File.Copy(source, draft);
                File.Move(draft, target, overwrite: true);
            }
            finally
            {
                File.Delete(draft);
            }
        }

        /// <summary>What tells one version of a file from the next.</summary>
        public static (long Length, DateTime Written) Stamp(string path)
        {
            var file = new FileInfo(path);
            return file.Exists ? (file.Length, file.LastWriteTimeUtc) : default;
        }

        private static bool IsDraft(string name) => $"/{name}".Contains("/.kiln-", StringComparison.Ordinal);

        // A copy keeps its time on most file systems, but not on all.
        private static bool Differ(string source, string target) =>
            Stamp(source) != Stamp(target) && !(File.Exists(target) && File.ReadAllBytes(source).AsSpan().SequenceEqual(File.ReadAllBytes(target)));
    }
}
