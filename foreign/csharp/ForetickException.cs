using System;

namespace Foretick
{
    /// <summary>The codes of the C interface.</summary>
    public enum ErrorCode
    {
        None,
        StaleHandle,
        BadArgument,
        ShortBuffer,
        /// <summary>The Go client has no such name, or has another layout or version.</summary>
        Mismatch,
        /// <summary>The Go client, or one of the game's functions, gave an error.</summary>
        Refused,
        /// <summary>Go code panicked.</summary>
        Fault,
        WrongThread,
        /// <summary>The library cannot be loaded, or the child process cannot start or has ended.</summary>
        Gone,
    }

    public sealed class ForetickException : Exception
    {
        public ForetickException(ErrorCode code, string message, Exception cause = null) : base(message, cause) { Code = code; }

        public ErrorCode Code { get; }
    }
}
