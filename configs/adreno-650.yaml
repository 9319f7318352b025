# Qualcomm Adreno 650, as in the Snapdragon 865.
# Sources are listed in docs/devices.md. Keys that are left out keep their initial values, which are estimates.
gpumem_config: 1
description: Qualcomm Adreno 650, as in the Snapdragon 865
model: tbr
caches:
  vertex: {size: 8KiB}                      # estimate
  texture: {size: 8KiB}                     # estimate, from microbenchmarks of the 660: 1-2 KiB a core
  color: {size: 192KiB}                     # Mesa Turnip: three CCUs of 64 KiB in direct mode
  depth: {size: 192KiB}                     # Mesa Turnip, likewise
  metadata: {size: 16KiB}                   # estimate
  l2: {size: 128KiB, hash: true, energy: 2} # estimate: UCHE as measured on the 640 and 660
tile:
  memory: 1104KiB                           # Linux msm driver: 1152 KiB of GMEM, less the colour cache
  sizing: split                             # Mesa Freedreno
  align_width: 96                           # Mesa Freedreno
  max_width: 1024                           # Mesa Freedreno
  max_height: 1008                          # Mesa Freedreno: about 1024
  binning: visibility                       # Mesa Freedreno
  lists: flat                               # one stream for each bin
  list_entry_size: 2                        # estimate
  hidden_surfaces: low_resolution           # Mesa Freedreno: LRZ
  skip_untouched: false                     # estimate
  direct: auto                              # Qualcomm FlexRender, by Mesa Turnip's rule
dcr:
  cache: color                              # estimate: the largest cache
compression:
  engine: ubwc                              # Mesa Freedreno
  ratio: 2.0                                # estimate
dram:
  standard: lpddr5-5500                     # Notebookcheck
  channels: 4                               # estimate: 64 bits
  energy: 90                    # Arm's guideline for mobile DRAM
gpu:
  clock_mhz: 587                            # Notebookcheck
  shader_lanes: 1024                        # estimate
  pixels_per_cycle: 24                      # estimate
  texels_per_cycle: 36                      # estimate
  primitives_per_cycle: 1                   # Qualcomm developer forum
  tile_cycles: 2000                         # estimate
  overlap_binning: false                    # estimate: binning and bins share one pipeline
