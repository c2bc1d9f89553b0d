package journey

import (
	"slices"
	"time"

	"github.com/foretick/foretick/client"
)

// recover decides what follows the end of the main leg.
func (j *Journey) recover(l *leg, cause *client.Disconnect) {
	j.hangUp(l)
	j.main = nil
	dismissed := cause.Reason == client.ReasonKicked || cause.Reason == client.ReasonReplaced || cause.Reason == client.ReasonLeft
	if j.ahead != nil && !dismissed {
		j.switchWorlds() // the old world has ended first, as it may at a change of map
		return
	}
	next := j.successor(l, cause)
	if next == nil {
		j.end(cause)
		return
	}
	if j.trouble == nil {
		j.trouble = &trouble{cause: cause, since: j.now}
	}
	j.next, j.nextAt = next, j.now+j.pause()
	j.trouble.failures++
}

// successor returns the leg to try after one that has ended, or nil to give up.
func (j *Journey) successor(l *leg, cause *client.Disconnect) *leg {
	broken := cause.Resumable() || cause.Reason == client.ReasonUnreachable
	gone := slices.Contains([]client.Reason{client.ReasonShutdown, client.ReasonUnavailable, client.ReasonFull}, cause.Reason)
	admitted := l.conn != nil && l.conn.Welcome != nil
	switch {
	case j.restored && l.purpose == resume && !admitted && (broken || gone || cause.Reason == client.ReasonDenied):
		return j.retryAtEntrance(l) // the bookmark's world may be long gone
	case !j.opened && broken:
		j.entrance++
		if j.entrance < len(j.entrances) || j.config.Persist && !l.refused {
			return j.retryAtEntrance(l)
		}
	case j.config.Grace < 0:
	case broken && admitted:
		return &leg{purpose: resume, route: l.route, key: l.conn.Key()}
	case j.pass != "" && (broken || gone || l.purpose == resume && cause.Reason == client.ReasonDenied):
		if l.purpose == comeBack {
			j.entrance++
		}
		return j.atEntrance()
	case j.restored && j.pass != "" && cause.Reason == client.ReasonDenied:
		j.pass = "" // what the last page left is too old
		return j.atEntrance()
	case broken && l.purpose == login:
		j.entrance++
		return j.retryAtEntrance(l)
	case broken:
		return &leg{purpose: l.purpose, route: l.route, key: l.key}
	}
	return nil
}

// retryAtEntrance keeps the key of a login, in case the server has spent its token.
func (j *Journey) retryAtEntrance(failed *leg) *leg {
	l := j.atEntrance()
	l.key = failed.key
	return l
}

// pause returns how long to wait before the next attempt. Its spread keeps all the
// players of a server from returning at once.
func (j *Journey) pause() time.Duration {
	if j.trouble.failures == 0 || !j.opened && j.entrance < len(j.entrances) {
		return 0
	}
	longest := longestPause
	if j.pass != "" {
		longest = passPause
	}
	pause := min(firstPause<<min(j.trouble.failures-1, 8), longest)
	return pause*3/4 + time.Duration(j.random.Int64N(int64(pause/2)))
}

// learnEntrances puts those that a server has named before the client's own, which may be
// a load balancer's that the servers do not know of.
func (j *Journey) learnEntrances(named []string) {
	j.entrances, j.entrance = slices.Clone(named), j.random.IntN(len(named))
	for _, url := range j.config.Entrances {
		if !slices.Contains(named, url) {
			j.entrances = append(j.entrances, url)
		}
	}
}
