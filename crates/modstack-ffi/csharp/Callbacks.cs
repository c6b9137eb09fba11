using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>Ahead-of-time compilers find the methods that native code calls by this attribute's name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    /// <summary>One world's natives and hooks. The library calls static methods, because IL2CPP can call back no others.</summary>
    internal sealed unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void CalculateCallback(void* code, RawNativeInputs* inputs, Num* result);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void ExecuteCallback(void* code, RawNativeInputs* inputs, RawNativeOutputs* outputs);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte BeforeCallback(void* code, AttributeWrite* write, Num* magnitude);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void AfterCallback(void* code, AttributeWrite* write, Num result, RawAfterWrite* after);

        static readonly CalculateCallback Calculator = Calculate;
        static readonly ExecuteCallback Executor = Execute;
        static readonly BeforeCallback BeforeRunner = RunBefore;
        static readonly AfterCallback AfterRunner = RunAfter;

        // An exception cannot pass through the library, so the first waits here for the call to report the failure.
        [ThreadStatic] internal static Exception Escaped;

        // The handles are weak, so that a callback whose closure reaches its world does not keep the world for ever.
        readonly List<(Delegate Code, GCHandle Handle)> entries = new List<(Delegate, GCHandle)>();

        internal RawNative[] Natives(WorldOptions options, Pins pins)
        {
            var natives = new List<RawNative>();
            foreach (var (name, code) in options.Calculations)
                natives.Add(new RawNative { name = pins.Pin(Interop.Utf8(name)), calculation = Address(Calculator), user_data = Keep(code) });
            foreach (var (name, code) in options.Executions)
                natives.Add(new RawNative { name = pins.Pin(Interop.Utf8(name)), execution = Address(Executor), user_data = Keep(code) });
            return natives.ToArray();
        }

        internal RawHook[] Hooks(WorldOptions options)
        {
            var hooks = new List<RawHook>();
            foreach (var (attribute, code) in options.BeforeWrite)
                hooks.Add(new RawHook { attribute = attribute, before = Address(BeforeRunner), user_data = Keep(code) });
            foreach (var (attribute, code) in options.AfterWrite)
                hooks.Add(new RawHook { attribute = attribute, after = Address(AfterRunner), user_data = Keep(code) });
            return hooks.ToArray();
        }

        internal void Release() => entries.ForEach(entry => entry.Handle.Free());

        internal static void Fail(Exception exception)
        {
            Escaped ??= exception;
            // Its type and not its message, whose getter is the game's code and could throw too.
            fixed (byte* name = Interop.Utf8(exception.GetType().Name)) modstack_callback_fail(name);
        }

        internal static Exception TakeEscaped(Status status)
        {
            if (status != Status.CallbackFailed) return null;
            var escaped = Escaped;
            Escaped = null;
            return escaped;
        }

        void* Keep(Delegate code)
        {
            if (code is null) throw new ArgumentException("A native or a hook is null.");
            var handle = GCHandle.Alloc(code, GCHandleType.WeakTrackResurrection);
            entries.Add((code, handle));
            return (void*)GCHandle.ToIntPtr(handle);
        }

        static void* Address(Delegate runner) => (void*)Marshal.GetFunctionPointerForDelegate(runner);

        static T Find<T>(void* code) => (T)GCHandle.FromIntPtr((IntPtr)code).Target;

        [MonoPInvokeCallback(typeof(CalculateCallback))]
        static void Calculate(void* code, RawNativeInputs* inputs, Num* result)
        {
            try { *result = Find<Calculation>(code)(new NativeInputs(inputs)); }
            catch (Exception exception) { Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(ExecuteCallback))]
        static void Execute(void* code, RawNativeInputs* inputs, RawNativeOutputs* outputs)
        {
            try { Find<Execution>(code)(new NativeInputs(inputs), new NativeOutputs(outputs)); }
            catch (Exception exception) { Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(BeforeCallback))]
        static byte RunBefore(void* code, AttributeWrite* write, Num* magnitude)
        {
            try
            {
                if (!(Find<BeforeHook>(code)(*write) is Num adjusted)) return 0;
                *magnitude = adjusted;
            }
            catch (Exception exception) { Fail(exception); }
            return 1;
        }

        [MonoPInvokeCallback(typeof(AfterCallback))]
        static void RunAfter(void* code, AttributeWrite* write, Num result, RawAfterWrite* after)
        {
            try { Find<AfterHook>(code)(*write, new AfterWrite(after, result)); }
            catch (Exception exception) { Fail(exception); }
        }
    }
}
