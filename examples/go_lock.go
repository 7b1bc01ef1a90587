// A token lock with redigo. Go does not follow the virtual clock, so its lease is short: use --real-time.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/gomodule/redigo/redis"
)

const unlock = `if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0`

func main() {
	server, err := redis.DialURL(os.Getenv("LOCKLAB_REDIS"))
	if err != nil {
		panic(err)
	}
	token := os.Getpid()
	if taken, _ := server.Do("SET", "stock", token, "NX", "PX", 1000); taken != "OK" {
		os.Exit(1)
	}
	fmt.Println("enter")
	time.Sleep(300 * time.Millisecond)
	fmt.Println("leave")
	server.Do("EVAL", unlock, 1, "stock", token)
}
