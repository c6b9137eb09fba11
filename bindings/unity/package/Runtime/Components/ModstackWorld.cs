using System;
using System.Collections.Generic;
using Modstack.Hosting;
using UnityEngine;

namespace Modstack.Unity
{
    /// <summary>One game. It starts when it is enabled or first used, stands still while disabled, and ends when destroyed.</summary>
    [AddComponentMenu("Modstack/Modstack World"), DefaultExecutionOrder(-100), DisallowMultipleComponent]
    public sealed class ModstackWorld : MonoBehaviour
    {
        /// <summary>The base game, and then DLC and mods. A change is carried into the running game.</summary>
        [Tooltip("The base game, and then DLC and mods.")]
        public List<ModstackContent> Content = new List<ModstackContent>();
        /// <summary>The seed of the random generator.</summary>
        public ulong Seed;
        /// <summary>How much of the content's time passes in a second. With 0, the game moves the clock.</summary>
        [Tooltip("How much of the content's time passes in a second. With 0, the game moves the clock.")]
        [Min(0)] public double UnitsPerSecond = 1;

        [NonSerialized] Session session;
        readonly List<Pack> packs = new List<Pack>();
        // Unity keeps private fields while it reloads scripts in play mode, so the game waits here as a save.
        byte[] carried;

        /// <summary>The running game.</summary>
        public Session Session => session ?? Open();

        internal bool HasStarted => session != null || carried?.Length > 0;

        Session Open()
        {
            // Unity makes a destroyed component equal to null.
            if (this == null) throw new ObjectDisposedException(nameof(ModstackWorld));
            session = new Session(Packs(), Configure, exception => Debug.LogException(exception, this), carried);
            carried = null;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Carry;
#endif
            return session;
        }

        WorldOptions Configure(Rules rules)
        {
            var options = new WorldOptions { Seed = Seed };
            foreach (var setup in GetComponents<IWorldSetup>()) setup.Configure(options, rules);
            return options;
        }

        List<Pack> Packs()
        {
            packs.Clear();
            foreach (var layer in Content) packs.Add(layer != null ? layer.Pack : null);
            return packs;
        }

#if UNITY_EDITOR
        // Other scripts may still use the session as they are disabled. Finalizers free it when Unity unloads them.
        void Carry() => carried = session.World.Save();
#endif

        void OnEnable() => _ = Session;

        void FixedUpdate() => session?.Tick((Num)(Time.fixedDeltaTime * UnitsPerSecond));

        void LateUpdate()
        {
            session?.Follow(Packs());
            session?.SendEvents();
        }

        void OnDestroy()
        {
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Carry;
#endif
            session?.Dispose();
            (session, carried) = (null, null);
        }
    }
}
