using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    // What the client may not see is null, or an empty list. A list fills its span as far as it fits, and returns its length.
    public sealed unsafe partial class Replica
    {
        bool IsTold(Status status)
        {
            Check(status == Status.NotTold ? Status.Ok : status);
            return status == Status.Ok;
        }

        /// <summary>The server's time at which a request made now is expected to happen.</summary>
        public Num Now
        {
            get
            {
                Num result;
                Check(modstack_replica_now(Raw, &result));
                return result;
            }
        }

        /// <summary>Lists every known entity but the global one.</summary>
        public int GetEntities(Span<Entity> into)
        {
            nuint count;
            fixed (Entity* first = into) Check(modstack_replica_entities(Raw, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists the entities that this client controls.</summary>
        public int GetControlled(Span<Entity> into)
        {
            nuint count;
            fixed (Entity* first = into) Check(modstack_replica_controlled(Raw, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>The kind that an entity was spawned as, or none.</summary>
        public KindId KindOf(Entity entity)
        {
            KindId result;
            Check(modstack_replica_kind_of(Raw, entity, &result));
            return result;
        }

        /// <summary>An attribute's value, or a pool's amount.</summary>
        public Num? Value(Entity entity, AttributeId attribute)
        {
            Num result;
            return IsTold(modstack_replica_value(Raw, entity, attribute, &result)) ? result : (Num?)null;
        }

        /// <summary>A controlled entity's attribute during a hit.</summary>
        public Num? ValueForHit(Entity entity, AttributeId attribute, EffectId effect = default, Entity source = default, Entity target = default)
        {
            Num result;
            var hit = new RawHit { size = (uint)sizeof(RawHit), effect = effect, source = source, target = target };
            return IsTold(modstack_replica_value_for_hit(Raw, entity, attribute, &hit, &result)) ? result : (Num?)null;
        }

        /// <summary>A pool's min and max.</summary>
        public (Num Min, Num Max)? PoolBounds(Entity entity, AttributeId pool)
        {
            Num min, max;
            if (!IsTold(modstack_replica_pool_bounds(Raw, entity, pool, &min, &max))) return null;
            return (min, max);
        }

        /// <summary>How a controlled entity's attribute comes by its value.</summary>
        public Explanation Explain(Entity entity, AttributeId attribute)
        {
            RawExplanation* raw;
            if (!IsTold(modstack_replica_explain(Raw, entity, attribute, &raw))) return null;
            try { return new Explanation(raw); }
            finally { modstack_explanation_free(raw); }
        }

        /// <summary>A player's tooltip of a definition or of an item that this client is told of. What it may not see is put in words.</summary>
        public Description Describe(Topic topic, string language = "")
        {
            using var pins = new Pins();
            RawDescription* raw;
            fixed (byte* utf8 = Interop.Utf8(language))
                return IsTold(modstack_replica_describe(Raw, topic.Pin(pins), utf8, &raw)) ? Description.Take(raw) : null;
        }

        /// <summary>How often an entity holds this tag and those beneath it.</summary>
        public long TagCount(Entity entity, TagId tag)
        {
            uint result;
            Check(modstack_replica_tag_count(Raw, entity, tag, &result));
            return result;
        }

        /// <summary>Whether an entity holds this tag or one beneath it.</summary>
        public bool HasTag(Entity entity, TagId tag) => TagCount(entity, tag) > 0;

        /// <summary>The title or knowledge that an entity wears, or none.</summary>
        public TitleId Title(Entity entity)
        {
            TitleId result;
            Check(modstack_replica_title(Raw, entity, &result));
            return result;
        }

        /// <summary>Lists the effects on an entity that this client is told of, oldest first. Their handles are none.</summary>
        public int GetEffects(Entity entity, Span<ActiveEffect> into)
        {
            nuint count;
            fixed (ActiveEffect* first = into) Check(modstack_replica_effects(Raw, entity, (RawActiveEffect*)first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists a controlled entity's items, or the public ones of another.</summary>
        public int GetItems(Entity entity, Span<ItemCopy> into)
        {
            nuint count;
            fixed (ItemCopy* first = into) Check(modstack_replica_items(Raw, entity, (RawItemCopy*)first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists the affixes of one of those items, in the order in which it got them.</summary>
        public int GetItemAffixes(Entity entity, ItemHandle item, Span<AffixId> into)
        {
            nuint count;
            fixed (AffixId* first = into) Check(modstack_replica_item_affixes(Raw, entity, item, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists the values of a controlled entity that would change if it wore one of a holder's items.</summary>
        public int? CompareItem(Entity wearer, Entity holder, ItemHandle item, Span<ValueChange> into)
        {
            nuint count;
            fixed (ValueChange* first = into)
                if (!IsTold(modstack_replica_compare_item(Raw, wearer, holder, item, first, (nuint)into.Length, &count))) return null;
            return (int)count;
        }

        /// <summary>What a button shows of a controlled entity's ability.</summary>
        public FullAbilityStatus? FullAbilityStatus(Entity user, AbilityId ability, Entity target = default)
        {
            FullAbilityStatus button;
            return IsTold(modstack_replica_full_ability_status(Raw, user, ability, target, &button)) ? button : (FullAbilityStatus?)null;
        }

        /// <summary>Lists a controlled entity's casts, oldest first.</summary>
        public int GetCasts(Entity user, Span<ActiveCast> into)
        {
            nuint count;
            fixed (ActiveCast* first = into) Check(modstack_replica_casts(Raw, user, first, (nuint)into.Length, &count));
            return (int)count;
        }
    }
}
