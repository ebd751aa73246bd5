//go:build !linux

package database

import "syscall"

func limitResending(string, string, syscall.RawConn) error { return nil }
