package host

import (
	"io"
	"log"
	"log/slog"
)

type logFlags struct {
	LogLevel  slog.Level `placeholder:"info" help:"The least that is logged: debug, info, warn or error."`
	LogFormat string     `default:"text" enum:"text,json" help:"The form of the log on standard error: text or json."`
}

func (f *logFlags) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// adoptStandardLog keeps a JSON log whole when a library, such as QUIC's, writes plain
// text through package log. Those lines skip the queue, since log.Fatal exits at once.
func (f *logFlags) adoptStandardLog(p *program) {
	if f.LogFormat == "json" && log.Writer() == p.stderr.(*lockedWriter).out {
		log.SetFlags(0)
		log.SetOutput(slog.NewLogLogger(slog.NewJSONHandler(p.stderr, nil), slog.LevelWarn).Writer())
	}
}
