# as-en RTCompression on a Mali-G57: compute downsamples a target filled with one colour.
gpumem_trace: 1
resources:
  target: {format: rgba8, size: [8192, 8192]}
  half: {format: rgba8, size: [4096, 4096], usage: [storage]}
frames:
  - commands:
      - pass: fill
        color: [{resource: target, load: clear}]
        draws: []
      - {dispatch: downsample, reads: [target], writes: [half]}
