return {
  version = "1.5",
  luaversion = "5.1",
  tiledversion = "1.8.2",
  orientation = "orthogonal",
  renderorder = "right-down",
  width = 20,
  height = 12,
  tilewidth = 16,
  tileheight = 16,
  nextlayerid = 8,
  nextobjectid = 12,
  backgroundcolor = { 16, 32, 48 },
  properties = {
    ["title"] = "Tour à pied"
  },
  tilesets = {
    {
      name = "blocks",
      firstgid = 1,
      tilewidth = 16,
      tileheight = 16,
      spacing = 2,
      margin = 1,
      columns = 3,
      image = "sets/blocks.png",
      imagewidth = 54,
      imageheight = 36,
      transparentcolor = "#ff00ff",
      objectalignment = "unspecified",
      tileoffset = {
        x = 0,
        y = 0
      },
      grid = {
        orientation = "orthogonal",
        width = 16,
        height = 16
      },
      properties = {},
      wangsets = {},
      tilecount = 6,
      tiles = {
        {
          id = 0,
          properties = {
            ["collidable"] = true
          }
        },
        {
          id = 1,
          properties = {
            ["collidable"] = true
          }
        },
        {
          id = 2,
          objectGroup = {
            type = "objectgroup",
            draworder = "index",
            id = 2,
            name = "",
            visible = true,
            opacity = 1,
            offsetx = 0,
            offsety = 0,
            parallaxx = 1,
            parallaxy = 1,
            properties = {},
            objects = {
              {
                id = 1,
                name = "",
                type = "",
                shape = "polygon",
                x = 0,
                y = 0,
                width = 0,
                height = 0,
                rotation = 0,
                visible = true,
                polygon = {
                  { x = 0, y = 0 },
                  { x = 4, y = 0 },
                  { x = 4, y = 12 },
                  { x = 12, y = 12 },
                  { x = 12, y = 16 },
                  { x = 0, y = 16 }
                },
                properties = {}
              }
            }
          }
        },
        {
          id = 3,
          type = "plank",
          properties = {
            ["one_way"] = true
          },
          objectGroup = {
            type = "objectgroup",
            draworder = "index",
            id = 2,
            name = "",
            visible = true,
            opacity = 1,
            offsetx = 0,
            offsety = 0,
            parallaxx = 1,
            parallaxy = 1,
            properties = {},
            objects = {
              {
                id = 1,
                name = "",
                type = "",
                shape = "rectangle",
                x = 0,
                y = 0,
                width = 16,
                height = 4,
                rotation = 0,
                visible = true,
                properties = {}
              }
            }
          }
        },
        {
          id = 4,
          animation = {
            {
              tileid = 4,
              duration = 500
            },
            {
              tileid = 5,
              duration = 500
            }
          }
        }
      }
    },
    {
      name = "props",
      firstgid = 7,
      tilewidth = 16,
      tileheight = 32,
      spacing = 0,
      margin = 0,
      columns = 0,
      objectalignment = "center",
      tileoffset = {
        x = 4,
        y = -2
      },
      grid = {
        orientation = "orthogonal",
        width = 1,
        height = 1
      },
      properties = {},
      wangsets = {},
      tilecount = 1,
      tiles = {
        {
          id = 3,
          type = "flag",
          image = "sets/flag.png",
          width = 16,
          height = 32,
          objectGroup = {
            type = "objectgroup",
            draworder = "index",
            id = 2,
            name = "",
            visible = true,
            opacity = 1,
            offsetx = 0,
            offsety = 0,
            parallaxx = 1,
            parallaxy = 1,
            properties = {},
            objects = {
              {
                id = 1,
                name = "pole",
                type = "",
                shape = "rectangle",
                x = 0,
                y = 0,
                width = 4,
                height = 32,
                rotation = 0,
                visible = true,
                properties = {}
              },
              {
                id = 2,
                name = "cloth",
                type = "",
                shape = "rectangle",
                x = 4,
                y = 0,
                width = 12,
                height = 8,
                rotation = 0,
                visible = true,
                properties = {}
              }
            }
          }
        }
      }
    }
  },
  layers = {
    {
      type = "imagelayer",
      image = "hill.png",
      id = 1,
      name = "hills",
      visible = true,
      opacity = 1,
      offsetx = 8,
      offsety = 144,
      parallaxx = 1,
      parallaxy = 1,
      repeatx = false,
      repeaty = false,
      properties = {}
    },
    {
      type = "tilelayer",
      x = 0,
      y = 0,
      width = 20,
      height = 12,
      id = 2,
      name = "ground",
      visible = true,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      encoding = "lua",
      data = {
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 3, 0, 2147483651, 0, 1073741827, 0, 3221225475, 0, 536870915, 0, 2684354563, 0, 1610612739, 0, 3758096387, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 10, 0, 2147483658, 0, 1073741834, 0, 3221225482, 0, 536870922, 0, 0, 0, 1610612746, 0, 0, 0, 2684354570, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 4, 4, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
      }
    },
    {
      type = "group",
      id = 3,
      name = "front",
      visible = true,
      opacity = 1,
      offsetx = -6,
      offsety = 4,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      layers = {
        {
          type = "tilelayer",
          x = 0,
          y = 0,
          width = 20,
          height = 12,
          id = 4,
          name = "lamps",
          visible = true,
          opacity = 0.5,
          offsetx = 2,
          offsety = 4,
          parallaxx = 1,
          parallaxy = 1,
          tintcolor = { 255, 128, 128 },
          properties = {},
          encoding = "lua",
          data = {
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 6,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
          }
        },
        {
          type = "objectgroup",
          draworder = "topdown",
          id = 5,
          name = "things",
          visible = true,
          opacity = 1,
          offsetx = 6,
          offsety = -4,
          parallaxx = 1,
          parallaxy = 1,
          properties = {},
          objects = {
            {
              id = 1,
              name = "crate",
              type = "loot",
              shape = "rectangle",
              x = 96,
              y = 128,
              width = 16,
              height = 16,
              rotation = 0,
              gid = 2,
              visible = true,
              properties = {
                ["bodyType"] = "dynamic",
                ["coins"] = 3,
                ["friction"] = 0.25
              }
            },
            {
              id = 2,
              name = "big crate",
              type = "loot",
              shape = "rectangle",
              x = 128,
              y = 144,
              width = 32,
              height = 24,
              rotation = 0,
              gid = 2,
              visible = true,
              properties = {
                ["bodyType"] = "dynamic",
                ["coins"] = 9,
                ["friction"] = 0.25
              }
            },
            {
              id = 3,
              name = "goal",
              type = "",
              shape = "rectangle",
              x = 208,
              y = 124,
              width = 32,
              height = 48,
              rotation = 90,
              gid = 2147483658,
              visible = true,
              properties = {}
            },
            {
              id = 4,
              name = "hook",
              type = "",
              shape = "rectangle",
              x = 256,
              y = 144,
              width = 32,
              height = 32,
              rotation = -30,
              gid = 1073741827,
              visible = true,
              properties = {}
            }
          }
        }
      }
    },
    {
      type = "objectgroup",
      draworder = "topdown",
      id = 6,
      name = "zones",
      visible = false,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {
        ["sensor"] = true
      },
      objects = {
        {
          id = 5,
          name = "départ",
          type = "",
          shape = "point",
          x = 24,
          y = 120,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          properties = {}
        },
        {
          id = 6,
          name = "pond",
          type = "water",
          shape = "ellipse",
          x = 16,
          y = 136,
          width = 48,
          height = 20,
          rotation = 0,
          visible = true,
          properties = {}
        },
        {
          id = 7,
          name = "ball",
          type = "",
          shape = "ellipse",
          x = 72,
          y = 136,
          width = 12,
          height = 12,
          rotation = 0,
          visible = true,
          properties = {}
        },
        {
          id = 8,
          name = "cup",
          type = "",
          shape = "polygon",
          x = 168,
          y = 100,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          polygon = {
            { x = 0, y = 0 },
            { x = 4, y = 0 },
            { x = 4, y = 12 },
            { x = 12, y = 12 },
            { x = 12, y = 0 },
            { x = 16, y = 0 },
            { x = 16, y = 16 },
            { x = 0, y = 16 }
          },
          properties = {}
        },
        {
          id = 9,
          name = "rail",
          type = "",
          shape = "polyline",
          x = 288,
          y = 112,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          polyline = {
            { x = 0, y = 0 },
            { x = 16, y = 8 },
            { x = 24, y = 0 }
          },
          properties = {}
        },
        {
          id = 10,
          name = "door",
          type = "",
          shape = "rectangle",
          x = 296,
          y = 128,
          width = 8,
          height = 24,
          rotation = 15,
          visible = true,
          properties = {
            ["color"] = "#ff336699",
            ["leads to"] = { id = 5 },
            ["sign"] = "Mind\nthe \"step\" ]]"
          }
        },
        {
          id = 11,
          name = "label",
          type = "",
          shape = "text",
          x = 100,
          y = 40,
          width = 80,
          height = 20,
          rotation = 0,
          visible = true,
          text = "Été",
          wrap = true,
          properties = {}
        }
      }
    }
  }
}
