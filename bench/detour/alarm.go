package main

import (
	"log"
	"os"
	"syscall"
	"time"
	"unsafe"
)

const clockMonotonic = 1

// alarm is a Linux timerfd, which is exact to microseconds. Go's own timers, like Node's,
// wait in whole milliseconds, and that is half of the delay to be made.
type alarm struct {
	descriptor uintptr
	file       *os.File
}

func newAlarm() alarm {
	descriptor, _, failure := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, clockMonotonic, syscall.O_NONBLOCK, 0)
	if failure != 0 {
		log.Fatal(failure)
	}
	return alarm{descriptor, os.NewFile(descriptor, "alarm")}
}

func (a alarm) sleepUntil(due time.Time) {
	left := time.Until(due)
	if left <= 0 {
		return
	}
	setting := struct{ interval, first syscall.Timespec }{first: syscall.NsecToTimespec(left.Nanoseconds())}
	_, _, failure := syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, a.descriptor, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	if failure != 0 {
		log.Fatal(failure)
	}
	var rings [8]byte
	must(a.file.Read(rings[:]))
}
