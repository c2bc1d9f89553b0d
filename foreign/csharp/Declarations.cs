using System;
using System.Collections.Generic;

namespace Foretick
{
    /// <summary>An entity as it should be drawn. It is the same object for as long as it is in view.</summary>
    public sealed class Entity<T> where T : IValue, new()
    {
        internal int Seen;

        public long Id { get; internal set; }

        /// <summary>A player, or 0 for the server.</summary>
        public int Owner { get; internal set; }

        public int Driver { get; internal set; }

        /// <summary>0 if it is in none.</summary>
        public int Team { get; internal set; }

        public Pose Pose { get; internal set; }

        /// <summary>Blended and smoothed. Each update reads into the same object.</summary>
        public T State { get; } = new T();

        /// <summary>The engine's own, such as the node that draws it.</summary>
        public object Tag { get; set; }
    }

    interface IKind
    {
        IKind InKillCam { get; }

        void Read(Reader r, int frame);

        /// <summary>Has every id that is read from now on name a new entity.</summary>
        void Forget();

        /// <summary>Announces who has come and gone, once a frame has been read.</summary>
        void Settle(int frame);
    }

    /// <summary>The entities of one kind that are in view.</summary>
    public sealed class Kind<T> : IKind where T : IValue, new()
    {
        readonly Dictionary<long, Entity<T>> byId = new Dictionary<long, Entity<T>>();
        readonly Queue<Entity<T>> come = new Queue<Entity<T>>(), gone = new Queue<Entity<T>>();

        Kind<T> inKillCam;

        internal Kind() { }

        /// <summary>Those that the kill cam shows. They are other objects, with the same ids.</summary>
        public Kind<T> InKillCam => inKillCam = inKillCam ?? new Kind<T>();

        IKind IKind.InKillCam => InKillCam;

        /// <summary>Raised in <see cref="Client.Update"/>. On arriving in another world, all go and others appear.</summary>
        public event Action<Entity<T>> Appeared, Gone;

        /// <summary>In the order in which they appeared. It is not to be changed.</summary>
        public Items<Entity<T>> Entities { get; } = new Items<Entity<T>>(0, null);

        /// <summary>Returns the entity with an id, or null.</summary>
        public Entity<T> Find(long id) => byId.TryGetValue(id, out Entity<T> entity) ? entity : null;

        /// <summary>Returns the first entity that a player owns, or null.</summary>
        public Entity<T> OwnedBy(int player)
        {
            foreach (Entity<T> entity in Entities)
            {
                if (entity.Owner == player && player != 0) return entity;
            }
            return null;
        }

        void IKind.Read(Reader r, int frame)
        {
            long id = r.Int();
            if (!byId.TryGetValue(id, out Entity<T> entity))
            {
                byId[id] = entity = new Entity<T> { Id = id };
                Entities.Add(entity);
                come.Enqueue(entity);
            }
            entity.Seen = frame;
            entity.Owner = (int)r.Int();
            entity.Driver = (int)r.Int();
            entity.Team = (int)r.Int();
            r.Float(); // the policy
            entity.Pose = new Pose { Position = r.Vec3(), Rotation = r.Quat() };
            r.Count();
            entity.State.Read(r);
        }

        void IKind.Forget() => byId.Clear();

        void IKind.Settle(int frame)
        {
            int kept = 0;
            for (int i = 0; i < Entities.Count; i++)
            {
                Entity<T> entity = Entities[i];
                Entities[i] = null;
                if (entity.Seen == frame)
                {
                    Entities[kept++] = entity;
                    continue;
                }
                if (Find(entity.Id) == entity) byId.Remove(entity.Id);
                gone.Enqueue(entity);
            }
            Entities.Resize(kept);
            Announce(gone, Gone);
            Announce(come, Appeared);
            ((IKind)inKillCam)?.Settle(frame);
        }

        static void Announce(Queue<Entity<T>> queue, Action<Entity<T>> listeners)
        {
            while (queue.Count > 0)
            {
                Entity<T> entity = queue.Dequeue();
                listeners?.Invoke(entity);
            }
        }
    }

    /// <summary>The input of one kind.</summary>
    public sealed class Input<T> where T : IValue
    {
        readonly Client client;
        readonly int kind;

        internal Input(Client client, int kind) { this.client = client; this.kind = kind; }

        /// <summary>Sets it for one entity, or for all that the player drives. Call it on every frame.</summary>
        public void Set(T input, long entity = 0)
        {
            Writer w = client.Begin(Operation.Input);
            w.Int(kind);
            w.Int(entity);
            w.Value(input);
            client.Ask();
        }
    }

    /// <summary>An event. Its value is read into again for the next, so copy what is to be kept.</summary>
    public struct Notice<T>
    {
        public T Value;

        /// <summary>The entity that it was raised on, or 0.</summary>
        public long Entity;

        public uint Tick;

        /// <summary>The server has yet to agree. It is later confirmed or cancelled, with the same serial.</summary>
        public bool Predicted;

        public uint Serial;

        /// <summary>Roughly where the entity was, if it is overheard.</summary>
        public Vec3 Place;
    }

    interface IListener
    {
        void Hear(Reader r);
    }

    interface IEvent : IListener
    {
        void HearInKillCam(Reader r);
    }

    /// <summary>One type of event.</summary>
    public sealed class GameEvent<T> : IEvent where T : IValue, new()
    {
        enum Stage { Verified, Predicted, Confirmed, Cancelled, Overheard }

        readonly T value = new T();

        internal GameEvent() { }

        public event Action<Notice<T>> Raised, Confirmed, Cancelled;

        /// <summary>Raised when a kill cam reaches one.</summary>
        public event Action<Notice<T>> InKillCam;

        /// <summary>An event within earshot, of an entity that this client is not sent.</summary>
        public event Action<Notice<T>> Overheard;

        void IListener.Hear(Reader r)
        {
            var stage = (Stage)r.Int();
            Notice<T> notice = Read(r, stage);
            (stage == Stage.Overheard ? Overheard : stage == Stage.Confirmed ? Confirmed : stage == Stage.Cancelled ? Cancelled : Raised)?.Invoke(notice);
        }

        void IEvent.HearInKillCam(Reader r) => InKillCam?.Invoke(Read(r, (Stage)r.Int()));

        Notice<T> Read(Reader r, Stage stage)
        {
            var notice = new Notice<T> { Value = value, Predicted = stage == Stage.Predicted, Entity = r.Int(), Tick = (uint)r.Int(), Serial = (uint)r.Int() };
            if (stage == Stage.Overheard) notice.Place = r.Vec3();
            value.Read(r);
            return notice;
        }
    }

    /// <summary>One type of message, which is reliable and travels either way.</summary>
    public sealed class Message<T> : IListener where T : IValue, new()
    {
        readonly Client client;
        readonly int index;

        internal Message(Client client, int index) { this.client = client; this.index = index; }

        /// <summary>Each message is a new object, and may be kept.</summary>
        public event Action<T> Received;

        public void Send(T message)
        {
            Writer w = client.Begin(Operation.Send);
            w.Int(index);
            w.Value(message);
            client.Ask();
        }

        void IListener.Hear(Reader r)
        {
            var message = new T();
            message.Read(r);
            Received?.Invoke(message);
        }
    }
}
