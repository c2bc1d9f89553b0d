using System;
using System.Collections.Generic;

namespace Foretick
{
    public enum Status { Connecting, Playing, Reconnecting, Ended }

    /// <summary>Why a connection ended. The message may come from the server, so show it only as text.</summary>
    public sealed class Disconnect
    {
        public string Reason { get; internal set; }

        public string Message { get; internal set; }
    }

    public enum TravelStage { Started, Arrived, Failed }

    /// <summary>News of a move to another world.</summary>
    public sealed class Travel
    {
        public TravelStage Stage { get; internal set; }

        public string World { get; internal set; }

        /// <summary>Why it failed.</summary>
        public string Reason { get; internal set; }
    }

    /// <summary>Why a prediction was corrected.</summary>
    public sealed class Explanation
    {
        public uint Tick { get; internal set; }

        public long Entity { get; internal set; }

        public double Distance { get; internal set; }

        /// <summary>The player owns or drives the entity.</summary>
        public bool Own { get; internal set; }

        public string Kind { get; internal set; }

        /// <summary>"input", "world" or "rules".</summary>
        public string Cause { get; internal set; }

        /// <summary>Each is as in "Position 1 -> 2", with the predicted value first.</summary>
        public IReadOnlyList<string> Fields { get; internal set; }
    }

    // This part reads the report of an update, whose layout is that of Go's internal/bridge/report.go.
    public sealed partial class Client
    {
        // Those before Spectating that are missing here are for a page.
        enum Tag { Ended, Roster, Event, Message, Explanation, Entity, Whereabouts, Travel, Spectating = 13, KillCam, KillCamEntity, KillCamEvent }

        // The value of Go's client.Status from which the player is in the game.
        const int Synchronised = 3;

        // A listener may call the client, so the report has a buffer of its own.
        readonly Reply report = new Reply();
        readonly Reader r = new Reader();
        readonly Dictionary<string, int> figureIndex = new Dictionary<string, int>();
        IKind[] kinds;
        IListener[] events, messages;
        double[] figures;
        int frame;
        int unheard; // where in the report the news that has yet to be heard starts
        bool updating;

        public event Action<Travel> Travelled;

        public event Action<Explanation> Explained;

        public Status Status { get; private set; }

        /// <summary>Why the client has ended or is reconnecting, or else null.</summary>
        public Disconnect Trouble { get; private set; }

        /// <summary>This player's id, or 0 until it has been admitted.</summary>
        public int Player { get; private set; }

        /// <summary>The players' names by their ids. Show them only as text.</summary>
        public IReadOnlyDictionary<int, string> Players { get; private set; } = new Dictionary<int, string>();

        /// <summary>The players' teams by their ids. 0 is none.</summary>
        public IReadOnlyDictionary<int, int> Teams { get; private set; } = new Dictionary<int, int>();

        public string World { get; private set; } = "";

        /// <summary>The bytes of the assets that are being fetched. Both are 0 if none are.</summary>
        public long Loaded { get; private set; }

        public long Total { get; private set; }

        /// <summary>Returns a figure of the last update, such as "rtt", "ticks" or "corrections".</summary>
        public double Figure(string name)
        {
            if (!figureIndex.TryGetValue(name, out int index)) throw new ForetickException(ErrorCode.Mismatch, "there is no figure " + name);
            return figures[index];
        }

        /// <summary>
        /// Runs the client, brings the entities up to date, and then raises the events. Call it on every frame.
        /// If no call comes for 100 ms, the client runs by itself and keeps the events.
        /// </summary>
        public void Update()
        {
            Begin(Operation.Update);
            if (updating) throw new InvalidOperationException("a listener cannot call Update");
            updating = true;
            try
            {
                ReadNews(); // what is left if a listener threw
                ReadView(Ask(report, r));
                ReadNews();
            }
            finally
            {
                updating = false;
            }
        }

        void LearnNames(Reader names)
        {
            kinds = new IKind[SkipNames(names)];
            events = new IListener[SkipNames(names)];
            messages = new IListener[SkipNames(names)];
            figures = new double[names.Count()];
            for (int i = 0; i < figures.Length; i++) figureIndex[names.Text(null)] = i;
        }

        static int SkipNames(Reader names)
        {
            int count = names.Count();
            for (int i = 0; i < count; i++) names.SkipBlock();
            return count;
        }

        void ReadView(Reader view)
        {
            frame++;
            Status = view.Int() >= Synchronised ? Status.Playing : Status.Connecting;
            Player = (int)view.Int();
            Loaded = view.Int();
            Total = view.Int();
            for (int i = 0; i < figures.Length; i++) figures[i] = view.Float();
            unheard = view.At;
            Spectating = null;
            KillCam = null;
            while (view.At < view.End)
            {
                var tag = (Tag)view.Int();
                int end = view.Count() + view.At;
                if (tag == Tag.Entity) kinds[view.Int()]?.Read(view, frame);
                else if (tag == Tag.KillCamEntity) kinds[view.Int()]?.InKillCam.Read(view, frame);
                else if (tag == Tag.KillCam) ReadKillCam();
                else if (tag == Tag.Spectating) ReadSpectating();
                else if (tag == Tag.Roster) ReadRoster();
                else if (tag == Tag.Whereabouts) ReadWhereabouts();
                else if (tag == Tag.Ended) ReadTrouble(Status.Ended);
                view.At = end;
            }
            if (Trouble != null && Status != Status.Ended) Status = Status.Reconnecting;
            foreach (IKind kind in kinds) kind?.Settle(frame);
        }

        void ReadRoster()
        {
            var players = new Dictionary<int, string>();
            var teams = new Dictionary<int, int>();
            for (int left = r.Count(); left > 0; left--)
            {
                int id = (int)r.Int();
                teams[id] = (int)r.Int();
                players[id] = r.Text(null);
            }
            Players = players;
            Teams = teams;
        }

        void ReadWhereabouts()
        {
            r.Float(); // the connection
            string last = World;
            World = r.Text(last);
            r.SkipBlock(); // why a page fell back to WebSocket
            Trouble = null;
            if (r.Bool()) ReadTrouble(Status.Reconnecting);
            if (World != last) foreach (IKind kind in kinds) kind?.Forget(); // ids are used again in another world
        }

        void ReadTrouble(Status status)
        {
            Status = status;
            string reason = r.Text(Trouble?.Reason), message = r.Text(Trouble?.Message);
            if (reason != Trouble?.Reason || message != Trouble?.Message) Trouble = new Disconnect { Reason = reason, Message = message };
        }

        void ReadNews()
        {
            while (unheard < r.End)
            {
                r.At = unheard;
                var tag = (Tag)r.Int();
                unheard = r.Count() + r.At;
                if (tag == Tag.Event) events[r.Int()]?.Hear(r);
                else if (tag == Tag.KillCamEvent) ((IEvent)events[r.Int()])?.HearInKillCam(r);
                else if (tag == Tag.Message) messages[r.Int()]?.Hear(r);
                else if (tag == Tag.Travel) Travelled?.Invoke(ReadTravel());
                else if (tag == Tag.Explanation) Explained?.Invoke(ReadExplanation());
            }
        }

        Travel ReadTravel() => new Travel
        {
            Stage = Enum.Parse<TravelStage>(r.Text(null), true),
            World = r.Text(null),
            Reason = r.Text(null),
        };

        Explanation ReadExplanation()
        {
            var e = new Explanation { Tick = (uint)r.Int(), Entity = r.Int(), Distance = r.Float(), Own = r.Bool(), Kind = r.Text(null), Cause = r.Text(null) };
            var fields = new string[r.Count()];
            for (int i = 0; i < fields.Length; i++) fields[i] = r.Text(null) + " " + r.Text(null) + " -> " + r.Text(null);
            e.Fields = fields;
            return e;
        }
    }
}
