using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    // The library writes these structs in place, so their members' order is the ABI's.

    /// <summary>A cast or a channel that is under way.</summary>
    public readonly struct ActiveCast
    {
        /// <summary>The ability that is being used.</summary>
        public AbilityId Ability { get; }
        /// <summary>The instance of its <c>cast</c> on the user.</summary>
        public EffectHandle Handle { get; }
        /// <summary>The time until it goes through.</summary>
        public Num Remaining { get; }
        /// <summary>The time that it started with.</summary>
        public Num Duration { get; }
        /// <summary>That of its use.</summary>
        public ulong Context { get; }
        ulong Reserved { get; }
    }

    /// <summary>What a button shows of an ability.</summary>
    public readonly struct FullAbilityStatus
    {
        /// <summary>The time until its next charge is back.</summary>
        public Num Cooldown { get; }
        /// <summary>What that runs down from.</summary>
        public Num TotalCooldown { get; }
        /// <summary>The level that a use would have.</summary>
        public Num Level { get; }
        /// <summary>Its oldest cast that is under way. Without one, the handle is none.</summary>
        public ActiveCast Cast { get; }
        /// <summary>What using it would return.</summary>
        public Status Refusal { get; }
        /// <summary>How many charges it has.</summary>
        public uint Charges { get; }
        /// <summary>How many it has when none is missing.</summary>
        public uint MaxCharges { get; }
        uint Padding { get; }
        ulong Reserved { get; }
    }

    /// <summary>What a use takes from one pool.</summary>
    public readonly struct AbilityCost
    {
        /// <summary>The pool.</summary>
        public AttributeId Pool { get; }
        /// <summary>How much.</summary>
        public Num Amount { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Pays for an ability and applies its effects. With no target, the target is the user.</summary>
        public Status UseAbility(Entity user, AbilityId ability, Entity target = default) =>
            Attempt(modstack_world_use_ability(Raw, user, ability, target));

        /// <summary>Sets what is left of a cooldown. With 0, the ability is ready.</summary>
        public void SetCooldown(Entity user, AbilityId ability, Num time) =>
            Check(modstack_world_set_cooldown(Raw, user, ability, time));

        /// <summary>What using an ability would return, and what is left of its cooldown.</summary>
        public (Status Status, Num Cooldown) AbilityStatus(Entity user, AbilityId ability, Entity target = default)
        {
            Status status;
            Num cooldown;
            Check(modstack_world_ability_status(Raw, user, ability, target, &status, &cooldown));
            return (status, cooldown);
        }

        /// <summary>Uses an ability on any number of targets, for one payment. Its events carry the context.</summary>
        public Status UseAbilityOn(Entity user, AbilityId ability, ReadOnlySpan<Entity> targets, ulong context = 0)
        {
            fixed (Entity* first = targets)
                return Attempt(modstack_world_use_ability_on(Raw, user, ability, first, (nuint)targets.Length, context));
        }

        /// <summary>Interrupts an entity's casts of an ability, or all of them. Returns how many.</summary>
        public int CancelCast(Entity user, AbilityId ability = default)
        {
            uint count;
            Check(modstack_world_cancel_cast(Raw, user, ability, &count));
            return (int)count;
        }

        /// <summary>What a button shows of an ability.</summary>
        public FullAbilityStatus FullAbilityStatus(Entity user, AbilityId ability, Entity target = default)
        {
            FullAbilityStatus button;
            Check(modstack_world_full_ability_status(Raw, user, ability, target, &button));
            return button;
        }

        /// <summary>Lists an entity's casts, oldest first, as far as they fit. Returns how many there are.</summary>
        public int GetCasts(Entity user, Span<ActiveCast> into)
        {
            nuint count;
            fixed (ActiveCast* first = into) Check(modstack_world_casts(Raw, user, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists what a use would cost now, as far as that fits. Returns how many costs there are.</summary>
        public int GetAbilityCosts(Entity user, AbilityId ability, Span<AbilityCost> into, Entity target = default)
        {
            nuint count;
            fixed (AbilityCost* first = into)
                Check(modstack_world_ability_costs(Raw, user, ability, target, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Lists the args that a use would have now, as far as they fit. Returns how many there are.</summary>
        public int GetAbilityArgs(Entity user, AbilityId ability, Span<ArgValue> into, Entity target = default)
        {
            nuint count;
            fixed (ArgValue* first = into)
                Check(modstack_world_ability_args(Raw, user, ability, target, first, (nuint)into.Length, &count));
            return (int)count;
        }
    }
}
