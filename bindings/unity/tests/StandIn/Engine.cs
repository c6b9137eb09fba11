// The part of UnityEngine that the package uses, with just enough behaviour to drive its components. It is not Unity.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class Object
    {
        internal bool IsDestroyed;

        public string name { get; set; }

        public static T FindAnyObjectByType<T>() where T : Object =>
            Scene.Components.Where(it => it.gameObject.activeSelf).OfType<T>().FirstOrDefault();

        public static void DestroyImmediate(Object target)
        {
            Scene.Send(target, "OnDestroy");
            Scene.Components.Remove(target as Component);
            target.IsDestroyed = true;
        }

        static Object Living(Object it) => it is null || it.IsDestroyed ? null : it;
        public static bool operator ==(Object a, Object b) => ReferenceEquals(Living(a), Living(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name) => this.name = name;

        public bool activeSelf { get; private set; } = true;

        public void SetActive(bool value)
        {
            activeSelf = value;
            foreach (var it in Scene.Components.Where(it => it.gameObject == this).ToArray())
                Scene.Send(it, value ? "OnEnable" : "OnDisable");
        }

        public T AddComponent<T>() where T : Component
        {
            var component = Activator.CreateInstance<T>();
            (component.gameObject, component.name) = (this, name);
            Scene.Components.Add(component);
            if (activeSelf) Scene.Send(component, "OnEnable");
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }

        public T[] GetComponents<T>() => Scene.Components.Where(it => it.gameObject == gameObject).OfType<T>().ToArray();
        public T GetComponentInParent<T>(bool includeInactive) => GetComponents<T>().FirstOrDefault();
    }

    public class MonoBehaviour : Component { }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
    }

    public static class Debug
    {
        public static void Log(object message) => Scene.Log.Add(message.ToString());
        public static void LogException(Exception exception, Object context) => Scene.Log.Add(exception.Message);
    }

    public static class GUILayout
    {
        public static void Label(string text) => Scene.Labels.Add(text);
        public static bool Button(string text) => text == Scene.Pressed;
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    /// <summary>The tests' view of the stand-in. Unity has no such class.</summary>
    public static class Scene
    {
        public static readonly List<Component> Components = new List<Component>();
        public static readonly List<string> Log = new List<string>(), Labels = new List<string>();
        public static string Pressed;

        public static void Send(string message)
        {
            foreach (var it in Components.Where(it => it.gameObject.activeSelf).ToArray()) Send(it, message);
        }

        internal static void Send(Object target, string message) =>
            ((Action)target.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)
                ?.CreateDelegate(typeof(Action), target))?.Invoke();
    }
}
