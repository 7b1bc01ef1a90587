std = "lua54"
max_line_length = 120
exclude_files = { "build*/", "node_modules/" }

-- What a design may use, and what it may define.
stds.design = {
  read_globals = {
    "redis", "nodes", "db", "sleep", "spawn", "parallel", "mutex", "now", "stopwatch", "uuid", "thread_id",
    "random", "log", "work", "zk",
  },
  globals = { "design", "setup", "acquire", "release", "request", "purchase", "invariant" },
}

-- A design's functions all take `lock`, whether they use it or not.
local designs = { std = "+design", ignore = { "212/lock" } }
files["model/designs/"] = designs
files["course/"] = designs
files["tests/"] = designs

-- The editor's definitions declare the API, in functions with no body.
files["share/lua/"] = { allow_defined_top = true, unused_args = false, ignore = { "131" } }

-- The prelude replaces parts of Lua's own library, to make them repeatable and bounded.
files["model/lua/"] = { ignore = { "122" } }
files["model/servers/redis/lua51/"] = { std = "lua51", ignore = { "122" } }
