gpumem_config: 1
model: tbr
pipeline:
  layout: tiled
  line_granularity: true
  free_clears: false
  perfect_reuse: false
  unified_memory: true
  vertex_reuse: 32
  packet_size: 16384
imr:
  hierarchical_depth: true
  early_depth: true
  flush: units
tile:
  memory: 16384
  count: 16
  sizing: halve
  max_width: 1024
  max_height: 1024
  min_pixels: 64
  align_width: 16
  min_color_size: 0
  depth_in_memory: true
  binning: vertices
  culling: vertices
  lists: hierarchical
  list_entry_size: 6
  parameter_buffer: 134217728
  hidden_surfaces: removal
  skip_untouched: true
  transaction_elimination: false
  direct: never
dcr:
  strategy: auto
  cache: l2
  cache_share: 0.5
  batch_primitives: 1024
compression:
  engine: afbc
  ratio: 2
  lossy_bits: 0
  rounding: 32
  buffer_blocks: 64
  min_pixels: 0
  max_pixel_bits: 64
  storage: false
caches:
  vertex: {size: 32768, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
  texture: {size: 65536, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
  color: {size: 65536, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
  depth: {size: 65536, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
  metadata: {size: 32768, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
  l2: {size: 2097152, ways: 16, line: 64, sector: 0, policy: lru, write: back, hash: true, hit_rate: none, energy: 4}
  l3: {size: 0, ways: 8, line: 64, sector: 0, policy: lru, write: back, hash: false, hit_rate: none, energy: 1}
dram:
  standard: lpddr5-6400
  channels: 4
  mapping: hashed
  interleave: 1024
  queue_depth: 128
  latency_ns: 150
  background_gb_per_s: 0
  background_write_share: 0
  energy: 90
  data_rate_mtps: none
  channel_bits: none
  burst_length: none
  bank_groups: none
  banks_per_group: none
  row_bytes: none
  same_group_bursts: none
  cl_ns: none
  cwl_ns: none
  rcd_ns: none
  rcd_write_ns: none
  rp_ns: none
  ras_ns: none
  rtp_ns: none
  wr_ns: none
  wtr_ns: none
  rtw_ns: none
  rrd_ns: none
  faw_ns: none
  row_commands_ns: none
  rfc_ns: none
  refi_ns: none
gpu:
  clock_mhz: 850
  shader_lanes: 640
  pixels_per_cycle: 32
  texels_per_cycle: 64
  primitives_per_cycle: 1
  shader_cycles: 32
  vertex_cycles: 64
  tile_cycles: 1
  outstanding_reads: 65536
  write_buffer: 32768
  lookahead_cycles: 2048
  primitive_queue: 8192
  pass_switch_ns: 5000
  barrier_ns: 2000
  overlap_binning: true
cpu:
  frames_in_flight: 2
  frame_ns: 0
  draw_ns: 0
  wake_ns: 100000
footprint:
  pool_idle_frames: 0
