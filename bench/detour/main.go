// A loopback proxy that makes a server as slow to answer as a distant one.
//
//	detour PORT SERVER_PORT ROUND_TRIP_MS
//
// It holds back only what the server sends, for the whole round trip. A client cannot tell
// that from half of it each way, and it takes half as many timers.
package main

import (
	"bytes"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"time"
)

type parcel struct {
	data []byte
	due  time.Time
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// receive reads on while earlier parcels wait, so that the delay does not limit the bandwidth.
func receive(server net.Conn, delay time.Duration, parcels chan<- parcel) {
	defer close(parcels)
	buffer := make([]byte, 64<<10)
	for {
		size, err := server.Read(buffer)
		if err != nil {
			return
		}
		parcels <- parcel{bytes.Clone(buffer[:size]), time.Now().Add(delay)}
	}
}

func relay(client net.Conn, address string, delay time.Duration) {
	defer client.Close()
	server := must(net.Dial("tcp", address))
	go func() {
		defer server.Close()
		// The wrappers keep Copy from splicing, which takes more system calls for small messages.
		io.Copy(struct{ io.Writer }{server}, struct{ io.Reader }{client})
	}()

	parcels := make(chan parcel, 1024)
	go receive(server, delay, parcels)
	clock := newAlarm()
	defer clock.file.Close()
	for next := range parcels {
		clock.sleepUntil(next.due)
		// If the client has gone, the copy above ends and closes the server's side.
		client.Write(next.data)
	}
}

func main() {
	// One thread is enough, and more would spin on the cores that are being measured.
	runtime.GOMAXPROCS(1)
	delay := must(time.ParseDuration(os.Args[3] + "ms"))
	listener := must(net.Listen("tcp", "127.0.0.1:"+os.Args[1]))
	for {
		go relay(must(listener.Accept()), "127.0.0.1:"+os.Args[2], delay)
	}
}
