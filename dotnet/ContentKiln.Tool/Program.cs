// Starts the native kiln for this system, which lies beside this assembly.

using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;

string system = OperatingSystem.IsWindows() ? "win" : OperatingSystem.IsMacOS() ? "osx" : "linux";
string identifier = $"{system}-{RuntimeInformation.OSArchitecture.ToString().ToLowerInvariant()}";
string program = ProgramFor(identifier);
if (!File.Exists(program) && OperatingSystem.IsWindows())
{
    // Windows on ARM runs x64 programs too.
    program = ProgramFor("win-x64");
}
if (!File.Exists(program))
{
    Console.Error.WriteLine($"kiln: error: this package has no program for {identifier}; build one with Cargo");
    return 1;
}

// Ctrl+C reaches kiln too, and its exit status is the one that counts.
Console.CancelKeyPress += (_, press) => press.Cancel = true;
try
{
    using Process kiln = Process.Start(program, args);
    using PosixSignalRegistration termination = PosixSignalRegistration.Create(PosixSignal.SIGTERM, _ => kiln.Kill());
    kiln.WaitForExit();
    return kiln.ExitCode;
}
catch (Win32Exception cause)
{
    Console.Error.WriteLine($"kiln: error: {cause.Message}");
    return 1;
}

static string ProgramFor(string identifier) =>
    Path.Combine(AppContext.BaseDirectory, identifier, OperatingSystem.IsWindows() ? "kiln.exe" : "kiln");
