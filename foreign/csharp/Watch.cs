namespace Foretick
{
    /// <summary>The recent past as another player saw it. Its entities are in <see cref="Kind{T}.InKillCam"/>.</summary>
    public struct KillCam
    {
        /// <summary>The player whose view it is.</summary>
        public int Following;

        /// <summary>The entity that the player saw from.</summary>
        public long Viewpoint;

        /// <summary>The tick on which the rules asked for it.</summary>
        public uint Moment;

        /// <summary>It stands still on that tick.</summary>
        public bool Holding;

        /// <summary>From 0 to 1.</summary>
        public double Progress;
    }

    /// <summary>What a spectator is shown.</summary>
    public struct Spectating
    {
        /// <summary>The player whose view it is, or 0 for a free camera.</summary>
        public int Following;

        /// <summary>The entity that the player sees from.</summary>
        public long Viewpoint;

        /// <summary>The seconds by which the server holds the match back.</summary>
        public double Delay;

        /// <summary>The game allows <see cref="Client.Roam"/>.</summary>
        public bool FreeCamera;
    }

    // This part is for spectators and kill cams.
    public sealed partial class Client
    {
        /// <summary>Null unless the client is a spectator that the server has admitted.</summary>
        public Spectating? Spectating { get; private set; }

        /// <summary>Null unless one is playing.</summary>
        public KillCam? KillCam { get; private set; }

        /// <summary>Has a spectator see what a player sees, or with 0 what any does.</summary>
        public void Follow(int player)
        {
            Begin(Operation.Follow).Int(player);
            Ask();
        }

        /// <summary>Gives a spectator a free camera at a place. Call it whenever the camera has moved.</summary>
        public void Roam(Vec3 eye)
        {
            Begin(Operation.Roam).Vec3(eye);
            Ask();
        }

        public void SkipKillCam()
        {
            Begin(Operation.Skip);
            Ask();
        }

        void ReadSpectating() => Spectating = new Spectating { Following = (int)r.Int(), Viewpoint = r.Int(), Delay = r.Float(), FreeCamera = r.Bool() };

        void ReadKillCam() => KillCam = new KillCam { Following = (int)r.Int(), Viewpoint = r.Int(), Moment = (uint)r.Int(), Holding = r.Bool(), Progress = r.Float() };
    }
}
