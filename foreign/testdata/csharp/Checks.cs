// Plays the fixture through the C# package: Checks MODE SERVER [CHILD]. Mode is "play", "cost", "rounds=N" or "churn=SECONDS".
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using Fixture;
using Foretick;

sealed class Checks : IDisposable
{
    static Options options;
    readonly Client client = new Client(options);
    readonly Kind<Runner> runners;
    readonly Input<Input> keys;
    readonly Input input = new Input();

    Checks()
    {
        runners = client.Kind<Runner>("runner");
        keys = client.Input<Input>("runner");
    }

    public void Dispose() => client.Dispose();

    static void Main(string[] args)
    {
        options = new Options { Server = args[1], Name = "Zoë", ChildProcess = args.Length > 2 ? args[2] : null };
        string[] mode = args[0].Split('=');
        using (var c = new Checks())
        {
            if (mode[0] == "play") c.Play();
            if (mode[0] == "cost") c.Cost();
            if (mode[0] == "rounds") c.Rounds(int.Parse(mode[1]));
            if (mode[0] == "churn") c.Churn(int.Parse(mode[1]));
        }
    }

    static void Want(bool condition, [CallerLineNumber] int line = 0)
    {
        if (!condition) throw new InvalidOperationException("the check on line " + line + " failed");
    }

    static void Fails(Action action, ErrorCode code, string words, [CallerLineNumber] int line = 0)
    {
        try { action(); }
        catch (ForetickException e) when (e.Code == code && e.Message.Contains(words)) { return; }
        Want(false, line);
    }

    void Frame()
    {
        keys.Set(input);
        client.Update();
        input.Bluff = false;
    }

    void Until(Func<bool> done, [CallerLineNumber] int line = 0)
    {
        for (var waited = Stopwatch.StartNew(); !done(); Thread.Sleep(2))
        {
            if (client.Status == Status.Ended) throw new InvalidOperationException(client.Trouble.Message);
            Want(waited.Elapsed.TotalSeconds < 60, line);
            Frame();
        }
    }

    void Join() => Until(() => client.Status == Status.Playing && runners.Entities.Count > 100 && runners.OwnedBy(client.Player) != null);

    void Play()
    {
        var present = new HashSet<Entity<Runner>>();
        runners.Appeared += e => Want(present.Add(e));
        runners.Gone += e => Want(present.Remove(e));
        client.Explain(true);
        Join();
        Entity<Runner> own = runners.OwnedBy(client.Player);
        input.Move = 1;
        Until(() => own.State.Position.X > 0.2);
        Want(own.Pose.LeftHanded().Position.X < -0.1 && own.Pose.Rotation.W == 1 && client.Players[client.Player] == "Zoë");
        Want(own.Team == 3 && client.Teams[client.Player] == 3);

        int visitor;
        using (var other = new Checks())
        {
            other.Join();
            visitor = other.client.Player;
            Until(() => runners.OwnedBy(visitor) != null);
        }
        Until(() => runners.OwnedBy(visitor) == null && !client.Players.ContainsKey(visitor));
        Want(present.SetEquals(runners.Entities));

        uint predicted = 0, cancelled = uint.MaxValue;
        client.Event<Shout>("shout").Raised += e => { Want(e.Predicted && e.Value.Bluff && e.Entity == own.Id); predicted = e.Serial; };
        client.Event<Shout>("shout").Cancelled += e => cancelled = e.Serial;
        input.Bluff = true;
        Until(() => cancelled == predicted);

        SendEverything();
        MakeNoGarbage();
        SeeAgain(own);
        Spectate();
        Misuse();
    }

    void SeeAgain(Entity<Runner> own)
    {
        client.Message<Parcel>("parcel").Send(new Parcel { Text = "again" });
        Until(() => client.KillCam?.Holding == true);
        Want(client.KillCam?.Viewpoint == own.Id && runners.InKillCam.Find(own.Id).Pose.Position.X < own.Pose.Position.X);
        client.SkipKillCam();
        Frame();
        Want(client.KillCam == null && runners.InKillCam.Entities.Count == 0);
    }

    void Spectate()
    {
        options.Spectate = true;
        using (var s = new Checks())
        {
            s.client.Follow(client.Player);
            s.Until(() => s.client.Spectating?.Following == client.Player);
            Want(s.runners.Find(s.client.Spectating.Value.Viewpoint).Owner == client.Player);
            s.client.Roam(new Vec3());
            s.Until(() => s.client.Spectating?.Following == 0);
        }
        options.Spectate = false;
    }

    void SendEverything()
    {
        var sent = new Parcel { Text = "héllo 🐉", Signed = -5000000000, Unsigned = ulong.MaxValue - 1, Default = -128, Who = 1L << 36 };
        sent.Data.Add(255);
        sent.Grid[1][0] = 3;
        sent.Labels.Add(new Label { Number = 4, Text = "four" });
        sent.Words.Add("b");
        sent.Words.Add("a");
        sent.Rows.Resize(2);
        sent.Rows[1].Add(-3);
        Parcel got = null;
        Explanation why = null;
        Message<Parcel> parcels = client.Message<Parcel>("parcel");
        parcels.Received += p => { got = p; Want(client.CallForNumbers("sum", new[] { 2.0, 3 })[0] == 5); };
        client.Explained += e => why = string.Join(";", e.Fields).Contains("Word") ? e : why;
        parcels.Send(sent);
        Until(() => got != null && why != null);
        client.Explain(false);
        Want(got.Text == sent.Text && got.Signed == sent.Signed && got.Unsigned == sent.Unsigned && got.Default == -128 && got.Who == sent.Who);
        Want(got.Data[0] == 255 && got.Grid[1][0] == 3 && got.Labels.Count == 1 && got.Labels[0].Text == "four" && why.Own && why.Kind == "runner");
        Want(got.Words.Count == 2 && got.Words[1] == "a" && got.Rows.Count == 2 && got.Rows[0].Count == 0 && got.Rows[1][0] == -3);
    }

    void MakeNoGarbage()
    {
        long before = 0;
        for (int frame = -50; frame < 100; frame++)
        {
            if (frame == 0) before = GC.GetAllocatedBytesForCurrentThread();
            Frame();
            Thread.Sleep(2);
        }
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine("100 frames allocated " + garbage + " bytes");
        Want(garbage == 0);
    }

    void Misuse()
    {
        Fails(() => client.Kind<Runner>("walker"), ErrorCode.Mismatch, "no kind \"walker\"");
        Fails(() => client.Kind<Label>("runner"), ErrorCode.Mismatch, "Position:vec3 where the engine's type has Number:int");
        Fails(() => client.CallForText("do", "panic"), ErrorCode.Fault, "on purpose");
        Fails(() => new Client(new Options { ChildProcess = "/no/such/file" }), ErrorCode.Gone, "/no/such/file");
        Want(client.CallForText("do", "print").Length == 100000);
        var trespasser = new Thread(() => Fails(client.Update, ErrorCode.WrongThread, "thread"));
        trespasser.Start();
        trespasser.Join();
        if (options.ChildProcess != null)
        {
            Fails(() => client.CallForText("do", "exit"), ErrorCode.Gone, "ended");
            Fails(client.Update, ErrorCode.Gone, "ended");
        }
        client.Dispose();
        try { client.Update(); }
        catch (ObjectDisposedException) { return; }
        Want(false);
    }

    // The frame that is timed comes right after another, so it has no tick to run, as the one in Go has none.
    void Cost()
    {
        Join();
        List<double> here = new List<double>(), inGo = new List<double>();
        for (int i = 0; i < 2000; i++, Thread.Sleep(2))
        {
            Frame();
            long began = Stopwatch.GetTimestamp();
            Frame();
            here.Add((Stopwatch.GetTimestamp() - began) * 1e6 / Stopwatch.Frequency);
            inGo.Add(client.CallForNumbers("viewMicroseconds")[0]);
        }
        here.Sort();
        inGo.Sort();
        Console.WriteLine("a frame of " + runners.Entities.Count + " entities: " + here[1000].ToString("F0") + " µs, and in Go " + inGo[1000].ToString("F0"));
    }

    double[] Held()
    {
        Thread.Sleep(500); // for sockets to close
        Frame();
        double[] go = client.CallForNumbers("held");
        return new[] { go[0], go[1], GC.GetTotalMemory(true), Directory.GetFileSystemEntries("/proc/self/fd").Length };
    }

    void Rounds(int rounds)
    {
        Join();
        double[] before = null;
        for (int round = -5; round < rounds; round++)
        {
            if (round == 0) before = Held();
            using (var other = new Checks()) other.Until(() => other.client.Player != 0);
            Frame();
        }
        double[] after = Held();
        Console.WriteLine("goroutines, Go's bytes, our bytes and files: " + string.Join(" ", before) + ", then " + string.Join(" ", after));
        Want(after[0] <= before[0] + 2 && after[1] < before[1] + (1 << 20) && after[2] < before[2] + (1 << 20) && after[3] <= before[3] + 2);
    }

    void Churn(int seconds)
    {
        Join();
        var running = Stopwatch.StartNew();
        var collector = new Thread(() =>
        {
            for (; running.Elapsed.TotalSeconds < seconds; Thread.Sleep(20))
            {
                GC.KeepAlive(new byte[1 << 16]);
                GC.Collect();
            }
        });
        collector.Start();
        for (int frame = 0; collector.IsAlive; frame++, Thread.Sleep(8))
        {
            Frame();
            if (frame % 8 == 0) Want(client.CallForText("do", "churn").Length == 100000 && client.Status != Status.Ended);
        }
    }
}
