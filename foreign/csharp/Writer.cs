using System;
using System.Text;

namespace Foretick
{
    /// <summary>Writes the numbers in which values go to Go. It is for generated code.</summary>
    public sealed class Writer
    {
        byte[] bytes = new byte[64];

        internal double[] Data = new double[256];
        internal int Count;

        public void Float(double number)
        {
            if (Count == Data.Length) Array.Resize(ref Data, 2 * Count);
            Data[Count++] = number;
        }

        public void Bool(bool on) => Float(on ? 1 : 0);

        public void Int(long number) => Float(number);

        public void Int64(long number) { Float(number >> 32); Float(number & uint.MaxValue); }

        public void Int64(ulong number) { Float(number >> 32); Float(number & uint.MaxValue); }

        public void Vec2(Vec2 v) { Float(v.X); Float(v.Y); }

        public void Vec3(Vec3 v) { Float(v.X); Float(v.Y); Float(v.Z); }

        public void Aim(Aim aim) { Float(aim.Yaw); Float(aim.Pitch); }

        public void Quat(Quat q) { Float(q.X); Float(q.Y); Float(q.Z); Float(q.W); }

        public void Value(IValue value) => (value ?? throw new ArgumentNullException(nameof(value))).Write(this);

        public void Bytes(Items<byte> items)
        {
            Float(items.Count);
            foreach (byte b in items) Float(b);
        }

        /// <summary>Writes text. Null counts as empty.</summary>
        public void Text(string text)
        {
            text = text ?? "";
            if (Encoding.UTF8.GetMaxByteCount(text.Length) > bytes.Length) bytes = new byte[Encoding.UTF8.GetMaxByteCount(2 * text.Length)];
            int size = Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
            Float(size);
            for (int i = 0; i < size; i++) Float(bytes[i]);
        }
    }
}
