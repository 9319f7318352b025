# Glenfly Arise-GT10C0. Its vendor has disclosed neither caches nor how DCR works: this preset is a hypothesis.
# Sources are listed in docs/devices.md. Keys that are left out keep their initial values, which are estimates.
gpumem_config: 1
description: Glenfly Arise-GT10C0; its caches and DCR are hypotheses
model: dcr
pipeline:
  unified_memory: false                             # a graphics card
caches:
  vertex: {size: 32KiB}                             # estimate
  texture: {size: 128KiB}                           # estimate
  color: {size: 64KiB}                              # estimate
  depth: {size: 64KiB}                              # estimate
  l2: {size: 2MiB, ways: 16, hash: true, energy: 4} # estimate: sweep it from 256 KiB to 4 MiB
tile:
  memory: 16KiB                                     # estimate, for comparison with tbr
  count: 16                                         # estimate
  hidden_surfaces: removal                          # estimate
dcr:
  strategy: auto                                    # US 10,628,911: the driver chooses between modes
  batch_primitives: 1024                            # estimate, from AMD's and Intel's binning
compression:
  engine: none                                      # estimate: none is documented
dram:
  standard: ddr4-2400                               # Geektopia
  channels: 2                                       # Geektopia: 128 bits
  energy: 140                           # estimate: 15-20 pJ a bit
gpu:
  clock_mhz: 500                                    # Geektopia
  shader_lanes: 1536                                # estimate
  pixels_per_cycle: 96                              # derived from Geektopia's fill rate
  texels_per_cycle: 192                             # derived from Geektopia's texture rate
  primitives_per_cycle: 1                           # estimate
