-- wrk script: each request is a beacon of BATCH copies of SAMPLE, with new ids.
-- They begin with the minute, as the probe's do, unless RANDOM_IDS asks for those of older probes.
local random_ids = os.getenv("RANDOM_IDS") == "true"
local batch = tonumber(os.getenv("BATCH"))
local fields = '",' .. os.getenv("SAMPLE"):sub(2)
math.randomseed(tonumber(os.getenv("SEED")))

local function word()
  return bit.tohex(math.random(0, 0x7fffffff) * 2 + math.random(0, 1))
end

local function body()
  local samples = {}
  for at = 1, batch do
    samples[at] = '{"id":"' .. (random_ids and word() or bit.tohex(math.floor(os.time() / 60))) .. word() .. word() .. word() .. fields
  end
  return '{"v":1,"site":"shop","samples":[' .. table.concat(samples, ",") .. "]}"
end

-- Made once, since wrk shares the machine with the collector.
local head = table.concat({
  "POST /v1/samples HTTP/1.1",
  "Host: ttft.example",
  "User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
  "Origin: https://shop.example",
  "Content-Length: " .. #body(),
  "X-Forwarded-For: ",
}, "\r\n")

function request()
  return head .. math.random(11, 99) .. "." .. math.random(0, 255) .. ".1.1\r\n\r\n" .. body()
end
