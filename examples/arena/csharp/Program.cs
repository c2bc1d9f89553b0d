// The arena in C#, with no engine: it walks in a circle, shoots, and prints what happened.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Threading;
using Arena;
using Foretick;

var options = new Options { Server = "http://127.0.0.1:8080", Name = "C#" };
double seconds = 10;
bool json = false, shooting = true;
for (int i = 0; i < args.Length; i++)
{
    switch (args[i])
    {
        case "--server" when i + 1 < args.Length: options.Server = args[++i]; break;
        case "--seconds" when i + 1 < args.Length && double.TryParse(args[++i], out seconds): break;
        case "--child-process": options.ChildProcess = Path.Combine(AppContext.BaseDirectory, "foretick_client.exe"); break;
        case "--walk": shooting = false; break;
        case "--json": json = true; break;
        default: return Fail("the flags are --server URL, --seconds S, --child-process, --walk and --json");
    }
}

try
{
    using var client = new Client(options);
    return Play(client);
}
catch (ForetickException e)
{
    return Fail(e.Message);
}

int Play(Client client)
{
    Kind<Fighter> players = client.Kind<Fighter>("player");
    Input<Input> keys = client.Input<Input>("player");
    int shots = 0;
    client.Event<Shot>("shot").Raised += shot => shots += shot.Predicted ? 1 : 0;
    for (; client.Status != Status.Playing || players.OwnedBy(client.Player) == null; Thread.Sleep(10))
    {
        client.Update();
        if (client.Status == Status.Ended) return Fail(client.Trouble.Message);
    }

    var input = new Input { Forward = 1 };
    var ray = (ushort)client.CallForNumbers("ability", "ray")[0];
    var garbage = new List<long>();
    for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds; Thread.Sleep(16))
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        input.Aim = new Aim(clock.Elapsed.TotalSeconds, 0);
        input.Ability = shooting && garbage.Count % 30 == 0 ? ray : default;
        keys.Set(input);
        client.Update();
        garbage.Add(GC.GetAllocatedBytesForCurrentThread() - before);
        if (client.Status == Status.Ended) return Fail(client.Trouble.Message);
    }

    // The second half is steady: lists have grown, and all that is in view has appeared.
    var figures = new Dictionary<string, double>
    {
        ["client_ticks"] = client.Figure("ticks"),
        ["corrections"] = client.Figure("corrections"),
        ["shots"] = shots,
        ["bytes_allocated_per_frame"] = garbage.Skip(garbage.Count / 2).DefaultIfEmpty().Average(),
    };
    Console.WriteLine(json ? JsonSerializer.Serialize(figures) : string.Join('\n', figures.Select(f => $"{f.Key,-27}{f.Value}")));
    return 0;
}

static int Fail(string why)
{
    Console.Error.WriteLine("arena: " + why);
    return 1;
}
