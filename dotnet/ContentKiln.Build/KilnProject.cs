#nullable enable

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json.Nodes;
using MonoGame.Framework.Content.Pipeline.Builder;

namespace ContentKiln;

/// <summary>The items of one content root, as a .mgcb file that kiln builds.</summary>
internal sealed class KilnProject(string program, ContentBuilderParams parameters, string root, List<KilnItem> items)
{
    private const string Prefix = "root-";

    private readonly string _file = Path.Combine(Folder(parameters), $"{Prefix}{Uri.EscapeDataString(root)}.mgcb");

    /// <summary>The item that each line of the file belongs to.</summary>
    private readonly List<KilnItem?> _owners = [];

    public static string Folder(ContentBuilderParams parameters) =>
        Directory.CreateDirectory(Path.Combine(parameters.RootedIntermediateDirectory, "kiln")).FullName;

    /// <summary>One for each root. That of a root which is no longer used is empty, so that its outputs are deleted.</summary>
    public static List<KilnProject> All(string program, ContentBuilderParams parameters, List<KilnItem> items)
    {
        ILookup<string, KilnItem> byRoot = items.ToLookup(item => item.Info.ContentRoot);
        IEnumerable<string> earlier = Directory.GetFiles(Folder(parameters), $"{Prefix}*.mgcb")
            .Select(file => Uri.UnescapeDataString(Path.GetFileNameWithoutExtension(file)[Prefix.Length..]));
        StringComparer names = OperatingSystem.IsLinux() ? StringComparer.Ordinal : StringComparer.OrdinalIgnoreCase;
        IEnumerable<string> used = byRoot.Select(group => group.Key);
        return earlier.Except(used, names).Concat(used).Select(root => new KilnProject(program, parameters, root, [.. byRoot[root]])).ToList();
    }

    /// <summary>Marks the items that were built, and prints their warnings. Gives the number of errors that belong to no item.</summary>
    public int Build(bool rebuild)
    {
        List<JsonNode> messages = Run(items, rebuild);
        List<JsonNode> errors = messages.FindAll(message => Text(message, "severity") == "error");
        foreach (JsonNode error in errors)
        {
            Owner(error)?.Errors.Add(OneLine(error));
        }
        foreach (KilnItem item in _owners.OfType<KilnItem>())
        {
            item.IsBuiltByKiln = item.Errors.Count == 0;
        }
        // A model is written though its texture fails, and MonoGame must not take it for its own.
        HashSet<string?> written = messages.Where(message => Text(message, "outcome") is not (null or "failed")).Select(message => Text(message, "name")).ToHashSet();
        foreach (KilnItem item in items.Where(item => item.Errors.Count > 0 && written.Contains(item.Output)))
        {
            File.Delete(item.OutputPath(parameters));
        }
        foreach (JsonNode warning in messages.Where(message => Text(message, "severity") == "warning" && Owner(message)?.IsBuiltByKiln != false))
        {
            Console.Error.WriteLine(OneLine(warning));
        }
        return Print(errors.FindAll(error => Owner(error) is null));
    }

    /// <summary>Builds again without the items that were left to MonoGame. Gives the number of errors.</summary>
    public int RestoreOutputs() =>
        Print(Run(items.FindAll(item => item.IsBuiltByKiln), rebuild: false).FindAll(message => Text(message, "severity") == "error"));

    private static int Print(List<JsonNode> errors)
    {
        errors.ForEach(error => Console.Error.WriteLine(OneLine(error)));
        return errors.Count;
    }

    private List<JsonNode> Run(List<KilnItem> chosen, bool rebuild)
    {
        Write(chosen, rebuild);
        Version version = typeof(ContentBuilder).Assembly.GetName().Version!;
        string[] arguments = ["build", _file, "--message-format", "json", "--runtime", $"monogame@{version}"];
        var start = new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true, StandardOutputEncoding = Encoding.UTF8 };
        using Process kiln = Process.Start(start)!;
        string[] lines = kiln.StandardOutput.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries);
        kiln.WaitForExit();
        List<JsonNode> messages = lines.Select(line => JsonNode.Parse(line)!).ToList();
        return messages.Exists(message => Text(message, "kind") == "summary")
            ? messages
            : throw new InvalidOperationException($"{program} ended with status {kiln.ExitCode}, and no summary: {string.Concat(lines)}");
    }

    private void Write(List<KilnItem> chosen, bool rebuild)
    {
        List<string> lines =
        [
            $"/outputDir:{Path.Combine(parameters.RootedOutputDirectory, root)}",
            $"/intermediateDir:{Folder(parameters)}",
            $"/workingDir:{parameters.RootedSourceDirectory}",
            $"/platform:{parameters.Platform}",
            $"/profile:{parameters.GraphicsProfile}",
            $"/compress:{parameters.CompressContent}",
            $"/rebuild:{rebuild}",
            $"/incremental:{parameters.SkipClean}",
            .. KilnItem.OwnAssemblies.Select(assembly => $"/reference:{assembly.Location}"),
        ];
        _owners.Clear();
        _owners.AddRange(new KilnItem?[lines.Count]);
        foreach (KilnItem item in chosen)
        {
            List<string> own = item.Lines() ?? [];
            lines.AddRange(own);
            _owners.AddRange(own.Select(_ => item));
        }
        File.WriteAllLines(_file, lines);
    }

    private KilnItem? Owner(JsonNode message) => message["project"]?["line"]?.GetValue<int>() is int line ? _owners.ElementAtOrDefault(line - 1) : null;

    private static string? Text(JsonNode message, string name) => message[name]?.ToString();

    /// <summary>MSBuild's form, which an IDE links to the source.</summary>
    private static string OneLine(JsonNode message)
    {
        string file = Text(message, "file") is string path ? Path.GetFullPath(path) : "kiln";
        string place = Text(message, "line") is string line ? $"({line},{Text(message, "column")})" : "";
        string hint = Text(message, "hint") is string advice ? $"; {advice}" : "";
        return $"{file}{place}: {Text(message, "severity")}: {Text(message, "message")}{hint}".ReplaceLineEndings("; ");
    }
}
