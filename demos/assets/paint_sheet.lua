-- Paints sheet.png, the platformer's tiles and sprites, with netpbm:
--   lua5.4 paint_sheet.lua | pamtopng > sheet.png
local SIZE, COLUMNS = 16, 8
local PALETTE = {
  k = 0x2a2540, w = 0xffffff, r = 0xe8503f, f = 0xfff0dc, b = 0x1fa3a8, y = 0xffd24a, Y = 0xe09a1e,
  g = 0x7ad65a, G = 0x4aa84c, h = 0x2f8450, d = 0x9c6a45, D = 0x84553a, l = 0xc8955e, p = 0xb06cf0, P = 0x8248c8,
  s = 0xdfe6f5, S = 0x98a1b3, o = 0xf58a2e,
}

-- A cell is a function from a pixel's x and y, counted from 0, to a letter of the palette.

--- Rows of letters, centred and standing on the foot of the cell.
local function sprite(text)
  local rows = {}
  for row in text:gmatch "%S+" do rows[#rows + 1] = row end
  return function(x, y)
    local row = rows[y + 1 - (SIZE - #rows)]
    local column = row and x + 1 - (SIZE - #row) // 2
    return row and column > 0 and row:sub(column, column)
  end
end

--- Earth whose grassy surface is at `top(x)`.
local function earth(top)
  return function(x, y)
    local depth, fringe = y - top(x), x % 4 < 2 and 1 or 0
    if depth < 0 then return nil end
    if depth < 5 + fringe then return depth < 2 and "g" or depth < 4 + fringe and "G" or "h" end
    local speck = (x // 2 * 5 + y // 2 * (y // 2) * 3 + x // 2 * (y // 2)) % 17
    return speck < 2 and "D" or speck == 9 and "l" or "d"
  end
end

local function plank(x, y)
  if y > 5 then return nil end
  return (y == 5 or x == 15) and "D" or y == 2 and x % 10 == 2 and "k" or y < 4 and "l" or "d"
end

local function spikes(x, y)
  local across = x % 8 - 3.5
  return y >= 6 + 2.4 * math.abs(across) and (across < 0 and "s" or "S")
end

local function bush(x, y)
  local reach = math.min((x - 5) ^ 2 + (y - 13) ^ 2, (x - 10) ^ 2 + (y - 11) ^ 2)
  return reach < 28 and ((x * 3 + y * 5) % 13 == 0 and "g" or y > 13 and "h" or "G")
end

local function crate(x, y)
  local edge = math.min(x, y, 15 - x, 15 - y)
  return edge == 0 and "k" or (edge < 3 or math.abs(x - y) < 2) and "l" or "D"
end

local function coin(half_width)
  return function(x, y)
    local reach = ((x - 7.5) / half_width) ^ 2 + ((y - 7.5) / 5.2) ^ 2
    return reach < 1 and (reach > 0.6 and "Y" or x == 7 and math.abs(y - 7.5) < 3 and "w" or "y")
  end
end

local function flag(cloth)
  return function(x, y) return (x == 3 or x == 4) and "s" or x > 4 and x < 15 - 2.2 * math.abs(y - 4.5) and cloth end
end

local HERO = [[
  ..k....k....
  ..oo...oo...
  ..ofo.ofo...
  ..ooooooo...
  ..oookooko..
  ..oookookook
  ..offffffff.
  ...bbbbbb...
  f.bbooffo...
  ff.oooffok..
  oookooffo...
  .oooooooo...]]

local CELLS = {
  earth(function() return 0 end),
  earth(function() return -SIZE end),
  earth(function(x) return 15 - x end),
  earth(function(x) return x end),
  earth(function(x) return -1 - x end), -- under each slope
  earth(function(x) return x - SIZE end),
  plank,
  spikes,

  bush,
  sprite ".w...... wyw...r. .w...ryr .G....r. .GG..GG. .G....G.",
  crate,
  flag "S",
  flag "r",
  coin(5.2),
  coin(3.6),
  coin(1.5),

  sprite(HERO .. " ...kk..kk... ...kk..kk... ...kkk.kkk.."),
  sprite(HERO .. " ..kkk..kkk.. .kkk....kk.. .kk.....kkk."),
  sprite(HERO .. " ....kkkk.... ....kkk..... ....kkkk...."),
  sprite(HERO .. " ..kkk..kkkk. .kkk.....kk. ............"),
  sprite [[
    ....pppp.... ..pppppppp.. .ppppwwpwwp. .ppppwkpwkp. pppppwkpwkpp
    pppppppppppp ppppppkkkkpp PppppppppppP PPPPPPPPPPPP .PPPPPPPPPP.]],
  sprite [[
    ...pppppppp... .pppppwwpwwpp. ppppppwkpwkppp ppppppwkpwkppp
    pppppppppppppp PppppppkkkkppP PPPPPPPPPPPPPP .PPPPPPPPPPPP.]],
}

local width, height = COLUMNS * SIZE, math.ceil(#CELLS / COLUMNS) * SIZE
io.write(("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"):format(width, height))
for y = 0, height - 1 do
  for x = 0, width - 1 do
    local cell = CELLS[y // SIZE * COLUMNS + x // SIZE + 1]
    local color = cell and PALETTE[cell(x % SIZE, y % SIZE)]
    io.write((">I4"):pack(color and color << 8 | 0xff or 0))
  end
end
