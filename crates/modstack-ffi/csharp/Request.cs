using System;

namespace Modstack
{
    /// <summary>What a client asks for. Each <see cref="RequestKind"/> says which properties it reads.</summary>
    public ref struct Request
    {
        /// <summary>A request for an entity that the client controls.</summary>
        public Request(RequestKind kind, Entity entity) : this()
        {
            Kind = kind;
            Entity = entity;
        }

        internal unsafe Request(RawRequest* raw) : this((RequestKind)raw->kind, raw->entity)
        {
            (Ability, Title, Item, Host, Action) = (raw->ability, raw->title, raw->item, raw->host, raw->action);
            Position = raw->has_position != 0 ? (int)raw->position : (int?)null;
            HasOpenTargets = raw->has_open_targets != 0;
            Targets = new ReadOnlySpan<Entity>(raw->targets, (int)raw->target_count);
            Payload = new ReadOnlySpan<byte>(raw->payload, (int)raw->payload_length);
        }

        /// <summary>What is asked.</summary>
        public RequestKind Kind { get; }
        /// <summary>The entity that is to act.</summary>
        public Entity Entity { get; }
        /// <summary>The ability to use or cancel.</summary>
        public AbilityId Ability { get; set; }
        /// <summary>The title to wear, or none.</summary>
        public TitleId Title { get; set; }
        /// <summary>The item.</summary>
        public ItemHandle Item { get; set; }
        /// <summary>The item to socket it in.</summary>
        public ItemHandle Host { get; set; }
        /// <summary>Where to wear or socket it, or null for the first free place.</summary>
        public int? Position { get; set; }
        /// <summary>The game's number for a request of its own.</summary>
        public uint Action { get; set; }
        /// <summary>At most 32, and the server's <see cref="AuthorityOptions.TargetLimit"/>.</summary>
        public ReadOnlySpan<Entity> Targets { get; set; }
        /// <summary>Whether the server is to choose the targets.</summary>
        public bool HasOpenTargets { get; set; }
        /// <summary>At most 64 bytes of the game's own, such as an aim point.</summary>
        public ReadOnlySpan<byte> Payload { get; set; }

        internal unsafe RawRequest ToRaw(Entity* targets, byte* payload) => new RawRequest
        {
            size = (uint)sizeof(RawRequest),
            kind = (uint)Kind,
            entity = Entity,
            ability = Ability,
            title = Title,
            item = Item,
            host = Host,
            position = (uint)Position.GetValueOrDefault(),
            has_position = Position.HasValue ? 1u : 0u,
            action = Action,
            has_open_targets = HasOpenTargets ? 1u : 0u,
            targets = targets,
            target_count = (nuint)Targets.Length,
            payload = payload,
            payload_length = (nuint)Payload.Length,
        };
    }
}
