using System;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Runtime.CompilerServices;
using Modstack.Hosting;

/// <summary>Takes the unpacked package, and the folder with its assemblies and arpg.modstack.</summary>
static class Program
{
    public static string Package, Work;

    static void Main(string[] arguments)
    {
        (Package, Work) = (arguments[0], arguments[1]);
        EachAssetHasItsOwnGuid();
        Check(File.ReadAllText($"{Work}/Modstack.iOS.dll").Contains("__Internal"));
        Sessions.Run();
        Components.Run();
    }

    static void EachAssetHasItsOwnGuid()
    {
        string GuidOf(string asset) => File.ReadLines($"{asset}.meta").Single(line => line.StartsWith("guid: "));
        var assets = Directory.GetFileSystemEntries(Package, "*", SearchOption.AllDirectories)
            .Where(path => !path.EndsWith(".meta") && !path.Contains("Samples~")).ToArray();
        Check(assets.Select(GuidOf).Distinct().Count() == assets.Length);
        // Users' scenes and assets hold these, so they must never change.
        Check(GuidOf($"{Package}/Runtime/Components/ModstackWorld.cs") == "guid: 71547f050a8f5d03a9c8bed314ff3839");
        Check(GuidOf($"{Package}/Runtime/Components/ModstackActor.cs") == "guid: b6da0db638e0503497a62eb1644d0162");
        Check(GuidOf($"{Package}/Runtime/Components/ModstackContent.cs") == "guid: d2f30e2886fb5f57bb53dc410e118849");
        Check(GuidOf($"{Package}/Editor/ModstackImporter.cs") == "guid: 6390e3aa51bf55be8b41e745984e14df");
    }

    public static Pack PackOf(string toml, string name = "game")
    {
        var path = $"{Work}/{name}.modstack";
        using (var archive = new ZipArchive(File.Create(path), ZipArchiveMode.Create))
        using (var writer = new StreamWriter(archive.CreateEntry("rules.toml", CompressionLevel.NoCompression).Open()))
            writer.Write(toml);
        return Pack.Read(path);
    }

    public static void Check(bool condition, [CallerLineNumber] int line = 0, [CallerMemberName] string test = "")
    {
        if (!condition) throw new Exception($"the check on line {line}, in {test}, failed");
    }

    public static bool Throws(string words, Action action)
    {
        try { action(); }
        catch (Exception exception) when (exception.Message.Contains(words)) { return true; }
        return false;
    }
}
