# A typical mid-range graphics card of about 2022. It is no one chip: every value is an estimate, chosen from
# the range of the named desktop devices.
gpumem_config: 1
description: A typical mid-range graphics card
model: imr
pipeline:
  unified_memory: false            # readbacks leave over the bus
caches:
  vertex: {size: 128KiB, ways: 8}
  texture: {size: 512KiB, ways: 8} # all cores together
  color: {size: 256KiB, ways: 8}
  depth: {size: 128KiB, ways: 8}
  metadata: {size: 64KiB, ways: 8}
  l2: {size: 4MiB, ways: 16, line: 128, sector: 32, hash: true, energy: 4}
tile:
  memory: 32KiB
  count: 32                        # one for each core
  min_pixels: 64
  hidden_surfaces: removal
  parameter_buffer: 512MiB
dcr:
  batch_primitives: 4096
compression:
  engine: dcc
  ratio: 2.0
  storage: true
dram:
  standard: gddr6-14000
  channels: 12
  energy: 60
gpu:
  clock_mhz: 1800
  shader_lanes: 3072
  pixels_per_cycle: 64
  texels_per_cycle: 128
  primitives_per_cycle: 3
  outstanding_reads: 512KiB
  write_buffer: 256KiB
  pass_switch_ns: 2000
