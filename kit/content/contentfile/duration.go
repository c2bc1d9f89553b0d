package contentfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// parseDuration reads what [time.ParseDuration] does, and also spaces and
// spelled-out units, as in "1 min 30 s".
func parseDuration(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return 0, errors.New(needsUnit(strings.TrimSpace(text)))
	}
	var plain strings.Builder
	for rest := strings.TrimSpace(text); rest != ""; {
		var number, unit string
		number, rest = cutWhile(rest, func(r rune) bool { return strings.ContainsRune("+-.,0123456789", r) })
		unit, rest = cutWhile(rest, unicode.IsLetter)
		if strings.Contains(number, ",") {
			return 0, fmt.Errorf(`%.40q has a comma, which could mean two things: write "1.5s" or "1500ms"`, text)
		}
		if number == "" || shortUnit(unit) == "" {
			return 0, notDuration(text)
		}
		plain.WriteString(number + shortUnit(unit))
	}
	d, err := time.ParseDuration(plain.String())
	if err != nil {
		return 0, notDuration(text)
	}
	return d, nil
}

func notDuration(text string) error {
	return fmt.Errorf(`%.40q is not a duration: write a number and ms, s, m or h, as in "250ms", "1.5s" or "2m30s"`, text)
}

func needsUnit(number string) string {
	return fmt.Sprintf(`%s needs a unit: write "%[1]ss" for seconds or "%[1]sms" for milliseconds`, number)
}

// cutWhile takes the matching characters off the front, and any space after them.
func cutWhile(text string, matches func(rune) bool) (front, rest string) {
	rest = strings.TrimLeftFunc(text, matches)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

func shortUnit(unit string) string {
	switch strings.ToLower(unit) {
	case "ms", "msec", "millisecond", "milliseconds":
		return "ms"
	case "s", "sec", "secs", "second", "seconds":
		return "s"
	case "m", "min", "mins", "minute", "minutes":
		return "m"
	case "h", "hr", "hrs", "hour", "hours":
		return "h"
	}
	return ""
}
