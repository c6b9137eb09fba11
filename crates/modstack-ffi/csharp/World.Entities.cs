using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    public sealed unsafe partial class World
    {
        /// <summary>Makes an entity. One whose kind is none has every attribute.</summary>
        public Entity Spawn(KindId kind = default, ReadOnlySpan<Base> bases = default)
        {
            Entity entity;
            fixed (Base* first = bases) Check(modstack_world_spawn(Raw, kind, first, (nuint)bases.Length, &entity));
            return entity;
        }

        /// <summary>Makes an entity that has these parents from the start.</summary>
        public Entity SpawnLinked(KindId kind, ReadOnlySpan<ParentLink> parents, ReadOnlySpan<Base> bases = default)
        {
            Entity entity;
            fixed (Base* first = bases)
            fixed (ParentLink* links = parents)
                Check(modstack_world_spawn_linked(Raw, kind, first, (nuint)bases.Length, links, (nuint)parents.Length, &entity));
            return entity;
        }

        /// <summary>Removes an entity with its effects and items, and unlinks its children.</summary>
        public void Despawn(Entity entity) => Check(modstack_world_despawn(Raw, entity));

        /// <summary>Whether an entity is alive.</summary>
        public bool Contains(Entity entity)
        {
            bool result;
            Check(modstack_world_contains(Raw, entity, &result));
            return result;
        }

        /// <summary>
        /// Lists every living entity but the global one.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetEntities(Span<Entity> into)
        {
            nuint count;
            fixed (Entity* first = into)
                Check(modstack_world_entities(Raw, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>The kind that an entity was spawned as, or none.</summary>
        public KindId KindOf(Entity entity)
        {
            KindId result;
            Check(modstack_world_kind_of(Raw, entity, &result));
            return result;
        }

        /// <summary>Gives a child this parent, in place of any other by that relation.</summary>
        public void Link(Entity child, RelationId relation, Entity parent) =>
            Check(modstack_world_link(Raw, child, relation, parent));

        /// <summary>Leaves a child with no parent by a relation.</summary>
        public void Unlink(Entity child, RelationId relation) =>
            Check(modstack_world_unlink(Raw, child, relation));

        /// <summary>A child's parent by a relation, or none.</summary>
        public Entity Parent(Entity child, RelationId relation)
        {
            Entity result;
            Check(modstack_world_parent(Raw, child, relation, &result));
            return result;
        }

        /// <summary>
        /// Lists a parent's children, in an order that may differ between equal worlds.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetChildren(Entity parent, RelationId relation, Span<Entity> into)
        {
            nuint count;
            fixed (Entity* first = into)
                Check(modstack_world_children(Raw, parent, relation, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Gives an entity a tag.</summary>
        public void AddTag(Entity entity, TagId tag, int count = 1) =>
            Check(modstack_world_add_tag(Raw, entity, tag, checked((uint)count)));

        /// <summary>Takes a tag away. What effects and items grant stays.</summary>
        public void RemoveTag(Entity entity, TagId tag, int count = 1) =>
            Check(modstack_world_remove_tag(Raw, entity, tag, checked((uint)count)));

        /// <summary>Whether an entity holds this tag or one beneath it.</summary>
        public bool HasTag(Entity entity, TagId tag)
        {
            bool result;
            Check(modstack_world_has_tag(Raw, entity, tag, &result));
            return result;
        }

        /// <summary>How often an entity holds this tag and those beneath it.</summary>
        public int TagCount(Entity entity, TagId tag)
        {
            uint count;
            Check(modstack_world_tag_count(Raw, entity, tag, &count));
            return (int)Math.Min(count, int.MaxValue);
        }
    }
}
