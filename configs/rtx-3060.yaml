# NVIDIA GeForce RTX 3060, 12 GB.
# Sources are listed in docs/devices.md. Keys that are left out keep their initial values, which are estimates.
gpumem_config: 1
description: NVIDIA GeForce RTX 3060, 12 GB
extends: desktop                                    # its estimates serve for what is not given here
model: imr
caches:
  l2: {size: 3MiB, ways: 16, line: 128, sector: 32} # Accel-Sim's measurement of the laptop GA106
compression:
  engine: dcc                                       # estimate: NVIDIA's scheme is undisclosed
dram:
  standard: gddr6-15000                             # board specification
  channels: 12                                      # board specification: 192 bits
gpu:
  clock_mhz: 1777                                   # board specification: boost clock
  shader_lanes: 3584                                # estimate
  pixels_per_cycle: 48                              # board specification
  texels_per_cycle: 112                             # board specification
  primitives_per_cycle: 3                           # estimate
