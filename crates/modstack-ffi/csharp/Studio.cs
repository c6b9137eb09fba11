using System;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>The studio's page on a running game. It needs a library built with the feature <c>studio</c>.</summary>
    public sealed unsafe class Studio : NativeObject
    {
        /// <summary>Listens on this port of 127.0.0.1, or with 0 on any that is free.</summary>
        public Studio(ushort port = 4870, bool allowsCommands = false)
        {
            RawStudio* raw;
            Check(modstack_studio_attach(port, allowsCommands, &raw, &port));
            Pointer = raw;
            Port = port;
        }

        /// <summary>The port that it listens on.</summary>
        public ushort Port { get; }

        /// <summary>Answers the page. Call it once in each frame; it never waits.</summary>
        public void Answer(World world)
        {
            Check(modstack_studio_answer((RawStudio*)Pointer, world.Raw));
            GC.KeepAlive(world);
        }

        private protected override Status Free(void* pointer) => modstack_studio_free((RawStudio*)pointer);
    }
}
