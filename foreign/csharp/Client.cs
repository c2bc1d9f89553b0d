using System;

namespace Foretick
{
    /// <summary>Says where and how to join. Only the server is required.</summary>
    public sealed class Options
    {
        /// <summary>The URL that the server prints.</summary>
        public string Server { get; set; }

        /// <summary>The path of the game's client as a program. Without it, the library foretick_client is loaded.</summary>
        public string ChildProcess { get; set; }

        public string World { get; set; }

        public string Name { get; set; }

        public string Token { get; set; }

        /// <summary>What the player wants, such as a class.</summary>
        public string Payload { get; set; }

        /// <summary>The secret by which a server that keeps characters knows a guest.</summary>
        public string Guest { get; set; }

        /// <summary>Those to try, in order. The default is "udp websocket".</summary>
        public string Transports { get; set; }

        /// <summary>Asks to watch, and not to play.</summary>
        public bool Spectate { get; set; }
    }

    /// <summary>
    /// A player's connection to a game. It resumes and travels by itself. It belongs to the thread that made it,
    /// except that any may dispose of it, and it raises its events only in <see cref="Update"/>.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        const int Version = 1;

        enum Group { State, Input, Event, Message }

        enum Form { Nothing, Numbers, Bytes, Text }

        readonly int thread = Environment.CurrentManagedThreadId;
        readonly ILink link;
        readonly long handle;
        readonly Writer request = new Writer();
        readonly Reply reply = new Reply();
        readonly Reader answer = new Reader();
        readonly object gate = new object();
        bool disposed;

        /// <summary>Starts to connect, and does not wait.</summary>
        public Client(Options options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            link = options.ChildProcess == null ? (ILink)new LibraryLink() : new ChildLink(options.ChildProcess);
            try
            {
                Begin(Operation.Open).Int(Version);
                foreach (string text in new[] { options.Server, options.World, options.Name, options.Token, options.Payload, options.Guest, options.Transports })
                {
                    request.Text(text);
                }
                request.Bool(options.Spectate);
                handle = Ask().Int();
                Begin(Operation.Names);
                LearnNames(Ask());
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Returns the entities of a kind. Here and below, a name or a type that is not the game's is refused.</summary>
        public Kind<T> Kind<T>(string name) where T : IValue, new()
        {
            int index = Bind<T>(Group.State, name);
            return (Kind<T>)(kinds[index] = kinds[index] ?? new Kind<T>());
        }

        public Input<T> Input<T>(string kind) where T : IValue, new() => new Input<T>(this, Bind<T>(Group.Input, kind));

        public GameEvent<T> Event<T>(string name) where T : IValue, new()
        {
            int index = Bind<T>(Group.Event, name);
            return (GameEvent<T>)(events[index] = events[index] ?? new GameEvent<T>());
        }

        public Message<T> Message<T>(string name) where T : IValue, new()
        {
            int index = Bind<T>(Group.Message, name);
            return (Message<T>)(messages[index] = messages[index] ?? new Message<T>(this, index));
        }

        int Bind<T>(Group group, string name) where T : IValue, new()
        {
            Begin(Operation.Bind).Int((int)group);
            request.Text(name);
            request.Text(new T().Layout);
            return (int)Ask().Int();
        }

        /// <summary>Says whether <see cref="Explained"/> is raised.</summary>
        public void Explain(bool on)
        {
            Begin(Operation.Explain).Bool(on);
            Ask();
        }

        /// <summary>Runs one of the game's own Go functions. The argument is null, a string, a byte[] or a double[].</summary>
        public double[] CallForNumbers(string name, object argument = null)
        {
            Call(name, argument, Form.Numbers);
            var numbers = new double[reply.Count];
            Array.Copy(reply.Data, numbers, numbers.Length);
            return numbers;
        }

        public byte[] CallForBytes(string name, object argument = null) => Call(name, argument, Form.Bytes).ToBytes();

        public string CallForText(string name, object argument = null) => Call(name, argument, Form.Text).ToText();

        Reply Call(string name, object argument, Form result)
        {
            Form form = argument is double[] ? Form.Numbers : argument is byte[] ? Form.Bytes : argument is string ? Form.Text : Form.Nothing;
            if (form == Form.Nothing && argument != null) throw new ArgumentException("it must be a string, a byte[] or a double[]", nameof(argument));
            Begin(Operation.Call).Text(name);
            request.Int((int)form);
            request.Int((int)result);
            if (argument is string text) request.Text(text);
            if (argument is double[] numbers) Array.ForEach(numbers, request.Float);
            if (argument is byte[] bytes)
            {
                request.Int(bytes.Length);
                foreach (byte b in bytes) request.Int(b);
            }
            Ask();
            return reply;
        }

        /// <summary>Leaves the game. A client that is never disposed of stays in it until the process ends.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                if (disposed) return;
                disposed = true;
                var last = new Writer();
                last.Int((int)Operation.Close);
                last.Int(handle);
                try { link.Exchange(last, new Reply()); }
                catch (ForetickException) { } // a child that has died has nothing to leave
                link.Dispose();
            }
        }

        internal Writer Begin(Operation operation)
        {
            if (thread != Environment.CurrentManagedThreadId) throw new ForetickException(ErrorCode.WrongThread, "a client is used only by the thread that made it");
            request.Count = 0;
            request.Int((int)operation);
            request.Int(handle);
            return request;
        }

        internal Reader Ask() => Ask(reply, answer);

        Reader Ask(Reply into, Reader reader)
        {
            lock (gate)
            {
                if (disposed) throw new ObjectDisposedException(nameof(Client));
                ErrorCode code = link.Exchange(request, into);
                if (code != ErrorCode.None) throw new ForetickException(code, into.ToText());
            }
            reader.Start(into.Data, into.Count);
            return reader;
        }
    }
}
