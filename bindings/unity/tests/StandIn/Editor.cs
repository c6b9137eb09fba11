// The part of UnityEditor that the package uses. It is not Unity.
using System;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace UnityEditor
{
    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        /// <summary>For tests: what a reload of scripts does to components, which lose their delegates and all that is not serialized.</summary>
        public static void Reload()
        {
            beforeAssemblyReload?.Invoke();
            beforeAssemblyReload = null;
            Scene.Send("OnDisable");
            foreach (var component in Scene.Components)
            foreach (var field in component.GetType().GetFields(BindingFlags.Instance | BindingFlags.NonPublic)
                .Where(it => it.IsNotSerialized || it.FieldType.IsSubclassOf(typeof(Delegate))))
                field.SetValue(component, null);
            Scene.Send("OnEnable");
        }
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }

    public abstract class ScriptedImporter : UnityEngine.Object
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public class AssetImportContext
    {
        public AssetImportContext(string path) => assetPath = path;

        public string assetPath { get; }
        public UnityEngine.Object mainObject { get; private set; }

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }
        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;
        public void LogImportError(string msg, UnityEngine.Object obj = null) => Scene.Log.Add(msg);
    }
}
