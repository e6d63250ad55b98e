// Runs Player in a second process, kills that as a debugger would, and sees that its kiln ends too.

using System.Diagnostics;
using Reloading;

if (args is ["play", string sources])
{
    Player.Play(sources);
    return;
}

string[] command = [typeof(Player).Assembly.Location, "play", args[0]];
using Process game = Process.Start(new ProcessStartInfo("dotnet", command) { RedirectStandardInput = true, RedirectStandardOutput = true })!;
string? verdict = game.StandardOutput.ReadLine();
Console.WriteLine(verdict);
if (verdict == Player.Success)
{
    string program = Path.GetFullPath(AppContext.GetData("ContentKiln.LiveReload")!.ToString()!.Split('\t')[0]);
    int Running() => Process.GetProcessesByName("kiln").Count(kiln => Executable(kiln) == program);
    Claims.Expect(Running() == 1);
    game.Kill();
    Claims.Await("kiln has ended", () => Running() == 0);
    Console.WriteLine("kiln ends with the game.");
}

static string? Executable(Process process)
{
    try
    {
        return process.MainModule?.FileName;
    }
    catch (Exception error) when (error is System.ComponentModel.Win32Exception or InvalidOperationException)
    {
        // It has just ended, or is another user's.
        return null;
    }
}
