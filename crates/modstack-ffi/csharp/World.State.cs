using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>A copy of a world's state, for rollback. Reusing one allocates nothing.</summary>
    public sealed unsafe class Snapshot : NativeObject
    {
        /// <summary>Makes an empty snapshot.</summary>
        public Snapshot()
        {
            RawSnapshot* raw;
            Check(modstack_snapshot_new(&raw));
            Pointer = raw;
        }

        internal RawSnapshot* Raw => (RawSnapshot*)Pointer;

        private protected override Status Free(void* pointer) => modstack_snapshot_free((RawSnapshot*)pointer);
    }

    public sealed unsafe partial class World
    {
        /// <summary>Copies the state into a snapshot.</summary>
        public void TakeSnapshot(Snapshot into)
        {
            Check(modstack_world_snapshot(Raw, into.Raw));
            GC.KeepAlive(into);
        }

        /// <summary>Goes back to a snapshot taken under the same rules and capacity, and drops the unread events.</summary>
        public void Restore(Snapshot snapshot)
        {
            Check(modstack_world_restore(Raw, snapshot.Raw));
            GC.KeepAlive(snapshot);
        }

        /// <summary>A hash of the state, equal on every platform and in every language.</summary>
        public ulong StateHash()
        {
            ulong result;
            Check(modstack_world_state_hash(Raw, &result));
            return result;
        }

        /// <summary>The state as bytes.</summary>
        public byte[] Save()
        {
            byte* bytes;
            nuint length;
            Check(modstack_world_save(Raw, &bytes, &length));
            return Interop.Take(bytes, length);
        }

        /// <summary>Replaces the state with a save's. Returns a line for each thing that was left out.</summary>
        public string Load(ReadOnlySpan<byte> save, Misfits misfits = Misfits.Refuse)
        {
            byte* dropped;
            fixed (byte* first = save)
                Check(modstack_world_load(Raw, first, (nuint)save.Length, (uint)misfits, &dropped));
            return Interop.Take(dropped);
        }

        /// <summary>Carries the game over to new rules. Returns a line for each thing that was left out.</summary>
        public string Reload(Rules rules, Misfits misfits = Misfits.Refuse)
        {
            byte* dropped;
            Check(modstack_world_reload(Raw, rules.Raw, (uint)misfits, &dropped));
            GC.KeepAlive(rules);
            return Interop.Take(dropped);
        }

        /// <summary>From now on, writes down all that is done to this world, with its hash after every so many commands.</summary>
        public void StartRecording(int hashEvery = 1) => Check(modstack_world_start_recording(Raw, checked((uint)hashEvery)));

        /// <summary>What has been recorded so far, for <c>modstack replay</c>.</summary>
        public byte[] Recording(bool stop = false)
        {
            byte* bytes;
            nuint length;
            Check(modstack_world_recording(Raw, stop, &bytes, &length));
            return Interop.Take(bytes, length);
        }

        /// <summary>One entity as bytes, for another world.</summary>
        public byte[] Export(Entity entity)
        {
            byte* bytes;
            nuint length;
            Check(modstack_world_export(Raw, entity, &bytes, &length));
            return Interop.Take(bytes, length);
        }

        /// <summary>Makes an entity from exported bytes, and gives a line for each thing that was left out.</summary>
        public Entity Import(ReadOnlySpan<byte> bytes, out string dropped, Misfits misfits = Misfits.Refuse)
        {
            Entity entity;
            byte* text;
            fixed (byte* first = bytes)
                Check(modstack_world_import(Raw, first, (nuint)bytes.Length, (uint)misfits, &entity, &text));
            dropped = Interop.Take(text);
            return entity;
        }

        /// <summary>The same with these parents from the start.</summary>
        public Entity ImportLinked(ReadOnlySpan<byte> bytes, ReadOnlySpan<ParentLink> parents, out string dropped, Misfits misfits = Misfits.Refuse)
        {
            Entity entity;
            byte* text;
            fixed (byte* first = bytes)
            fixed (ParentLink* links = parents)
                Check(modstack_world_import_linked(Raw, first, (nuint)bytes.Length, links, (nuint)parents.Length, (uint)misfits, &entity, &text));
            dropped = Interop.Take(text);
            return entity;
        }
    }
}
