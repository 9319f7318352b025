# A typical high-end phone of about 2022. It is no one chip: every value is an estimate, chosen from the range
# of the named mobile devices.
gpumem_config: 1
description: A typical high-end phone GPU
model: tbr
caches:
  vertex: {size: 32KiB, ways: 8}
  texture: {size: 64KiB, ways: 8} # all cores together
  color: {size: 64KiB, ways: 8}
  depth: {size: 64KiB, ways: 8}
  metadata: {size: 32KiB, ways: 8}
  l2: {size: 2MiB, ways: 16, hash: true, energy: 4}
tile:
  memory: 16KiB
  count: 16                       # one for each core
  min_pixels: 64
  hidden_surfaces: removal
  parameter_buffer: 128MiB
compression:
  engine: afbc
  ratio: 2.0
  max_pixel_bits: 64              # so that half-float targets compress, as on recent chips
dram:
  standard: lpddr5-6400
  channels: 4
  energy: 90
gpu:
  clock_mhz: 850
  shader_lanes: 640
  pixels_per_cycle: 32
  texels_per_cycle: 64
  primitives_per_cycle: 1
