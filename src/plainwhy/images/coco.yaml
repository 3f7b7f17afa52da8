# COCO's panoptic "stuff" categories by id (Kirillov et al., 2019; cocodataset.org, CC BY 4.0), in plain words.
stuff: {
  92: banner, 93: blanket, 95: bridge, 100: cardboard, 107: counter, 109: curtain, 112: door, 118: wooden floor,
  119: flowers, 122: fruit, 125: gravel, 128: house, 130: light, 133: mirror, 138: net, 141: pillow, 144: platform,
  145: playing field, 147: railway, 148: river, 149: road, 151: roof, 154: sand, 155: sea, 156: shelf, 159: snow,
  161: stairs, 166: tent, 168: towel, 171: brick wall, 175: stone wall, 176: tiled wall, 177: wooden wall, 178: water,
  180: window blind, 181: window, 184: trees, 185: fence, 186: ceiling, 187: sky, 188: cabinet, 189: table, 190: floor,
  191: pavement, 192: mountain, 193: grass, 194: dirt, 195: paper, 196: food, 197: building, 198: rock, 199: wall,
  200: rug
}
