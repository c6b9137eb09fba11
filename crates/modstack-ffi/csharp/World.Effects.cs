using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    public sealed unsafe partial class World
    {
        /// <summary>Applies an effect, with args for its formulas and tags added to its own.</summary>
        public Status Apply(in EffectApplication application, Entity target,
            ReadOnlySpan<ArgValue> args = default, ReadOnlySpan<TagId> tags = default) =>
            Apply(application, target, out _, args, tags);

        /// <summary>Applies an effect, and gives the instance that it started or joined, or none.</summary>
        public Status Apply(in EffectApplication application, Entity target, out EffectHandle handle,
            ReadOnlySpan<ArgValue> args = default, ReadOnlySpan<TagId> tags = default)
        {
            fixed (ArgValue* firstArg = args)
            fixed (TagId* firstTag = tags)
            {
                var raw = application.ToRaw(firstArg, args.Length, firstTag, tags.Length);
                EffectHandle started = default;
                var status = Attempt(modstack_world_apply(Raw, &raw, target, &started));
                handle = started;
                return status;
            }
        }

        /// <summary>Takes an effect's <c>source.</c> snapshots now. Release it when it can hit no more.</summary>
        public PreparedHandle Prepare(in EffectApplication application,
            ReadOnlySpan<ArgValue> args = default, ReadOnlySpan<TagId> tags = default)
        {
            fixed (ArgValue* firstArg = args)
            fixed (TagId* firstTag = tags)
            {
                var raw = application.ToRaw(firstArg, args.Length, firstTag, tags.Length);
                PreparedHandle prepared;
                Check(modstack_world_prepare(Raw, &raw, &prepared));
                return prepared;
            }
        }

        /// <summary>Applies a prepared effect, which stays prepared.</summary>
        public Status Launch(PreparedHandle prepared, Entity target) => Launch(prepared, target, out _);

        /// <summary>Applies a prepared effect, and gives the instance that it started or joined, or none.</summary>
        public Status Launch(PreparedHandle prepared, Entity target, out EffectHandle handle)
        {
            EffectHandle started = default;
            var status = Attempt(modstack_world_launch(Raw, prepared, target, &started));
            handle = started;
            return status;
        }

        /// <summary>Frees a prepared effect.</summary>
        public void Release(PreparedHandle prepared) => Check(modstack_world_release(Raw, prepared));

        /// <summary>Ends an instance. Returns false if it has ended already.</summary>
        public bool RemoveEffect(EffectHandle effect) => WasLive(modstack_world_remove_effect(Raw, effect));

        /// <summary>Drops an instance's oldest stacks. Returns false if it has ended already.</summary>
        public bool RemoveStacks(EffectHandle effect, int stacks) =>
            WasLive(modstack_world_remove_stacks(Raw, effect, checked((uint)stacks)));

        /// <summary>Changes an instance's level. Returns false if it has ended.</summary>
        public bool SetLevel(EffectHandle effect, Num level) =>
            WasLive(modstack_world_set_level(Raw, effect, level));

        /// <summary>Sets what a timed instance has left. Returns false if it had ended already.</summary>
        public bool SetRemaining(EffectHandle effect, Num remaining) =>
            WasLive(modstack_world_set_remaining(Raw, effect, remaining));

        /// <summary>Reads one of an instance's variables. Returns false if it has ended.</summary>
        public bool TryGetVariable(EffectHandle effect, string name, out Num value)
        {
            Num raw = default;
            bool isLive;
            fixed (byte* utf8 = Interop.Utf8(name)) isLive = WasLive(modstack_world_variable(Raw, effect, utf8, &raw));
            value = raw;
            return isLive;
        }

        /// <summary>Raises an event on an entity, such as the start of its turn.</summary>
        public void Raise(Entity entity, TagId tag, Entity source = default) =>
            Check(modstack_world_raise(Raw, entity, tag, source));

        /// <summary>Ends every instance of an effect on an entity, but for held ones. Returns how many.</summary>
        public int Dispel(Entity entity, EffectId effect)
        {
            uint count;
            Check(modstack_world_dispel(Raw, entity, effect, &count));
            return (int)Math.Min(count, int.MaxValue);
        }

        /// <summary>Lists an instance's args, as far as they fit. Returns how many there are, or 0 if it has ended.</summary>
        public int GetEffectArgs(EffectHandle effect, Span<ArgValue> into)
        {
            nuint count = 0;
            fixed (ArgValue* first = into) WasLive(modstack_world_effect_args(Raw, effect, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Where an instance came from. The tag is none if it has no origin, or has ended.</summary>
        public Origin EffectOrigin(EffectHandle effect)
        {
            Origin origin = default;
            WasLive(modstack_world_effect_origin(Raw, effect, &origin));
            return origin;
        }

        /// <summary>Describes one instance. Returns false if it has ended.</summary>
        public bool TryGetEffect(EffectHandle handle, out ActiveEffect effect)
        {
            RawActiveEffect raw = default;
            bool isLive = WasLive(modstack_world_effect(Raw, handle, &raw));
            effect = new ActiveEffect(raw);
            return isLive;
        }

        /// <summary>
        /// Lists an entity's active effects, oldest first.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetEffects(Entity entity, Span<ActiveEffect> into)
        {
            nuint count;
            fixed (ActiveEffect* first = into)
                Check(modstack_world_effects(Raw, entity, (RawActiveEffect*)first, (nuint)into.Length, &count));
            return (int)count;
        }
    }
}
