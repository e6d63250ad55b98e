#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MonoGame.Framework.Content.Pipeline.Builder;

namespace ContentKiln;

/// <summary>
/// A <see cref="ContentBuilder"/> that has kiln build what its rules name. MonoGame builds the rest in this process: the items with
/// importers or processors of your own, and any that kiln refuses.
/// </summary>
public abstract class KilnContentBuilder : ContentBuilder
{
    private uint _failed;
    private uint _succeeded;

    /// <summary>How many items neither kiln nor MonoGame could build.</summary>
    public new uint FailedToBuild => base.FailedToBuild + _failed;

    /// <summary>How many items were built, or were current.</summary>
    public new uint SucceededToBuild => base.SucceededToBuild + _succeeded;

    /// <summary>Runs with the Content Builder's command line.</summary>
    public new void Run(string[] args) => Run(ContentBuilderParams.Parse(args));

    /// <summary>Runs, and says whether every item was built. Server mode is left to MonoGame.</summary>
    public new bool Run(ContentBuilderParams parameters)
    {
        if (parameters.Mode != ContentBuilderMode.Builder || AppContext.GetData("ContentKiln.Program") is not string program)
        {
            return base.Run(parameters);
        }
        Parameters = parameters;
        Directory.SetCurrentDirectory(parameters.WorkingDirectory);
        List<KilnItem> items = ListItems(GetContentCollection(), parameters.RootedSourceDirectory).ToList();
        List<KilnProject> projects = KilnProject.All(program, parameters, items);
        _failed = (uint)projects.Sum(project => project.Build(parameters.Rebuild));

        List<KilnItem> rest = items.Where(item => !item.IsBuiltByKiln).ToList();
        _succeeded = (uint)(items.Count - rest.Count);
        // MonoGame must run once more after its last item has gone, to delete what it made.
        string marker = Path.Combine(KilnProject.Folder(parameters), "monogame-has-outputs");
        if (rest.Count > 0 || File.Exists(marker))
        {
            File.WriteAllText(marker, "");
            BuildWithMonoGame(rest);
            // It may have deleted its old output of an item that is now kiln's.
            _failed += (uint)projects.Sum(project => project.RestoreOutputs());
            if (rest.Count == 0 && !parameters.SkipClean)
            {
                File.Delete(marker);
            }
        }
        Console.WriteLine($"kiln: {items.Count - rest.Count} items, MonoGame: {rest.Count} items, {FailedToBuild} failed");
        return FailedToBuild == 0;
    }

    private IEnumerable<KilnItem> ListItems(IContentCollection rules, string folder)
    {
        IEnumerable<string> entries = Directory.EnumerateFileSystemEntries(folder).Where(path => !Path.GetFileName(path).StartsWith('.'));
        foreach (string path in entries.Order(StringComparer.Ordinal))
        {
            string source = Path.GetRelativePath(Parameters.RootedSourceDirectory, path).Replace('\\', '/');
            IEnumerable<KilnItem> items = Directory.Exists(path) ? ListItems(rules, path)
                : rules.GetContentInfo(source, out List<ContentInfo> infos) ? infos.Select(info => new KilnItem(source, info))
                : [];
            foreach (KilnItem item in items)
            {
                yield return item;
            }
        }
    }

    private void BuildWithMonoGame(List<KilnItem> items)
    {
        var builder = new PartialBuilder(items.ToLookup(item => item.Source, item => item.Info)) { Logger = Logger, ContentCache = ContentCache };
        builder.Run(Parameters);
        _failed += builder.FailedToBuild;
        _succeeded += builder.SucceededToBuild;
        if (builder.FailedToBuild == 0)
        {
            return;
        }
        // kiln's errors have the line and column.
        foreach (KilnItem item in items.Where(item => !item.HasCurrentOutput(Parameters)))
        {
            item.Errors.ForEach(Console.Error.WriteLine);
        }
    }

    private sealed class PartialBuilder(ILookup<string, ContentInfo> items) : ContentBuilder, IContentCollection
    {
        public override IContentCollection GetContentCollection() => this;

        public bool GetContentInfo(string filePath, out List<ContentInfo> contentInfos)
        {
            contentInfos = items[filePath].ToList();
            return contentInfos.Count > 0;
        }
    }
}
