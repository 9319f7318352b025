# Bytes that can be checked by hand: no caches, compression, hierarchical depth, line granularity or
# polygon lists, and free clears. Set caches.color.hit_rate and caches.depth.hit_rate for the Δ formula's H.
gpumem_config: 1
description: No caches or hardware tricks, so that bytes can be checked by hand
model: tbr
pipeline:
  line_granularity: false # count the bytes asked for
  free_clears: true
  perfect_reuse: true     # each texel, vertex and index is read once
  unified_memory: false   # a readback only reads
imr:
  hierarchical_depth: false
tile:
  memory: 256KiB          # holds 16x16 pixels of any set of attachments
  max_width: 32
  max_height: 32
  culling: none           # every vertex is binned
  lists: none
  skip_untouched: false   # loads and stores move whole surfaces
dcr:
  cache: perfect
compression:
  engine: none
dram:
  standard: lpddr5-6400   # for stall time; it moves no bytes
  channels: 4
