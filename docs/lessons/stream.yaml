# A program: five populations stream, in two render targets. It needs stream.h.
lattice: [48, 48]
fields:
  gas:
    channels: 5
    initial: 'max(0, 12 - abs(x - 24) - abs(y - 20))'
    faces: 0
kernels:
  - {file: stream.h, writes: gas}
steps: 18
