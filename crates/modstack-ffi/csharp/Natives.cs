using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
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

    /// <summary>Ahead-of-time compilers find the methods that native code calls by this attribute's name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    /// <summary>One world's natives. The library calls static methods, because IL2CPP can call back no others.</summary>
    internal sealed unsafe class NativeTable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void CalculateCallback(void* code, RawNativeInputs* inputs, Num* result);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void ExecuteCallback(void* code, RawNativeInputs* inputs, RawNativeOutputs* outputs);

        static readonly CalculateCallback Calculator = Calculate;
        static readonly ExecuteCallback Executor = Execute;

        // The handles are weak, so that a native whose closure reaches its world does not keep the world for ever.
        readonly List<(Delegate Code, GCHandle Handle)> entries = new List<(Delegate, GCHandle)>();

        internal RawNative[] Register(WorldOptions options, Pins pins)
        {
            var natives = new List<RawNative>();
            foreach (var pair in options.Calculations) natives.Add(Describe(pair.Key, pair.Value, pins));
            foreach (var pair in options.Executions) natives.Add(Describe(pair.Key, pair.Value, pins));
            return natives.ToArray();
        }

        RawNative Describe(string name, Delegate code, Pins pins)
        {
            var handle = GCHandle.Alloc(code, GCHandleType.WeakTrackResurrection);
            entries.Add((code, handle));
            return new RawNative
            {
                name = pins.Pin(Interop.Utf8(name)),
                calculation = code is Calculation ? (void*)Marshal.GetFunctionPointerForDelegate(Calculator) : null,
                execution = code is Execution ? (void*)Marshal.GetFunctionPointerForDelegate(Executor) : null,
                user_data = (void*)GCHandle.ToIntPtr(handle),
            };
        }

        internal void Release() => entries.ForEach(entry => entry.Handle.Free());

        static T Find<T>(void* code) => (T)GCHandle.FromIntPtr((IntPtr)code).Target;

        [MonoPInvokeCallback(typeof(CalculateCallback))]
        static void Calculate(void* code, RawNativeInputs* inputs, Num* result)
        {
            try { *result = Find<Calculation>(code)(new NativeInputs(inputs)); }
            catch (Exception exception) { Interop.Escaped ??= exception; }
        }

        [MonoPInvokeCallback(typeof(ExecuteCallback))]
        static void Execute(void* code, RawNativeInputs* inputs, RawNativeOutputs* outputs)
        {
            try { Find<Execution>(code)(new NativeInputs(inputs), new NativeOutputs(outputs)); }
            catch (Exception exception) { Interop.Escaped ??= exception; }
        }
    }
}
