using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>A call that modstack turned down.</summary>
    public sealed class ModstackException : Exception
    {
        internal ModstackException(Status status, string message) : base(message) => Status = status;

        /// <summary>The reason.</summary>
        public Status Status { get; }
    }

    /// <summary>Something that the native library holds until it is disposed of.</summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        void* pointer;

        private protected NativeObject() { }

        /// <summary>Frees what was not disposed of.</summary>
        ~NativeObject()
        {
            if (pointer != null) Free(pointer);
        }

        private protected void* Pointer
        {
            get => pointer != null ? pointer : throw new ObjectDisposedException(GetType().Name);
            set => pointer = value;
        }

        private protected abstract Status Free(void* pointer);

        /// <summary>Frees the native memory. Doing so again is no error.</summary>
        public void Dispose()
        {
            if (pointer == null) return;
            Interop.Check(Free(pointer));
            pointer = null;
            GC.SuppressFinalize(this);
        }

        // Every call ends here, which keeps the finalizer from running while the library works.
        private protected void Check(Status status)
        {
            Interop.Check(status);
            GC.KeepAlive(this);
        }

        // Online, whatever is refused may be the other side's doing, and so is no mistake of the caller's.
        private protected Status Tolerate(Status status)
        {
            Check(status >= Status.Stale ? Status.Ok : status);
            return status;
        }

        private protected int Copy(in RawPacket packet, Span<byte> buffer)
        {
            new ReadOnlySpan<byte>(packet.bytes, (int)packet.length).CopyTo(buffer);
            GC.KeepAlive(this);
            return (int)packet.length;
        }
    }

    internal static unsafe class Interop
    {
        static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        internal static void Check(Status status)
        {
            if (status == Status.Ok) return;
            var escaped = Callbacks.TakeEscaped(status);
            if (escaped != null) ExceptionDispatchInfo.Capture(escaped).Throw();
            throw new ModstackException(status, LastError);
        }

        internal static string LastError => Read(modstack_last_error());

        internal static ulong Microseconds(TimeSpan time) => (ulong)Math.Max(time.Ticks / 10, 0);

        internal static byte[] Utf8(string text)
        {
            if (text is null) throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds a null character.", nameof(text));
            return Strict.GetBytes(text + "\0");
        }

        internal static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        internal static string Take(byte* text)
        {
            try { return Read(text); }
            finally { modstack_string_free(text); }
        }

        internal static byte[] Take(byte* bytes, nuint length)
        {
            try { return new ReadOnlySpan<byte>(bytes, checked((int)length)).ToArray(); }
            finally { modstack_bytes_free(bytes, length); }
        }
    }

    /// <summary>Keeps arrays in place while the library reads them.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        readonly System.Collections.Generic.List<GCHandle> handles = new System.Collections.Generic.List<GCHandle>();

        internal T* Pin<T>(T[] array) where T : unmanaged
        {
            var handle = GCHandle.Alloc(array, GCHandleType.Pinned);
            handles.Add(handle);
            return (T*)handle.AddrOfPinnedObject();
        }

        public void Dispose() => handles.ForEach(handle => handle.Free());
    }
}
