using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>Returns the magnitude with which a write goes ahead, or null to veto it. It cannot use a world.</summary>
    public delegate Num? BeforeHook(AttributeWrite write);

    /// <summary>Runs after a write, and may write to the same entity. It cannot use a world.</summary>
    public delegate void AfterHook(AttributeWrite write, AfterWrite after);

    /// <summary>One operation that an effect executes on an attribute.</summary>
    public readonly struct AttributeWrite
    {
        // The library writes it in place, so its members' order is the ABI's.

        /// <summary>The entity written to.</summary>
        public Entity Entity { get; }
        /// <summary>The attribute written to.</summary>
        public AttributeId Attribute { get; }
        /// <summary>Its magnitude, scaled by stacks. A hook that runs afterwards sees it as adjusted.</summary>
        public Num Magnitude { get; }
        /// <summary>The base or amount before the write; 0 for a meta attribute.</summary>
        public Num Before { get; }
        /// <summary>The effect that is executing.</summary>
        public EffectId Effect { get; }
        /// <summary>Its source, or none.</summary>
        public Entity Source { get; }
        /// <summary>Its application's context.</summary>
        public ulong Context { get; }
        /// <summary>The operation.</summary>
        public Op Op { get; }
    }

    /// <summary>The written entity, as an <see cref="AfterHook"/> sees it.</summary>
    public readonly unsafe ref struct AfterWrite
    {
        readonly RawAfterWrite* raw;

        internal AfterWrite(RawAfterWrite* raw, Num result)
        {
            this.raw = raw;
            Result = result;
        }

        /// <summary>The base or amount after the write, or what absorbs let through a meta attribute.</summary>
        public Num Result { get; }

        /// <summary>The value of any of the entity's attributes.</summary>
        public Num Value(AttributeId attribute)
        {
            Num value;
            Interop.Check(modstack_after_value(raw, attribute, &value));
            return value;
        }

        /// <summary>Executes an operation on one of them once the hooks have returned. It calls no hooks.</summary>
        public void Write(AttributeId attribute, Op op, Num magnitude) =>
            Interop.Check(modstack_after_write(raw, attribute, (uint)op, magnitude));
    }
}
