using System;
using System.Collections.Generic;
using Modstack.Hosting;
using UnityEngine;

namespace Modstack.Unity
{
    /// <summary>An entity of a world, from when this is enabled or first used until it is destroyed.</summary>
    [AddComponentMenu("Modstack/Modstack Actor"), DefaultExecutionOrder(-99), DisallowMultipleComponent]
    public sealed class ModstackActor : MonoBehaviour
    {
        /// <summary>Its world. With none, it takes its nearest ancestor's, or else any that is loaded.</summary>
        [Tooltip("With none, the nearest ancestor's, or else any that is loaded.")]
        public ModstackWorld World;
        /// <summary>The name of the kind that it is spawned as. With none, it has every attribute.</summary>
        [Tooltip("A kind's name in content. With none, it has every attribute.")]
        public string Kind;
        /// <summary>The bases that it is spawned with, in place of its kind's.</summary>
        public List<NamedBase> Bases = new List<NamedBase>();

        [NonSerialized] Session joined;
        // Unity keeps this while it reloads scripts in play mode, and leaves it out of scenes, prefabs and clones.
        ulong entityBits;

        /// <summary>The events that happen to it.</summary>
        public event Action<WorldEvent> Raised;

        /// <summary>The game that it is in.</summary>
        public Session Session => joined ?? Join();

        /// <summary>Its entity.</summary>
        public Entity Entity
        {
            get
            {
                _ = Session;
                return new Entity(entityBits);
            }
        }

        /// <summary>An attribute's value, or a pool's amount.</summary>
        public Num Value(string attribute) => Session.World.Value(Entity, Session.Names.Attribute(attribute));

        /// <summary>Whether it holds this tag or one beneath it.</summary>
        public bool HasTag(string tag) => Session.World.HasTag(Entity, Session.Names.Tag(tag));

        /// <summary>Applies an effect to it.</summary>
        public Status Apply(string effect, ModstackActor source = null) =>
            Session.World.Apply(new EffectApplication(Session.Names.Effect(effect), EntityOf(source)), Entity);

        /// <summary>Has it use an ability. With no target, the target is itself.</summary>
        public Status UseAbility(string ability, ModstackActor target = null) =>
            Session.World.UseAbility(Entity, Session.Names.Ability(ability), EntityOf(target));

        /// <summary>Replaces its entity with a new one, as an object that leaves a pool needs.</summary>
        public void Respawn()
        {
            Leave();
            Join();
        }

        /// <summary>Stands for an entity that exists, such as one of a loaded save. The one that it had is left as it is.</summary>
        public void Adopt(Entity entity)
        {
            joined?.Forget(new Entity(entityBits), Raise);
            entityBits = entity.Bits;
            Join();
        }

        Entity EntityOf(ModstackActor other) =>
            other is null ? default
            : other.Session == Session ? other.Entity
            : throw new ArgumentException($"{other.name} is in another world than {name}.");

        Session Join()
        {
            if (this == null) throw new ObjectDisposedException(nameof(ModstackActor));
            if (World == null) World = GetComponentInParent<ModstackWorld>(true);
            if (World == null) World = FindAnyObjectByType<ModstackWorld>();
            if (World == null) throw new InvalidOperationException($"{name} needs a Modstack World, and none is loaded.");
            if (entityBits == 0) entityBits = World.Session.Spawn(Kind, Bases).Bits;
            World.Session.Listen(new Entity(entityBits), Raise);
            return joined = World.Session;
        }

        void Leave()
        {
            // After a reload of scripts, one that is inactive has an entity but has not joined again.
            var session = joined ?? (entityBits != 0 && World != null && World.HasStarted ? World.Session : null);
            session?.Despawn(new Entity(entityBits));
            (joined, entityBits) = (null, 0);
        }

        void Raise(WorldEvent raised) => Raised?.Invoke(raised);

        void OnEnable() => _ = Session;

        void OnDestroy() => Leave();
    }
}
