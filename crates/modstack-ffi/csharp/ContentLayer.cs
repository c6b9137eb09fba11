using System;
using System.Collections.Generic;
using System.Linq;

namespace Modstack
{
    /// <summary>One layer of content: the base game, a DLC or a mod.</summary>
    public sealed class ContentLayer
    {
        internal readonly string Path;
        internal readonly KeyValuePair<string, byte[]>[] Files;

        ContentLayer(string path, params KeyValuePair<string, byte[]>[] files) => (Path, Files) = (path, files);

        /// <summary>A folder, a file or a pack on disk.</summary>
        public static ContentLayer FromPath(string path) => new ContentLayer(path);

        /// <summary>Files held in memory, by their paths. The name serves unless the layer has its own.</summary>
        public static ContentLayer FromFiles(string name, IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            var all = files.ToArray();
            if (all.Length == 0) throw new ArgumentException("A layer needs a file.", nameof(files));
            return new ContentLayer(name, all);
        }

        /// <summary>A pack held in memory, by its file's name without the extension.</summary>
        public static ContentLayer FromPack(string name, byte[] pack) =>
            new ContentLayer(name + ".zip", new KeyValuePair<string, byte[]>(name + ".zip", pack));
    }
}
