-- For wrk: posts each line of a file of bodies in turn, and prints the totals as JSON.
local requests, turn = {}, 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function done(summary, latency)
  local e = summary.errors
  print(string.format('{"per_second": %f, "errors": %d, "p99_ms": %f}',
    summary.requests * 1e6 / summary.duration,
    e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(99) / 1000))
end
