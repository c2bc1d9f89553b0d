using System;
using System.Collections;
using System.Collections.Generic;

namespace Foretick
{
    /// <summary>A list that keeps its entries when it shrinks, so that growing again makes no garbage.</summary>
    public sealed class Items<T> : IEnumerable<T>
    {
        readonly Func<T> make;
        T[] entries = Array.Empty<T>();

        /// <summary>Make supplies new entries, unless it is null.</summary>
        public Items(int count, Func<T> make)
        {
            this.make = make;
            Resize(count);
        }

        public int Count { get; private set; }

        public ref T this[int index]
        {
            get
            {
                if ((uint)index >= (uint)Count) throw new ArgumentOutOfRangeException(nameof(index));
                return ref entries[index];
            }
        }

        /// <summary>Sets the count. An entry that comes back holds what it last held.</summary>
        public void Resize(int count)
        {
            int made = entries.Length;
            if (count > made) Array.Resize(ref entries, Math.Max(count, 2 * made));
            for (int i = made; make != null && i < entries.Length; i++) entries[i] = make();
            Count = Math.Max(count, 0);
        }

        public void Add(T entry)
        {
            Resize(Count + 1);
            entries[Count - 1] = entry;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Lets foreach make no garbage.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            readonly Items<T> items;
            int index;

            internal Enumerator(Items<T> items) { this.items = items; index = -1; }

            public T Current => items[index];

            object IEnumerator.Current => Current;

            public bool MoveNext() => ++index < items.Count;

            public void Reset() { index = -1; }

            public void Dispose() { }
        }
    }
}
