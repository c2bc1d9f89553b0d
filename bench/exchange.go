package main

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

// runExchange measures a server that only decrypts a datagram from each client and sends
// one back on each tick, of the sizes that a run of Foretick had. The batched one uses
// Foretick's transport. The plain one makes a system call for each datagram.
func runExchange(ctx context.Context, like run, batched bool, length time.Duration) (run, error) {
	r := run{name: "Bare encrypted UDP", players: like.players, up: math.Round(like.up), down: math.Round(like.down)}
	if batched {
		r.name += ", batched"
	}
	progress("%s with %d players", r.name, r.players)
	ctx, cancel := context.WithTimeout(ctx, length+patience)
	defer cancel()
	mode := "--batched=" + strconv.FormatBool(batched)
	server, err := startSelf(ctx, serverCore, "answer", mode, fmt.Sprint(r.down))
	if err != nil {
		return r, err
	}
	defer server.stop()
	greeting, err := server.line()
	if err != nil {
		return r, err
	}
	address, key, _ := strings.Cut(greeting, " ")
	load, err := startSelf(ctx, loadCore, "exchange", mode, address, key, fmt.Sprint(r.players), fmt.Sprint(r.up))
	if err != nil {
		return r, err
	}
	defer load.stop()
	if _, err := load.line(); err != nil {
		return r, err
	}
	before, err := tallyAfter(ctx, warmUp, server)
	if err != nil {
		return r, err
	}
	after, err := tallyAfter(ctx, length, server)
	if err != nil {
		return r, err
	}
	sent := float64(after.sent - before.sent)
	r.micros = float64((after.cpu - before.cpu).Microseconds()) / sent
	r.tickRate = sent / float64(r.players) / after.at.Sub(before.at).Seconds()
	if share := float64(after.received-before.received) / sent; math.Abs(share-1) > 0.05 {
		r.fault = fmt.Sprintf("%.2f datagrams came for each one sent", share)
	}
	return r, nil
}

type tally struct {
	at             time.Time
	cpu            time.Duration
	received, sent int
}

func tallyAfter(ctx context.Context, wait time.Duration, server *process) (t tally, err error) {
	if err := pause(ctx, wait); err != nil {
		return t, err
	}
	answer, err := server.ask()
	if err != nil {
		return t, err
	}
	if _, err := fmt.Sscan(answer, &t.received, &t.sent); err != nil {
		return t, err
	}
	t.at = time.Now()
	t.cpu, err = server.cpu()
	return t, err
}

// answerCommand is the server of an exchange. It prints its address and key, and then
// its counts for each line that it reads.
type answerCommand struct {
	Batched bool
	Size    int `arg:""`
}

// answerer sends a frame to each client, and returns how many datagrams have come and gone.
type answerer func(frame []byte) (received, sent int)

func (c *answerCommand) Run() error {
	listen := listenPlain
	if c.Batched {
		listen = listenBatched
	}
	answer, err := listen()
	if err != nil {
		return err
	}
	frame, asked, received, sent := make([]byte, c.Size), questions(), 0, 0
	for ticks := time.Tick(period); ; {
		select {
		case <-ticks:
			in, out := answer(frame)
			received, sent = received+in, sent+out
		case _, open := <-asked:
			if !open {
				return nil
			}
			fmt.Println(received, sent)
		}
	}
}

const world = "bare"

func listenBatched() (answerer, error) {
	hub, err := transport.NewHub(transport.Config{})
	if err != nil {
		return nil, err
	}
	endpoint, err := hub.Open(world)
	if err != nil {
		return nil, err
	}
	listener, err := udp.Listen(hub, "127.0.0.1:0", udp.GenerateKey())
	if err != nil {
		return nil, err
	}
	fmt.Println(listener.Addr(), listener.PublicKey())
	var conns []*transport.Conn
	return func(frame []byte) (received, sent int) {
		for _, event := range endpoint.Drain() {
			switch event.Kind {
			case transport.Opened:
				conns = append(conns, event.Conn)
			case transport.Received:
				received++
			}
		}
		for _, conn := range conns {
			if conn.Send(frame) == nil {
				sent++
			}
		}
		endpoint.Flush()
		return received, sent
	}, nil
}

func listenPlain() (answerer, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	out, err := newSealer(key, 0)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	if err := socket.SetReadBuffer(4 << 20); err != nil {
		return nil, err
	}
	fmt.Println(socket.LocalAddr(), hex.EncodeToString(key))

	var mu sync.Mutex
	clients, arrived := map[netip.AddrPort]bool{}, 0
	go func() {
		for packet := make([]byte, 1500); ; {
			if n, from, err := socket.ReadFromUDPAddrPort(packet); err == nil && out.opens(packet[:n]) {
				mu.Lock()
				clients[from], arrived = true, arrived+1
				mu.Unlock()
			}
		}
	}()
	return func(frame []byte) (received, sent int) {
		mu.Lock()
		defer mu.Unlock()
		for address := range clients {
			if _, err := socket.WriteToUDPAddrPort(out.seal(frame), address); err == nil {
				sent++
			}
		}
		received, arrived = arrived, 0
		return received, sent
	}, nil
}

// sealer stands for the cost of AES-GCM in the plain exchange. It has no handshake, and
// is not meant to keep anything secret.
type sealer struct {
	aead   cipher.AEAD
	nonce  [12]byte
	sealed uint64
	packet []byte
}

func newSealer(key []byte, sender byte) (*sealer, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	return &sealer{aead: aead, nonce: [12]byte{sender}}, err
}

func (s *sealer) seal(payload []byte) []byte {
	s.sealed++
	binary.BigEndian.PutUint64(s.nonce[4:], s.sealed)
	s.packet = s.aead.Seal(append(s.packet[:0], s.nonce[:]...), s.nonce[:], payload, nil)
	return s.packet
}

func (s *sealer) opens(packet []byte) bool {
	n := len(s.nonce)
	if len(packet) < n {
		return false
	}
	_, err := s.aead.Open(packet[n:n], packet[:n], packet[n:], nil)
	return err == nil
}

// exchangeCommand is the clients of an exchange. It prints a line once they are connected.
type exchangeCommand struct {
	Batched bool
	Address string `arg:""`
	Key     string `arg:""`
	Count   int    `arg:""`
	Size    int    `arg:""`
}

type sender func(datagram []byte) error

// Run spreads the clients' datagrams over the tick, in beats as the crowd's bots do.
func (c *exchangeCommand) Run(ctx context.Context) error {
	dial := c.dialPlain
	if c.Batched {
		dial = c.dialBatched
	}
	clients, err := dial(ctx)
	if err != nil {
		return err
	}
	fmt.Println("connected")
	input, asked, began, sent := make([]byte, c.Size), questions(), time.Now(), 0
	for beats := time.Tick(beat); ; {
		select {
		case <-asked:
			return nil
		case <-beats:
		}
		for due := int(time.Since(began) * time.Duration(c.Count) / period); sent < due; sent++ {
			if err := clients[sent%c.Count](input); err != nil {
				return err
			}
		}
	}
}

func (c *exchangeCommand) dialBatched(ctx context.Context) (clients []sender, err error) {
	var key udp.PublicKey
	if err := key.UnmarshalText([]byte(c.Key)); err != nil {
		return nil, err
	}
	for beats := time.Tick(beat); len(clients) < c.Count; <-beats {
		conn, err := udp.Dial(ctx, c.Address, key, world)
		if err != nil {
			return nil, err
		}
		clients = append(clients, conn.Send)
	}
	return clients, nil
}

func (c *exchangeCommand) dialPlain(context.Context) (clients []sender, err error) {
	key, err := hex.DecodeString(c.Key)
	if err != nil {
		return nil, err
	}
	out, err := newSealer(key, 1)
	if err != nil {
		return nil, err
	}
	for range c.Count {
		socket, err := net.Dial("udp", c.Address)
		if err != nil {
			return nil, err
		}
		go func() {
			for packet := make([]byte, 1500); ; {
				if _, err := socket.Read(packet); err != nil {
					return
				}
			}
		}()
		clients = append(clients, func(datagram []byte) error {
			_, err := socket.Write(out.seal(datagram))
			return err
		})
	}
	return clients, nil
}
