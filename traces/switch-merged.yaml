# Two halves of a 1080p scene in one pass, after a small offscreen pass. switch-split.yaml draws the same with
# one more target switch, so the difference in frame time is what a switch costs.
gpumem_trace: 1
resources:
  scene: {format: rgba8, size: [1920, 1080]}
  inset: {format: rgba8, size: [256, 256], keep: true}
frames:
  - commands:
      - pass: inset
        color: [{resource: inset, load: clear}]
        draws: [{fullscreen: true}]
      - pass: scene
        color: [{resource: scene, load: clear}]
        draws:
          - {triangles: 2000}
          - {triangles: 2000, blend: true, seed: 1}
      - {present: scene}
