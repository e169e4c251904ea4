-- `on` for something that is made of many bodies: each event is for the whole.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local insides = require "topple.insides"

local events = {}

local PER_BODY = { per = "body" }
local IS_OF_ONE_BODY = { step = true, sleep = true, wake = true, escape = true }

---@class topple.deformable.Listener
---@field owner any The rope or soft body.
---@field bodies topple.Body[]
---@field handler function
---@field whole_of fun(body: topple.Body): topple.Body[], any The bodies of what this one is in, and that thing.
---@field listen fun(event: string, handler: function, options: table?) On every body.
---@field state table What a restore must bring back.

---@param bodies topple.Body[]
---@param visit fun(hit: topple.Hit)
local function each_contact(bodies, visit)
  for _, body in ipairs(bodies) do
    for _, hit in ipairs(body.alive and not body.parent and body:contacts() or {}) do visit(hit) end
  end
end

--- An enter is the first touch of any two bodies of the pair, and an exit is the end of the last.
---@param listener topple.deformable.Listener
---@param event "enter"|"exit"
---@param layer? topple.Layers
local function follow_touches(listener, event, layer)
  local touched = listener.state
  ---@param hit topple.Hit
  local function key_of(hit) return (not layer or hit.other_part:is(layer)) and listener.whole_of(hit.other)[1] end
  -- Its values keep the other objects, by which `whole_of` knows their bodies once those are removed.
  each_contact(listener.bodies, function(hit)
    local key = key_of(hit)
    if key then touched[key] = select(2, listener.whole_of(hit.other)) end
  end)

  listener.listen("enter", function(_, body, hit)
    local bodies, other = listener.whole_of(body)
    if touched[bodies[1]] then return end
    touched[bodies[1]] = other
    if event == "enter" then listener.handler(listener.owner, other, hit) end
  end, PER_BODY)
  listener.listen("exit", function(_, body, hit)
    local bodies, other = listener.whole_of(body)
    if not touched[bodies[1]] then return end
    local remains = false
    each_contact(listener.bodies, function(contact) remains = remains or key_of(contact) == bodies[1] end)
    if remains then return end
    touched[bodies[1]] = nil
    if event == "exit" then listener.handler(listener.owner, other, hit) end
  end, PER_BODY)
end

--- Passes on the first event of a step with each other thing.
---@param listener topple.deformable.Listener
---@param event string
local function once_a_step(listener, event)
  local seen, world = listener.state, listener.bodies[1].world
  listener.listen(event, function(_, body, hit)
    if seen.step ~= world.steps then
      for key in compat.pairs(seen) do seen[key] = nil end
      seen.step = world.steps
    end
    local bodies, other = listener.whole_of(body)
    if seen[bodies[1]] then return end
    seen[bodies[1]] = true
    listener.handler(listener.owner, other, hit)
  end, PER_BODY)
end

---@param hooks topple.Hook[]
---@return topple.Hook
local function as_one_hook(hooks)
  local function remove()
    for _, hook in ipairs(hooks) do hook:remove() end
  end
  return setmetatable({ remove = remove }, {
    __index = function(_, name)
      if name ~= "alive" then check.unknown("handler", "property", name, { alive = true, remove = true }) end
      for _, hook in ipairs(hooks) do
        if hook.alive then return true end
      end
      return false
    end,
  })
end

---@param owner any
---@param bodies topple.Body[] Alive.
---@param whole_of fun(body: topple.Body): topple.Body[], any
---@param event string
---@param layer? topple.Layers
---@param handler function
---@return topple.Hook
function events.on(owner, bodies, whole_of, event, layer, handler)
  local hooks = {}
  local function unless_itself(first, other, hit)
    if other ~= owner then return handler(first, other, hit) end
  end
  local listener = { owner = owner, bodies = bodies, handler = unless_itself, whole_of = whole_of, state = {} }
  function listener.listen(name, callback, options)
    for i = 1, IS_OF_ONE_BODY[name] and 1 or #bodies do
      local arguments = { name, layer or callback }
      if layer then arguments[3] = callback end
      arguments[#arguments + 1] = options
      hooks[#hooks + 1] = bodies[i]:on(compat.unpack(arguments))
    end
  end

  if event == "enter" or event == "exit" then
    follow_touches(listener, event, layer)
  elseif event == "stay" or event == "impact" then
    once_a_step(listener, event)
  else
    listener.listen(event, function(first, body, hit)
      if topple.type(first) ~= "body" then return handler(first) end
      return unless_itself(owner, body and select(2, whole_of(body)), hit)
    end)
  end
  insides[bodies[1].world.dimensions].keep_state(hooks[1], listener.state)
  return as_one_hook(hooks)
end

return events
