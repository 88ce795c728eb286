// The receiver under test:  receiver SETTINGS
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"leasehold"
	"programs/jobs"
	"programs/spans"
)

func main() {
	var settings struct {
		Secrets   []string
		SpansFile string
	}
	if err := json.Unmarshal([]byte(os.Args[1]), &settings); err != nil {
		log.Fatal(err)
	}
	receiver, err := leasehold.NewReceiver(leasehold.Worker{
		Handlers:   jobs.Handlers,
		Tasks:      append(jobs.Tasks, jobs.Batch),
		Middleware: spans.Middleware(settings.SpansFile),
	}, settings.Secrets...)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(http.Serve(listener, receiver))
}
