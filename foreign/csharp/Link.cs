using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Foretick
{
    // The other end of all this is Go's foreign/internal/session.
    enum Operation { Open, Close, Again, Names, Bind, Update, Input, Send, Call, Explain, Follow, Roam, Skip }

    /// <summary>A reply's bytes, kept as numbers since most replies are.</summary>
    sealed class Reply
    {
        public double[] Data = new double[512];
        public int Size;

        public int Count => Size / sizeof(double);

        public void Reserve(int size)
        {
            if (size > Data.Length * sizeof(double)) Data = new double[size / sizeof(double) * 2];
        }

        public byte[] ToBytes()
        {
            var bytes = new byte[Size];
            Buffer.BlockCopy(Data, 0, bytes, 0, Size);
            return bytes;
        }

        public string ToText() => Encoding.UTF8.GetString(ToBytes());
    }

    /// <summary>Takes a request to the Go client, and gets its reply.</summary>
    interface ILink : IDisposable
    {
        ErrorCode Exchange(Writer request, Reply reply);
    }

    sealed class LibraryLink : ILink
    {
        [DllImport("foretick_client", CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern ErrorCode foretick_exchange([In] double[] request, UIntPtr count, [Out] double[] reply, UIntPtr capacity, out UIntPtr size);

        public ErrorCode Exchange(Writer request, Reply reply)
        {
            ErrorCode code = Call(request.Data, request.Count, reply);
            if (code != ErrorCode.ShortBuffer) return code;
            reply.Reserve(reply.Size);
            request.Data[0] = (int)Operation.Again; // the handle comes next
            return Call(request.Data, 2, reply);
        }

        static ErrorCode Call(double[] request, int count, Reply reply)
        {
            try
            {
                ErrorCode code = foretick_exchange(request, (UIntPtr)count, reply.Data, (UIntPtr)(reply.Data.Length * sizeof(double)), out UIntPtr size);
                reply.Size = (int)size;
                return code;
            }
            catch (Exception e) when (e is TypeLoadException || e is BadImageFormatException)
            {
                throw new ForetickException(ErrorCode.Gone, "cannot load the library foretick_client: " + e.Message, e);
            }
        }

        // A Go library cannot be unloaded.
        public void Dispose() { }
    }

    sealed class ChildLink : ILink
    {
        const int HeaderSize = 8, ReplyMark = 0x46540000;

        readonly Process child;
        readonly Stream requests, replies;
        readonly int[] header = new int[2];
        readonly long[] count = new long[1];
        byte[] bytes = new byte[4096];
        bool disposed;

        public ChildLink(string path)
        {
            try
            {
                child = Process.Start(new ProcessStartInfo(path)
                {
                    UseShellExecute = false,
                    CreateNoWindow = true,
                    RedirectStandardInput = true,
                    RedirectStandardOutput = true,
                    StandardInputEncoding = new UTF8Encoding(false), // Mono would send a byte order mark
                });
            }
            catch (Win32Exception e)
            {
                throw new ForetickException(ErrorCode.Gone, "cannot start " + path + ": " + e.Message, e);
            }
            requests = child.StandardInput.BaseStream;
            replies = child.StandardOutput.BaseStream;
        }

        public ErrorCode Exchange(Writer request, Reply reply)
        {
            try
            {
                Send(request);
                Receive(header, HeaderSize);
                if (header[0] < ReplyMark || header[0] > ReplyMark + (int)ErrorCode.Fault || header[1] < 0) throw new IOException("its answer makes no sense");
                reply.Reserve(reply.Size = header[1]);
                Receive(reply.Data, reply.Size);
                return (ErrorCode)(header[0] - ReplyMark);
            }
            catch (Exception e) when (e is IOException || e is ObjectDisposedException)
            {
                Dispose();
                throw new ForetickException(ErrorCode.Gone, "the child process has ended, or is not a game's client", e);
            }
        }

        void Send(Writer request)
        {
            int size = request.Count * sizeof(double);
            Reserve(HeaderSize + size);
            count[0] = request.Count;
            Buffer.BlockCopy(count, 0, bytes, 0, HeaderSize);
            Buffer.BlockCopy(request.Data, 0, bytes, HeaderSize, size);
            requests.Write(bytes, 0, HeaderSize + size);
            requests.Flush();
        }

        void Receive(Array into, int size)
        {
            Reserve(size);
            for (int done = 0; done < size;)
            {
                int n = replies.Read(bytes, done, size - done);
                if (n == 0) throw new EndOfStreamException();
                done += n;
            }
            Buffer.BlockCopy(bytes, 0, into, 0, size);
        }

        void Reserve(int size)
        {
            if (size > bytes.Length) bytes = new byte[2 * size];
        }

        // The child ends when its input does.
        public void Dispose()
        {
            if (disposed) return;
            disposed = true;
            try { requests.Dispose(); }
            catch (IOException) { } // it has ended already, with a request unsent
            replies.Dispose();
            child.Dispose();
        }
    }
}
