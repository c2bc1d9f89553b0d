using System;

namespace Foretick
{
    /// <summary>One of the game's types, as <c>foretick gen --csharp</c> writes them.</summary>
    public interface IValue
    {
        /// <summary>Describes the type, to be compared with the one in Go.</summary>
        string Layout { get; }

        void Read(Reader r);

        void Write(Writer w);
    }

    public struct Vec2
    {
        public double X, Y;

        public Vec2(double x, double y) { X = x; Y = y; }
    }

    /// <summary>Y is up, and the space is right-handed, as in Godot.</summary>
    public struct Vec3
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }

        /// <summary>Converts to a left-handed space with Y up and +Z forward, such as Unity's, or back.</summary>
        public Vec3 LeftHanded() => new Vec3(-X, Y, Z);
    }

    public struct Quat
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }

        /// <summary>Converts as <see cref="Vec3.LeftHanded"/> does.</summary>
        public Quat LeftHanded() => new Quat(X, -Y, -Z, W);
    }

    /// <summary>A direction in radians. Yaw turns from +Z towards +X, and pitch rises.</summary>
    public struct Aim
    {
        public double Yaw, Pitch;

        public Aim(double yaw, double pitch) { Yaw = yaw; Pitch = pitch; }

        /// <summary>Returns the aim along a direction.</summary>
        public static Aim Along(Vec3 v) => new Aim(Math.Atan2(v.X, v.Z), Math.Atan2(v.Y, Math.Sqrt(v.X * v.X + v.Z * v.Z)));

        /// <summary>Converts as <see cref="Vec3.LeftHanded"/> does.</summary>
        public Aim LeftHanded() => new Aim(-Yaw, Pitch);
    }

    public struct Pose
    {
        public Vec3 Position;
        public Quat Rotation;

        /// <summary>Converts as <see cref="Vec3.LeftHanded"/> does.</summary>
        public Pose LeftHanded() => new Pose { Position = Position.LeftHanded(), Rotation = Rotation.LeftHanded() };
    }
}
