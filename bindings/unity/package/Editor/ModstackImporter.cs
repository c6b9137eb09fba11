using System.IO;
using Modstack.Hosting;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Modstack.Unity
{
    /// <summary>Makes a <see cref="ModstackContent"/> of each <c>.modstack</c> file.</summary>
    [ScriptedImporter(1, "modstack")]
    public sealed class ModstackImporter : ScriptedImporter
    {
        /// <inheritdoc/>
        public override void OnImportAsset(AssetImportContext context)
        {
            Pack pack;
            try { pack = Pack.Read(context.assetPath); }
            catch (InvalidDataException exception)
            {
                context.LogImportError(exception.Message);
                return;
            }
            var content = ScriptableObject.CreateInstance<ModstackContent>();
            content.Pack = pack;
            // Scenes refer to the asset by this identifier, so it must never change.
            context.AddObjectToAsset("content", content);
            context.SetMainObject(content);
        }
    }
}
