using System;
using System.IO;
using System.Security.Cryptography;

namespace Modstack.Hosting
{
    /// <summary>One layer of content, as <c>modstack pack</c> wrote it. Its fields are public so that Unity stores them.</summary>
    [Serializable]
    public sealed class Pack
    {
        /// <summary>Its file's name, without the extension.</summary>
        public string Name;
        /// <summary>The file.</summary>
        public byte[] Bytes;
        /// <summary>A hash of the file, by which a running game sees that it has changed.</summary>
        public string Digest;

        /// <summary>Reads a pack. What it says is checked when a game starts, since a mod needs its base for that.</summary>
        public static Pack Read(string path)
        {
            var bytes = File.ReadAllBytes(path);
            if (bytes.Length < 2 || bytes[0] != 'P' || bytes[1] != 'K')
                throw new InvalidDataException($"{path} is not a pack. Make it with `modstack pack FOLDER -o {path}`.");
            using var hash = SHA256.Create();
            return new Pack
            {
                Name = Path.GetFileNameWithoutExtension(path),
                Bytes = bytes,
                Digest = Convert.ToBase64String(hash.ComputeHash(bytes)),
            };
        }
    }
}
