# BROKEN. Godot discarded its 2D target before the blit to the swapchain: github.com/godotengine/godot/pull/113781
gpumem_trace: 1
resources:
  target:    {format: rgba8, size: [960, 540]}
  swapchain: {format: rgba8, size: [1280, 720]}
frames:
  - commands:
      - {pass: canvas, color: [{resource: target, load: clear, store: dont_care}], draws: [{triangles: 100, coverage: 0.5}]}
      - {copy: blit, from: target, to: swapchain}
      - {present: swapchain}
