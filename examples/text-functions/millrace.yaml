aliases:
  Shout: toUpper
  MyAbs: Math.abs
