using System;
using System.Text;

namespace Foretick
{
    /// <summary>Reads the numbers in which values come from Go. It is for generated code.</summary>
    public sealed class Reader
    {
        double[] data = Array.Empty<double>();
        byte[] bytes = new byte[64];
        char[] chars = new char[64];

        internal int At, End;

        internal void Start(double[] numbers, int count) { data = numbers; At = 0; End = count; }

        public double Float()
        {
            if (At >= End) throw new ForetickException(ErrorCode.Mismatch, "a value from Go is cut short");
            return data[At++];
        }

        public bool Bool() => Float() != 0;

        public long Int() => (long)Float();

        public long Int64() => Int() << 32 | Int();

        /// <summary>Reads the length of something whose entries are at least one number each.</summary>
        public int Count()
        {
            long count = Int();
            if (count < 0 || count > End - At) throw new ForetickException(ErrorCode.Mismatch, "a length from Go is out of range");
            return (int)count;
        }

        public Vec2 Vec2() => new Vec2(Float(), Float());

        public Vec3 Vec3() => new Vec3(Float(), Float(), Float());

        public Aim Aim() => new Aim(Float(), Float());

        public Quat Quat()
        {
            var q = new Quat(Float(), Float(), Float(), Float());
            if (q.X == 0 && q.Y == 0 && q.Z == 0) q.W = 1; // Go's zero is the identity
            return q;
        }

        public void Value(IValue value) => value.Read(this);

        public void Bytes(Items<byte> into)
        {
            into.Resize(Count());
            for (int i = 0; i < into.Count; i++) into[i] = (byte)Float();
        }

        /// <summary>Reads text, and returns last itself if that says the same.</summary>
        public string Text(string last)
        {
            int size = Count();
            if (size > bytes.Length)
            {
                bytes = new byte[2 * size];
                chars = new char[2 * size];
            }
            for (int i = 0; i < size; i++) bytes[i] = (byte)Float();
            int length = Encoding.UTF8.GetChars(bytes, 0, size, chars, 0);
            bool same = last != null && last.Length == length;
            for (int i = 0; same && i < length; i++) same = last[i] == chars[i];
            return same ? last : new string(chars, 0, length);
        }

        internal void SkipBlock()
        {
            int count = Count();
            At += count;
        }
    }
}
