using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    public sealed unsafe partial class World
    {
        /// <summary>Gives an owner a new copy of an item, rolled with the owner's next draws.</summary>
        public ItemHandle RollItem(ItemId item, Entity owner)
        {
            ItemHandle result;
            Check(modstack_world_roll_item(Raw, item, owner, &result));
            return result;
        }

        /// <summary>Gives an owner a copy with these rolls, one for each rolled stat in order.</summary>
        public ItemHandle MakeItem(ItemId item, Entity owner, ReadOnlySpan<Num> rolls)
        {
            ItemHandle made;
            fixed (Num* first = rolls)
                Check(modstack_world_make_item(Raw, item, owner, first, (nuint)rolls.Length, &made));
            return made;
        }

        /// <summary>What a copy is, who has it and where it is worn.</summary>
        public ItemCopy Item(ItemHandle item)
        {
            RawItemCopy raw;
            Check(modstack_world_item(Raw, item, &raw));
            return new ItemCopy(raw);
        }

        /// <summary>
        /// Lists a copy's rolls.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetItemRolls(ItemHandle item, Span<Num> into)
        {
            nuint count;
            fixed (Num* first = into)
                Check(modstack_world_item_rolls(Raw, item, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>A copy's tooltip.</summary>
        public string ItemTooltip(ItemHandle item)
        {
            byte* text;
            Check(modstack_world_item_tooltip(Raw, item, &text));
            return Interop.Take(text);
        }

        /// <summary>
        /// Lists the items that an entity has, the worn ones first.
        /// Fills as much of the span as it can, and returns how many there are.
        /// </summary>
        public int GetItems(Entity owner, Span<ItemCopy> into)
        {
            nuint count;
            fixed (ItemCopy* first = into)
                Check(modstack_world_items(Raw, owner, (RawItemCopy*)first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Has its owner wear an item at this position of its slot, or else in the first free one or the first.</summary>
        public Status Equip(ItemHandle item, int? position = null) => Equip(item, out _, position);

        /// <summary>Has its owner wear an item, and gives the one that it replaced, or none.</summary>
        public Status Equip(ItemHandle item, out ItemHandle replaced, int? position = null)
        {
            ItemHandle previous = default;
            var status = Attempt(position is int at
                ? modstack_world_equip_at(Raw, item, checked((uint)at), &previous)
                : modstack_world_equip(Raw, item, &previous));
            replaced = previous;
            return status;
        }

        /// <summary>Lists the values of a wearer that equipping anybody's item would change, and counts them all.</summary>
        public Status CompareItem(Entity wearer, ItemHandle item, Span<ValueChange> into, out int count)
        {
            nuint found = 0;
            Status status;
            fixed (ValueChange* first = into)
                status = Attempt(modstack_world_compare_item(Raw, wearer, item, first, (nuint)into.Length, &found));
            count = (int)found;
            return status;
        }

        /// <summary>Takes an item off, or out of its socket. Its owner keeps it.</summary>
        public Status Unequip(ItemHandle item) => Attempt(modstack_world_unequip(Raw, item));

        /// <summary>Gives an item to another entity, taking it off first.</summary>
        public void HandItem(ItemHandle item, Entity to) => Check(modstack_world_hand_item(Raw, item, to));

        /// <summary>Destroys an item, taking it off first.</summary>
        public void DiscardItem(ItemHandle item) => Check(modstack_world_discard_item(Raw, item));

        /// <summary>How many pieces of a set an entity wears.</summary>
        public int PiecesWorn(Entity entity, SetId set)
        {
            uint count;
            Check(modstack_world_pieces_worn(Raw, entity, set, &count));
            return (int)Math.Min(count, int.MaxValue);
        }

        /// <summary>Lets an entity choose a title or a knowledge.</summary>
        public void UnlockTitle(Entity entity, TitleId title) =>
            Check(modstack_world_unlock_title(Raw, entity, title));

        /// <summary>Whether an entity has unlocked a title or a knowledge.</summary>
        public bool OwnsTitle(Entity entity, TitleId title)
        {
            bool result;
            Check(modstack_world_owns_title(Raw, entity, title, &result));
            return result;
        }

        /// <summary>Has an entity wear this title in place of any other, or none.</summary>
        public Status ChooseTitle(Entity entity, TitleId title) =>
            Attempt(modstack_world_choose_title(Raw, entity, title));

        /// <summary>The title that an entity wears, or none.</summary>
        public TitleId Title(Entity entity)
        {
            TitleId result;
            Check(modstack_world_title(Raw, entity, &result));
            return result;
        }
    }
}
