using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>A native calculation. It must depend on its inputs alone, and cannot use a world.</summary>
    public delegate Num Calculation(NativeInputs inputs);

    /// <summary>A native execution. It must depend on its inputs and draws alone, and cannot use a world.</summary>
    public delegate void Execution(NativeInputs inputs, NativeOutputs outputs);

    /// <summary>All that a native may look at.</summary>
    public readonly unsafe ref struct NativeInputs
    {
        readonly RawNativeInputs* raw;

        internal NativeInputs(RawNativeInputs* raw) => this.raw = raw;

        /// <summary>The values of its <c>reads</c>, in the order declared. A condition is 1 or 0.</summary>
        public ReadOnlySpan<Num> Reads => new ReadOnlySpan<Num>(raw->reads, (int)raw->read_count);
        /// <summary>The effect's level.</summary>
        public Num Level => raw->level;
        /// <summary>The effect's stacks.</summary>
        public int Stacks => (int)raw->stacks;

        /// <summary>The number that the caller set for an arg, or null.</summary>
        public Num? Arg(ArgId arg)
        {
            Num value;
            return modstack_inputs_arg(raw, arg, &value) == Status.Ok ? value : (Num?)null;
        }

        /// <summary>Whether the effect or its application carries this tag or one beneath it.</summary>
        public bool HasTag(TagId tag)
        {
            bool hasTag;
            Interop.Check(modstack_inputs_has_tag(raw, tag, &hasTag));
            return hasTag;
        }
    }

    /// <summary>What a native execution can do. Its outputs happen in order after it returns.</summary>
    public readonly unsafe ref struct NativeOutputs
    {
        readonly RawNativeOutputs* raw;

        internal NativeOutputs(RawNativeOutputs* raw) => this.raw = raw;

        /// <summary>Executes an operation on an attribute of the target or the source.</summary>
        public void Write(EffectSide side, AttributeId attribute, Op op, Num magnitude) =>
            Interop.Check(modstack_outputs_write(raw, (uint)side, attribute, (uint)op, magnitude));

        /// <summary>Fires a cue on the target.</summary>
        public void Cue(TagId cue, Num amount = default) => Interop.Check(modstack_outputs_cue(raw, cue, amount));

        /// <summary>Queues a follow-up, with these args added to this effect's own.</summary>
        public void Apply(EffectId effect, EffectSide side, ReadOnlySpan<ArgValue> args = default)
        {
            fixed (ArgValue* first = args)
                Interop.Check(modstack_outputs_apply(raw, effect, (uint)side, first, (nuint)args.Length));
        }

        /// <summary>The target's next draw: at least 0 and less than 1.</summary>
        public Num Random()
        {
            Num draw;
            Interop.Check(modstack_outputs_random(raw, &draw));
            return draw;
        }

        /// <summary>True with this probability.</summary>
        public bool Chance(Num probability)
        {
            bool isHit;
            Interop.Check(modstack_outputs_chance(raw, probability, &isHit));
            return isHit;
        }
    }
}
