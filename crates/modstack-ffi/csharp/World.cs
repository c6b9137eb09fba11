using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>
    /// All the state of one game. Many threads may read it at once; a change must overlap no other call.
    /// What the game's rules may turn down returns a <see cref="Status"/>. Mistakes, such as a stale entity, throw
    /// <see cref="ModstackException"/>.
    /// </summary>
    public sealed unsafe partial class World : NativeObject
    {
        readonly Callbacks callbacks = new Callbacks();

        /// <summary>Makes a world.</summary>
        public World(Rules rules, WorldOptions options = null)
        {
            options ??= new WorldOptions();
            using var pins = new Pins();
            try
            {
                var (natives, hooks) = (callbacks.Natives(options, pins), callbacks.Hooks(options));
                var rawOptions = options.ToRaw(pins.Pin(natives), natives.Length);
                var extras = options.ToRawExtras(pins.Pin(hooks), hooks.Length);
                RawWorld* raw;
                Check(modstack_world_new_with(rules.Raw, &rawOptions, &extras, &raw));
                GC.KeepAlive(rules);
                Pointer = raw;
            }
            catch
            {
                callbacks.Release();
                throw;
            }
        }

        internal RawWorld* Raw => (RawWorld*)Pointer;

        private protected override Status Free(void* pointer)
        {
            var status = modstack_world_free((RawWorld*)pointer);
            if (status == Status.Ok) callbacks.Release();
            return status;
        }

        // Refusals are part of play, and an exception for each would be garbage.
        Status Attempt(Status status)
        {
            bool isRefusal = status == Status.Capacity
                || (status != Status.Ok && modstack_status_is_by_the_rules((uint)status));
            Check(isRefusal ? Status.Ok : status);
            return status;
        }

        // Effects and modifiers end by themselves, so a stale handle to one is no mistake.
        bool WasLive(Status status)
        {
            Check(status == Status.Stale ? Status.Ok : status);
            return status == Status.Ok;
        }

        /// <summary>The message of this thread's latest refusal.</summary>
        public static string LastRefusal => Interop.LastError;

        /// <summary>The time, in the game's own unit. It starts at 0.</summary>
        public Num Now
        {
            get
            {
                Num result;
                Check(modstack_world_now(Raw, &result));
                return result;
            }
        }

        /// <summary>Lets time pass, firing each timer that comes due in it.</summary>
        public void Advance(Num time) => Check(modstack_world_advance(Raw, time));

        /// <summary>Advances to a moment, firing at most so many timers. Returns false if more are due.</summary>
        public bool AdvanceUntil(Num time, ulong timerLimit) =>
            Attempt(modstack_world_advance_until(Raw, time, timerLimit)) == Status.Ok;

        /// <summary>Reseeds the random generator.</summary>
        public void SetSeed(ulong seed) => Check(modstack_world_set_seed(Raw, seed));

        /// <summary>Takes the oldest unread event. Returns false when there is none.</summary>
        public bool TryNextEvent(out WorldEvent next)
        {
            RawEvent raw;
            Check(modstack_world_next_event(Raw, &raw));
            next = new WorldEvent(raw);
            return raw.kind != EventKind.None;
        }
    }
}
