using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>How long an attempt is followed, and how often it is tried. 0 is the default of each.</summary>
    public struct Horizon
    {
        /// <summary>The time that passes after it, for casts and ticks.</summary>
        public Num Time { get; set; }
        /// <summary>None, or an event that is raised after that time on the target and then on the source, as their turns would be.</summary>
        public TagId Raising { get; set; }
        /// <summary>How often that is raised. The default is once.</summary>
        public int RaiseCount { get; set; }
        /// <summary>How often it is tried. The default is 32.</summary>
        public int Samples { get; set; }

        internal readonly unsafe RawHorizon ToRaw() => checked(new RawHorizon
        {
            size = (uint)sizeof(RawHorizon),
            samples = (uint)Samples,
            time = Time,
            raising = Raising,
            raise_count = (uint)RaiseCount,
        });
    }

    /// <summary>What an attempt took in its samples. What it gave is negative.</summary>
    public readonly struct Estimate
    {
        // The library writes it in place, so its members' order is the ABI's.

        /// <summary>The mean of the samples.</summary>
        public Num Mean { get; }
        /// <summary>The smallest. A rare outcome may lie below it.</summary>
        public Num Min { get; }
        /// <summary>The largest. A rare outcome may lie above it.</summary>
        public Num Max { get; }
        ulong Reserved { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>How much lower an attribute of the target would be for applying an effect. The world stays as it is.</summary>
        public Status EstimateEffect(in EffectApplication application, Entity target, AttributeId attribute, out Estimate estimate,
            Horizon horizon = default, ReadOnlySpan<ArgValue> args = default, ReadOnlySpan<TagId> tags = default)
        {
            estimate = default;
            var rawHorizon = horizon.ToRaw();
            fixed (ArgValue* firstArg = args)
            fixed (TagId* firstTag = tags)
            fixed (Estimate* result = &estimate)
            {
                var raw = application.ToRaw(firstArg, args.Length, firstTag, tags.Length);
                return Attempt(modstack_world_estimate_effect(Raw, &raw, target, attribute, &rawHorizon, result));
            }
        }

        /// <summary>The same for using an ability, as if it had a charge and its user could pay.</summary>
        public Status EstimateAbility(Entity user, AbilityId ability, Entity target, AttributeId attribute, out Estimate estimate,
            Horizon horizon = default)
        {
            estimate = default;
            var rawHorizon = horizon.ToRaw();
            fixed (Estimate* result = &estimate)
                return Attempt(modstack_world_estimate_ability(Raw, user, ability, target, attribute, &rawHorizon, result));
        }
    }
}
