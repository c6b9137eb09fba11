using System;
using System.Globalization;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>
    /// An exact decimal with six places, whose arithmetic is the engine's own. Integers and decimals such as
    /// <c>0.5m</c> convert by themselves; floats need a cast.
    /// </summary>
    public readonly struct Num : IEquatable<Num>, IComparable<Num>, IFormattable
    {
        const long Scale = 1_000_000;

        Num(long millionths) => Millionths = millionths;

        /// <summary>The number, times 1,000,000.</summary>
        public long Millionths { get; }

        /// <summary>The number that is this many millionths.</summary>
        public static Num FromMillionths(long millionths) => new Num(millionths);

        /// <summary>A whole number.</summary>
        public static implicit operator Num(int whole) => new Num(whole * Scale);
        /// <summary>A decimal rounded to six places. One that is out of range throws.</summary>
        public static implicit operator Num(decimal value) =>
            new Num((long)Math.Round(value * Scale, MidpointRounding.AwayFromZero));
        /// <summary>A float rounded to six places, saturating. NaN gives 0.</summary>
        public static explicit operator Num(double value) => modstack_num_from_double(value);
        /// <summary>The same number, exactly.</summary>
        public static explicit operator decimal(Num number) => (decimal)number.Millionths / Scale;
        /// <summary>The number as a float, for display.</summary>
        public static explicit operator double(Num number) => (double)number.Millionths / Scale;
        /// <summary>The number as a float, for display.</summary>
        public static explicit operator float(Num number) => (float)(double)number;
        /// <summary>The whole part.</summary>
        public static explicit operator long(Num number) => number.Millionths / Scale;

        /// <summary>The sum, saturating.</summary>
        public static Num operator +(Num a, Num b) => modstack_num_add(a, b);
        /// <summary>The difference, saturating.</summary>
        public static Num operator -(Num a, Num b) => modstack_num_sub(a, b);
        /// <summary>The product, rounded half away from zero.</summary>
        public static Num operator *(Num a, Num b) => modstack_num_mul(a, b);
        /// <summary>The quotient, rounded half away from zero. Dividing by zero gives 0.</summary>
        public static Num operator /(Num a, Num b) => modstack_num_div(a, b);
        /// <summary>The opposite.</summary>
        public static Num operator -(Num number) => default(Num) - number;

        /// <summary>Whether they are equal.</summary>
        public static bool operator ==(Num a, Num b) => a.Millionths == b.Millionths;
        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Num a, Num b) => a.Millionths != b.Millionths;
        /// <summary>Whether the first is less.</summary>
        public static bool operator <(Num a, Num b) => a.Millionths < b.Millionths;
        /// <summary>Whether the first is greater.</summary>
        public static bool operator >(Num a, Num b) => a.Millionths > b.Millionths;
        /// <summary>Whether the first is not greater.</summary>
        public static bool operator <=(Num a, Num b) => a.Millionths <= b.Millionths;
        /// <summary>Whether the first is not less.</summary>
        public static bool operator >=(Num a, Num b) => a.Millionths >= b.Millionths;

        /// <inheritdoc/>
        public int CompareTo(Num other) => Millionths.CompareTo(other.Millionths);
        /// <inheritdoc/>
        public bool Equals(Num other) => this == other;
        /// <inheritdoc/>
        public override bool Equals(object other) => other is Num number && this == number;
        /// <inheritdoc/>
        public override int GetHashCode() => Millionths.GetHashCode();
        /// <summary>The number as content writes it, whatever the culture.</summary>
        public override string ToString() => ToString(null, CultureInfo.InvariantCulture);
        /// <inheritdoc/>
        public string ToString(string format, IFormatProvider provider) =>
            ((decimal)this).ToString(format ?? "0.######", provider);
    }
}
