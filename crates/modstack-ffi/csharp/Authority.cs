using System;
using System.Runtime.InteropServices;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>
    /// Judges a request before the rules do, and carries out the game's own. It returns 0, or the game's number for a veto.
    /// It may use the world, but not the authority. An exception vetoes with <c>uint.MaxValue</c>, and is thrown again by
    /// <see cref="Authority.Advance"/>.
    /// </summary>
    public delegate uint Decider(ulong client, Request request, Decision decision);

    /// <summary>What a <see cref="Decider"/> can change of a request.</summary>
    public readonly unsafe ref struct Decision
    {
        readonly RawDecision* raw;

        internal Decision(RawDecision* raw) => this.raw = raw;

        /// <summary>Replaces its targets. They need not be relevant to the client.</summary>
        public void SetTargets(ReadOnlySpan<Entity> targets)
        {
            fixed (Entity* first = targets) Interop.Check(modstack_decision_set_targets(raw, first, (nuint)targets.Length));
        }

        /// <summary>Gives a use of an ability the context that its events and cues carry.</summary>
        public void SetContext(ulong context) => Interop.Check(modstack_decision_set_context(raw, context));
    }

    /// <summary>An authority's options. 0 is the default of each number.</summary>
    public sealed class AuthorityOptions
    {
        /// <summary>Whether clients that have other rules stay connected, and are told which they need.</summary>
        public bool PatchClients { get; set; }
        /// <summary>How many requests a client may make each real second. The default is 30.</summary>
        public int RequestsPerSecond { get; set; }
        /// <summary>How many of those at once. The default is as many.</summary>
        public int Burst { get; set; }
        /// <summary>The most targets that a client may name in a request, up to 32. The default is 1.</summary>
        public int TargetLimit { get; set; }
        /// <summary>Whether the game's clock stands still, so that no request waits.</summary>
        public bool IsTurnBased { get; set; }
        /// <summary>How much earlier than it is due a request should arrive, in game time. The default is 0.05.</summary>
        public Num Margin { get; set; }
        /// <summary>The longest that a request waits for its moment, and then for a cooldown. The default is 0.5.</summary>
        public Num Patience { get; set; }
        /// <summary>The most timers that one tick fires. The default is 1,000,000.</summary>
        public ulong TimerLimit { get; set; }
        /// <summary>Null, or asked about each request that its client has the right to make.</summary>
        public Decider Decide { get; set; }

        internal unsafe RawAuthorityOptions ToRaw(IntPtr decide) => checked(new RawAuthorityOptions
        {
            size = (uint)sizeof(RawAuthorityOptions),
            patch_clients = PatchClients ? 1u : 0u,
            requests_per_second = (uint)RequestsPerSecond,
            burst = (uint)Burst,
            target_limit = (uint)TargetLimit,
            is_turn_based = IsTurnBased ? 1u : 0u,
            margin = Margin,
            patience = Patience,
            timer_limit = TimerLimit,
            decide = Decide is null ? null : (void*)decide,
        });
    }

    /// <summary>
    /// Stands beside the server's world: carries out clients' requests on it, and tells each what it may see. In each tick,
    /// receive packets, advance, run the game, send, and take the packets.
    /// </summary>
    public sealed unsafe class Authority : NativeObject
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint DecideCallback(void* unused, ulong client, RawRequest* request, RawDecision* decision);

        // The library calls a static method, because IL2CPP can call back no other.
        static readonly DecideCallback Callback = Decide;
        [ThreadStatic] static Authority advancing;

        readonly World world;
        readonly Decider decider;

        /// <summary>Makes an authority for a world that has <see cref="WorldOptions.TrackChanges"/>.</summary>
        public Authority(World world, AuthorityOptions options = null)
        {
            options ??= new AuthorityOptions();
            (this.world, decider) = (world, options.Decide);
            var rawOptions = options.ToRaw(Marshal.GetFunctionPointerForDelegate(Callback));
            RawAuthority* raw;
            Check(modstack_authority_new(world.Raw, &rawOptions, &raw));
            Pointer = raw;
        }

        RawAuthority* Raw => (RawAuthority*)Pointer;

        private protected override Status Free(void* pointer) => modstack_authority_free((RawAuthority*)pointer);

        /// <summary>Expects a new replica under this number. A client that is connected already keeps what it sees.</summary>
        public void Connect(ulong client) => Check(modstack_authority_connect(Raw, client));

        /// <summary>Forgets a client. Its entities stay in the world.</summary>
        public void Disconnect(ulong client) => Check(modstack_authority_disconnect(Raw, client));

        /// <summary>Says whether a client is told what is public of an entity, and may target it.</summary>
        public void SetRelevant(ulong client, Entity entity, bool isRelevant = true) =>
            Check(modstack_authority_set_relevant(Raw, world.Raw, client, entity, isRelevant));

        /// <summary>Says whether a client owns an entity, and may make requests for it.</summary>
        public void SetControlled(ulong client, Entity entity, bool isControlled = true) =>
            Check(modstack_authority_set_controlled(Raw, world.Raw, client, entity, isControlled));

        /// <summary>Takes from every client all that it sees and controls, as is needed after loading another game's save.</summary>
        public void RevokeAll() => Check(modstack_authority_revoke_all(Raw));

        /// <summary>Has content, of at most 8 MiB, sent to each client that needs these rules.</summary>
        public void OfferContent(Rules rules, ReadOnlySpan<byte> content)
        {
            fixed (byte* first = content) Check(modstack_authority_offer_content(Raw, rules.Raw, first, (nuint)content.Length));
            GC.KeepAlive(rules);
        }

        /// <summary>Takes one packet from a client. One that is refused has done no harm.</summary>
        public Status Receive(ulong client, ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = packet) return Tolerate(modstack_authority_receive(Raw, client, first, (nuint)packet.Length));
        }

        /// <summary>Takes the place of <see cref="World.Advance"/>. Returns false if more timers were due than the limit.</summary>
        public bool Advance(Num time)
        {
            var (outer, status) = (advancing, Status.Ok);
            advancing = this;
            try { status = modstack_authority_advance(Raw, world.Raw, time); }
            finally { advancing = outer; }
            Check(status == Status.Capacity ? Status.Ok : status);
            return status == Status.Ok;
        }

        /// <summary>Makes the packets that should go out now, given the real time since the last call.</summary>
        public void Send(TimeSpan elapsed) => Check(modstack_authority_send(Raw, world.Raw, Interop.Microseconds(elapsed)));

        /// <summary>Copies the next of those packets into a buffer of <see cref="Replica.MaxPacket"/> bytes. Returns false when there is none.</summary>
        public bool TryNextPacket(Span<byte> buffer, out int length, out ulong client)
        {
            RawPacket packet;
            Check(modstack_authority_next_packet(Raw, &packet));
            (length, client) = (Copy(packet, buffer), packet.client);
            return length > 0;
        }

        [MonoPInvokeCallback(typeof(DecideCallback))]
        static uint Decide(void* unused, ulong client, RawRequest* request, RawDecision* decision)
        {
            // The decider's own calls must not throw what an earlier callback of this tick threw.
            var earlier = Callbacks.Escaped;
            Callbacks.Escaped = null;
            try { return advancing.decider(client, new Request(request), new Decision(decision)); }
            catch (Exception exception)
            {
                Callbacks.Fail(exception);
                return 0;
            }
            finally { Callbacks.Escaped = earlier ?? Callbacks.Escaped; }
        }
    }
}
