using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>How many affixes a copy is to draw from one pool, in place of its item's <c>roll</c>.</summary>
    public readonly struct AffixCount
    {
        readonly RawAffixCount raw;

        /// <summary>Pairs them.</summary>
        public AffixCount(AffixPoolId pool, int count) => raw = new RawAffixCount { pool = pool, count = checked((uint)count) };

        /// <summary>The pool.</summary>
        public AffixPoolId Pool => raw.pool;
        /// <summary>How many, at most the item's <c>max</c>.</summary>
        public int Count => (int)raw.count;
    }

    /// <summary>One socket of a copy.</summary>
    public readonly struct ItemSocket
    {
        readonly RawItemSocket raw;

        internal ItemSocket(in RawItemSocket raw) => this.raw = raw;

        /// <summary>The slot of the items that fit it.</summary>
        public SlotId Slot => raw.slot;
        /// <summary>Which of the copy's sockets for that slot it is, counted from 0.</summary>
        public int Position => (int)raw.position;
        /// <summary>What is in it, or none.</summary>
        public ItemHandle Item => raw.item;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Gives an owner a new copy of this level. With no rolls, its own stats are rolled too.</summary>
        public ItemHandle GiveItem(ItemId item, Entity owner, Num level, ReadOnlySpan<AffixCount> affixes = default, ReadOnlySpan<Num> rolls = default)
        {
            ItemHandle made;
            fixed (Num* firstRoll = rolls)
            fixed (AffixCount* firstCount = affixes)
                Check(modstack_world_give_item(Raw, item, owner, level, firstRoll, (nuint)rolls.Length, (RawAffixCount*)firstCount, (nuint)affixes.Length, &made));
            return made;
        }

        /// <summary>Sets a copy's level.</summary>
        public void UpgradeItem(ItemHandle item, Num level) => Check(modstack_world_upgrade_item(Raw, item, level));

        /// <summary>Adds an affix whatever its weight. With no rolls, they are drawn.</summary>
        public Status AddAffix(ItemHandle item, AffixId affix, ReadOnlySpan<Num> rolls = default)
        {
            fixed (Num* first = rolls) return Attempt(modstack_world_add_affix(Raw, item, affix, first, (nuint)rolls.Length));
        }

        /// <summary>Draws an affix from a pool by weight, and adds it.</summary>
        public Status AddRandomAffix(ItemHandle item, AffixPoolId pool, out AffixId affix)
        {
            AffixId drawn = default;
            var status = Attempt(modstack_world_add_random_affix(Raw, item, pool, &drawn));
            affix = drawn;
            return status;
        }

        /// <summary>Takes an affix off a copy that has it.</summary>
        public void RemoveAffix(ItemHandle item, AffixId affix) => Check(modstack_world_remove_affix(Raw, item, affix));

        /// <summary>Rolls a copy's stats and affixes anew. It keeps its level, its place and its socketed items.</summary>
        public Status RerollItem(ItemHandle item, ReadOnlySpan<AffixCount> affixes = default)
        {
            fixed (AffixCount* first = affixes)
                return Attempt(modstack_world_reroll_item(Raw, item, (RawAffixCount*)first, (nuint)affixes.Length));
        }

        /// <summary>Rolls the numbers of a copy's stats and of its affixes' anew.</summary>
        public Status RerollStats(ItemHandle item) => Attempt(modstack_world_reroll_stats(Raw, item));

        /// <summary>Puts an item into a host's socket at this position, or else into the first empty one or the first.</summary>
        public Status Socket(ItemHandle item, ItemHandle host, int? position = null) => Socket(item, host, out _, position);

        /// <summary>Puts an item into a socket, and gives the one that it replaced, or none.</summary>
        public Status Socket(ItemHandle item, ItemHandle host, out ItemHandle replaced, int? position = null)
        {
            ItemHandle previous = default;
            var status = Attempt(position is int at
                ? modstack_world_socket_at(Raw, item, host, checked((uint)at), &previous)
                : modstack_world_socket(Raw, item, host, &previous));
            replaced = previous;
            return status;
        }

        /// <summary>Fills the span with a copy's affixes, oldest first, and returns how many there are.</summary>
        public int GetItemAffixes(ItemHandle item, Span<AffixId> into)
        {
            nuint count;
            fixed (AffixId* first = into) Check(modstack_world_item_affixes(Raw, item, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Fills the span with the rolls of one of a copy's affixes, and returns how many there are.</summary>
        public int GetAffixRolls(ItemHandle item, AffixId affix, Span<Num> into)
        {
            nuint count;
            fixed (Num* first = into) Check(modstack_world_affix_rolls(Raw, item, affix, first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>Fills the span with a copy's sockets, empty or not, and returns how many there are.</summary>
        public int GetItemSockets(ItemHandle item, Span<ItemSocket> into)
        {
            nuint count;
            fixed (ItemSocket* first = into)
                Check(modstack_world_item_sockets(Raw, item, (RawItemSocket*)first, (nuint)into.Length, &count));
            return (int)count;
        }

        /// <summary>One copy with its affixes and socketed items as bytes, for a stash or another world.</summary>
        public byte[] ExportItem(ItemHandle item)
        {
            byte* bytes;
            nuint length;
            Check(modstack_world_export_item(Raw, item, &bytes, &length));
            return Interop.Take(bytes, length);
        }

        /// <summary>Gives an owner an exported copy, and a line for each thing that was left out.</summary>
        public ItemHandle ImportItem(ReadOnlySpan<byte> bytes, Entity owner, out string dropped, Misfits misfits = Misfits.Refuse)
        {
            ItemHandle item;
            byte* text;
            fixed (byte* first = bytes)
                Check(modstack_world_import_item(Raw, first, (nuint)bytes.Length, owner, (uint)misfits, &item, &text));
            dropped = Interop.Take(text);
            return item;
        }
    }
}
