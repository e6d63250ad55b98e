#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content.Pipeline;
using MonoGame.Framework.Content.Pipeline.Builder;

namespace ContentKiln;

/// <summary>A source file with what one rule says of it.</summary>
internal sealed class KilnItem(string source, ContentInfo info)
{
    private static readonly Assembly Pipeline = typeof(ContentBuilder).Assembly;

    /// <summary>The assemblies of the builder project and of all that it uses, MonoGame's and .NET's aside.</summary>
    internal static readonly List<Assembly> OwnAssemblies = FindOwnAssemblies();

    /// <summary>Each file name's ending that has an importer: the longest first, and of equals the project's own.</summary>
    private static readonly List<(string Ending, Type Importer)> Importers = OwnAssemblies.Append(Pipeline)
        .SelectMany(TypesIn)
        .SelectMany(type => (type.GetCustomAttribute<ContentImporterAttribute>(false)?.FileExtensions ?? []).Select(ending => (ending, type)))
        .OrderByDescending(pair => pair.ending.Length)
        .ToList();

    /// <summary>From the source folder, with forward slashes.</summary>
    public string Source => source;

    public ContentInfo Info => info;

    /// <summary>From the content root.</summary>
    public string Output { get; } = info.ShouldBuild ? info.GetOutputPath(Path.ChangeExtension(source, null)) + ".xnb" : info.GetOutputPath(source);

    public bool IsBuiltByKiln { get; set; }

    /// <summary>Why kiln refused it, in MSBuild's form.</summary>
    public List<string> Errors { get; } = [];

    public string OutputPath(ContentBuilderParams parameters) => Path.Combine(parameters.RootedOutputDirectory, info.ContentRoot, Output);

    public bool HasCurrentOutput(ContentBuilderParams parameters) =>
        File.GetLastWriteTimeUtc(OutputPath(parameters)) > File.GetLastWriteTimeUtc(Path.Combine(parameters.RootedSourceDirectory, source));

    /// <summary>The item as lines of a .mgcb file, or null if it needs the project's code or that grammar cannot say it.</summary>
    public List<string>? Lines()
    {
        string paths = $"{source};{Output}";
        bool IsPlain(string name) => name == name.Trim() && !name.Contains("$(") && name.IndexOfAny([';', '*', '?', '"', '\r', '\n']) < 0;
        if (!IsPlain(source) || !IsPlain(Output))
        {
            return null;
        }
        if (!info.ShouldBuild)
        {
            return [$"/copy:{paths}"];
        }
        Type? importer = info.Importer?.GetType() ?? Importers.Find(pair => source.EndsWith(pair.Ending, StringComparison.OrdinalIgnoreCase)).Importer;
        Type? processor = info.Processor?.GetType();
        if (importer?.Assembly != Pipeline || (processor ?? importer).Assembly != Pipeline || Settings(info.Importer).Count > 0)
        {
            return null;
        }
        List<(string Name, string? Text)> settings = Settings(info.Processor);
        if (settings.Exists(setting => setting.Text is null || setting.Text.IndexOfAny([':', '=', '\r', '\n']) >= 0))
        {
            return null;
        }
        IEnumerable<string> parameters = settings.Select(setting => $"/processorParam:{setting.Name}={setting.Text}");
        return [$"/importer:{importer.Name}", $"/processor:{processor?.Name}", .. parameters, $"/build:{paths}"];
    }

    /// <summary>The properties that differ from a new object's, each as text if it has such a form.</summary>
    private static List<(string Name, string? Text)> Settings(object? tool)
    {
        if (tool is null)
        {
            return [];
        }
        object? fresh = Activator.CreateInstance(tool.GetType());
        return tool.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance)
            .Where(property => property.CanRead && property.CanWrite && !Equals(property.GetValue(tool), property.GetValue(fresh)))
            .Select(property => (property.Name, TextOf(property.GetValue(tool))))
            .ToList();
    }

    private static string? TextOf(object? value) => value switch
    {
        Color color => $"{color.R},{color.G},{color.B},{color.A}",
        IConvertible simple => simple.ToString(CultureInfo.InvariantCulture),
        _ => null,
    };

    private static List<Assembly> FindOwnAssemblies()
    {
        List<Assembly> found = [typeof(KilnItem).Assembly];
        for (int next = 0; next < found.Count; next++)
        {
            IEnumerable<Assembly> used = found[next].GetReferencedAssemblies()
                .Where(name => name.Name is not ("MonoGame.Framework" or "MonoGame.Framework.Content.Pipeline"))
                .Where(name => File.Exists(Path.Combine(AppContext.BaseDirectory, name.Name + ".dll")))
                .Select(Assembly.Load);
            found.AddRange(used.Except(found).ToList());
        }
        return found;
    }

    private static IEnumerable<Type> TypesIn(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partial)
        {
            return partial.Types.OfType<Type>();
        }
    }
}
