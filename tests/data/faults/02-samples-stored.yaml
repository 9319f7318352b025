# wgpu's MSAA example resolved colour and stored the samples too: github.com/gfx-rs/wgpu/pull/2421
# The size is ours.
gpumem_trace: 1
resources:
  samples: {format: rgba8, size: [960, 540], samples: 4}
  screen:  {format: rgba8, size: [960, 540]}
frames:
  - commands:
      - pass: lines
        color: [{resource: samples, load: clear, store: store, resolve: screen}]
        draws: [{triangles: 100, coverage: 0.5}]
      - {present: screen}
