// Prints the platform's letter and the text of an asset that is one short string, which is the end of its file.

using System;
using System.IO;
using System.Text;

byte[] file = File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "Content", "greeting.xnb"));
int start = Array.FindLastIndex(file, value => value < ' ') + 1;
Console.WriteLine($"{(char)file[3]}: {Encoding.UTF8.GetString(file.AsSpan(start))}");
