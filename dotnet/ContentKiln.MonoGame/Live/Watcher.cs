#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.ComponentModel;
    using System.Diagnostics;
    using System.IO;
    using System.Linq;
    using System.Text;
    using System.Text.Json;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>What one build said.</summary>
    internal sealed class BuildMessages
    {
        public List<string> Errors { get; } = new List<string>();

        public List<string> NewWarnings { get; } = new List<string>();
    }

    /// <summary>The kiln that watches one content project. It ends when its input is closed, as it is when the game is killed.</summary>
    internal sealed class Watcher : IDisposable
    {
        private readonly ConcurrentQueue<BuildMessages> _builds = new ConcurrentQueue<BuildMessages>();
        private readonly Process _kiln;
        private readonly StreamWriter? _input;

        private Watcher(string program, string projectFolder, string arguments, string builtFolder, string gameFolder)
        {
            BuiltFolder = builtFolder;
            GameFolder = Path.GetFullPath(Path.Combine(AppContext.BaseDirectory, gameFolder.Trim('/', '\\')));
            _kiln = new Process
            {
                StartInfo = new ProcessStartInfo(program, $"{arguments} --attached --message-format json")
                {
                    WorkingDirectory = projectFolder,
                    CreateNoWindow = true,
                    RedirectStandardInput = true,
                    RedirectStandardOutput = true,
                    RedirectStandardError = true,
                    StandardOutputEncoding = Encoding.UTF8,
                    StandardErrorEncoding = Encoding.UTF8,
                },
            };
            try
            {
                _kiln.Start();
                _input = _kiln.StandardInput;
                new Thread(Listen) { IsBackground = true, Name = "kiln" }.Start();
            }
            catch (Win32Exception error)
            {
                _builds.Enqueue(new BuildMessages { Errors = { $"{program} cannot be started: {error.Message}" } });
            }
        }

        /// <summary>Where kiln writes.</summary>
        public string BuiltFolder { get; }

        /// <summary>Where the game reads.</summary>
        public string GameFolder { get; }

        public bool HasBuilt => !_builds.IsEmpty;

        /// <summary>Starts one for each project that the package's targets listed, if this is the machine that built the game.</summary>
        public static List<Watcher> StartAll()
        {
            string projects = AppContext.GetData("ContentKiln.LiveReload") as string ?? "";
            // MonoGame's targets list a project twice if the game names it too.
            return projects.Split('\n').Distinct()
                .Select(project => project.Split('\t'))
                .Where(fields => fields.Length == 5 && File.Exists(fields[0]) && Directory.Exists(fields[1]))
                .Select(fields => new Watcher(fields[0], fields[1], fields[2], fields[3], fields[4]))
                .ToList();
        }

        public BuildMessages? TakeBuild() => _builds.TryDequeue(out BuildMessages? build) ? build : null;

        public void Dispose() => _input?.Dispose();

        private void Listen()
        {
            Task<string> complaints = _kiln.StandardError.ReadToEndAsync();
            var build = new BuildMessages();
            // Those of the first build were shown when the game was built.
            string[]? knownWarnings = null;
            while (_kiln.StandardOutput.ReadLine() is string line)
            {
                if (Read(line, build))
                {
                    string[] warnings = build.NewWarnings.ToArray();
                    build.NewWarnings.RemoveAll(new HashSet<string>(knownWarnings ?? warnings).Contains);
                    knownWarnings = warnings;
                    _builds.Enqueue(build);
                    build = new BuildMessages();
                }
            }
            _kiln.WaitForExit();
            build.Errors.Add($"content is no longer watched: kiln ended with status {_kiln.ExitCode}. {complaints.Result}".TrimEnd());
            _builds.Enqueue(build);
            _kiln.Dispose();
        }

        /// <summary>Adds a line of kiln's output to the build, and says whether that is its last.</summary>
        private bool Read(string line, BuildMessages build)
        {
            JsonElement message;
            try
            {
                using var document = JsonDocument.Parse(line);
                message = document.RootElement.Clone();
            }
            catch (JsonException)
            {
                // A builder with the game's own importers may print what it likes.
                return false;
            }
            string kind = Text(message, "kind");
            if (kind == "diagnostic")
            {
                (Text(message, "severity") == "error" ? build.Errors : build.NewWarnings).Add(Describe(message));
            }
            return kind == "summary";
        }

        /// <summary>The form that IDEs link to the source.</summary>
        private string Describe(JsonElement diagnostic)
        {
            string file = Text(diagnostic, "file"), line = Text(diagnostic, "line"), hint = Text(diagnostic, "hint");
            string position = line.Length > 0 ? $"({line},{Text(diagnostic, "column")})" : "";
            string place = file.Length > 0 ? $"{Path.Combine(_kiln.StartInfo.WorkingDirectory, file)}{position}: " : "";
            return $"{place}{Text(diagnostic, "severity")}: {Text(diagnostic, "message")}{(hint.Length > 0 ? "; " : "")}{hint}";
        }

        private static string Text(JsonElement message, string name) =>
            message.ValueKind == JsonValueKind.Object && message.TryGetProperty(name, out JsonElement value) ? $"{value}" : "";
    }
}
