package database

import (
	"net"
	"time"
)

// silence is how long a server's host may acknowledge nothing before a query on it fails. A slow query is not silent.
const silence = 10 * time.Second

var watchful = net.Dialer{
	KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: silence / 2, Interval: silence / 10, Count: 5},
	Control:         limitResending,
}
