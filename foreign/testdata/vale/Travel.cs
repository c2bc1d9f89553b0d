// Walks from vale's town through its north gate: Travel SERVER [CHILD]
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using Foretick;

static class Walk
{
    static int Main(string[] args)
    {
        using (var client = new Client(new Options { Server = args[0], Guest = Guid.NewGuid().ToString(), ChildProcess = args.Length > 1 ? args[1] : null }))
        {
            var heroes = client.Kind<Vale.Hero>("player");
            var keys = client.Input<Vale.Input>("player");
            var story = new List<string>();
            double corrections = 0;
            client.Travelled += travel => story.Add(travel.Stage.ToString());
            heroes.Appeared += hero => { if (hero.Owner == client.Player) story.Add("in " + client.World.Split('/')[0]); };
            var input = new Vale.Input { Forward = 1 };
            for (var clock = Stopwatch.StartNew(); !story.Contains("in wilds") || client.Status != Status.Playing; Thread.Sleep(8))
            {
                if (clock.Elapsed.TotalSeconds > 60 || client.Status == Status.Ended) break;
                Vec3 at = heroes.OwnedBy(client.Player)?.Pose.Position ?? new Vec3();
                input.Aim = Aim.Along(new Vec3(-at.X, 0, 12 - at.Z));
                keys.Set(input);
                client.Update();
                if (at.Z < 9 && story.Count == 1) corrections = client.Figure("corrections");
            }
            Console.WriteLine(string.Join(", ", story) + "; " + corrections + " corrections on the way. " + client.Trouble?.Message);
            return story.Contains("in town") && story.Contains("Started") && story.Contains("Arrived") && story.Contains("in wilds") ? 0 : 1;
        }
    }
}
