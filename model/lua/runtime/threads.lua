-- The threads of one client process, and how its errors are told apart.
--
-- The world resumes one thread. It runs until it waits, and then so do the threads that it started or
-- freed. All that changes in the runtime is kept in `state`.
local runtime = ...
local host = runtime.host
local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local format, match, remove = string.format, string.match, table.remove

local MOST_THREADS = host.scenario.most_threads

local state = { threads = {}, runnable = {}, mistakes = {} }
runtime.state = state

local function located(message, line)
  return line > 0 and format('line %d: %s', line, message) or message
end
runtime.located = located

-- Raises an error that is a mistake in the design.
local function blame(message, line) error(located(message, line or host.line()), 0) end
runtime.blame = blame

-- Raises an error that is part of the run.
function runtime.raise(value)
  state.raised = { value }
  error(value, 0)
end

-- Gives an error as the design should see it, and whether it is a mistake.
local function caught(value)
  local raised = state.raised
  state.raised = nil
  if raised and rawequal(raised[1], value) then return value, false end
  value = tostring(value)
  if match(value, '^harness:%d+: ') then host.mistake(match(value, ': (.*)'), true) end
  local address, cause = match(value, '^design:(%d+): (.*)')
  if address then
    value = located(cause, host.line(tonumber(address)))
  elseif not match(value, 'line %d+: ') then
    value = located(match(value, '^[%w?]+:%-?%d+: (.*)') or value, host.line())
  end
  state.mistakes[value] = true
  return value, true
end
runtime.caught = caught

local CANCELLED = 'the request was cancelled'

-- Tells the world what the running thread waits for, and gives what the world resumes it with.
function runtime.wait(kind, ...)
  if state.loading then
    blame(state.loading .. ' cannot wait or call a server: do that in setup() or acquire()')
  end
  if not coroutine.isyieldable() then blame('a callback of a library function cannot wait or call a server') end
  if kind == 'work' or (kind == 'call' and ... == 'shop') then runtime.begin_business(state.current) end
  if kind then host.act(kind, state.current.slot, ...) end
  local value, problem = yield()
  if problem ~= 'failure' or value ~= CANCELLED then return value, problem end
  local thread = state.current
  if thread.queue then thread.queue[thread.slot] = nil end
  thread.queue, thread.call = nil, nil
  runtime.raise(value)
end

-- Waits for another thread of the process, which finds this one's slot in `queue`.
function runtime.wait_in(queue)
  local thread = state.current
  queue[thread.slot], thread.queue = true, queue
  runtime.wait()
  thread.queue = nil
end

local function add_thread(slot, body, request)
  -- An error that ends a coroutine would leave its <close> variables open.
  local function protected(...) return pcall(body, ...) end
  local thread = { slot = slot, coroutine = create(protected), request = request, mutexes = 0 }
  state.threads[slot] = thread
  return thread
end

function runtime.spawn(body)
  if type(body) ~= 'function' then blame('a thread needs a function to run, but got ' .. type(body)) end
  local parent, slot = state.current, host.scenario.threads
  while state.threads[slot] do slot = slot + 1 end
  if slot >= MOST_THREADS then
    blame(format('a process may have %d threads at once: let the earlier ones end', MOST_THREADS))
  end
  local thread = add_thread(slot, body, parent.request)
  thread.releasing = parent.releasing
  state.runnable[#state.runnable + 1] = thread
  host.act('spawn', slot, parent.slot)
  return thread
end

local run

local function run_runnable()
  while state.runnable[1] do run(remove(state.runnable, 1)) end
end

local function finish(thread, ok, value)
  local mistake = false
  if not ok then value, mistake = caught(value) end
  local group = thread.group
  if group then
    if ok then group.results[thread.place] = value end
    if not ok and not group.failure then group.failure = { value } end
    group.left = group.left - 1
    if group.left == 0 and next(group.waiting) then state.runnable[#state.runnable + 1] = group.parent end
  elseif mistake then
    host.mistake(value)
  end
  -- A worker that has just been started may take over a hold.
  if not group and thread.request.holds[1] then run_runnable() end
  runtime.end_holds(thread)
  host.act('end', thread.slot, ok and '' or runtime.text_of(value))
  state.threads[thread.slot], thread.coroutine, thread.group = nil, nil, nil
end

function run(thread, ...)
  state.current = thread
  host.own_line()
  local resumed, ok, value = resume(thread.coroutine, ...)
  if not resumed then ok, value = false, ok end
  if coroutine.status(thread.coroutine) == 'dead' then finish(thread, ok, value) end
end

-- `problem` is nil, or says how the call went wrong: 'error' or 'failure'.
function runtime.resume(slot, value, problem)
  run(state.threads[slot] or add_thread(slot, runtime.serve, { holds = {} }), value, problem)
  run_runnable()
  if state.forgettable then runtime.forget() end
  state.current, state.readings, state.replied_at = nil, nil, nil
end
