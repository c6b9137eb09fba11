using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    public sealed unsafe partial class World
    {
        /// <summary>An attribute's value, or a pool's amount.</summary>
        public Num Value(Entity entity, AttributeId attribute)
        {
            Num result;
            Check(modstack_world_value(Raw, entity, attribute, &result));
            return result;
        }

        /// <summary>Reads one attribute of many entities in one call.</summary>
        public void GetValues(ReadOnlySpan<Entity> entities, AttributeId attribute, Span<Num> into)
        {
            if (into.Length < entities.Length) throw new ArgumentException("It is too short.", nameof(into));
            fixed (Entity* first = entities)
            fixed (Num* values = into)
                Check(modstack_world_values(Raw, first, (nuint)entities.Length, attribute, values));
        }

        /// <summary>An attribute as an effect would read it in a hit. The effect and each side may be none.</summary>
        public Num ValueForHit(Entity entity, AttributeId attribute, EffectId effect, Entity source, Entity target,
            ReadOnlySpan<TagId> tags = default)
        {
            Num result;
            fixed (TagId* first = tags)
            {
                var hit = new RawHit { size = (uint)sizeof(RawHit), effect = effect, source = source, target = target };
                hit.tags = first;
                hit.tag_count = (nuint)tags.Length;
                Check(modstack_world_value_for_hit(Raw, entity, attribute, &hit, &result));
            }
            return result;
        }

        /// <summary>A pool's min and max now.</summary>
        public (Num Min, Num Max) PoolBounds(Entity entity, AttributeId pool)
        {
            Num min, max;
            Check(modstack_world_pool_bounds(Raw, entity, pool, &min, &max));
            return (min, max);
        }

        /// <summary>An attribute before its modifiers.</summary>
        public Num Base(Entity entity, AttributeId attribute)
        {
            Num result;
            Check(modstack_world_base(Raw, entity, attribute, &result));
            return result;
        }

        /// <summary>Sets a stored base or a pool's amount, or passes an amount through a meta attribute.</summary>
        public void SetBase(Entity entity, AttributeId attribute, Num value) =>
            Check(modstack_world_set_base(Raw, entity, attribute, value));

        /// <summary>Adds to a stored base or a pool's amount.</summary>
        public void AddBase(Entity entity, AttributeId attribute, Num amount) =>
            Check(modstack_world_add_base(Raw, entity, attribute, amount));

        /// <summary>How an attribute comes by its value, modifier by modifier.</summary>
        public Explanation Explain(Entity entity, AttributeId attribute)
        {
            RawExplanation* raw = null;
            try
            {
                Check(modstack_world_explain(Raw, entity, attribute, &raw));
                return new Explanation(raw);
            }
            finally { modstack_explanation_free(raw); }
        }

        /// <summary>Adds a lasting modifier.</summary>
        public ModifierHandle AddModifier(Entity entity, Modifier modifier)
        {
            var raw = modifier.ToRaw();
            ModifierHandle handle;
            Check(modstack_world_add_modifier(Raw, entity, &raw, &handle));
            return handle;
        }

        /// <summary>Removes a modifier that code added. Returns false if it has ended already.</summary>
        public bool RemoveModifier(ModifierHandle modifier) =>
            WasLive(modstack_world_remove_modifier(Raw, modifier));

        /// <summary>Removes all that carries an origin, anywhere. Returns how many things.</summary>
        public int RemoveOrigin(Origin origin)
        {
            uint count;
            Check(modstack_world_remove_origin(Raw, &origin, &count));
            return (int)Math.Min(count, int.MaxValue);
        }

        /// <summary>The same on one entity.</summary>
        public int RemoveOriginFrom(Entity entity, Origin origin)
        {
            uint count;
            Check(modstack_world_remove_origin_from(Raw, entity, &origin, &count));
            return (int)Math.Min(count, int.MaxValue);
        }

        /// <summary>Raises a <c>ValueChanged</c> event after each write that changes this value.</summary>
        public void Watch(Entity entity, AttributeId attribute) =>
            Check(modstack_world_watch(Raw, entity, attribute));

        /// <summary>Ends a watch.</summary>
        public void Unwatch(Entity entity, AttributeId attribute) =>
            Check(modstack_world_unwatch(Raw, entity, attribute));
    }
}
