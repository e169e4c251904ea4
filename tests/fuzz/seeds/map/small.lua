return { width = 2, height = 1, tilewidth = 8, tileheight = 8, parallaxorigin = { x = 1 }, backgroundcolor = { 1, 2, 3 },
  tilesets = { { tilewidth = 8, tileheight = 8, image = "hill.png", tiles = { { id = 0, type = "a", animation = {} } } } },
  layers = { { type = "tilelayer", data = { 1, 2 }, properties = { collidable = true } } } }
