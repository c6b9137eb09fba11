using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>
    /// What one client knows of the server's world, with its own requests predicted. In each frame, receive packets,
    /// advance, make requests, send, take the packets, and draw. To reconnect, make another.
    /// </summary>
    public sealed unsafe partial class Replica : NativeObject
    {
        /// <summary>No packet is longer than this many bytes.</summary>
        public const int MaxPacket = 1150;

        /// <summary>Makes a replica that knows nothing yet. Natives need no code here.</summary>
        public Replica(Rules rules)
        {
            RawReplica* raw;
            Check(modstack_replica_new(rules.Raw, &raw));
            GC.KeepAlive(rules);
            Pointer = raw;
        }

        RawReplica* Raw => (RawReplica*)Pointer;

        private protected override Status Free(void* pointer) => modstack_replica_free((RawReplica*)pointer);

        /// <summary>Whether the server has begun to send entities, and the connection has not ended.</summary>
        public bool IsConnected
        {
            get
            {
                bool result;
                return Tolerate(modstack_replica_is_connected(Raw, &result)) == Status.Ok && result;
            }
        }

        /// <summary>Why the connection has ended, or <c>Ok</c>. <see cref="World.LastRefusal"/> then says more.</summary>
        public Status Failure
        {
            get
            {
                bool unused;
                return Tolerate(modstack_replica_is_connected(Raw, &unused));
            }
        }

        /// <summary>Takes one packet from the server. One that is refused is ignored, unless it sets <see cref="Failure"/>.</summary>
        public Status Receive(ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = packet) return Tolerate(modstack_replica_receive(Raw, first, (nuint)packet.Length));
        }

        /// <summary>Lets game time pass, at the server's pace.</summary>
        public void Advance(Num time) => Check(modstack_replica_advance(Raw, time));

        /// <summary>
        /// Asks the server for something, and shows at once what can be foreseen of it. Unless it is refused here, a
        /// <c>Confirmed</c> or <c>Refused</c> event with its id follows.
        /// </summary>
        public Status Submit(Request request, out ulong id)
        {
            ulong made = 0;
            Status status;
            fixed (Entity* targets = request.Targets)
            fixed (byte* payload = request.Payload)
            {
                var raw = request.ToRaw(targets, payload);
                status = Tolerate(modstack_replica_submit(Raw, &raw, &made));
            }
            id = made;
            return status;
        }

        /// <summary>Submits a use of an ability. With no target, the target is the user.</summary>
        public Status UseAbility(Entity user, AbilityId ability, Entity target = default)
        {
            var targets = new ReadOnlySpan<Entity>(&target, target.IsNone ? 0 : 1);
            return Submit(new Request(RequestKind.UseAbility, user) { Ability = ability, Targets = targets }, out _);
        }

        /// <summary>Makes the packets that should go out now, given the real time since the last call.</summary>
        public void Send(TimeSpan elapsed) => Check(modstack_replica_send(Raw, Interop.Microseconds(elapsed)));

        /// <summary>Copies the next of those packets into a buffer of <see cref="MaxPacket"/> bytes. Returns false when there is none.</summary>
        public bool TryNextPacket(Span<byte> buffer, out int length)
        {
            RawPacket packet;
            Check(modstack_replica_next_packet(Raw, &packet));
            length = Copy(packet, buffer);
            return length > 0;
        }

        /// <summary>Takes the oldest unread event. Returns false when there is none.</summary>
        public bool TryNextEvent(out ReplicaEvent next)
        {
            RawReplicaEvent raw;
            Check(modstack_replica_next_event(Raw, &raw));
            next = new ReplicaEvent(raw);
            return raw.kind != ReplicaEventKind.None;
        }

        /// <summary>Takes the oldest unread line of the combat log. Returns false when there is none.</summary>
        public bool TryNextHit(out LoggedHit next)
        {
            RawLoggedHit raw;
            Check(modstack_replica_next_hit(Raw, &raw));
            next = new LoggedHit(raw);
            GC.KeepAlive(this);
            return !raw.entity.IsNone;
        }

        /// <summary>After <c>RulesNeeded</c>, what the server offers to make its rules from, or null.</summary>
        public byte[] OfferedContent()
        {
            byte* bytes;
            nuint length;
            return IsTold(modstack_replica_offered_content(Raw, &bytes, &length)) ? Interop.Take(bytes, length) : null;
        }

        /// <summary>Takes the rules that the server has asked for. Any others are refused, and the connection stays.</summary>
        public Status Reload(Rules rules)
        {
            var status = Tolerate(modstack_replica_reload(Raw, rules.Raw));
            GC.KeepAlive(rules);
            return status;
        }
    }
}
