# The same fix would lose the left eye here: each view is a pass that covers half of the target.
gpumem_trace: 1
resources:
  color: {format: rgba8, size: [1920, 1080]}
frames:
  - commands:
      - pass: left
        color: [{resource: color, load: clear, store: store}]
        draws: [{fullscreen: true, viewport: [0, 0, 960, 1080]}]
      - {readback: color}
      - pass: right
        color: [{resource: color, load: load, store: store}]
        draws: [{fullscreen: true, viewport: [960, 0, 960, 1080]}]
      - {present: color}
