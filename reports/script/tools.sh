#!/usr/bin/env bash
# The functions that every script of a run begins with. The script keeps the comments of one language.
set -u
export LC_ALL=C
unset CDPATH REDISCLI_AUTH

fail() {
  printf '%s\n' "${@:2}" >&2
  exit "$1"
}

#en Debian's redis-check-rdb is the server under another name.
#zh Debian 的 redis-check-rdb 就是服务器程序，只是名字不同。
server=$(command -v "${REDIS_SERVER:-redis-server}" || command -v "${REDIS_SERVER:-redis-check-rdb}") ||
  fail 2 'There is no redis-server: install Redis 7 or later, or set REDIS_SERVER to its path.'
cli=$(command -v "${REDIS_CLI:-redis-cli}") || fail 2 'There is no redis-cli: install it, or set REDIS_CLI to its path.'
[[ $server == /* ]] || server=$PWD/$server
[[ $cli == /* ]] || cli=$PWD/$cli
declare -A process port input output || fail 2 'This script needs bash 4.1 or later.'

clean_up() {
  local child
  trap '' HUP INT PIPE TERM
  exec 3>&2 2>/dev/null
  for child in $(jobs -p); do kill -KILL "$child"; done
  wait
  [[ -z $folder ]] || rm -rf -- "$folder" 2>&3
}
folder=
trap clean_up EXIT
trap 'exit 130' HUP INT PIPE TERM
folder=$(mktemp -d) || exit 2
[[ $folder == /* ]] || folder=$PWD/$folder
cd "$folder" || exit 2
if [[ $server == */redis-check-rdb ]]; then
  ln -s "$server" redis-server
  server=$folder/redis-server
fi

#en await SERVER GOAL COMMAND...: repeats the command until it succeeds.
#zh await 服务器 目标 命令...：重复执行命令，直到成功。
await() {
  local deadline=$((SECONDS + 15))
  until "${@:3}"; do
    if ((SECONDS > deadline)) || ! kill -0 "${process[$1]}" 2>/dev/null; then
      fail 2 "The server $1 did not $2. Its log ends:" "$(tail -n 5 "$1/log")"
    fi
    sleep 0.01
  done
}

#en talk CLIENT SERVER COMMAND: sets $reply. Each client is a redis-cli that keeps its connection.
#zh talk 客户端 服务器 命令：把回复存入 $reply。每个客户端是一个保持连接的 redis-cli。
talk() {
  local link=$1@$2 to from
  if [[ -z ${input[$link]:-} ]]; then
    mkfifo "$link.in" "$link.out" || exit 2
    "$cli" -s "$2/socket" --csv <"$link.in" >"$link.out" 2>&1 &
    exec {to}>"$link.in" {from}<"$link.out"
    input[$link]=$to output[$link]=$from
  fi
  printf '%s\n' "$3" >&"${input[$link]}"
  IFS= read -r -t 15 -u "${output[$link]}" reply || fail 2 "The server $2 did not answer $3"
}

#en Checks $reply. Of an error only the first word counts, and ~N is a TTL that has begun to run down from N.
#zh 核对 $reply。错误只比较第一个词；~N 表示刚从 N 开始倒数的 TTL。
expect() {
  local most=${1#'~'}
  case $1 in
    ERROR,*) [[ $reply == "$1"* ]] ;;
    '~'*) [[ $reply =~ ^[0-9]+$ ]] && ((reply <= most && reply >= most / 2 && reply >= most - 5000)) ;;
    *) [[ $reply == "$1" ]] ;;
  esac || fail 1 "Not reproduced: $2" "  expected: $1" "  received: $reply"
}

#en look SERVER REPLY COMMAND: a command of this script's own, which is checked but not shown.
#zh look 服务器 回复 命令：脚本自己发的命令，只核对，不显示。
look() {
  talk script "$1" "$3"
  expect "$2" "$3"
}

#en Real time must expire no key, so each new TTL gets 10^12 ms added.
#zh 不能让真实时间使键过期，所以给每个新的 TTL 加上 10^12 毫秒。
readonly HOLD="for _, key in ipairs(redis.call('KEYS', '*')) do local left = redis.call('PTTL', key) \
if left >= 0 and left < 5e11 then redis.call('PEXPIRE', key, left + 1e12) end end"

#en ask CLIENT SERVER REPLY COMMAND: a command of the run, and the reply that it must get.
#zh ask 客户端 服务器 回复 命令：这次运行中的一条命令，以及它应得到的回复。
ask() {
  talk "$1" "$2" "$4"
  printf '%s@%s> %s\n    %s\n' "$1" "$2" "$4" "$reply"
  expect "$3" "$4"
  look "$2" NULL "EVAL \"$HOLD\" 0"
}

#en lease SERVER KEY MS: checks the TTL that the last command gave the key.
#zh lease 服务器 键 毫秒：核对上一条命令给这个键设置的 TTL。
lease() { look "$1" "~$3" "EVAL \"return redis.call('PTTL', KEYS[1]) - 1e12\" 1 $2"; }

#en age SERVER KEY MS: leaves the key the time that it has at this point of the run.
#zh age 服务器 键 毫秒：把键的剩余时间设为它在运行的这一刻应有的值。
age() { look "$1" 1 "PEXPIRE $2 $3 XX"; }

answers() { talk script "$1" "$3" && [[ $reply == "$2" ]]; }

#en expire SERVER KEY: skips to the key's last millisecond, and waits until Redis drops it.
#zh expire 服务器 键：跳到键的最后一毫秒，然后等 Redis 删除它。
expire() {
  age "$1" "$2" 1
  await "$1" 'expire a key' answers "$1" 0 "EXISTS $2"
  printf '%s: %s 已过期\n' "$1" "$2" #zh
  printf '%s: %s has expired\n' "$1" "$2" #en
}

is_up() { [[ $("$cli" -s "$1/socket" PING 2>&1) == PONG ]]; }

#en start SERVER [SAVED]: a new server on a Unix socket, with what the server SAVED had on its disk.
#zh start 服务器 [旧服务器]：在 Unix 套接字上启动新的服务器，并载入旧服务器磁盘上的数据。
start() {
  mkdir "$1" || exit 2
  (($# == 1)) || cp "$2/disk" "$1/dump.rdb" || exit 2
  "$server" --dir "$1" --port 0 --bind 127.0.0.1 --unixsocket socket --save '' --hz 100 \
    --repl-diskless-sync no >"$1/log" 2>&1 &
  process[$1]=$!
  await "$1" start is_up "$1"
}

kill_server() {
  { kill -KILL "${process[$1]}" && wait "${process[$1]}"; } 2>/dev/null
  printf '%s: kill -KILL\n' "$1"
}

#en A snapshot stands for what has reached the disk.
#zh 用一份快照代表已经写入磁盘的数据。
save_to_disk() {
  look "$1" '"OK"' SAVE
  cp "$1/dump.rdb" "$1/disk" || exit 2
}

takes_port() {
  port[$1]=$((20000 + RANDOM % 10000))
  answers "$1" '"OK"' "CONFIG SET port ${port[$1]}"
}

has_caught_up() {
  local written state copied
  talk script "$2" ROLE
  IFS=, read -r _ written _ <<<"$reply"
  talk script "$1" ROLE
  IFS=, read -r _ _ _ state copied <<<"$reply"
  [[ $state == '"connected"' ]] && ((copied >= written))
}

#en replicate REPLICA MASTER: starts a replica. The master opens a free port on 127.0.0.1 for it.
#zh replicate 从节点 主节点：启动一个从节点。主节点为它在 127.0.0.1 上打开一个空闲端口。
replicate() {
  [[ -n ${port[$2]:-} ]] || await "$2" 'find a free port' takes_port "$2"
  start "$1"
  look "$1" '"OK"' "REPLICAOF 127.0.0.1 ${port[$2]}"
  await "$1" 'catch up' has_caught_up "$1" "$2"
}

#en cut_off REPLICA MASTER: the replica has every write so far, and gets no more.
#zh cut_off 从节点 主节点：从节点已收到此前的全部写入，之后不再收到。
cut_off() {
  await "$1" 'catch up' has_caught_up "$1" "$2"
  ask script "$1" '"OK"' 'REPLICAOF NO ONE'
}

#en shop CLIENT REPLY 'PRODUCT USER CALL ARGUMENT...': the shop's database, played by one more Redis.
#zh shop 客户端 回复 '商品 用户 调用 参数...'：商店的数据库，由另一个 Redis 扮演。
readonly SHOP="local product, user, call = unpack(ARGV) \
local function get(name) return tonumber(redis.call('GET', name .. ':' .. product)) end \
local function set(name, value) redis.call('SET', name .. ':' .. product, value) end \
local fence = ARGV[call == 'sell' and 5 or 4] \
if fence and tonumber(fence) < (get('fence') or -math.huge) then return {err = 'STALE fence'} end \
if fence then set('fence', fence) end \
if call == 'stock' then return get('stock') end \
if call == 'orders' then return get('orders-of-' .. user) or 0 end \
if call == 'decrement_if_positive' and get('stock') <= 0 then return 0 end \
if call ~= 'add_order' then set('stock', ARGV[4] or get('stock') - 1) end \
redis.call('INCR', 'orders:' .. product) redis.call('INCR', 'orders-of-' .. user .. ':' .. product) \
return call:find('decrement') and 1 or {ok = 'OK'}"
shop() {
  talk script shop "EVAL \"$SHOP\" 0 $3"
  printf '%s@shop> %s\n    %s\n' "$1" "${3#* * }" "$reply"
  expect "$2" "$3"
}
