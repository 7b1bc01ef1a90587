-- What would go wrong if a number or a size had 32 bits. The last reply is in the trace.
-- expect: --faults none --clients 2 | double-hold=violated
local SCRIPT = [[
  local big = 1700000000123
  return { string.format('%d %x %5.1f %s', big, big, big, big), tonumber('fffffffff', 16), big,
    ('abc'):sub(2, 2^32 + 1), bit.tobit(big), bit.tohex(big), cjson.encode({ big, 0.1 }), cjson.decode('[1e12]')[1],
    redis.sha1hex('a'), tostring(2^53) }
]]

function acquire()
  redis.call('SET', 'n', 1 << 40, 'PX', 1 << 33)
  redis.call('RPUSH', 'list', 'a', 'b', 'c')
  log(redis.call('INCRBY', 'n', 1 << 41), #redis.call('LRANGE', 'list', 0, 1 << 32), ('%d %.3f'):format(1 << 62, 1 / 3),
    ('abc'):sub(2, (1 << 32) + 1), math.tointeger(2 ^ 53))
  return redis.call('EVAL', SCRIPT, 0)
end

function release() end
