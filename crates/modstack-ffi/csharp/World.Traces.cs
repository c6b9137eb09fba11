using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>One execution of an effect whose steps were written down.</summary>
    public readonly struct HitTrace
    {
        // The library writes it in place, so its members' order is the ABI's.

        /// <summary>It counts the world's traces, from 1.</summary>
        public ulong Number { get; }
        /// <summary>The number of the hit whose follow-up it is, or 0.</summary>
        public ulong SetOffBy { get; }
        /// <summary>The effect.</summary>
        public EffectId Effect { get; }
        /// <summary>Its source, or none.</summary>
        public Entity Source { get; }
        /// <summary>Its target.</summary>
        public Entity Target { get; }
        /// <summary>When it happened.</summary>
        public Num Time { get; }
        /// <summary>The effect's level.</summary>
        public Num Level { get; }
        /// <summary>Its stacks.</summary>
        public uint Stacks { get; }
        uint Padding { get; }
        ulong Reserved { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// From now on, keeps the traces of so many of the latest hits: of all, or of those that one entity takes or deals.
        /// That is slow, until the count is 0 again.
        /// </summary>
        public void TraceHits(int count, Entity of = default) => Check(modstack_world_trace_hits(Raw, checked((uint)count), of));

        /// <summary>
        /// Lists the traces that are kept, oldest first.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetHitTraces(Span<HitTrace> into)
        {
            nuint count;
            fixed (HitTrace* first = into) Check(modstack_world_hit_traces(Raw, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>The steps of the trace of this number as a table, or null if it is not kept.</summary>
        public string HitTraceText(ulong number)
        {
            byte* text;
            return WasLive(modstack_world_hit_trace_text(Raw, number, &text)) ? Interop.Take(text) : null;
        }
    }
}
